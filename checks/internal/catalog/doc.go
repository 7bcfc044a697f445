// Package catalog tests, as a whole, the checks below it: of shared lists, registries, agents and prompts.
package catalog

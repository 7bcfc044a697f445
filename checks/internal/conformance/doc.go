// Package conformance has only tests: those of the schemas specification's rules taken together.
// Each case names every finding that it must give, so an extra finding fails like a missing one.
package conformance

// Package bench holds only benchmarks. They run the built command as a process, and report ratios
// measured in one run. docs/performance.md has the method and the figures.
package bench

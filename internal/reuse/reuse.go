// Package reuse saves parsing and memory in two ways, of which a run takes one. Either a checked file's memory
// goes to the next file, which is safe only if no check keeps a value, and we know that of our own checks alone.
// Or the steps of a command share each file's tree. The package is internal so that no other program can turn either on.
package reuse

import "golang.org/x/tools/go/analysis"

// Key is the memo key that turns reuse on for a resolver. That resolver must serve one run of
// built-in checks, and nothing else.
type Key struct{}

var builtIn = map[*analysis.Analyzer]bool{}

// MarkBuiltIn records that an analyzer keeps no value past its pass. Call it before any run starts.
func MarkBuiltIn(a *analysis.Analyzer) { builtIn[a] = true }

// IsBuiltIn reports whether an analyzer was marked.
func IsBuiltIn(a *analysis.Analyzer) bool { return builtIn[a] }

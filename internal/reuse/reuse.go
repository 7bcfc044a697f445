// Package reuse decides when a checked file's memory may go to the next file, which is far cheaper
// than collecting it. That is safe only if no check keeps a value, and we know that of our own checks
// alone. The package is internal so that no other program can turn reuse on.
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

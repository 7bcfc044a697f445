package tree

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// Module is the syntax tree that a source.File keeps, with what its reader learned about it.
type Module struct {
	// Program is the code from the offset Start on, or nil if there is none. Before it are constants of
	// plain data, which the fast path reads without a tree.
	Program *ast.Program
	Start   int
	// Span gives the source.Span of a node.
	Span func(ast.Node) struct{ Start, End int }
	// Whole gives the tree with the leading constants in it, and the variable at the offset of each
	// declaration and use. The tree is nil if only the fast path can read those constants.
	Whole func() (*ast.Program, map[int]*Variable)

	// Closed are the functions that use only their own variables, and globals other than fetch.
	Closed map[ast.Node]bool
	// Reassigned are the names that are assigned to, in any scope.
	Reassigned map[string]bool
	// MainReads are the parts of main that code reads. Each stands for all that is below it.
	MainReads Paths
	// Editable is nil unless an export is computed. It then has the offset of each string and key that
	// a fix may edit, with the number of places in main that get their value from it.
	Editable map[int]int
	Marks    Marks
}

// Handle carries a [Module] in a public type. It has no methods, so only flowvet's own packages can open it.
type Handle struct{ module *Module }

// Wrap makes the handle of a module.
func Wrap(module *Module) Handle { return Handle{module} }

// Open returns the module of a handle. That of a broken file, or of one that is not JavaScript, is empty.
func Open(h Handle) *Module {
	if h.module == nil {
		return &Module{}
	}
	return h.module
}

// Offset converts one of the parser's indexes, which start at 1, to a byte offset in the file.
func Offset(index file.Idx) int { return int(index) - 1 }

// Variable is a declared name.
type Variable struct {
	Name       string
	Offset     int            // of its declaration
	Initial    ast.Expression // nil for a parameter, an import or part of a pattern
	Reassigned bool
}

// Paths are places in a value, each as the keys that lead to it.
type Paths [][]string

// Touch reports whether one of the paths leads to the place, to something in it, or to something around it.
func (p Paths) Touch(place ...string) bool {
	return slices.ContainsFunc(p, func(path []string) bool {
		n := min(len(path), len(place))
		return slices.Equal(path[:n], place[:n])
	})
}

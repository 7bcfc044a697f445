package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// keepSyntax keeps the tree of the code that starts at an offset, for the trace and the fingerprint.
func (m *module) keepSyntax(program *ast.Program, from int) {
	syntax := m.syntax
	syntax.Program, syntax.Start = program, from
	syntax.Span = func(node ast.Node) struct{ Start, End int } { return m.span(node) }
	syntax.MainReads = readsOf(m.file.Exports.Get("main"), m.file.Code.Names)
	for _, offsets := range syntax.Marks {
		slices.Sort(offsets)
	}
}

// wholeTree parses the constants that the fast path read, and puts them before the tree that was kept.
func (m *module) wholeTree() (*ast.Program, map[int]*tree.Variable) {
	whole, _, problem := parseCode(m.file.Text[:m.data.End], m.data.Start)
	if problem != nil {
		return nil, nil
	}
	// The names of one import share an offset.
	variables, byBinding := map[int]*tree.Variable{}, map[*binding]*tree.Variable{}
	for b := m.lastDeclared; b != nil; b = b.declaredAfter {
		byBinding[b] = &tree.Variable{Name: b.name, Offset: b.nameSpan.Start, Initial: b.initial, Reassigned: b.reassigned}
		variables[b.nameSpan.Start] = byBinding[b]
	}
	for _, statement := range whole.Body {
		constant := tree.DeclarationOf(statement).(*ast.LexicalDeclaration).List[0]
		variables[tree.Offset(constant.Idx0())].Initial = constant.Initializer
	}
	for _, name := range m.file.Code.Names {
		if name.binding != nil {
			variables[name.Span.Start] = byBinding[name.binding]
		}
	}
	if code := m.syntax.Program; code != nil {
		whole.Body = append(whole.Body, code.Body...)
	}
	return whole, variables
}

// readsOf gives the places that code reads in a constant.
func readsOf(constant *Value, names []Name) (reads tree.Paths) {
	for i := range names {
		if constant == nil || names[i].Value != constant {
			continue
		}
		// The name of each member follows that of its owner. A method may read all of its owner.
		var path []string
		v := constant
		for j := i; j+1 < len(names) && names[j+1].Role == Property && names[j+1].Text == names[j].Member && !names[j+1].Called; j++ {
			if !v.Is(Object) {
				break
			}
			v = v.Get(names[j].Member)
			path = append(path, names[j].Member)
		}
		reads = append(reads, path)
	}
	return reads
}

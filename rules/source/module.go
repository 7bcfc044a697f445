package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/unistring"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// module is the state of reading one module.
type module struct {
	file   *File
	syntax *tree.Module
	data   Span // what the fast path read
	top    *scope
	// lastDeclared starts a list of every variable, also of those that nothing uses.
	lastDeclared *binding
	assigned     []Name // the variables that are the target of an assignment, where they are
}

// abort is the panic that ends a read from deep inside a walk.
type abort struct{ problem *Problem }

// readModule reads a module. Only tests turn the fast path off, to compare the two.
func readModule(f *File, fastPath bool) (problem *Problem) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			problem = cause.problem
		default: // a tree of a shape that the walk did not expect must cost only this file
			problem = &Problem{Kind: SyntaxError, Message: fmt.Sprintf("the module cannot be parsed: %v", cause)}
		}
	}()
	m := &module{file: f, top: &scope{}}
	m.syntax = &tree.Module{Whole: m.wholeTree}
	f.Syntax = tree.Wrap(m.syntax)
	f.Exports = &Value{Kind: Object}
	f.memory = newBuilder()
	reader := literalReader{builder: f.memory, text: f.Text}
	reader.skipPreamble()
	m.data.Start = reader.at
	if fastPath {
		for _, c := range reader.constants() {
			b := m.declare(m.top, c.name, c.nameSpan, true)
			b.value, b.declaration, c.value.plain = c.value, c.value.Span, true
			if c.exported {
				m.export(c.name, c.nameSpan, c.value)
			}
		}
	}
	m.data.End = reader.at
	f.memory.finish()
	f.Comments, f.Problems = reader.comments, reader.duplicates
	if reader.at < len(f.Text) {
		m.readCode(reader.at)
	}
	slices.SortFunc(f.Problems, func(a, b Problem) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return nil
}

func (m *module) readCode(from int) {
	f := m.file
	if strings.HasPrefix(f.Text[from:], "#!") { // the parser would take this for the start of the file
		m.failSyntax(Span{from, from + len("#!")}, "#! can only start a file")
	}
	program, scanned, problem := parseCode(f.Text, from)
	if problem != nil {
		panic(abort{problem})
	}
	f.Comments = append(f.Comments, scanned.comments...)
	// About a third of the words are keywords, declared names and keys.
	f.Code = newCode(scanned.words*3/4, scanned.quoted)
	w := walker{module: m, scope: m.top}
	w.program(program)
	e := evaluator{module: m, returns: w.returns}
	e.program(program, w.changed)
	m.keepSyntax(program, from)
}

func (m *module) failSyntax(at Span, format string, args ...any) {
	panic(abort{&Problem{Kind: SyntaxError, Span: at, Message: fmt.Sprintf(format, args...)}})
}

func (m *module) export(name string, at Span, v *Value) {
	if _, repeated := m.file.Exports.set(Field{Key: name, KeySpan: at, End: at.End, Value: v}); repeated {
		m.failSyntax(at, "%s is exported twice", Quote(name))
	}
}

// span gives a node's span, correcting the kinds whose ends the parser gets wrong.
func (m *module) span(node ast.Node) Span {
	start := node.Idx0()
	s := Span{tree.Offset(start), tree.Offset(node.Idx1())}
	switch node := node.(type) {
	case *ast.RegExpLiteral:
		s.End = s.Start + len(node.Pattern) + len("//") + len(node.Flags)
	case *ast.NewExpression:
		s.End = max(s.End, tree.Offset(node.RightParenthesis)+1)
	case *ast.TemplateLiteral:
		if node.Tag != nil {
			s.Start = m.span(node.Tag).Start
		}
	}
	if start == 0 { // import() has no position, and so nor has what starts with it
		s.Start = strings.LastIndex(m.file.Text[:max(0, min(s.End, len(m.file.Text)))], "import")
	}
	return clamp(m.file.Text, s)
}

// text converts one of the parser's strings, which are ASCII or UTF-16 behind a BOM.
func text(s unistring.String) string {
	units := s.AsUtf16()
	if units == nil {
		return string(s)
	}
	out := make([]byte, 0, len(units)*3/2)
	for _, unit := range units[1:] {
		out = appendUnit(out, rune(unit))
	}
	return string(out)
}

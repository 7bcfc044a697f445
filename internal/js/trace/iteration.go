package trace

import (
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file finds loops and spreads that do not get the items which they are written for.

// checkUnspent reports an iterator that has been read to its end.
func (t *tracer) checkUnspent(v value) {
	if v.typ.name() != "Iterator" {
		return
	}
	if truth, known := v.typ.spent.value.truth(); truth && known {
		t.mistake(flow.IteratedTwice, t.site, "", "")
	}
}

// exhaust notes that all items of what may be an iterator have been taken.
func (t *tracer) exhaust(v value) {
	if v.typ.name() == "Iterator" && !t.unreachable {
		t.write(v.typ.spent, exactBool(true))
	}
}

const forInKey = "for…in"

// keyType gives the type of the keys of a for…in, and reports a loop that takes them for an array's items.
func (t *tracer) keyType(s *ast.ForInStatement, owner value) *valueType {
	key := t.newType("String", s.Source)
	key.encoding = forInKey
	if declared, ok := s.Into.(*ast.ForDeclaration); ok && t.classOf(&owner) == "Array" {
		// A loop that wants the indexes looks something up with them.
		index, isName := declared.Target.(*ast.Identifier)
		list, _, _ := strings.Cut(subjectOf(s.Source), ".")
		if _, isWhole := s.Source.(*ast.Identifier); isName && len(t.mentions(s.Body, index.Name.String())) > 0 && (!isWhole || len(t.mentions(s.Body, list)) == 0) {
			t.mistake(flow.IndexesAsItems, s.Source, "", "").isExcused = func() bool { return key.indexed }
		}
	}
	return key
}

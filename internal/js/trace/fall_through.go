package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file finds the cases of a switch that lack their break.

// checkFallThrough reports a case that sets a variable and runs on into one that sets it anew, or the case
// of a good reply that runs on into a throw.
func (t *tracer) checkFallThrough(subject *value, above, below *ast.CaseStatement) {
	if len(above.Consequent) == 0 || len(below.Consequent) == 0 || t.unreachable {
		return
	}
	last, next := above.Consequent[len(above.Consequent)-1], below.Consequent[0]
	lost, _ := assignedBy(last)
	if again, to := assignedBy(next); lost != nil && again != nil && lost.Name == again.Name && len(t.mentions(to, lost.Name.String())) == 0 {
		t.mistake(flow.CaseFallsThrough, lost, "", lost.Name.String()).Sometimes = true
	}
	isOK := subject.typ.name() == "Number" && subject.typ.method == "status" && t.writtenNumber(above.Test) == 200
	if isOK && endsInThrow(next) && !slices.ContainsFunc(above.Consequent, mayBranch) {
		t.mistake(flow.CaseRunsIntoThrow, above.Test, "", "").spoilsAll = true
	}
}

// assignedBy splits the statement `name = value`.
func assignedBy(s ast.Statement) (name *ast.Identifier, value ast.Expression) {
	if statement, ok := s.(*ast.ExpressionStatement); ok {
		if e, ok := statement.Expression.(*ast.AssignExpression); ok && e.Operator == token.ASSIGN {
			name, _ = e.Left.(*ast.Identifier)
			return name, e.Right
		}
	}
	return nil, nil
}

// mayBranch is false for a statement after which the next one always runs.
func mayBranch(s ast.Statement) bool {
	switch s := s.(type) {
	case *ast.ExpressionStatement, *ast.LexicalDeclaration:
		return false
	case *ast.BlockStatement:
		return slices.ContainsFunc(s.List, mayBranch)
	}
	return true
}

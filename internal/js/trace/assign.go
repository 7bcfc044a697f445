package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file stores values in variables, members and patterns.

// assign stores a value in a variable, a member or a pattern. A declaration's variables are new.
func (t *tracer) assign(target ast.Expression, v value, declares bool) {
	if t.unreachable {
		return
	}
	switch e := tree.Unwrap(target).(type) {
	case *ast.Identifier:
		if v.kind == number && (!declares || t.Reassigned[e.Name.String()]) {
			v = v.uncounted()
		}
		switch c := t.lookup(e.Name.String()); {
		case c == nil:
			t.variable(e)
			t.escape(v)
		case declares:
			c.value, c.uninitialized = v, false
		default:
			t.checkAssignable(c, e)
			if c.created <= t.firstCell || c.volatile { // another hook or a callback may read it
				t.escape(v)
			}
			t.write(c, v)
		}
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		owner, k := t.memberParts(e)
		t.checkedSet(owner, k, v)
	case *ast.AssignExpression:
		t.assign(e.Left, t.withDefault(v, e.Right), declares)
	case *ast.ObjectPattern:
		t.assignsPattern = t.assignsPattern || !declares
		t.destructure(e, v, declares)
	case *ast.ArrayPattern:
		t.destructureList(e, v, declares)
	case nil:
	default:
		t.escape(v)
	}
}

func (t *tracer) withDefault(v value, initializer ast.Expression) value {
	if initializer == nil || v.kind != unknown && v.kind != undefined {
		return v
	}
	if v.missing != nil && v.missing.owner == flow.Argument && !flow.IsRuntimeName(v.missing.name) {
		t.useOf(v.missing).Defaulted = true
	}
	isGiven := value{from: v.from}
	if v.kind == undefined {
		isGiven = exactBool(false)
	}
	return t.either(isGiven, func() value { return v }, func() value { return t.fallBack(v.missing, t.expression(initializer)) })
}

func (t *tracer) destructure(pattern *ast.ObjectPattern, v value, declares bool) {
	var taken []string
	for _, property := range pattern.Properties {
		var k key
		switch p := property.(type) {
		case *ast.PropertyShort:
			k = identifierKey(&p.Name)
			t.assign(&p.Name, t.withDefault(t.property(&v, &k), p.Initializer), declares)
		case *ast.PropertyKeyed:
			k = t.key(p.Key)
			t.assign(p.Value, t.property(&v, &k), declares)
		}
		if pattern.Rest != nil {
			taken = append(taken, k.name)
		}
	}
	if pattern.Rest != nil {
		rest := t.recordSlab.Zero()
		t.copyFields(rest, v, taken, true)
		rest.role = "" // what was taken out is not missing by mistake
		t.assign(pattern.Rest, objectValue(rest), declares)
	}
}

package trace

import (
	"cmp"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file follows the operators.

func (t *tracer) unary(e *ast.UnaryExpression) value {
	switch e.Operator {
	case token.DELETE:
		t.assign(e.Operand, value{kind: absent}, false)
		return value{kind: boolean}
	case token.TYPEOF:
		return t.typeOf(e.Operand)
	}
	v := t.test(e.Operand)
	result := value{from: v.from.derived()}
	switch e.Operator {
	case token.NOT:
		if truth, known := v.truth(); known {
			return exactBool(!truth)
		}
		result.kind = boolean
	case token.PLUS:
		result.kind = number
		if word, ok := e.Operand.(*ast.StringLiteral); ok && strings.ContainsAny(word.Value.String(), "/?&=:") {
			t.mistake(flow.TextAsNumber, e, "", "")
		}
	case token.VOID:
		result.kind = undefined
	case token.INCREMENT, token.DECREMENT:
		result.kind = number
		t.assign(e.Operand, result, false)
	default:
		result.kind = number
	}
	return result
}

var typeNames = [...]string{undefined: "undefined", null: "object", boolean: "boolean", text: "string", object: "object", function: "function"}

func (t *tracer) typeOf(operand ast.Expression) value {
	if id, ok := operand.(*ast.Identifier); ok && t.lookup(id.Name.String()) == nil && !builtin.IsGlobal(id.Name.String()) {
		return exactString("undefined")
	}
	v := t.test(operand)
	if v.kind == number && v.word != "" {
		return exactString("number")
	}
	if v.kind == unknown || v.kind == number {
		t.tests(v)
	}
	if v.isClass() {
		return exactString("function")
	}
	if name := cmp.Or(typeNames[v.kind], v.globalType()); name != "" {
		return exactString(name)
	}
	return value{kind: text, from: v.from.derived()}
}

func (t *tracer) binary(e *ast.BinaryExpression) value {
	left := t.expression(e.Left)
	if tree.IsLogical(e.Operator) {
		fallsBackFrom(&left, e.Right)
		return t.logical(e.Operator, left, func() value { return t.expression(e.Right) })
	}
	return t.checkedOperation(e, e.Operator, left, e.Right)
}

// checkedOperation evaluates the right operand, and gives the result with its type.
func (t *tracer) checkedOperation(e ast.Expression, operator token.Token, left value, operand ast.Expression) value {
	right := t.expression(operand)
	if right.typ == nil && left.typ.name() == "BigInt" && t.isWrittenNumber(operand) {
		right.typ = t.newType("Number", operand)
	}
	typ := t.checkOperands(e, operator, &left, &right)
	v := t.operate(operator, &left, &right)
	v.typ = typ
	if operator == token.PLUS && typ == nil {
		v.typ = t.startingWith(startOf(&left))
		v.from = v.from.with(t.checkAppended(&left, startOf(&right), operand))
		if sum, ok := e.(*ast.BinaryExpression); ok && right.typ != nil {
			v.from = v.from.with(t.checkJoint(endOf(sum.Left), &right))
		}
	}
	return v
}

func (t *tracer) operate(operator token.Token, left, right *value) value {
	t.use(left)
	t.use(right)
	if v, known := calculate(operator, left, right); known {
		return v
	}
	if t.isRehearsing() {
		if v, known := t.exactOperation(operator, *left, *right); known {
			return v
		}
	}
	switch operator {
	case token.PLUS:
		sum := value{from: t.stringify(*left).with(t.stringify(*right)), startsWithURL: left.startsWithURL}
		if left.kind == text || right.kind == text {
			sum.kind = text
		}
		return sum.spelled(left.followedBy(*right))
	case token.STRICT_EQUAL, token.EQUAL:
		return equals(*left, *right, operator == token.STRICT_EQUAL)
	case token.STRICT_NOT_EQUAL, token.NOT_EQUAL:
		same := equals(*left, *right, operator == token.STRICT_NOT_EQUAL)
		if same.exact {
			return exactBool(same.isFalsy())
		}
		return same
	case token.INSTANCEOF:
		if t.isPlainData(*left) && right.globalType() != "" && right.word != "Object" && right.word != "Array" {
			return exactBool(false)
		}
	case token.IN:
		if left.exact {
			return t.has(*right, left.word)
		}
		return value{kind: boolean, from: t.readAll(*right).with(left.from).derived()}
	}
	return value{from: left.from.with(right.from).derived()}
}

// has is the operator in.
func (t *tracer) has(owner value, name string) value {
	field := owner.own(name)
	if owner.kind == object && !owner.object.shared && !builtin.IsInherited(name) && (field.kind != unknown || field.raw && field.from.is(fromReply)) {
		t.readsLate(owner.object, key{name: name, known: true})
		return exactBool(field.kind != absent)
	}
	return value{kind: boolean, from: field.from.derived()}
}

// isPlainData reports whether a value is of no class other than Object or Array.
func (t *tracer) isPlainData(v value) bool {
	return v.kind == text || v.isPlainObject() && (v.raw || !v.object.open) || v.raw && v.from.is(fromReply) && !t.call.executes
}

func equals(a, b value, strict bool) value {
	switch {
	case a.kind == unknown || b.kind == unknown:
	case a.isNullish() || b.isNullish():
		return exactBool(a.kind == b.kind || !strict && a.isNullish() && b.isNullish())
	case a.kind == b.kind && a.exact && b.exact:
		return exactBool(a.word == b.word)
	}
	return value{kind: boolean, from: a.from.with(b.from).derived()}
}

func (t *tracer) logical(operator token.Token, left value, right func() value) value {
	keepsLeft := left
	switch {
	case operator == token.COALESCE && (left.kind != unknown || left.globalType() != ""):
		keepsLeft = exactBool(!left.isNullish())
	case operator == token.LOGICAL_AND:
		keepsLeft = value{from: left.from}
		if truth, known := left.truth(); known {
			keepsLeft = exactBool(!truth)
		}
	}
	return t.either(keepsLeft, func() value { return left }, func() value {
		v := right()
		if operator == token.LOGICAL_AND {
			return v
		}
		if v.missing != nil && t.replaces(left, v.missing) {
			return value{} // a second place to look, after the right one
		}
		return t.fallBack(left.missing, v)
	})
}

// fallBack gives the value that stands in for a missing one.
func (t *tracer) fallBack(m *missingRead, v value) value {
	switch {
	case m == nil, !m.isGivenWrongly(), t.replaces(v, m):
	case v.missing != nil:
		return value{kind: undefined, missing: &missingRead{either: [2]*missingRead{m, v.missing}}}
	default:
		t.markUsed(m).Optional = v != exactString("")
		if v.kind == object && !v.object.shared {
			v.object.fallbackFor = m
		}
	}
	return v
}

func (t *tracer) ternary(e *ast.ConditionalExpression) value {
	mistakes := len(t.mistakes)
	t.checkCondition(e.Test, nil)
	before := len(t.uses)
	t.testedResult = nil
	condition := t.test(e.Test)
	t.checkChoice(e, condition, t.mistakes[mistakes:])
	t.checkDecidedByNothing(e.Test, condition, nil)
	tested := t.uses[before:]
	v := t.either(condition, func() value { return t.expression(e.Consequent) }, func() value { return t.expression(e.Alternate) })
	// `missing ? missing : given` looks in two places, as || does.
	if _, known := condition.truth(); known {
		for _, u := range tested {
			u.Used = u.Used && !t.replaces(v, u.missingRead)
		}
	}
	return v
}

// replaces reports whether a value is what FlowMCP gives in place of a missing one.
func (t *tracer) replaces(v value, m *missingRead) bool {
	switch u := t.useOf(m); {
	case u.kind == flow.Undeclared:
		return v.raw && !v.from.isGiven() || v.from.is(fromKey)
	case u.kind == flow.ReplyMisread:
		return v.from.is(fromReply)
	case u.wanted != 0:
		return u.wanted&^v.from.params == 0
	}
	return v.from.isGiven() || v.kind == object && v.object.role != ""
}

func (t *tracer) assignment(e *ast.AssignExpression) value {
	store := func(v value) value {
		t.assign(e.Left, v, false)
		return v
	}
	switch {
	case e.Operator == token.ASSIGN:
		if list, ok := e.Left.(*ast.Identifier); ok && pushesTo(e.Right, list) && !t.variable(list).raw {
			t.mistake(flow.CollectionReplaced, e.Right, "", list.Name.String())
		}
		return store(t.expression(e.Right))
	case tree.IsLogical(e.Operator):
		var stored value
		v := t.logical(e.Operator, t.expression(e.Left), func() value {
			stored = store(t.expression(e.Right))
			return stored
		})
		if stored.typ.name() == "Promise" && v.kind == unknown { // a cache holds what the first call put there
			v.typ = stored.typ
		}
		return v
	}
	return store(t.checkedOperation(e.Right, e.Operator, t.expression(e.Left), e.Right))
}

package trace

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// This file has the exact values of a rehearsal. An operation on them is written out as a constant
// expression, so that the reader's evaluator, which is held to Node, is the only one that knows the built-ins.

func (t *tracer) isRehearsing() bool { return t.call.test != nil }

// givenByTest gives a parameter the value that the test has for it, if that is of its declared type.
func (t *tracer) givenByTest(p *notation.Parameter, general value) value {
	given := t.call.test.Get(p.Key)
	if given == nil || general.typ == nil || declaredKinds[general.typ.class] != given.Kind {
		return general
	}
	v := t.exactValue(given)
	v.from, v.typ = general.from, general.typ
	v.typ.optional = false
	return v
}

var declaredKinds = map[string]source.Kind{"String": source.String, "Number": source.Number, "Boolean": source.Bool, "Array": source.Array}

func (t *tracer) exactValue(data *source.Value) value {
	budget := 256
	return t.valueOf(data, &budget)
}

// exactConstant gives a top-level constant its contents, which the general trace does without.
func (t *tracer) exactConstant(id *ast.Identifier, v value) value {
	isUntouched := v.kind == unknown && v.typ != nil && v.typ.data != nil ||
		v.kind == object && v.object.shared && v.object.open && !v.object.changed && !v.object.opaque
	names := t.file.Code.In(t.Span(id)).Names
	if len(names) == 0 || !names[0].Value.Known() {
		return v
	}
	if data := names[0].Value; data.Is(source.Number) || isUntouched && !t.changesConstant && (len(data.Items) > 0 || len(data.Fields) > 0) {
		return t.exactValue(data)
	}
	return v
}

func exactNumber(n float64) value {
	if math.IsInf(n, 0) || n == 0 && math.Signbit(n) {
		return value{kind: number}
	}
	return value{kind: number, word: strconv.FormatFloat(n, 'f', -1, 64)}
}

// literalOf writes a value as code, if it is known in full.
func (t *tracer) literalOf(v value) (code string, known bool) {
	const longestText = 100
	t.spend(1)
	switch {
	case v.kind == text && v.exact && len(v.word) <= longestText:
		quoted, err := json.Marshal(v.word)
		return string(quoted), err == nil
	case v.kind == boolean && v.exact:
		return strconv.FormatBool(!v.isFalsy()), true
	case v.kind == number && v.word != "":
		return "(" + v.word + ")", true
	case v.typ.name() == "RegExp" && v.typ.pattern != "":
		return "/" + v.typ.pattern + "/" + v.typ.flags, true
	}
	items, known := t.itemsOf(v)
	if !known || v.object.isCollection() || slices.ContainsFunc(items, func(item value) bool { return item.kind == object }) {
		return "", false
	}
	code, known = t.literalsOf(items)
	return "[" + code + "]", known
}

func (t *tracer) literalsOf(values []value) (code string, known bool) {
	parts := make([]string, len(values))
	for i, v := range values {
		if parts[i], known = t.literalOf(v); !known {
			return "", false
		}
	}
	return strings.Join(parts, ","), true
}

// workOut gives the value of a constant expression that was written from some operands.
func (t *tracer) workOut(expression string, operands ...value) (_ value, known bool) {
	const mostExpressions, stepsPerExpression = 12, 200
	t.expressions++
	if t.expressions > mostExpressions {
		panic(giveUp{})
	}
	t.spend(stepsPerExpression)
	file := source.Parse(source.Module, "export const result = "+expression)
	defer file.Recycle()
	result := file.Exports.Get("result")
	if !result.Known() {
		return value{}, false
	}
	v := t.exactValue(result)
	v.from = t.readEach(operands)
	return v, true
}

// exactCall works out a call of a built-in whose receiver and arguments are known in full.
func (t *tracer) exactCall(c *callSite) (_ value, known bool) {
	arguments, known := t.literalsOf(c.arguments)
	if !known || c.callee.kind != unknown || c.callee.word == "fetch" || strings.HasPrefix(c.callee.word, "console.") {
		return value{}, false
	}
	if global := c.callee.word; global != "" {
		return t.workOut(global+"("+arguments+")", c.arguments...)
	}
	receiver, known := t.literalOf(c.receiver)
	keepsPosition := c.receiver.typ.name() == "RegExp" && strings.ContainsAny(c.receiver.typ.flags, "gy") // from one call to the next
	if !known || !c.method.known || !builtin.IsMethod(c.method.name) || builtin.ChangesArray(c.method.name) || keepsPosition {
		return value{}, false
	}
	return t.workOut(receiver+"."+c.method.name+"("+arguments+")", append([]value{c.receiver}, c.arguments...)...)
}

// exactOperation does the same for an operator between two primitive values.
func (t *tracer) exactOperation(operator token.Token, left, right value) (_ value, known bool) {
	if left.kind != number && right.kind != number || left.kind == object || right.kind == object {
		return value{}, false // the general trace knows strings and booleans
	}
	a, knowsLeft := t.literalOf(left)
	b, knowsRight := t.literalOf(right)
	if !knowsLeft || !knowsRight {
		return value{}, false
	}
	return t.workOut(a+" "+operator.String()+" "+b, left, right)
}

package source

import (
	"math/big"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// evaluator works out the values that need no running: literals, constants, templates, +, spread
// and JSON.stringify. An expression with an unknown operand is that operand, which is what to mark.
type evaluator struct {
	*module
	returns    map[ast.Node][]*ast.ReturnStatement
	functions  map[*Value]ast.Node
	depth      int
	work       size
	visits     int
	forgot     bool // code changes some object or array
	inHandlers bool // evaluating what an exported function returns
}

func (e *evaluator) unknown(node ast.Node) *Value { return &Value{Span: e.span(node)} }

func (e *evaluator) evaluate(expression ast.Expression) *Value {
	e.depth++
	if e.depth > 2*maxChain {
		panic(abort{tooDeep(e.span(expression).Start)})
	}
	defer func() { e.depth-- }()
	switch x := expression.(type) {
	case *ast.StringLiteral:
		e.checkLiteral(x)
		return &Value{Kind: String, Span: e.span(x), Str: text(x.Value)}
	case *ast.NumberLiteral:
		return e.numberLiteral(x)
	case *ast.BooleanLiteral:
		return &Value{Kind: Bool, Span: e.span(x), Bool: x.Value}
	case *ast.NullLiteral:
		return &Value{Kind: Null, Span: e.span(x)}
	case *ast.RegExpLiteral:
		return &Value{Kind: RegExp, Span: e.span(x)}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		v := &Value{Kind: Function, Span: e.span(x)}
		e.functions[v] = x
		return v
	case *ast.ArrayLiteral:
		return e.array(x)
	case *ast.ObjectLiteral:
		return e.object(x)
	case *ast.TemplateLiteral:
		return e.template(x)
	case *ast.UnaryExpression:
		return e.unary(x)
	case *ast.BinaryExpression:
		return e.sum(x)
	case *ast.CallExpression:
		return e.call(x)
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		return e.charge(e.reference(x), x)
	}
	return e.unknown(expression)
}

func (m *module) numberLiteral(x *ast.NumberLiteral) *Value {
	v := &Value{Kind: Number, Span: m.span(x)}
	m.checkLiteral(x)
	switch n := x.Value.(type) {
	case int64:
		v.Num = float64(n)
	case float64:
		v.Num = n
	case *big.Int:
		v.Kind = BigInt
	}
	return v
}

// reference follows a constant and the known keys after it.
func (e *evaluator) reference(x ast.Expression) *Value {
	path, root := memberPath(x)
	if root == nil {
		return e.unknown(x)
	}
	v := e.identifier(root).Get(path...)
	if v == nil || slices.Contains(path, "") {
		return e.unknown(x)
	}
	return v
}

func (e *evaluator) array(x *ast.ArrayLiteral) *Value {
	v := &Value{Kind: Array, Span: e.span(x)}
	for _, element := range x.Value {
		spread, isSpread := element.(*ast.SpreadElement)
		switch {
		case element == nil:
			v.Items = append(v.Items, &Value{Kind: Undefined, Span: v.Head()})
		case !isSpread:
			v.Items = append(v.Items, e.evaluate(element))
		default:
			if inner := e.evaluate(spread.Expression); inner.Kind == Array {
				v.Items, v.Open = append(v.Items, inner.Items...), v.Open || inner.Open
			} else {
				v.Items, v.Open = append(v.Items, &Value{Span: inner.Span}), true
			}
		}
	}
	return v
}

func (e *evaluator) object(x *ast.ObjectLiteral) *Value {
	v := &Value{Kind: Object, Span: e.span(x)}
	v.Fields = slices.Grow(v.Fields, len(x.Value))
	e.checkPrototypes(x)
	written := map[string]Span{} // the keys spelled out here: overriding a spread key is no fault
	for _, property := range x.Value {
		if spread, ok := property.(*ast.SpreadElement); ok {
			spreadInto(v, e.evaluate(spread.Expression), len(x.Value))
			continue
		}
		field, known := e.field(property)
		if !known {
			v.addGap(e.unknown(property))
			continue
		}
		v.set(field)
		isAccessor := field.Value.Kind == Unknown && field.Value.Span == field.KeySpan // a getter may have a setter
		if earlier, repeated := written[field.Key]; repeated && !isAccessor {
			problem := duplicateKey(field, earlier)
			if e.inHandlers {
				problem.Kind = DuplicateHandler
			}
			e.file.Problems = append(e.file.Problems, problem)
		}
		written[field.Key] = field.KeySpan
	}
	return v
}

// spreadInto copies fields into an object whose literal has some number of properties.
func spreadInto(v, inner *Value, properties int) {
	switch inner.Kind {
	case Object:
		if len(v.Fields) == 0 {
			v.copyFields(inner, properties-1)
		} else {
			v.Fields = slices.Grow(v.Fields, len(inner.Fields))
			for _, field := range inner.Fields {
				v.set(field)
			}
		}
		if inner.Open {
			v.addGap(inner.more.gaps[0])
		}
	case Unknown, Array, String:
		v.addGap(&Value{Span: inner.Span})
	default: // spreads to nothing
	}
}

func (e *evaluator) field(property ast.Property) (_ Field, known bool) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		at := e.span(&p.Name)
		return Field{Key: text(p.Name.Name), KeySpan: at, End: at.End, Value: e.evaluate(&p.Name)}, true
	case *ast.PropertyKeyed:
		key, ok := e.key(p.Key)
		if !ok || key == "__proto__" && !p.Computed && p.Kind == ast.PropertyKindValue {
			return Field{}, false
		}
		field := Field{Key: key, KeySpan: e.span(p.Key), End: e.span(p.Value).End}
		if p.Kind == ast.PropertyKindGet || p.Kind == ast.PropertyKindSet {
			field.Value = &Value{Span: field.KeySpan}
		} else {
			field.Value = e.evaluate(p.Value)
		}
		return field, true
	}
	return Field{}, false
}

func (e *evaluator) key(x ast.Expression) (key string, known bool) {
	if name, ok := x.(*ast.StringLiteral); ok { // as nearly all are, so it is worth making no value
		e.checkLiteral(name)
		return text(name.Value), true
	}
	return toText(e.evaluate(x))
}

// toText converts a primitive to a string as JavaScript does.
func toText(v *Value) (string, bool) {
	switch v.Kind {
	case String:
		return v.Str, true
	case Number, Bool, Null, Undefined:
		return v.String(), true
	default:
		return "", false
	}
}

func (e *evaluator) template(x *ast.TemplateLiteral) *Value {
	if x.Tag != nil {
		return e.unknown(x)
	}
	var out []byte
	for i, element := range x.Elements {
		out = appendString(out, text(element.Parsed))
		if i < len(x.Expressions) {
			v := e.evaluate(x.Expressions[i])
			part, ok := toText(v)
			if !ok {
				return e.unknownBecause(v, x.Expressions[i])
			}
			out = appendString(out, part)
		}
	}
	return e.charge(&Value{Kind: String, Span: e.span(x), Str: string(out)}, x)
}

// unknownBecause is the value of an expression that has an operand it cannot use.
func (e *evaluator) unknownBecause(operand *Value, x ast.Node) *Value {
	if operand.Kind == Unknown {
		return operand
	}
	return e.unknown(x)
}

func (e *evaluator) unary(x *ast.UnaryExpression) *Value {
	switch v := e.evaluate(x.Operand); {
	case v.Kind == Number && x.Operator == token.MINUS:
		return &Value{Kind: Number, Span: e.span(x), Num: -v.Num}
	case v.Kind == Number && x.Operator == token.PLUS:
		return &Value{Kind: Number, Span: e.span(x), Num: v.Num}
	case v.Kind == Number && x.Operator == token.NOT && (v.Num == 0 || v.Num == 1): // a minifier's true and false
		return &Value{Kind: Bool, Span: e.span(x), Bool: v.Num == 0}
	default:
		return e.unknownBecause(v, x)
	}
}

// sum evaluates a + b + c from the left in one buffer, which keeps a long chain linear.
func (e *evaluator) sum(x *ast.BinaryExpression) *Value {
	var operands []ast.Expression
	var left ast.Expression = x
	for link, ok := x, true; ok; link, ok = left.(*ast.BinaryExpression) {
		if link.Operator != token.PLUS {
			return e.unknown(link)
		}
		operands, left = append(operands, link.Right), link.Left
	}
	operands = append(operands, left)
	slices.Reverse(operands)

	total := &Value{Kind: Number, Span: e.span(x)}
	var out []byte
	for i, operand := range operands {
		v := e.evaluate(operand)
		part, ok := toText(v)
		switch {
		case total.Kind == Number && v.Kind == Number:
			total.Num += v.Num
		case !ok, total.Kind == Number && v.Kind != String:
			return e.unknownBecause(v, x)
		case total.Kind == Number && i > 0:
			out, total.Kind, total.Num = appendString([]byte(formatNumber(total.Num)), part), String, 0
		default:
			out, total.Kind = appendString(out, part), String
		}
	}
	total.Str = string(out)
	return e.charge(total, x)
}

func (e *evaluator) call(x *ast.CallExpression) *Value {
	path, root := memberPath(x.Callee)
	if root == nil || len(path) != 1 || len(x.ArgumentList) == 0 || e.bindingAt(e.span(root)) != nil {
		return e.unknown(x)
	}
	switch text(root.Name) + "." + path[0] {
	case "Object.freeze":
		return e.evaluate(x.ArgumentList[0])
	case "JSON.stringify":
		return e.stringify(x)
	}
	return e.unknown(x)
}

func (e *evaluator) stringify(x *ast.CallExpression) *Value {
	arguments := []*Value{nil, {Kind: Null}, {Kind: Null}}
	for i, argument := range x.ArgumentList[:min(len(x.ArgumentList), len(arguments))] {
		arguments[i] = e.evaluate(argument)
	}
	out, written := stringify(arguments[0], arguments[1], arguments[2])
	result := e.charge(&Value{Kind: String, Span: e.span(x), Str: out}, x)
	if !written {
		e.checkSize(result, result.Span)
		return e.unknown(x)
	}
	return result
}

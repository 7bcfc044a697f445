package source

import (
	"math"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

func (c *computer) descend() {
	c.spend(1)
	c.depth++
	if c.depth > 2*maxChain {
		panic(overLimit{})
	}
}

func (c *computer) ascend() { c.depth-- }

func (c *computer) evaluate(env *environment, expression ast.Expression) *Value {
	c.descend()
	defer c.ascend()
	v := c.expression(env, expression)
	if v.Kind == Unknown && v.peek().global == "" {
		c.doubts++
	}
	return v
}

func (c *computer) expression(env *environment, expression ast.Expression) *Value {
	switch x := expression.(type) {
	case *ast.StringLiteral:
		c.spend(len(x.Value) / bytesPerStep)
		return &Value{Kind: String, Span: c.span(x), Str: text(x.Value)}
	case *ast.NumberLiteral:
		return c.numberLiteral(x)
	case *ast.BooleanLiteral:
		return boolAt(c.span(x), x.Value)
	case *ast.NullLiteral:
		return &Value{Kind: Null, Span: c.span(x)}
	case *ast.RegExpLiteral:
		return newRegExp(c.span(x), x.Pattern, x.Flags)
	case *ast.Identifier:
		return c.identifier(env, x)
	case *ast.ThisExpression:
		call := env.activation()
		require(call != nil && !call.awaitsSuper)
		return call.this
	case *ast.FunctionLiteral:
		return c.functionExpression(env, x)
	case *ast.ArrowFunctionLiteral:
		return c.function(env, x)
	case *ast.ClassLiteral:
		return c.class(env, x)
	case *ast.ArrayLiteral:
		return c.array(env, x.Value, c.span(x))
	case *ast.ObjectLiteral:
		return c.object(env, x)
	case *ast.TemplateLiteral:
		return c.template(env, x)
	case *ast.UnaryExpression:
		return c.unary(env, x)
	case *ast.BinaryExpression:
		return c.binary(env, x)
	case *ast.AssignExpression:
		return c.assignment(env, x)
	case *ast.ConditionalExpression:
		return c.conditional(env, x)
	case *ast.SequenceExpression:
		var last *Value
		for _, part := range x.Sequence {
			last = c.evaluate(env, part)
		}
		return last
	case *ast.NewExpression:
		return c.construct(c.evaluate(env, x.Callee), c.arguments(env, x.ArgumentList), c.span(x))
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression, *ast.CallExpression, *ast.OptionalChain:
		if v := c.link(env, x); v != nil {
			return v
		}
		return undefinedAt(c.span(x))
	}
	return c.skip(env, expression)
}

func (c *computer) identifier(env *environment, id *ast.Identifier) *Value {
	name, at := text(id.Name), c.span(id)
	switch v := env.lookup(name); {
	case v != nil && v.lost:
		return &Value{Span: at}
	case v != nil:
		require(v.value != nil)
		return v.value
	case name == "arguments" && env.activation() != nil:
		return env.activation().arguments
	case name == "undefined":
		return undefinedAt(at)
	case name == "NaN":
		return numberAt(at, math.NaN())
	case name == "Infinity":
		return numberAt(at, math.Inf(1))
	}
	return globalAt(at, name)
}

// link evaluates a part of a chain of members and calls. It gives nil once a ?. has ended the chain.
func (c *computer) link(env *environment, expression ast.Expression) *Value {
	c.descend()
	defer c.ascend()
	switch x := expression.(type) {
	case *ast.OptionalChain:
		if v := c.link(env, x.Expression); v != nil {
			return v
		}
		return undefinedAt(c.span(x))
	case *ast.Optional:
		v := c.link(env, x.Expression)
		if v == nil || isNullish(v) {
			return nil
		}
		require(v.Kind != Unknown)
		return v
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		owner, key := c.place(env, x)
		if owner == nil {
			return nil
		}
		return c.get(owner, key, c.span(x))
	case *ast.CallExpression:
		return c.callExpression(env, x)
	}
	return c.evaluate(env, expression)
}

// place evaluates the two sides of a member. The owner is nil if a ?. has ended the chain.
func (c *computer) place(env *environment, member ast.Expression) (owner *Value, key propertyKey) {
	switch x := member.(type) {
	case *ast.DotExpression:
		return c.owner(env, x.Left), propertyKey{name: text(x.Identifier.Name), at: c.span(&x.Identifier)}
	case *ast.PrivateDotExpression:
		return c.owner(env, x.Left), propertyKey{name: text(x.Identifier.Name), at: c.span(x), isPrivate: true}
	case *ast.BracketExpression:
		owner = c.owner(env, x.Left)
		if owner == nil {
			return nil, key
		}
		return owner, c.key(c.evaluate(env, x.Member))
	}
	panic(notFollowed{})
}

func (c *computer) owner(env *environment, x ast.Expression) *Value {
	_, isSuper := x.(*ast.SuperExpression)
	require(!isSuper)
	return c.link(env, x)
}

func (c *computer) array(env *environment, elements []ast.Expression, at Span) *Value {
	v := &Value{Kind: Array, Span: at}
	for _, element := range elements {
		spread, isSpread := element.(*ast.SpreadElement)
		switch {
		case element == nil:
			c.spend(1)
			v.Items, v.state().hasHoles = append(v.Items, undefinedAt(v.Head())), true
		case !isSpread:
			v.Items = append(v.Items, c.evaluate(env, element))
		default:
			if inner := c.evaluate(env, spread.Expression); c.isOpaque(inner) {
				v.Items, v.Open = append(v.Items, unknownFrom(inner)), true
			} else {
				v.Items = append(v.Items, c.items(inner)...)
			}
		}
	}
	return v
}

func (c *computer) object(env *environment, x *ast.ObjectLiteral) *Value {
	v := &Value{Kind: Object, Span: c.span(x)}
	written := map[string]Span{}
	for _, property := range x.Value {
		var field Field
		switch p := property.(type) {
		case *ast.SpreadElement:
			c.spread(v, c.evaluate(env, p.Expression))
			continue
		case *ast.PropertyShort:
			at := c.span(&p.Name)
			field = Field{Key: text(p.Name.Name), KeySpan: at, End: at.End, Value: c.evaluate(env, &p.Name)}
		case *ast.PropertyKeyed:
			field = c.property(env, p)
			if p.Computed {
				c.setField(v, field)
				continue
			}
		}
		if earlier, repeated := written[field.Key]; repeated {
			c.duplicates[field.KeySpan] = duplicateKey(field, earlier)
		}
		written[field.Key] = field.KeySpan
		c.setField(v, field)
	}
	return v
}

func (c *computer) property(env *environment, p *ast.PropertyKeyed) Field {
	key := c.evaluate(env, p.Key)
	require(p.Kind != ast.PropertyKindSet && key.Str != "__proto__")
	var field Field
	if p.Computed {
		field = c.key(key).field(nil)
	} else {
		name, isKey := toText(key)
		require(isKey)
		field = Field{Key: name, KeySpan: key.Span, End: c.span(p.Value).End}
	}
	field.Value = c.evaluate(env, p.Value)
	if p.Kind != ast.PropertyKindValue {
		method := field.Value.state()
		method.isGetter, method.closure.isPlain = p.Kind == ast.PropertyKindGet, false
	}
	return field
}

func (c *computer) spread(into, from *Value) {
	if !c.isOpaque(from) {
		for _, field := range c.ownFields(from) {
			c.setField(into, field)
		}
		return
	}
	into.addGap(unknownFrom(from))
}

func (c *computer) template(env *environment, x *ast.TemplateLiteral) *Value {
	at := c.span(x)
	if x.Tag != nil {
		return c.taggedTemplate(env, x)
	}
	var parts []string
	var unknown *Value
	for i, element := range x.Elements {
		parts = append(parts, text(element.Parsed))
		if i == len(x.Expressions) {
			break
		}
		if v := c.evaluate(env, x.Expressions[i]); v.Kind != Unknown {
			parts = append(parts, c.text(v))
		} else if unknown == nil {
			unknown = unknownFrom(v)
		}
	}
	if unknown != nil {
		return unknown
	}
	return c.newString(at, parts...)
}

func (c *computer) taggedTemplate(env *environment, x *ast.TemplateLiteral) *Value {
	at := c.span(x)
	cooked, raw := &Value{Kind: Array, Span: at}, &Value{Kind: Array, Span: at}
	for _, element := range x.Elements {
		require(element.Valid)
		cooked.Items = append(cooked.Items, c.newString(at, text(element.Parsed)))
		raw.Items = append(raw.Items, c.newString(at, lineEnds.Replace(element.Literal)))
	}
	cooked.set(Field{Key: "raw", Value: raw})
	cooked.state().frozen, raw.state().frozen = true, true
	call := c.callee(env, x.Tag)
	require(call != nil)
	return call(append([]*Value{cooked}, c.arguments(env, x.Expressions)...), at)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (c *computer) conditional(env *environment, x *ast.ConditionalExpression) *Value {
	switch test := c.evaluate(env, x.Test); {
	case test.Kind == Unknown:
		c.skip(env, x.Consequent)
		c.skip(env, x.Alternate)
		return &Value{Span: c.span(x)}
	case c.isTrue(test):
		return c.evaluate(env, x.Consequent)
	}
	return c.evaluate(env, x.Alternate)
}

func (c *computer) binary(env *environment, x *ast.BinaryExpression) *Value {
	left := c.evaluate(env, x.Left)
	switch {
	case !tree.IsLogical(x.Operator):
		return c.operate(x.Operator, left, c.evaluate(env, x.Right), c.span(x))
	case left.Kind == Unknown:
		c.skip(env, x.Right)
		return &Value{Span: c.span(x)}
	case c.settles(x.Operator, left):
		return left
	}
	return c.evaluate(env, x.Right)
}

// settles reports whether the left side of &&, || or ?? is its result.
func (c *computer) settles(operator token.Token, left *Value) bool {
	if operator == token.COALESCE {
		require(left.Kind != Unknown)
		return !isNullish(left)
	}
	return c.isTrue(left) == (operator == token.LOGICAL_OR)
}

// reference evaluates the target of an assignment once, for reading and for writing.
func (c *computer) reference(env *environment, target ast.Expression) (read func() *Value, write func(*Value)) {
	switch target.(type) {
	case *ast.Identifier, ast.Pattern:
		return func() *Value { return c.evaluate(env, target) }, func(v *Value) { c.bind(env, target, v, false) }
	}
	owner, key := c.place(env, target)
	require(owner != nil)
	return func() *Value { return c.get(owner, key, c.span(target)) }, func(v *Value) { c.put(owner, key, v) }
}

func (c *computer) assignment(env *environment, x *ast.AssignExpression) *Value {
	read, write := c.reference(env, x.Left)
	var v *Value
	switch {
	case x.Operator == token.ASSIGN:
		v = c.evaluate(env, x.Right)
	case tree.IsLogical(x.Operator):
		if old := read(); c.settles(x.Operator, old) {
			return old
		}
		v = c.evaluate(env, x.Right)
	default:
		v = c.operate(x.Operator, read(), c.evaluate(env, x.Right), c.span(x))
	}
	write(v)
	return v
}

func (c *computer) unary(env *environment, x *ast.UnaryExpression) *Value {
	at := c.span(x)
	switch x.Operator {
	case token.DELETE:
		c.remove(c.place(env, x.Operand))
		return boolAt(at, true)
	case token.INCREMENT, token.DECREMENT:
		read, write := c.reference(env, x.Operand)
		before := c.number(read())
		after := numberAt(at, before+1)
		if x.Operator == token.DECREMENT {
			after.Num = before - 1
		}
		write(after)
		if x.Postfix {
			return numberAt(at, before)
		}
		return after
	}
	switch v := c.evaluate(env, x.Operand); {
	case x.Operator == token.VOID:
		return undefinedAt(at)
	case v.Kind == Unknown:
		return unknownFrom(v)
	case x.Operator == token.NOT:
		return boolAt(at, !c.isTrue(v))
	case x.Operator == token.TYPEOF:
		return c.newString(at, typeNames[v.Kind])
	case x.Operator == token.MINUS:
		return numberAt(at, -c.number(v))
	case x.Operator == token.PLUS:
		return numberAt(at, c.number(v))
	}
	panic(notFollowed{})
}

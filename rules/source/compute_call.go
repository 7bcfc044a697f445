package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// closure is a function or a class, with the variables around it.
type closure struct {
	node    ast.Node
	env     *environment
	class   *Value // that it is an instance's method of
	methods *Value // the prototype of its instances
	isPlain bool   // it is no class, but can be a constructor
}

// invocation is one call of a built-in.
type invocation struct {
	this      *Value
	arguments []*Value
	at        Span
}

func (in invocation) argument(i int) *Value { return itemAt(in.arguments, i, in.at) }

func (in invocation) from(i int) []*Value { return in.arguments[min(i, len(in.arguments)):] }

func (c *computer) function(env *environment, node ast.Node) *Value {
	c.spend(2)
	v := &Value{Kind: Function, Span: c.span(node)}
	v.state().closure = &closure{node: node, env: env}
	return v
}

func (c *computer) functionExpression(env *environment, f *ast.FunctionLiteral) *Value {
	if f.Name == nil {
		return c.plainFunction(env, f)
	}
	inner := &environment{parent: env}
	v := c.plainFunction(inner, f)
	c.define(inner, text(f.Name.Name), variable{value: v, constant: true})
	return v
}

func (c *computer) arguments(env *environment, list []ast.Expression) []*Value {
	all := c.array(env, list, Span{})
	require(!all.Open)
	return all.Items
}

func (c *computer) callExpression(env *environment, x *ast.CallExpression) *Value {
	if _, isImport := x.Callee.(*ast.DynamicImportExpression); isImport {
		return c.skip(env, x)
	}
	call := c.callee(env, x.Callee)
	if call == nil {
		return nil
	}
	return call(c.arguments(env, x.ArgumentList), c.span(x))
}

// callee evaluates what stands before a call's arguments. It gives nil if a ?. has ended the chain.
func (c *computer) callee(env *environment, callee ast.Expression) func(arguments []*Value, at Span) *Value {
	if call := c.superCallee(env, callee); call != nil {
		return call
	}
	_, isOptional := callee.(*ast.Optional)
	var f *Value
	this := undefinedAt(c.span(callee))
	switch member := tree.Unwrap(callee).(type) {
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		owner, key := c.place(env, member)
		if owner == nil {
			return nil
		}
		if hasBuiltInMethod(owner, key) {
			return func(arguments []*Value, at Span) *Value {
				require(!isOptional)
				in := invocation{owner, arguments, at}
				return c.guard(nil, in, func() *Value { return c.method(key.name, in) })
			}
		}
		this, f = owner, c.get(owner, key, c.span(member))
	default:
		f = c.link(env, member)
	}
	if f == nil || isOptional && isNullish(f) {
		return nil
	}
	require(!isOptional || f.Kind != Unknown)
	return func(arguments []*Value, at Span) *Value { return c.call(f, this, arguments, at) }
}

// expectFunction notes that a built-in may throw for its callback, even if it has no item to pass to it.
func (c *computer) expectFunction(v *Value) {
	if v.Kind != Function && !isOneOf(v.peek().global, "String", "Number", "Boolean") {
		c.doubts++
	}
}

func hasBuiltInMethod(owner *Value, key propertyKey) bool {
	_, isIndex := key.index()
	switch {
	case key.isPrivate, isIndex, owner.Kind == Unknown, isNullish(owner):
		return false
	case owner.Kind == Function:
		return isOneOf(key.name, "call", "apply", "bind") && owner.Field(key.name) == nil && owner.peek().prototype == nil
	case owner.Kind == Object && owner.peek().kind == ordinary:
		return key.name == "hasOwnProperty" && owner.Field(key.name) == nil && owner.peek().prototype == nil && !owner.peek().isBare
	}
	return true
}

func (c *computer) method(name string, in invocation) *Value {
	require(!c.isOpaque(in.this))
	switch kind := in.this.peek().kind; {
	case in.this.Kind == String:
		return c.stringMethod(name, in)
	case in.this.Kind == Array:
		return c.arrayMethod(name, in)
	case in.this.Kind == Function:
		return c.functionMethod(name, in)
	case in.this.Kind == Number:
		return c.numberMethod(name, in)
	case in.this.Kind == RegExp:
		return c.regExpMethod(name, in)
	case kind == setObject, kind == mapObject:
		return c.collectionMethod(name, in)
	}
	require(name == "hasOwnProperty")
	return boolAt(in.at, c.hasOwn(in.this, c.key(in.argument(0))))
}

func (c *computer) functionMethod(name string, in invocation) *Value {
	switch name {
	case "call":
		return c.call(in.this, in.argument(0), in.from(1), in.at)
	case "apply":
		require(isList(in.argument(1)))
		return c.call(in.this, in.argument(0), c.items(in.argument(1)), in.at)
	}
	// The items of a bound function are the function, its this, and its first arguments.
	return &Value{Kind: Function, Span: in.at, Items: append([]*Value{in.this, in.argument(0)}, in.from(1)...)}
}

// guard gives the result of a call, which is unknown if the call cannot be followed to its end.
func (c *computer) guard(f *Value, in invocation, call func() *Value) (result *Value) {
	c.calls++
	if c.calls > maxCallDepth {
		panic(overLimit{})
	}
	if !c.attempt(func() { result = call() }) {
		for _, v := range append([]*Value{f, in.this}, in.arguments...) {
			c.escape(v, in.at)
		}
		result = &Value{Span: in.at}
	}
	c.calls--
	return result
}

func (c *computer) call(f, this *Value, arguments []*Value, at Span) *Value {
	c.spend(1)
	in := invocation{this, arguments, at}
	return c.guard(f, in, func() *Value {
		if name := f.peek().global; name != "" {
			return c.globalFunction(name, in)
		}
		if bound := f.Items; f.Kind == Function && bound != nil {
			c.spend(len(bound) + len(arguments))
			return c.call(bound[0], bound[1], slices.Concat(bound[2:], arguments), at)
		}
		function := f.peek().closure
		require(function != nil)
		return c.invoke(function.node, function.env, &activation{this: this, class: function.class}, in)
	})
}

func (c *computer) invoke(function ast.Node, outer *environment, call *activation, in invocation) *Value {
	env := &environment{parent: outer}
	var parameters *ast.ParameterList
	var vars []*ast.VariableDeclaration
	var body ast.Node
	switch f := function.(type) {
	case *ast.FunctionLiteral:
		require(!f.Async)
		parameters, vars, body, env.call = f.ParameterList, f.DeclarationList, f.Body, call
		call.arguments = &Value{Kind: Object, Span: in.at, Items: in.arguments}
		call.arguments.state().kind = argumentsObject
	case *ast.ArrowFunctionLiteral:
		require(!f.Async)
		parameters, vars, body = f.ParameterList, f.DeclarationList, f.Body
	default:
		panic(notFollowed{})
	}
	c.entered[function] = true
	for _, parameter := range parameters.List {
		c.declareNames(env, parameter.Target, false)
	}
	c.declareNames(env, parameters.Rest, false)
	for i, parameter := range parameters.List {
		c.bind(env, parameter.Target, c.orDefault(env, in.argument(i), parameter.Initializer), true)
	}
	if parameters.Rest != nil {
		c.bind(env, parameters.Rest, c.newArray(in.at, in.from(len(parameters.List))), true)
	}
	if f, ok := function.(*ast.FunctionLiteral); ok && f.Generator {
		return c.newGenerator(env, f)
	}
	block, isBlock := body.(*ast.BlockStatement)
	if !isBlock {
		return c.evaluate(env, body.(*ast.ExpressionBody).Expression)
	}
	if end := c.runBody(env, block, vars); end.value != nil {
		return end.value
	}
	return undefinedAt(in.at)
}

func (c *computer) runBody(parameters *environment, body *ast.BlockStatement, vars []*ast.VariableDeclaration) completion {
	env := &environment{parent: parameters}
	c.declareVars(env, vars)
	c.hoist(env, body.List)
	return c.statements(env, body.List)
}

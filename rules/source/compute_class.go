package source

import "github.com/grafana/sobek/ast"

// class makes a class. One with a setter, a static block or a computed key is unknown.
func (c *computer) class(outer *environment, x *ast.ClassLiteral) *Value {
	env := &environment{parent: outer}
	class := c.function(env, x)
	methods := instancePrototype(class)
	if x.Name != nil {
		c.define(env, text(x.Name.Name), variable{value: class, constant: true})
	}
	followed := c.attempt(func() {
		if x.SuperClass != nil {
			parent := c.evaluate(env, x.SuperClass)
			require(isClass(parent))
			class.state().prototype, methods.state().prototype = parent, parent.peek().closure.methods
		}
		for _, element := range x.Body {
			c.classMethod(class, element)
		}
		c.initializeFields(class, class, true)
	})
	if !followed {
		require(!env.isInGenerator())
		c.escape(class, class.Span)
	}
	return class
}

func isClass(v *Value) bool {
	definition := v.peek().closure
	return definition != nil && definition.methods != nil && !definition.isPlain && !v.peek().escaped
}

func (c *computer) elementKey(key ast.Expression, computed bool) propertyKey {
	if private, ok := key.(*ast.PrivateIdentifier); ok {
		return propertyKey{name: text(private.Name), at: c.span(key), isPrivate: true}
	}
	require(!computed)
	return c.key(c.evaluate(nil, key))
}

func isConstructor(m *ast.MethodDefinition) bool {
	return !m.Static && !m.Computed && staticKey(m.Key) == "constructor"
}

func (c *computer) classMethod(class *Value, element ast.ClassElement) {
	switch e := element.(type) {
	case *ast.FieldDefinition:
		require(!e.Computed)
	case *ast.MethodDefinition:
		require(e.Kind != ast.PropertyKindSet)
		key := c.elementKey(e.Key, e.Computed)
		if isConstructor(e) || key.isPrivate {
			return
		}
		holder := class.peek().closure.methods
		if e.Static {
			holder = class
		}
		c.setField(holder, key.field(c.newMethod(class, e)))
	default:
		panic(notFollowed{})
	}
}

func (c *computer) newMethod(class *Value, e *ast.MethodDefinition) *Value {
	method := c.function(class.peek().closure.env, e.Body)
	method.state().isGetter = e.Kind == ast.PropertyKindGet
	method.state().closure.class = class
	return method
}

// initializeFields gives an instance, or the class itself, its private methods and then its fields.
func (c *computer) initializeFields(class, this *Value, static bool) {
	definition := class.peek().closure
	env := &environment{parent: definition.env, call: &activation{this: this, class: class}}
	add := func(key propertyKey, v *Value) {
		c.change(this)
		holder := this
		if key.isPrivate {
			if this.state().private == nil {
				this.state().private = &Value{Kind: Object}
			}
			holder = this.state().private
			require(holder.Field(key.name) == nil) // a parent's field of that name is another one
		}
		c.setField(holder, key.field(v))
	}
	elements := definition.node.(*ast.ClassLiteral).Body
	c.spend(len(elements))
	for _, element := range elements {
		if e, ok := element.(*ast.MethodDefinition); ok && e.Static == static {
			if key := c.elementKey(e.Key, e.Computed); key.isPrivate {
				add(key, c.newMethod(class, e))
			}
		}
	}
	for _, element := range elements {
		if e, ok := element.(*ast.FieldDefinition); ok && e.Static == static {
			key := c.elementKey(e.Key, e.Computed)
			add(key, c.orDefault(env, undefinedAt(key.at), e.Initializer))
		}
	}
}

func (c *computer) construct(class *Value, arguments []*Value, at Span) *Value {
	in := invocation{&Value{Kind: Object, Span: at}, arguments, at}
	return c.guard(class, in, func() *Value {
		if name := class.peek().global; name != "" {
			return c.globalConstructor(name, in)
		}
		require(isClass(class) || isPlainFunction(class))
		c.inherit(in.this, instancePrototype(class))
		if isClass(class) {
			c.runConstructor(class, in)
		} else if result := c.call(class, in.this, arguments, at); isObject(result) || result.Kind == Unknown {
			return result
		}
		return in.this
	})
}

func (c *computer) runConstructor(class *Value, in invocation) {
	c.descend()
	defer c.ascend()
	require(isClass(class))
	definition, parent := class.peek().closure, class.peek().prototype
	for _, element := range definition.node.(*ast.ClassLiteral).Body {
		if m, ok := element.(*ast.MethodDefinition); ok && isConstructor(m) {
			if parent == nil {
				c.initializeFields(class, in.this, false)
			}
			call := &activation{this: in.this, class: class, awaitsSuper: parent != nil}
			result := c.invoke(m.Body, definition.env, call, in)
			require(!call.awaitsSuper && (result.Kind == Undefined || result == in.this))
			return
		}
	}
	if parent != nil {
		c.runConstructor(parent, in)
	}
	c.initializeFields(class, in.this, false)
}

// superCallee is [computer.callee] for super( … ) and super.method( … ), and nil for any other.
func (c *computer) superCallee(env *environment, callee ast.Expression) func([]*Value, Span) *Value {
	member, isMember := callee.(*ast.DotExpression)
	if isMember {
		callee = member.Left
	}
	if _, isSuper := callee.(*ast.SuperExpression); !isSuper {
		return nil
	}
	call := env.activation()
	require(call != nil && call.class != nil && call.class.peek().prototype != nil && call.this.Kind == Object)
	parent := call.class.peek().prototype
	if isMember {
		method := c.get(parent.peek().closure.methods, propertyKey{name: text(member.Identifier.Name)}, c.span(member))
		return func(arguments []*Value, at Span) *Value { return c.call(method, call.this, arguments, at) }
	}
	return func(arguments []*Value, at Span) *Value {
		require(call.awaitsSuper)
		c.runConstructor(parent, invocation{call.this, arguments, at})
		call.awaitsSuper = false
		c.initializeFields(call.class, call.this, false)
		return call.this
	}
}

func (c *computer) isInstance(v, class *Value) bool {
	require(!c.isOpaque(v))
	switch class.peek().global {
	case "Array":
		return v.Kind == Array
	case "Object":
		return isObject(v) && !v.peek().isBare
	case "Set":
		return v.peek().kind == setObject
	case "Map":
		return v.peek().kind == mapObject
	case "RegExp":
		return v.Kind == RegExp
	}
	require(isClass(class) || isPlainFunction(class))
	for prototype := v.peek().prototype; prototype != nil; prototype = prototype.peek().prototype {
		if prototype == class.peek().closure.methods {
			return true
		}
		require(!prototype.peek().escaped)
	}
	return false
}

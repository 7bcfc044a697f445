package source

import "github.com/grafana/sobek/ast"

// plainFunction makes what the keyword function does. Unlike a method or an arrow, it can be a constructor.
func (c *computer) plainFunction(env *environment, f *ast.FunctionLiteral) *Value {
	v := c.function(env, f)
	v.state().closure.isPlain = !f.Async && !f.Generator
	return v
}

func isPlainFunction(v *Value) bool {
	return v.peek().closure != nil && v.peek().closure.isPlain && !v.peek().escaped
}

// instancePrototype gives the property prototype of a class or a plain function. Few functions need theirs, so it is made late.
func instancePrototype(constructor *Value) *Value {
	definition := constructor.peek().closure
	if definition.methods == nil {
		definition.methods = &Value{Kind: Object, Span: constructor.Span}
		definition.methods.state().hidesKeys = true
		definition.methods.set(Field{Key: "constructor", Value: constructor})
	}
	return definition.methods
}

func (c *computer) inherit(heir, prototype *Value) {
	require(prototype.Kind == Object && !c.isOpaque(prototype) && prototype.peek().kind == ordinary && !prototype.peek().isBare)
	heir.state().prototype = prototype
	for ; prototype != nil; prototype = prototype.peek().prototype {
		c.spend(1) // so that no chain grows long
	}
}

// inheritsKeys reports whether for…in may list more than an object's own keys.
func inheritsKeys(v *Value) bool {
	prototype := v.peek().prototype
	if prototype == nil {
		return false
	}
	constructor := prototype.Field("constructor")
	return constructor == nil || !isClass(constructor.Value) || constructor.Value.peek().closure.methods != prototype
}

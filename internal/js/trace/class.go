package trace

import "github.com/grafana/sobek/ast"

// A class of the module is an object of its static members and its prototype. The prototype has the
// methods, and for each field a function that gives its first value.
const (
	ownClass    = "class"
	ownInstance = "instance"
)

func (v value) isClass() bool { return v.kind == object && v.object.class == ownClass }

func (t *tracer) class(e *ast.ClassLiteral) value {
	if !t.loading {
		panic(giveUp{}) // its methods can see the hook's variables
	}
	class, prototype := objectValue(t.recordSlab.New(record{class: ownClass, open: true})), t.recordSlab.New(record{})
	t.setField(class.object, key{name: "prototype"}, objectValue(prototype), true)
	t.enter()
	defer t.leave()
	if e.Name != nil {
		t.declare(e.Name.Name.String(), false).value = class
	}
	t.escape(t.expression(e.SuperClass))
	var unfollowed []value
	for _, element := range e.Body {
		k, member, static := t.element(element)
		switch {
		case !k.known:
			unfollowed = append(unfollowed, member)
		case static:
			t.setField(class.object, key{name: k.name}, member, true)
		default:
			t.setField(prototype, key{name: k.name}, member, true)
		}
	}
	// What JavaScript calls unasked cannot be followed: accessors, a base class's code, and then.
	if len(unfollowed) > 0 || e.SuperClass != nil || prototype.find("then") != nil {
		t.escapeAll(append(unfollowed, class))
		return value{}
	}
	t.initialize(class, class.object)
	return class
}

// element gives a member of a class as a function. The key is known only for a plain method or field.
func (t *tracer) element(element ast.ClassElement) (k key, member value, static bool) {
	c := closure{node: element, scope: t.scope}
	switch e := element.(type) {
	case *ast.MethodDefinition:
		if e.Kind == ast.PropertyKindMethod {
			k = t.key(e.Key)
		}
		return k, t.function(e.Body), e.Static
	case *ast.FieldDefinition:
		k, static, c.body = t.key(e.Key), e.Static, &ast.ExpressionBody{Expression: e.Initializer}
	case *ast.ClassStaticBlock:
		c.vars, c.body = e.DeclarationList, e.Block
	}
	return k, value{kind: function, object: t.recordSlab.New(record{closure: t.closureSlab.New(c)})}, static
}

// initialize gives a class or an instance the fields among some members.
func (t *tracer) initialize(owner value, members *record) {
	for _, c := range members.list {
		if c.value.kind != function {
			continue
		}
		if _, isField := c.value.object.closure.node.(*ast.FieldDefinition); isField {
			t.set(owner, key{name: c.name, known: true}, t.invoke(c.value.object.closure, owner, []value{}, callMode{}))
		}
	}
}

func (t *tracer) instantiate(class value, prototype *record, arguments []value) value {
	instance := objectValue(t.recordSlab.New(record{class: ownInstance, open: true}))
	t.spend(len(prototype.list))
	for _, c := range prototype.list {
		t.setField(instance.object, key{name: c.name}, c.value, true)
	}
	t.setField(instance.object, key{name: "constructor"}, class, true)
	t.initialize(instance, prototype)
	if constructor := objectValue(prototype).own("constructor"); constructor.kind == function {
		if result := t.invoke(constructor.object.closure, instance, arguments, callMode{}); result.kind != undefined {
			return value{from: t.escape(result).with(t.escape(instance)).derived()}
		}
	}
	return instance
}

package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// A class of the module is an object of its static members and its prototype. The prototype has the
// methods, and for each field a function that gives its first value.
const (
	ownClass    = "class"
	ownInstance = "instance"
)

func (v *value) isClass() bool { return v.kind == object && v.object.class == ownClass }

func (t *tracer) class(e *ast.ClassLiteral) value {
	if !t.loading {
		panic(giveUp{}) // its methods can see the hook's variables
	}
	class, prototype := objectValue(t.recordSlab.New(record{class: ownClass, open: true})), t.recordSlab.Zero()
	t.setField(class.object, key{name: "prototype"}, objectValue(prototype), true)
	t.enter()
	defer t.leave()
	if e.Name != nil {
		t.declare(e.Name.Name.String(), false).value = class
	}
	base := t.expression(e.SuperClass)
	inherits := t.inherit(class.object, prototype, base)
	var unfollowed []value
	for _, element := range e.Body {
		k, member, static := t.element(element, base)
		switch {
		case !k.known:
			unfollowed = append(unfollowed, member)
		case static:
			t.setField(class.object, k, member, true)
		default:
			t.setField(prototype, k, member, true)
		}
	}
	// What JavaScript calls unasked cannot be followed: setters, an unknown base class's code, and then.
	if len(unfollowed) > 0 || e.SuperClass != nil && !inherits || prototype.find("then") != nil {
		t.escapeAll(append(unfollowed, base, class))
		return value{}
	}
	t.initialize(class, class.object)
	return class
}

// The hidden fields of a class and the hidden variables of its methods.
const (
	baseField     = "#[base]"
	superVariable = "super"
	classVariable = "[class]"
)

// prototypeOf gives the members of a class's instances, or nil if they are not known.
func prototypeOf(class value) *record {
	prototype := class.own("prototype")
	if !class.isClass() || !prototype.isPlainObject() || prototype.object.open || prototype.object.escaped {
		return nil
	}
	return prototype.object
}

// inherit gives a class the members of its base class, other than the constructor and the fields, which that sets itself.
func (t *tracer) inherit(class, prototype *record, base value) (known bool) {
	t.declare(classVariable, false).value = objectValue(class)
	members := prototypeOf(base)
	if members == nil {
		return false
	}
	t.spend(len(base.object.list) + len(members.list))
	for _, c := range base.object.list {
		if c.name != "prototype" {
			t.setField(class, key{name: c.name, site: c.site}, c.value, true)
		}
	}
	for _, c := range members.list {
		if c.name != "constructor" && !c.value.isFieldInitializer() {
			t.setField(prototype, key{name: c.name, site: c.site}, c.value, true)
		}
	}
	t.setField(class, key{name: baseField}, base, true)
	return true
}

// element gives a member of a class as a function. The key is known only for a method, a getter or a field.
func (t *tracer) element(element ast.ClassElement, base value) (k key, member value, static bool) {
	t.enter()
	defer t.leave()
	super := t.declare(superVariable, false)
	defer func() {
		if super.value = base; !static {
			super.value = base.own("prototype")
		}
	}()
	c := closure{node: element, scope: t.scope}
	switch e := element.(type) {
	case *ast.MethodDefinition:
		if e.Kind != ast.PropertyKindSet {
			k = t.key(e.Key)
		}
		member = t.function(e.Body)
		member.object.closure.getter = e.Kind == ast.PropertyKindGet
		return k, member, e.Static
	case *ast.FieldDefinition:
		k, static, c.body = t.key(e.Key), e.Static, &ast.ExpressionBody{Expression: e.Initializer}
	case *ast.ClassStaticBlock:
		c.vars, c.body = e.DeclarationList, e.Block
	}
	return k, value{kind: function, object: t.recordSlab.New(record{closure: t.closureSlab.New(c)})}, static
}

func (v *value) isGetter() bool { return v.kind == function && v.object.closure.getter }

func (t *tracer) callGetter(getter, owner value) value {
	if !getter.object.closure.canBeCalled() {
		return value{from: t.escape(owner).derived()}
	}
	return t.invoke(getter.object.closure, owner, []value{}, callMode{})
}

func (v *value) isFieldInitializer() bool {
	if v.kind != function {
		return false
	}
	_, isField := v.object.closure.node.(*ast.FieldDefinition)
	return isField
}

// initialize gives a class or an instance the fields among some members.
func (t *tracer) initialize(owner value, members *record) {
	for _, c := range members.list {
		if c.value.isFieldInitializer() {
			t.set(owner, key{name: c.name, known: true, site: c.site}, t.invoke(c.value.object.closure, owner, []value{}, callMode{}))
		}
	}
}

func (t *tracer) instantiate(class value, prototype *record, arguments []value) value {
	instance := t.inheritFrom(prototype, ownInstance)
	t.setField(instance.object, key{name: "constructor"}, class, true).inherited = true
	if result := t.runConstructor(class, instance, arguments); result.kind != undefined {
		return value{from: t.escape(result).with(t.escape(instance)).derived()}
	}
	return instance
}

// runConstructor follows one class's part in the making of an instance, and gives what its constructor returns.
func (t *tracer) runConstructor(class, instance value, arguments []value) value {
	prototype := prototypeOf(class)
	if prototype == nil {
		panic(giveUp{})
	}
	constructor := prototype.own("constructor")
	switch {
	case class.object.find(baseField) == nil:
		t.initialize(instance, prototype)
	case constructor.kind != function:
		t.runBaseConstructor(class, instance, arguments)
	}
	if constructor.kind != function {
		return value{kind: undefined}
	}
	outer := t.awaitsSuper
	if class.object.find(baseField) != nil {
		t.awaitsSuper = instance.object
	}
	result := t.invoke(constructor.object.closure, instance, arguments, callMode{})
	if result.kind == undefined {
		t.checkSuperCalled(instance, constructor.object.closure.body)
	}
	t.awaitsSuper = outer
	return result
}

// checkSuperCalled reports an instance that is needed before its constructor has called super.
func (t *tracer) checkSuperCalled(instance value, site ast.Node) {
	// A callback that the constructor makes may run later.
	if t.awaitsSuper != nil && instance.object == t.awaitsSuper && t.deferredFrom == 0 {
		t.mistake(flow.SuperNotCalled, site, "", "")
		t.awaitsSuper = nil
	}
}

// runBaseConstructor follows super( … ), after which a class sets its own fields.
func (t *tracer) runBaseConstructor(class, instance value, arguments []value) {
	t.spend(len(class.object.list))
	t.awaitsSuper = nil
	prototype := prototypeOf(class)
	if prototype == nil || t.runConstructor(class.own(baseField), instance, arguments).kind != undefined {
		panic(giveUp{})
	}
	t.initialize(instance, prototype)
}

// superCall follows super( … ) and super.method( … ), if the base class is known.
func (t *tracer) superCall(e *ast.CallExpression, mode callMode) (_ value, known bool) {
	callee, name := e.Callee, ""
	if member, ok := callee.(*ast.DotExpression); ok {
		callee, name = member.Left, member.Identifier.Name.String()
	}
	if _, ok := callee.(*ast.SuperExpression); !ok || t.lookup(superVariable) == nil || t.this().kind != object {
		return value{}, false
	}
	class, method := t.lookup(classVariable).value, t.lookup(superVariable).value.own(name)
	if base := class.own(baseField); !base.isClass() || name != "" && (method.kind != function || !method.object.closure.canBeCalled()) {
		return value{}, false
	}
	arguments, placed := t.arguments(e.ArgumentList)
	if !placed {
		panic(giveUp{})
	}
	if name != "" {
		return t.callClosure(method.object.closure, t.this(), arguments, mode), true
	}
	t.runBaseConstructor(class, t.this(), arguments)
	return t.this(), true
}

package trace

// This file follows constructor functions. Their members, the prototype among them, are set while the module loads.

// memberOfFunction reads what the module has put on a function.
func (t *tracer) memberOfFunction(f *record, k key) (_ value, known bool) {
	if !k.known || f.opaque || f.changed {
		return value{}, false
	}
	if k.name == "prototype" && f.find(k.name) == nil && t.loading && f.closure.canConstruct() && t.isSure() {
		t.setField(f, key{name: k.name}, objectValue(t.recordSlab.Zero()), true)
	}
	if c := f.find(k.name); c != nil && c.value.kind != absent {
		return c.value, true
	}
	f.changed = k.name == "prototype" // which other code now has
	return value{}, false
}

func (c *closure) canConstruct() bool { return !c.arrow && !c.async && !c.generator && c.bound == nil }

// constructWith follows new on a function, if its prototype is known.
func (t *tracer) constructWith(constructor value, arguments []value) (_ value, known bool) {
	f := constructor.object
	if !f.closure.canConstruct() || !f.closure.canBeCalled() || f.opaque || f.changed || t.unreachable {
		return value{}, false
	}
	prototype := t.recordSlab.Zero()
	if c := f.find("prototype"); c != nil {
		if prototype = c.value.object; !c.value.isPlainObject() || !prototype.canBeInherited() {
			return value{}, false
		}
	} else if t.loading {
		f.changed = true // it may get its methods after this
		return value{}, false
	}
	instance := t.inheritFrom(prototype, ownInstance)
	t.setField(instance.object, key{name: "constructor"}, constructor, true).inherited = true
	if result := t.invoke(f.closure, instance, arguments, callMode{}); result.kind != undefined {
		return value{from: t.escape(result).with(t.escape(instance)).derived()}, true
	}
	return instance, true
}

func (r *record) canBeInherited() bool { return !r.open && !r.escaped && !r.shared && r.role == "" }

// inheritFrom makes an object with a copy of another's members, which must not change from then on.
func (t *tracer) inheritFrom(prototype *record, class string) value {
	heir := t.recordSlab.New(record{class: class})
	t.spend(len(prototype.list))
	for _, c := range prototype.list {
		if c.value.kind != absent && !c.value.isFieldInitializer() {
			t.setField(heir, key{name: c.name, site: c.site}, c.value, true).inherited = true
		}
	}
	if t.loading { // later, a change makes the trace start again
		prototype.heirs = append(prototype.heirs, heir)
	}
	return objectValue(heir)
}

// forgetHeirs notes that a prototype changes after its members were copied.
func (t *tracer) forgetHeirs(prototype *record) {
	heirs := prototype.heirs
	prototype.heirs = nil
	for _, heir := range heirs {
		t.forgetHeirs(heir)
		t.escape(objectValue(heir))
	}
}

package trace

import "slices"

// binding is what bind has fixed of a function's calls.
type binding struct {
	receiver  value
	arguments []value
}

// functionMethod follows bind, call and apply.
func (t *tracer) functionMethod(f value, method string, arguments []value, mode callMode) (_ value, known bool) {
	c, receiver, rest := f.object.closure, itemAt(arguments, 0), arguments[min(1, len(arguments)):]
	switch method {
	case "bind":
		bound := t.closureSlab.New(*c)
		bound.active, bound.recursive, bound.bound = false, false, &binding{receiver, rest}
		if c.bound != nil {
			bound.bound = &binding{c.bound.receiver, slices.Concat(c.bound.arguments, rest)}
		}
		for _, v := range arguments {
			t.keep(v)
		}
		return value{kind: function, object: t.recordSlab.New(record{closure: bound})}, true
	case "call":
		known = true
	case "apply":
		rest, known = t.itemsOf(itemAt(arguments, 1))
	}
	if !known || !c.canBeCalled() {
		return value{}, false
	}
	return t.callClosure(c, receiver, append([]value{}, rest...), mode), true
}

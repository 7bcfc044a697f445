package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// What the computer cannot follow may do anything to the objects and variables within its reach.
// Those escape: from then on, whatever is read from them is unknown.

// notFollowed is the panic that leaves a call or a top-level statement which throws, or which
// depends on something unknown.
type notFollowed struct{}

func require(condition bool) {
	if !condition {
		panic(notFollowed{})
	}
}

// attempt reports whether some work was followed to its end. If not, the caller lets escape
// what the work could reach.
func (c *computer) attempt(work func()) (followed bool) {
	depth, calls, displaced := c.depth, c.calls, len(c.displaced)
	defer func() {
		if followed {
			return
		}
		if cause := recover(); cause != (notFollowed{}) {
			panic(cause)
		}
		c.depth, c.calls = depth, calls
		// The work may still hold these, though its names no longer lead to them.
		for _, v := range c.displaced[displaced:] {
			c.escape(v, v.Span)
		}
		c.displaced = c.displaced[:displaced]
	}()
	work()
	return true
}

func (c *computer) displace(v *Value) {
	if v != nil && isObject(v) {
		c.displaced = append(c.displaced, v)
	}
}

// skip passes over an expression that may or may not run.
func (c *computer) skip(env *environment, node ast.Node) *Value {
	require(!env.isInGenerator())
	c.doubts++
	at := c.span(node)
	c.escapeCode(env, at, at)
	return &Value{Span: at}
}

// isOpaque reports whether the contents of a value are unknown.
func (c *computer) isOpaque(v *Value) bool {
	if v.Open {
		c.escape(v, v.Span)
	}
	if v.Kind != Unknown && !v.peek().escaped {
		return false
	}
	c.doubts++
	return true
}

func (c *computer) escape(v *Value, at Span) {
	if v == nil {
		return
	}
	c.spend(1)
	c.doubts++
	c.inspect(v)
	if !isObject(v) || v.peek().escaped {
		return
	}
	state := v.state()
	state.escaped, state.escapedAt = true, at
	for _, item := range v.Items {
		c.escape(item, at)
	}
	for _, field := range v.Fields {
		c.inspected[field.KeySpan.Start] = true
		c.escape(field.Value, at)
	}
	for _, part := range []*Value{state.prototype, state.private, state.iterates} {
		c.escape(part, at)
	}
	if f := state.suspended; f != nil {
		c.escapeCode(f.env, v.Span, at)
	}
	if f := state.closure; f != nil {
		c.escapeCode(f.env, v.Span, at)
		c.escape(f.class, at)
		c.escape(f.methods, at)
	}
}

// escapeCode lets escape what some code can reach from outside itself.
func (c *computer) escapeCode(env *environment, code, at Span) {
	c.sharedCode = append(c.sharedCode, code)
	outer := func(name *Name) *variable {
		c.spend(1)
		if name.binding == nil || code.Contains(name.binding.nameSpan) && name.binding.scope != c.top {
			return nil
		}
		return env.lookup(name.Text)
	}
	names, call := c.file.Code.In(code).Names, env.activation()
	for i := range names {
		if call != nil && names[i].Role == Free && names[i].Text == "arguments" {
			c.escape(call.arguments, at)
		}
		if v := outer(&names[i]); v != nil && !v.shared && !c.readsOnlyText(v, &names[i]) {
			v.shared = true
			c.escape(v.value, at)
		}
	}
	for _, name := range startingIn(c.assigned, code, func(n *Name) int { return n.Span.Start }) {
		c.lose(outer(&name), at)
	}
	if call != nil && (call.class != nil || c.syntax.Marks.Within(tree.This, code.Start, code.End)) {
		c.escape(call.this, at)
		c.escape(call.class, at)
	}
}

// readsOnlyText reports whether a use of a constant only reads a string from it, as main.root does.
func (c *computer) readsOnlyText(v *variable, use *Name) bool {
	if !v.constant || use.Member == "" || c.syntax.Marks.At(tree.Mutated, use.Span.Start) || !v.value.Get(use.Member).Is(String) {
		return false
	}
	c.inspect(v.value.Get(use.Member))
	return true
}

func (c *computer) lose(v *variable, at Span) {
	if v != nil {
		v.shared, v.lost = true, true
		c.escape(v.value, at)
	}
}

// inspect notes that the result depends on a literal, so that no fix may edit it.
func (c *computer) inspect(v *Value) {
	if v.Kind == String {
		c.inspected[v.Span.Start] = true
	}
}

package assist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// isHandlerMap reports whether a group is the object that the handlers factory returns.
func isHandlerMap(g *token) bool {
	outer := g.parent
	if !g.is(group, "{") || outer.parent == nil || outer.parent.parent != nil || !g.declaration().is(word, "handlers") {
		return false
	}
	return outer.is(group, "(") && outer.previous().is(punctuation, "=>") || g.previous().is(word, "return")
}

// given is a value that FlowMCP hands to code: the argument of a hook or of the factory, or a part of it.
type given struct {
	hook, tool string // empty for the factory
	path       []string
}

func (g *given) member(name string) *given {
	if g == nil {
		return nil
	}
	return &given{g.hook, g.tool, append(slices.Clip(g.path), name)}
}

// argumentOf tells what a function is called with, from the token that holds its parameters.
func argumentOf(parameters *token) *given {
	before := parameters.previous()
	for before.is(word, "async", "function") {
		before = before.previous()
	}
	if before.is(punctuation, ":", "=") {
		before = before.previous()
	}
	switch handler := parameters.parent; {
	case before.is(word, "handlers") && handler.parent == nil:
		return &given{}
	case !before.isName() || !slices.Contains(notation.Hooks, before.text):
		return nil
	case partOf(handler) == "handler":
		return &given{hook: before.text, tool: handler.entry().key()}
	case handler.parent != nil && partOf(handler.parent) == "handler":
		return nil // that of a resource's query, which is given other things
	}
	return &given{hook: before.text}
}

// isParameters reports whether a token is the parameters of a function.
func isParameters(t *token) bool {
	if t.is(group, "(") && t.next().is(group, "{") {
		return !t.previous().is(word, "if", "for", "while", "switch")
	}
	return (t.is(word) || t.is(group, "(")) && t.next().is(punctuation, "=>")
}

// bound tells what a name or a pattern is given where it is declared.
func bound(t *token) *given {
	switch outer := t.parent; {
	case outer == nil:
		return nil
	case t.is(word) && isParameters(t):
		return argumentOf(t)
	case t.index == 0 && outer.is(group, "(") && (isParameters(outer) || argumentOf(outer) != nil):
		return argumentOf(outer)
	case t.previous().is(word, "const", "let", "var") && t.next().is(punctuation, "="):
		return initializer(t.sibling(2))
	case outer.is(group, "{") && t.entry().key() != "":
		return bound(outer).member(t.entry().key())
	}
	return nil
}

// initializer tells what an expression is, if it only reads members.
func initializer(t *token) *given {
	for t.next().is(punctuation, ".", "?.") && t.sibling(2).is(word) {
		t = t.sibling(2)
	}
	if t.next().is(group, "(", "[") {
		return nil
	}
	return read(t)
}

// read tells what a name, or a chain of members that ends in it, stands for.
func read(t *token) *given {
	var members []string
	for t.is(word) && t.previous().is(punctuation, ".", "?.") {
		members = append(members, t.text)
		t = t.sibling(-2)
	}
	if !t.is(word) || t.text == "" {
		return nil
	}
	name := findDeclaration(t)
	if name == nil {
		return nil
	}
	g := bound(name)
	for _, member := range slices.Backward(members) {
		g = g.member(member)
	}
	return g
}

// findDeclaration looks back from a name, through the blocks around it.
func findDeclaration(use *token) *token {
	for inner := use; inner.parent != nil; inner = inner.parent {
		inBody := true // of the function whose parameters come next
		for t := inner.previous(); t != nil; t = t.previous() {
			isVariable := t.previous().is(word, "const", "let", "var") && t.sibling(2) != use
			if isVariable || inBody && isParameters(t) {
				if name := declared(t, use.text); name != nil {
					return name
				}
			}
			inBody = inBody && !t.is(punctuation, ",", ";") && !t.is(group, "{") && !t.is(word, "const", "let", "var", "return")
		}
	}
	return nil
}

// declared finds a name in a pattern or a list of parameters.
func declared(t *token, name string) *token {
	if t.is(word, name) && !t.next().is(punctuation, ":") {
		return t
	}
	for _, child := range t.children {
		if found := declared(child, name); found != nil && !child.previous().is(punctuation, "=", ".") {
			return found
		}
	}
	return nil
}

// inCode gives the members of what FlowMCP hands to code, where the cursor names one.
func (c *Cursor) inCode() []Item {
	t := c.token
	switch dot := t.previous(); {
	case t.is(word) && dot.is(punctuation, ".", "?."):
		return c.afterDot(dot, c.members(read(dot.previous())))
	case t.parent.is(group, "[") && len(t.parent.children) == 1 && t.is(quoted):
		return c.asValues(c.members(read(t.parent.previous())))
	case t.isKey() && bound(t.parent) != nil:
		return c.asKeys(c.members(bound(t.parent)), "")
	}
	// A variable is explained as the member that it holds.
	if g := read(t); g != nil && len(g.path) > 0 && !t.next().is(punctuation, ":") {
		last := len(g.path) - 1
		for _, item := range c.members(&given{g.hook, g.tool, g.path[:last]}) {
			if item.Label == g.path[last] {
				return []Item{{Label: t.text, Detail: item.Detail, Doc: item.Doc, Span: t.Span, isHidden: true}}
			}
		}
	}
	return nil
}

func (c *Cursor) afterDot(dot *token, items []Item) []Item {
	for i := range items {
		item := &items[i]
		item.IsKey, item.Span, item.Text, item.Filter = true, c.token.Span, item.Label, item.Label
		if isIdentifier(item.Label) {
			continue
		}
		item.Text = "['" + escape(item.Label, '\'') + "']"
		if dot.text == "." {
			item.Span.Start, item.Filter = dot.Start, "."+item.Label
		}
	}
	return items
}

func (c *Cursor) members(g *given) (items []Item) {
	if g == nil {
		return nil
	}
	owner := cmp.Or(strings.Join(g.path, "."), flow.Argument)
	names, holdsInputs := trace.Given(g.hook, g.path)
	switch {
	case holdsInputs:
		return c.inputs(c.tool(g.tool))
	case g.hook == flow.ExecuteRequest && owner == flow.ServerParams:
		return declaredNames(c.mainField("requiredServerParams"), meanings["placeholder.key"])
	case g.hook == "" && owner == flow.Libraries:
		return declaredNames(c.mainField("requiredLibraries"), "")
	}
	for _, name := range names {
		item := Item{Label: name, Doc: cmp.Or(meanings[g.hook+"."+name], meanings["given."+name])}
		var parts []string
		for _, part := range c.members(g.member(name)) {
			parts = append(parts, part.Label)
		}
		if parts != nil {
			item.Detail = "{ " + strings.Join(parts, ", ") + " }"
		}
		items = append(items, item)
	}
	return items
}

func declaredNames(list *source.Value, doc string) (items []Item) {
	for _, name := range list.Elements() {
		if name.Text() != "" {
			items = append(items, Item{Label: name.Str, Doc: doc})
		}
	}
	return items
}

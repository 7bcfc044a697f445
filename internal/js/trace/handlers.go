package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file says which hooks the factory gives each tool, and which of them cannot be followed or are never called.

// Handlers works out what a handlers factory returns, down to the hooks, or gives nil. A hook that is a
// function is given as unknown, since its text alone does not tell what it does.
func Handlers(file *source.File) (handlers *source.Value) {
	t := newTracer(file, changing{})
	if t == nil {
		return nil
	}
	defer t.recycle()
	const hookDepth = 2
	t.attempt(func() { handlers = t.outline(t.load(), t.factorySpan(), hookDepth) })
	return handlers
}

func (t *tracer) factorySpan() source.Span { return t.file.Exports.Get("handlers").Span }

var outlineKinds = [...]source.Kind{
	undefined: source.Undefined, null: source.Null, boolean: source.Bool, number: source.Number, text: source.String, function: source.Function,
}

func (t *tracer) outline(v value, at source.Span, depth int) *source.Value {
	t.spend(1)
	outline := &source.Value{Span: at}
	switch {
	case v.isNullish() || v.kind == function && depth > 0:
		outline.Kind = outlineKinds[v.kind]
	case depth == 0, v.kind != object, v.object.escaped, v.isClass():
	case v.object.class == "Array":
		outline.Kind = source.Array
	default:
		outline.Kind, outline.Open = source.Object, v.object.open
		for _, c := range v.object.list {
			// An instance has its other members for its own use.
			isMeant := v.object.class == "" || slices.Contains(hookNames, c.name) || depth > 1 && (c.isEnumerable() || t.hasCallable(c.name))
			if c.value.kind != absent && isMeant {
				field := source.Field{Key: c.name, KeySpan: t.keySpan(c), Value: t.outline(v.own(c.name), at, depth-1)}
				outline.Fields = append(outline.Fields, field)
			}
		}
	}
	return outline
}

func (t *tracer) hasCallable(name string) bool {
	return slices.ContainsFunc([]string{"tools", "routes", "resources"}, func(list string) bool { return t.main.Get(list, name) != nil })
}

// keySpan finds where the key of a field is written.
func (t *tracer) keySpan(c *cell) source.Span {
	if c.site != nil && strings.Trim(t.file.Slice(t.Span(c.site)), "'\"`") == c.name {
		return t.Span(c.site)
	}
	if at, ok := t.written[c.name]; ok {
		return at
	}
	t.spend(len(t.file.Code.Strings) / 16)
	if i := slices.IndexFunc(t.file.Code.Strings, func(l source.Literal) bool { return l.Text == c.name }); i >= 0 {
		return t.file.Code.Strings[i].Span
	}
	if c.site != nil {
		return t.Span(c.site)
	}
	return t.file.Exports.Field("handlers").KeySpan
}

var hookNames = []string{flow.PreRequest, flow.ExecuteRequest, flow.PostRequest}

// noteUnread notes code that is not followed, at the key under which an object holds it.
func (t *tracer) noteUnread(owner value, name string, unread flow.Unread) {
	unread.Span = t.file.Exports.Field("handlers").KeySpan
	if owner.kind == object {
		if c := owner.object.find(name); c != nil && c.site != nil {
			unread.Span = t.Span(c.site)
		}
	}
	t.module.Unread = append(t.module.Unread, unread)
}

// findStrays notes what a tool's handler holds in place of a hook. It is called before the loaded values are forgotten.
func (t *tracer) findStrays(tool source.Field, handlers value) (misnamed []misnamedHook) {
	hooks := handlers.own(tool.Key)
	if hooks.kind == function {
		t.module.Strays = append(t.module.Strays, flow.Stray{Kind: flow.NoHookName, Span: t.keySpan(handlers.object.find(tool.Key)), Tool: tool.Key})
	}
	if hooks.kind != object || hooks.object.escaped {
		return nil
	}
	for _, c := range hooks.object.list {
		isHook := slices.Contains(hookNames, c.name)
		switch {
		case isHook && (c.value.kind == object && !c.value.isClass() || c.value.word == resultOfAsync):
			t.module.Strays = append(t.module.Strays, flow.Stray{Kind: flow.NotAFunction, Span: t.keySpan(c), Tool: tool.Key, Hook: c.name})
		case isHook && c.value.missing != nil && c.value.missing.in != nil:
			t.noteUndefinedHook(tool.Key, c)
		case !isHook && hooks.isPlainObject() && holdsHookLackedBy(c.value, hooks) && !t.isReadByName(c.name):
			t.module.Strays = append(t.module.Strays, flow.Stray{Kind: flow.Nested, Span: t.keySpan(c), Tool: tool.Key, Name: c.name})
		case !isHook && c.value.kind == function:
			if meant := meantHook(c); meant != "" && hooks.own(meant).kind.isNullish() && !t.isReadByName(c.name) {
				stray := flow.Stray{Kind: flow.Misnamed, Span: t.keySpan(c), Tool: tool.Key, Name: c.name, Hook: meant}
				misnamed = append(misnamed, misnamedHook{stray, tool, c.value.object.closure})
			}
		}
	}
	return misnamed
}

// isReadByName reports whether any code reads a property of a name.
func (t *tracer) isReadByName(name string) bool {
	t.spend(len(t.file.Code.Names) / 16)
	return slices.ContainsFunc(t.file.Code.Names, func(n source.Name) bool { return n.Role == source.Property && n.Text == name })
}

func holdsHookLackedBy(inner, hooks value) bool {
	return inner.kind == object && slices.ContainsFunc(hookNames, func(name string) bool {
		return inner.own(name).kind == function && hooks.own(name).kind.isNullish()
	})
}

func (t *tracer) noteUndefinedHook(tool string, hook *cell) {
	read := hook.value.missing
	stray := flow.Stray{Kind: flow.Undefined, Span: t.spanOf(read.site), Tool: tool, Name: read.name, Hook: hook.name}
	t.spend(len(read.in.list))
	for _, c := range read.in.list {
		// A table with a row for only some tools, or for only some hooks, is as it should be.
		if c.value.kind == function && !t.isReadByName(c.name) && !t.hasCallable(c.name) && !slices.Contains(hookNames, c.name) {
			stray.Near = append(stray.Near, c.name)
		}
	}
	t.module.Strays = append(t.module.Strays, stray)
}

// resultOfAsync is the word of what an async function gives while the module loads.
const resultOfAsync = "a promise"

type misnamedHook struct {
	flow.Stray
	tool    source.Field
	closure *closure
}

// meantHook tells from its name, or else from what it takes, which hook a function was written to be.
func meantHook(c *cell) string {
	name := strings.ToLower(c.name)
	startsWith := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(name, word) })
	}
	switch {
	case c.inherited && !strings.Contains(name, "req") && !strings.Contains(name, "resp"), strings.HasPrefix(name, "#"):
		return ""
	case startsWith("exe", "exc"):
		return flow.ExecuteRequest
	case startsWith("pre", "before"):
		return flow.PreRequest
	case startsWith("pos", "after"):
		return flow.PostRequest
	case c.inherited: // a class may well have a method that nothing calls
	case takes(c.value.object.closure, flow.Response):
		return flow.PostRequest
	case takes(c.value.object.closure, flow.Struct), takes(c.value.object.closure, flow.Payload):
		return flow.PreRequest
	}
	return ""
}

// takes reports whether a function destructures a key from its first argument.
func takes(c *closure, name string) bool {
	pattern, ok := firstParameter(c).(*ast.ObjectPattern)
	return ok && slices.ContainsFunc(pattern.Properties, func(p ast.Property) bool {
		short, ok := p.(*ast.PropertyShort)
		return ok && short.Name.Name.String() == name
	})
}

// tryMisnamed follows a function as the hook that it was meant to be, and notes it if calls would differ with it.
func (t *tracer) tryMisnamed(m misnamedHook) {
	module := t.module
	t.module = &flow.Module{Hooks: map[flow.HookID]*flow.Hook{}}
	t.begin(m.Hook, t.newCall("", m.tool))
	followed := t.attempt(func() { t.hook(m.closure) })
	t.undo(mark{})
	t.module = module
	shapesReply := slices.ContainsFunc(t.exits, func(e exit) bool { return e.ShapesReply })
	if followed && (m.Hook == flow.ExecuteRequest || t.summary.Sets != 0 || t.hasFetched || shapesReply) {
		module.Strays = append(module.Strays, m.Stray)
	}
}

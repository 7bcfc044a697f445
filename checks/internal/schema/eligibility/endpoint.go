package eligibility

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// endpoint is a tool that calls out. A tool that only computes is not one.
type endpoint struct {
	*view.Tool
	prose  prose
	method string // in upper case
	hooks  []*codeSummary
	access access
	steps  *int // of eachString, for the whole file
}

type access uint8

const (
	unknownAccess access = iota
	free
	keyed
)

// codeSummary records what a piece of code does, with the helpers and constants that it uses.
type codeSummary struct {
	strings  []source.Literal // its own
	writes   []*source.Name   // its own calls of a library that change something
	uses     []*codeSummary
	calls    bool // it may call the network
	readsKey bool
	lastUser *codeSummary // keeps most repeats out of uses
}

func (c *checker) readEndpoints() {
	for _, param := range c.ServerParams {
		if isCredential(param.Str) {
			c.keys = append(c.keys, param)
		}
	}
	shared := strongestAccess(c.accessOf(c.Main.Get("root"), true), c.accessOf(c.Main.Get("headers"), false))
	if c.Main.Open || c.Main.Get("requiredServerParams").Is(source.Unknown) {
		shared = strongestAccess(shared, unknownAccess)
	}
	for i := range c.Tools {
		tool := &c.Tools[i]
		if !tool.Value.Is(source.Object) {
			continue
		}
		e := &endpoint{Tool: tool, steps: &c.steps, method: strings.ToUpper(tool.Method.Text())}
		if execute := tool.Handler.Get("executeRequest"); execute.Is(source.Function) && !c.summarize(execute.Span).calls {
			continue
		}
		e.prose = newProse(c.File.File, tool.Description)
		e.access = strongestAccess(shared, c.accessOf(tool.Path, true), c.accessOf(tool.Value.Get("headers"), false), c.readHooks(e))
		for _, p := range tool.Parameters {
			e.access = strongestAccess(e.access, c.accessOf(p.Value, false))
		}
		if hasUnknownParameters(tool) {
			e.access = strongestAccess(e.access, unknownAccess)
		}
		c.endpoints = append(c.endpoints, e)
	}
}

func hasUnknownParameters(tool *view.Tool) bool {
	return tool.Value.Open || tool.Value.Get("parameters").Is(source.Unknown) ||
		slices.ContainsFunc(tool.Parameters, func(p view.Parameter) bool { return p.Value == nil })
}

// readHooks collects the hooks that shape or make a request, and says what they tell of access.
func (c *checker) readHooks(e *endpoint) access {
	found := free
	if e.Handler != nil && (e.Handler.Kind == source.Unknown || e.Handler.Open) {
		found = unknownAccess
	}
	for _, hook := range e.Handler.Properties() {
		r := c.summarize(hook.Value.Span)
		if hook.Key == "postRequest" && !r.calls {
			continue
		}
		e.hooks = append(e.hooks, r)
		if r.readsKey {
			found = keyed
		} else if hook.Value.Kind == source.Unknown {
			found = strongestAccess(found, unknownAccess)
		}
	}
	return found
}

func strongestAccess(all ...access) access {
	if slices.Contains(all, keyed) {
		return keyed
	}
	return slices.Min(all)
}

// accessOf says whether a value, or any string in it, carries a credential.
func (c *checker) accessOf(v *source.Value, isURL bool) access {
	found := free
	for inner := range v.All() {
		if c.holdsKey(inner.Text(), isURL) {
			return keyed
		} else if inner.Kind == source.Unknown {
			found = unknownAccess
		}
	}
	return found
}

// holdsKey looks for {{SERVER_PARAM:K}}, or for a bare {{K}} where K is declared: other bare
// placeholders are user input. FlowMCP allows spaces around K, but not in a URL.
func (c *checker) holdsKey(text string, isURL bool) bool {
	for p := range notation.Placeholders(text) {
		isFilled := p.Type == "" && (!isURL || p.Inner == p.Name)
		if p.IsServerParam() && isCredential(p.Name) || isFilled && c.isKey(p.Name) {
			return true
		}
	}
	return false
}

func (c *checker) isKey(name string) bool {
	return slices.ContainsFunc(c.keys, func(key *source.Value) bool { return key.Str == name })
}

// isCredential rules out the server parameters that are settings.
func isCredential(name string) bool {
	switch name[strings.LastIndexByte(name, '_')+1:] {
	case "EMAIL", "MAILTO", "CONTACT", "AGENT", "URL", "URI", "HOST", "ENDPOINT", "REGION", "LANG", "LANGUAGE", "LOCALE", "VERSION", "PATH",
		"TIMEZONE", "TZ", "COUNTRY", "CURRENCY", "UNITS", "FORMAT", "LIMIT", "TIMEOUT", "PORT", "DIR", "NETWORK", "CHAIN", "ENV", "MODE":
		return false
	}
	return true
}

func (c *checker) summarize(span source.Span) *codeSummary {
	if r := c.summaries[span]; r != nil {
		return r
	}
	inside := c.Code.In(span)
	r := &codeSummary{strings: inside.Strings, calls: len(inside.Awaits) > 0 || len(inside.Imports) > 0}
	c.summaries[span] = r
	for i := range inside.Names {
		name := &inside.Names[i]
		r.calls = r.calls || name.Text == "fetch" || name.Text == "axios" || name.Text == "then" && name.Called
		r.readsKey = r.readsKey || c.readsKey(name)
		if isWriteCall(name) {
			r.writes = append(r.writes, name)
		}
		if name.Role != source.Bound || name.Declaration.End == 0 || span.Contains(name.Declaration) {
			continue
		}
		if used := c.declaredBy(name); used != nil && used.lastUser != r {
			r.uses = append(r.uses, used)
			used.lastUser = r
			r.calls = r.calls || used.calls
			r.readsKey = r.readsKey || used.readsKey
		}
	}
	r.readsKey = r.readsKey || slices.ContainsFunc(r.strings, func(s source.Literal) bool {
		return s.Text == "serverParams" || c.isKey(s.Text) || c.holdsKey(s.Text, false)
	})
	return r
}

// declaredBy returns the summary of a helper or a constant. Constants of plain data are not in Code.
func (c *checker) declaredBy(name *source.Name) *codeSummary {
	if name.Value == c.Main {
		return nil
	}
	span, value, key := name.Declaration, name.Value, ""
	// Of a table of queries or helpers only the named entry is used, unless it can reach the others.
	if entry := value.Get(name.Member); name.Member != "" && entry.Known() && !value.Open && !tree.Open(c.Syntax).Marks.Within(tree.This, entry.Span.Start, entry.Span.End) {
		span = entry.Span
		value = entry
		key = name.Member
	}
	_, seen := c.summaries[span]
	r := c.summarize(span)
	if !seen && len(r.strings) == 0 {
		add := func(key string, v *source.Value) {
			if v.Is(source.String) {
				r.strings = append(r.strings, source.Literal{Text: v.Str, Span: v.Span, Key: key})
				r.readsKey = r.readsKey || c.holdsKey(v.Str, false)
			}
		}
		add(key, value)
		for v := range value.All() {
			for _, field := range v.Fields {
				add(field.Key, field.Value)
			}
		}
	}
	return r
}

// readsKey is false for serverParams that is only destructured, and never used.
func (c *checker) readsKey(name *source.Name) bool {
	if name.Text != "serverParams" {
		return c.isKey(name.Text)
	}
	return !code.Marked(c.File.File, tree.Shorthand, name.Span) && (name.Member == "" || isCredential(name.Member))
}

// eachString visits the strings that an endpoint's hooks can reach, with the one before each.
func (e *endpoint) eachString(visit func(s source.Literal, previous string)) {
	e.eachSummary(func(r *codeSummary) {
		previous := ""
		for _, s := range r.strings {
			visit(s, previous)
			previous = s.Text
		}
	})
}

func (e *endpoint) eachSummary(visit func(*codeSummary)) {
	if len(e.hooks) == 0 {
		return
	}
	// Many tools that share one large helper would take quadratic time. No real file comes near this.
	const maxSteps = 1_000_000
	seen := map[*codeSummary]bool{}
	for queue := slices.Clone(e.hooks); len(queue) > 0 && *e.steps < maxSteps; queue = queue[1:] {
		if r := queue[0]; !seen[r] {
			*e.steps += len(r.strings) + len(r.uses)
			seen[r] = true
			queue = append(queue, r.uses...)
			visit(r)
		}
	}
}

// eachFixedValue visits the parameters whose value the schema sets, as if they were strings in code.
func (e *endpoint) eachFixedValue(visit func(source.Literal)) {
	for _, p := range e.Parameters {
		if text := p.Value.Text(); text != "" && !strings.HasPrefix(text, "{{") {
			visit(source.Literal{Text: text, Span: p.Value.Span, Key: p.Key.Text()})
		}
	}
}

package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file follows a URL object into the text that is made of it.

// textOfURL gives the type of a URL's text, if that is the tool's own URL with at most another query.
func (t *tracer) textOfURL(v value) *valueType {
	if v.typ.name() != "URL" {
		return nil
	}
	v.typ.isWritten = true
	if !v.typ.isOwnURL {
		return nil
	}
	written := t.newType("String", v.typ.site)
	written.isOwnURL = true
	return written
}

// keepsEndpoint reports whether a hook's request goes where the tool's does.
func (t *tracer) keepsEndpoint() bool {
	goesElsewhere := func(e exit) bool { return e.url.typ == nil || !e.url.typ.isOwnURL }
	return t.summary.KeepsURL || t.hookName == flow.PreRequest && len(t.exits) > 0 && !slices.ContainsFunc(t.exits, goesElsewhere)
}

// checkLateEdit reports url.searchParams.set( … ) after the last time that the URL is made text.
func (t *tracer) checkLateEdit(c *callSite) {
	receiver, _ := c.Callee.(*ast.DotExpression)
	if receiver == nil || t.frame.target != nil {
		return
	}
	query, _ := receiver.Left.(*ast.DotExpression)
	if query == nil {
		return
	}
	id, _ := query.Left.(*ast.Identifier)
	if id == nil {
		return
	}
	variable := t.lookup(id.Name.String())
	if variable == nil || variable.value.typ.name() != "URL" || variable.created <= t.frame.exit.created {
		return
	}
	url := variable.value.typ
	if !url.isWritten || url.variable == nil || url.variable.Name != id.Name || variable.isParameter {
		return
	}
	run, code, given := t.run, t.frame.closure.node, c.arguments[1].from
	m := t.mistake(flow.EditedTooLate, c.method.site, "", variable.name)
	m.Sometimes = m.Sometimes || given.params == 0 && !given.is(fromKey) || t.hasFetched
	m.isExcused = func() bool {
		return run.hasEvent(flow.URLNotStored) || t.mayReadAfter(code, url.variable, id, run.additions)
	}
}

// mayReadAfter reports whether code may get at a URL after an edit: by its name, by another, or from a function.
func (t *tracer) mayReadAfter(code ast.Node, declaration, edit *ast.Identifier, additions []int) bool {
	name, declared, edited := edit.Name.String(), tree.Offset(declaration.Idx), tree.Offset(edit.Idx)
	if edited < declared {
		return true
	}
	if between := t.textIn(source.Span{Start: declared, End: edited}); strings.Contains(between, "=>") || strings.Contains(between, "function") || strings.Contains(between, "return") {
		return true
	}
	return slices.ContainsFunc(t.mentions(code, name), func(at int) bool {
		before, after := t.textIn(source.Span{Start: min(declared, at), End: at}), t.textAfter(name, at)
		keepsNoHold := strings.HasPrefix(after, ".") && !strings.HasPrefix(after, ".searchParams") || strings.HasSuffix(before, "String(")
		return at != declared && !slices.Contains(additions, at) && (at < declared || at > edited || !keepsNoHold)
	})
}

func (r *run) hasEvent(kind flow.EventKind) bool {
	return slices.ContainsFunc(r.events, func(e flow.Event) bool { return e.Kind == kind })
}

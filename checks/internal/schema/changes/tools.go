package changes

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/rules/source"
)

// callable is a tool, a resource or a resource's query.
type callable struct {
	node
	noun     string
	name     string     // of a query, with its resource's before it
	owner    string     // the tool or the resource, as a skill names it; a copy, as a change keeps it
	tool     *view.Tool // nil for a resource
	resource *callable  // of a query
	other    *callable  // the same one on the other side
	// pathQuery has the keys of the query in its path that the other version sends alike, as parameters.
	pathQuery map[string]bool
}

func (t *callable) String() string { return t.noun + " " + source.Quote(t.name) }

func readCallables(v *version) (all []*callable) {
	for i := range v.view.Tools {
		t := &v.view.Tools[i]
		isTaken := slices.ContainsFunc(all, func(earlier *callable) bool { return earlier.name == t.Name })
		if !isTaken && !t.Value.Is(source.Undefined) {
			all = append(all, &callable{node: node{t.Value, v, t.NameSpan}, noun: "tool", name: t.Name, owner: strings.Clone(t.Name), tool: t})
		}
	}
	for _, r := range v.view.Resources {
		if r.Name == "" {
			continue
		}
		resource := &callable{node: node{r.Value, v, r.NameSpan}, noun: "resource", name: r.Name, owner: strings.Clone(r.Name)}
		all = append(all, resource)
		for i := range r.Queries {
			q := &r.Queries[i]
			all = append(all, &callable{node: node{q.Value, v, q.NameSpan}, noun: "query", name: r.Name + "." + q.Name, owner: resource.owner, tool: q, resource: resource})
		}
	}
	return all
}

// tools is main.tools, or routes where a schema has only that.
func (v *version) tools() node {
	tools, routes := v.main.get("tools"), v.main.get("routes")
	if v.main.Get("routes") != nil && (v.main.Get("tools") == nil || !routes.isListed()) {
		return routes
	}
	return tools
}

// listFor is the object in which this version would have a callable of the other one.
func (v *version) listFor(t *callable) node {
	switch t.noun {
	case "tool":
		return v.tools()
	case "resource":
		return v.main.get("resources")
	}
	return v.main.get("resources").get(t.owner).get("queries")
}

func unmatched(v *version) []*callable {
	if v == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.callables), func(t *callable) bool { return t.other != nil })
}

func matchCallables(before, after *callable) { before.other, after.other = after, before }

func endpointOf(t *callable) string {
	if path := t.get("path").Text(); t.noun == "tool" && path != "" {
		return t.get("method").Text() + " " + path
	}
	return ""
}

func (s scope) about(t *callable) scope {
	s.subject, s.names = t.String(), []string{t.owner}
	return s
}

func (s scope) callables() {
	s.canList(s.before.tools(), s.after.tools(), "the list of tools")
	if s.before.main.Get("resources") != nil || s.after.main.Get("resources") != nil {
		s.canList(s.before.main.get("resources"), s.after.main.get("resources"), "the list of resources")
	}
	for _, t := range s.before.callables {
		switch {
		case t.other == nil:
			s.about(t).removed(t)
		case t.other.in != s.after:
			s.moved(t)
		case t.name != t.other.name:
			s.about(t).report(removedTool, t.other.at, "%s is gone, and seems renamed to %s", t, source.Quote(t.other.name))
			fallthrough
		default:
			s.callable(t, t.other)
		}
	}
	for _, t := range unmatched(s.after) {
		if s.before.listFor(t).isListed() && (t.resource == nil || t.resource.other != nil) {
			s.about(t).report(addition, t.at, "%s is new", t)
		}
	}
}

func (s scope) removed(t *callable) {
	list := s.after.listFor(t)
	if !list.isListed() || t.resource != nil && t.resource.other == nil {
		return
	}
	mayHoldIt := func(broken *change.Schema) bool {
		text, _ := broken.Resolver.Read(broken.Path) // what cannot be read shows no name
		return strings.Contains(text, t.owner)
	}
	if slices.ContainsFunc(s.broken[folder{s.after.schema.Catalog, s.after.Namespace}], mayHoldIt) {
		s.report(notCompared, list.at, "%s is gone from this file, and may have moved to one that cannot be parsed", t)
	} else {
		s.report(removedTool, list.at, "%s is removed", t)
	}
}

// moved compares a callable that is now in another schema of its namespace. It keeps its id, but a
// selection has it only through a member.
func (s scope) moved(t *callable) {
	s = s.about(t)
	isSchemaGone := s.after == nil
	s.after = t.other.in
	if t.resource == nil {
		losing := without(s.selectionsOf(s.before.schema), s.selectionsOf(s.after.schema))
		if len(losing) > 0 && !isSchemaGone {
			s.report(removedTool, t.other.at, "%s has moved here from %s, so it is no longer in %s, where this schema is not a member", t, s.before.name(), expect.QuoteAll(losing))
		} else {
			s.report(movedTool, t.other.at, "%s has moved here from %s", t, s.before.name())
		}
	}
	if t.noun == "tool" {
		s.keys()
		s.headers()
	}
	s.callable(t, t.other)
}

// callable compares the two versions of one. What its schema decides, such as the host, is said of s.subject.
func (s scope) callable(before, after *callable) {
	own := s.about(before)
	own.subject = after.String()
	if before.noun == "resource" {
		own.canList(before.get("queries"), after.get("queries"), "the queries of "+own.subject)
		own.fields(before, after, "source", "database", "origin", "name")
		return
	}
	if own.canList(before.node, after.node, own.subject) {
		before.pathQuery, after.pathQuery = movedToParameters(before, after), movedToParameters(after, before)
		renamed := own.parameters(before, after)
		own.fields(before, after, "method", "sql")
		own.output(before, after)
		if before.noun == "tool" {
			s.address(own, before, after, renamed)
		}
	}
	s.handlers(own, before, after)
}

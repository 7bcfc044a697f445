package definition

import (
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

func (c *checker) members() {
	first := map[string]*source.Value{}
	var ids []string
	for _, member := range c.Document.Get("members").Elements() {
		c.override(member.Field("override"))
		id := member.Get("schemaId")
		if !id.Is(source.String) || c.reported[id] {
			continue
		}
		if earlier := first[id.Str]; earlier != nil {
			d := repeatedMember.Diagnostic(c.pass, id.Span, "member %s is listed twice", id)
			d.Related = c.Related(c.Path, earlier.Span, "first listed here")
			if len(member.Fields) == 1 {
				d.SuggestedFixes = c.RemoveItem("remove the repeated member", member)
			}
			c.pass.Report(d)
			continue
		}
		first[id.Str] = id
		ids = append(ids, id.Str)
		c.resolve(id)
	}
	if len(ids) > 0 {
		c.size(selection.MemberIDs(c.Document))
		c.copies(ids)
	}
}

func (c *checker) override(field *source.Field) {
	if field == nil || !field.Value.Is(source.Object) || c.reported[field.Value] {
		return
	}
	for _, inner := range field.Value.Fields {
		if c.reported[inner.Value] {
			return
		}
	}
	memberOverride.Reportf(c.pass, field.KeySpan, `the member has an "override"; the specification expects only schemaId here`)
}

func (c *checker) resolve(id *source.Value) {
	if !c.Resolver.HasProviders(c.Root) {
		return
	}
	if _, ok := c.Resolver.Member(c.Root, id.Str); ok {
		return
	}
	namespace, schema, _ := catalog.SplitMemberID(id.Str)
	for _, link := range []string{"providers/" + namespace, "providers/" + namespace + "/" + schema + ".mjs"} {
		if project.IsUnfollowedLink(c.Resolver, filepath.Join(c.Root, link)) {
			unresolvedMember.Reportf(c.pass, id.Span, "member %s does not resolve: %s is a symbolic link that is broken or leads out of the repository, so it is not followed", id, source.Quote(link))
			return
		}
	}
	siblings := c.Resolver.Members(c.Root, namespace)
	problem := "its namespace has no schema " + source.Quote(schema)
	if len(siblings) == 0 {
		problem = "there is no namespace " + source.Quote(namespace) + " with schemas in providers/"
		if nearest, ok := c.nearestNamespace(namespace); ok {
			siblings = c.Resolver.Members(c.Root, nearest)
		}
	}
	if !c.hints.Allows(len(siblings)) {
		siblings = nil
	}
	var candidates []string
	for _, m := range siblings {
		candidates = append(candidates, m.ID)
	}
	typo := suggest.Find(id.Str, candidates)
	if len(candidates) == 1 {
		typo.Meant = candidates[0]
	}
	d := unresolvedMember.Diagnostic(c.pass, id.Span, "member %s does not resolve: %s%s", id, problem, typo)
	d.SuggestedFixes = expect.Respell(c.File, id.Span, typo)
	c.pass.Report(d)
}

// nearestNamespace searches all namespaces, so it gives up in a file where that would add up.
func (c *checker) nearestNamespace(namespace string) (string, bool) {
	if !c.hints.Allows(1) {
		return "", false
	}
	namespaces := c.Resolver.Namespaces(c.Root)
	c.hints.Allows(len(namespaces))
	return suggest.Nearest(namespace, namespaces)
}

func (c *checker) size(ids []string) {
	at := c.Document.Field("members").KeySpan
	count := grading.CountNamespaces(ids)
	namespaces := "namespaces"
	if count == 1 {
		namespaces = "namespace"
	}
	switch grading.Threshold(count) {
	case grading.NotGradable:
		tooFewNamespaces.Reportf(c.pass, at, "the members come from %d %s; a selection needs %d to be graded", count, namespaces, grading.SoftThreshold)
	case grading.CappedAtB:
		cappedAtB.Reportf(c.pass, at, "the members come from %d %s; a selection needs %d to reach grade A", count, namespaces, grading.HardThreshold)
	case grading.Uncapped:
	}
}

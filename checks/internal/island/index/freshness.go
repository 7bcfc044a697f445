package index

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// FreshnessCheck compares a selection's index with the files around it.
var FreshnessCheck = &rules.Check{
	Analyzer: &analysis.Analyzer{
		Name: "freshness", Doc: "compares a selection's index with today's files", Requires: []*analysis.Analyzer{rules.Input, shape}, Run: runFreshness,
	},
	Rules: []*rules.Rule{outdated, drifted},
	Kinds: []catalog.Kind{catalog.Index},
}

func runFreshness(pass *analysis.Pass) (any, error) {
	file, found := rules.FileOf(pass), pass.ResultOf[shape].(faults)
	today := readToday(file)
	if today == nil {
		return nil, nil
	}
	if !slices.ContainsFunc(found, isInLock) {
		checkDrift(pass, file.Document.Get(lockKey), today)
	}
	if !slices.ContainsFunc(found, func(fault schemas.Fault) bool { return !isInLock(fault) }) {
		checkRollup(pass, file.Document, today)
	}
	return nil, nil
}

// readToday is nil where there is nothing to compare with: the copy that FlowMCP exports into a
// catalog has no entries beside it, and a definition that cannot be read has its own finding.
func readToday(file *rules.File) *island.Selection {
	view := island.View{Resolver: file.Resolver, Root: file.Root, Catalog: file.Options.Catalog}
	if today, err := view.Recorded(file.Selection); err == nil && today.Definition.Stamp != "" && today.IndexErr == nil {
		return today
	}
	return nil
}

// checkDrift reports the first drift of the definition and of each member.
func checkDrift(pass *analysis.Pass, lock *source.Value, today *island.Selection) {
	frozen := map[string]*source.Value{"": lock}
	for _, member := range lock.Get("members").Elements() {
		frozen[member.Get("schemaId").Text()] = member
	}
	reported := map[string]bool{}
	for _, drift := range today.Drift() {
		if drift.Unpinned || drift.Key == "selectionId" || reported[drift.Member] {
			continue
		}
		reported[drift.Member] = true
		at := lock.Field("members").KeySpan
		if holder := frozen[drift.Member]; holder != nil {
			at = cmp.Or(holder.Get(drift.Key), holder).Head()
		}
		drifted.Reportf(pass, at, "%s", drift.Message)
	}
}

type difference struct {
	at      source.Span
	message string
}

type comparison []difference

func checkRollup(pass *analysis.Pass, index *source.Value, today *island.Selection) {
	var c comparison
	rollup := today.Rollup
	var members, skills []namedNode
	for _, m := range rollup.Members {
		members = append(members, namedNode{m.ID, m.Node})
	}
	for _, skill := range rollup.Skills {
		skills = append(skills, namedNode{skill.ID, skill.Node})
	}
	c.nodes("member", index.Field("members"), members)
	c.nodes("skill", index.Field("skills"), skills)
	// FlowMCP's tools write no skills, and keep no snapshot of the About.
	knowsAllNodes := index.Get("skills") != nil
	if knowsAllNodes || today.Inputs.HasAbout {
		c.node("the About", index.Get("about"), rollup.About)
	}
	c.node("the aggregate", index.Get("selectionAggregate"), rollup.Aggregate)
	if len(c) == 0 {
		c.value("the grade", claimedGrade(index), string(rollup.Grade))
	}
	if len(c) == 0 && knowsAllNodes {
		c.value("the status", index.Get("status"), string(rollup.Status))
	}
	if len(c) > 1 {
		c[0].message += fmt.Sprintf(" (the first of %d differences)", len(c))
	}
	if len(c) > 0 {
		outdated.Reportf(pass, c[0].at, "%s", c[0].message)
	}
}

type namedNode struct {
	name string
	grading.Node
}

func (c *comparison) nodes(noun string, stored *source.Field, today []namedNode) {
	if stored == nil {
		return
	}
	current := map[string]bool{}
	for _, node := range today {
		current[node.name] = true
		if was := stored.Value.Get(node.name); was != nil {
			c.node(noun+" "+source.Quote(node.name), was, node.Node)
		} else {
			*c = append(*c, difference{stored.KeySpan, fmt.Sprintf("the index lacks the %s %s", noun, source.Quote(node.name))})
		}
	}
	for _, was := range stored.Value.Properties() {
		if !current[was.Key] {
			*c = append(*c, difference{was.KeySpan, fmt.Sprintf("%s is no longer a %s", source.Quote(was.Key), noun)})
		}
	}
}

func (c *comparison) node(name string, stored *source.Value, today grading.Node) {
	if c.value("the status of "+name, stored.Get("status"), string(today.Status)) && today.Status.HasGrade() {
		c.value("the grade of "+name, stored.Get("grade"), string(today.Grade))
	}
}

// value notes a difference, and reports whether there was none.
func (c *comparison) value(name string, stored *source.Value, today string) bool {
	if !stored.Is(source.String) || stored.Str == today {
		return true
	}
	*c = append(*c, difference{stored.Span, fmt.Sprintf("%s is %s; today's files give %q", name, stored, today)})
	return false
}

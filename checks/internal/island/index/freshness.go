package index

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// FreshnessCheck compares a selection's index with the files around it.
var FreshnessCheck = &rules.Check{
	Analyzer: &analysis.Analyzer{
		Name: "freshness", Doc: "compares a selection's index with the current files", Requires: []*analysis.Analyzer{rules.Input, shape}, Run: runFreshness,
	},
	Rules: []*rules.Rule{outdated, drifted},
	Kinds: []catalog.Kind{catalog.Index},
}

func runFreshness(pass *analysis.Pass) (any, error) {
	file, found := rules.FileOf(pass), pass.ResultOf[shape].(faults)
	current := readCurrent(file)
	if current == nil {
		return nil, nil
	}
	if !slices.ContainsFunc(found, isInLock) {
		checkDrift(pass, file.Document.Get(lockKey), current)
	}
	if !slices.ContainsFunc(found, func(fault schemas.Fault) bool { return !isInLock(fault) }) {
		checkRollup(pass, file.Document, current)
	}
	return nil, nil
}

// readCurrent is nil where there is nothing to compare with: the copy that FlowMCP exports into a
// catalog has no entries beside it, and a definition that cannot be read has its own finding.
func readCurrent(file *rules.File) *island.Selection {
	view := island.View{Resolver: file.Resolver, Root: file.Root, Catalog: file.Options.Catalog}
	if current, err := view.Recorded(file.Selection); err == nil && current.Definition.Stamp != "" && current.IndexErr == nil {
		return current
	}
	return nil
}

// checkDrift reports the first drift of the definition and of each member.
func checkDrift(pass *analysis.Pass, lock *source.Value, current *island.Selection) {
	frozen := map[string]*source.Value{"": lock}
	for _, member := range lock.Get("members").Elements() {
		frozen[member.Get("schemaId").Text()] = member
	}
	reported := map[string]bool{}
	for _, drift := range current.Drift() {
		if drift.Unpinned || drift.Key == "selectionId" || reported[drift.Member] {
			continue
		}
		reported[drift.Member] = true
		at := lock.Field("members").KeySpan
		if parent := frozen[drift.Member]; parent != nil {
			at = cmp.Or(parent.Get(drift.Key), parent).Head()
		}
		drifted.Reportf(pass, at, "%s", drift.Message)
	}
}

type difference struct {
	at      source.Span
	message string
}

type comparison []difference

func checkRollup(pass *analysis.Pass, index *source.Value, current *island.Selection) {
	var c comparison
	rollup := current.Rollup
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
	if knowsAllNodes || current.Inputs.HasAbout {
		c.node("the About", index.Get("about"), rollup.About)
	}
	c.node("the aggregate", index.Get("selectionAggregate"), rollup.Aggregate)
	if len(c) == 0 {
		c.value("the grade", storedGrade(index), string(rollup.Grade))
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

func (c *comparison) nodes(noun string, stored *source.Field, current []namedNode) {
	if stored == nil {
		return
	}
	exists := map[string]bool{}
	for _, node := range current {
		exists[node.name] = true
		if previous := stored.Value.Get(node.name); previous != nil {
			c.node(noun+" "+source.Quote(node.name), previous, node.Node)
		} else {
			*c = append(*c, difference{stored.KeySpan, fmt.Sprintf("the index lacks the %s %s", noun, source.Quote(node.name))})
		}
	}
	for _, previous := range stored.Value.Properties() {
		if !exists[previous.Key] {
			*c = append(*c, difference{previous.KeySpan, fmt.Sprintf("%s is no longer a %s", source.Quote(previous.Key), noun)})
		}
	}
}

func (c *comparison) node(name string, stored *source.Value, current grading.Node) {
	if c.value("the status of "+name, stored.Get("status"), string(current.Status)) && current.Status.HasGrade() {
		c.value("the grade of "+name, stored.Get("grade"), string(current.Grade))
	}
}

// value notes a difference, and reports whether there was none.
func (c *comparison) value(name string, stored *source.Value, current string) bool {
	if !stored.Is(source.String) || stored.Str == current {
		return true
	}
	*c = append(*c, difference{stored.Span, fmt.Sprintf("%s is %s; the current files give %q", name, stored, current)})
	return false
}

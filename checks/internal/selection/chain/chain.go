// Package chain checks the levels of a selection's skills, and the names that link them: the SKC rules.
package chain

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the SKC rules.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "chain", Doc: "checks the level chain of a selection's skills", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{unnamedTopic, unnamedUseCase, danglingName, badLevel, levelInName},
	Kinds:    []catalog.Kind{catalog.Skill},
}

type checker struct {
	*rules.File
	pass   *analysis.Pass
	export *source.Value
}

func run(pass *analysis.Pass) (any, error) {
	c := checker{File: rules.FileOf(pass), pass: pass}
	c.export = c.Exports.Get("skill")
	if !c.export.Is(source.Object) {
		return nil, nil
	}
	var bound []selection.Skill
	if c.Selection != "" {
		bound = selection.Skills(c.Resolver, c.OwnerDir())
	}
	isBound := slices.ContainsFunc(bound, func(s selection.Skill) bool { return s.Path == c.Path })
	// A selection in module form is not graded, so its skills need no level.
	hasDefinition := func() bool { _, ok := selection.DefinitionPath(c.Resolver, c.OwnerDir()); return ok }
	if isBound || c.export.Get("type").Text() == "selection" && (c.Selection == "" || hasDefinition()) {
		c.level()
		c.name()
	}
	if isBound {
		c.links(selection.ReadSkill(c.Path, c.export), bound)
	}
	return nil, nil
}

func (c *checker) level() {
	const expected = `expected "L1", "L2" or "L3"`
	level := c.export.Get("level")
	switch {
	case c.export.Lacks("level"):
		badLevel.Reportf(c.pass, c.export.Head(), "the selection skill has no level; "+expected)
	case level.Known() && !slices.Contains(selection.Levels, level.Text()):
		d := badLevel.Diagnostic(c.pass, level.Head(), "level is %s; "+expected, level)
		if upper := strings.ToUpper(level.Text()); slices.Contains(selection.Levels, upper) {
			d.SuggestedFixes = c.ReplaceString("write "+upper, level, upper)
		}
		c.pass.Report(d)
	}
}

// name reports only the skill's own level, as "l2" in another's name may mean a layer-2 network.
func (c *checker) name() {
	name, level := c.export.Get("name"), strings.ToLower(c.export.Get("level").Text())
	words := "-" + strings.ReplaceAll(strings.ToLower(name.Text()), "_", "-") + "-"
	for _, digit := range []string{"1", "2", "3"} {
		isOwn := level == "l"+digit || level == ""
		atEdge := strings.HasPrefix(words, "-l"+digit+"-") || strings.HasSuffix(words, "-l"+digit+"-")
		if isOwn && (atEdge || strings.Contains(words, "-level-"+digit+"-") || strings.Contains(words, "-level"+digit+"-")) {
			levelInName.Reportf(c.pass, name.Span, "name %s contains the skill's level; keep the level only in the level field", name)
			return
		}
	}
}

func (c *checker) links(skill selection.Skill, bound []selection.Skill) {
	if !skill.Known {
		return
	}
	// A skill that cannot be read, or has no level, might be the missing link.
	allKnown := !slices.ContainsFunc(bound, func(s selection.Skill) bool { return !s.Known || s.Level == "" })
	switch skill.Level {
	case "L1":
		for _, topic := range bound {
			if topic.Level == "L2" && topic.Name != "" && !skill.Names(topic) {
				d := unnamedTopic.Diagnostic(c.pass, skill.NameSpan, "the L1 skill %s does not name the L2 skill %s", source.Quote(skill.Name), source.Quote(topic.Name))
				d.Related = c.Related(topic.Path, topic.NameSpan, "the L2 skill")
				c.pass.Report(d)
			}
		}
	case "L3":
		if allKnown && !slices.ContainsFunc(bound, func(s selection.Skill) bool { return s.Level == "L2" && s.Names(skill) }) {
			unnamedUseCase.Reportf(c.pass, skill.NameSpan, "no L2 skill names the L3 skill %s", source.Quote(skill.Name))
		}
	}
	if !slices.ContainsFunc(bound, func(s selection.Skill) bool { return s.Name == "" }) {
		c.references(bound)
	}
}

// A reference is a placeholder, or a hyphenated name in backticks beside the word "skill".
var reference = sync.OnceValue(func() *regexp.Regexp {
	const quoted = "`([a-z][a-z0-9]*(?:-[a-z0-9]+)+)`"
	return regexp.MustCompile(`\{\{skill:([^{}/]+)\}\}|\b[Ss]kill ` + quoted + `|` + quoted + ` skill\b`)
})

func (c *checker) references(bound []selection.Skill) {
	var hints suggest.Budget
	var names []string
	for _, s := range bound {
		names = append(names, s.Name)
	}
	for _, key := range []string{"content", "description", "whenToUse"} {
		text := c.export.Get(key)
		for _, groups := range reference().FindAllStringSubmatchIndex(text.Text(), -1) {
			start, end := max(groups[2], groups[4], groups[6]), max(groups[3], groups[5], groups[7])
			name, inProse := text.Str[start:end], groups[2] < 0
			if !slices.Contains(names, name) && (!inProse || !providerSkills(c.Resolver, c.Root)[name]) {
				var typo suggest.Typo
				if hints.Allows(len(names)) {
					typo = suggest.Find(name, names)
				}
				at := c.Within(text, start, end)
				d := danglingName.Diagnostic(c.pass, at, "the selection has no skill %s%s", source.Quote(name), typo)
				d.SuggestedFixes = expect.Respell(c.File, at, typo)
				c.pass.Report(d)
			}
		}
	}
}

// providerSkills holds the names of the providers' own skills, which prose may also mention.
func providerSkills(r *catalog.Resolver, root string) map[string]bool {
	type key string
	return catalog.Memo(r, key(root), func(r *catalog.Resolver) map[string]bool {
		names := map[string]bool{}
		for _, namespace := range r.Namespaces(root) {
			dirs := []string{filepath.Join(root, "providers", namespace)}
			for _, member := range r.Members(root, namespace) {
				dirs = append(dirs, member.Dir)
			}
			for _, dir := range dirs {
				if skills := filepath.Join(dir, "skills"); dir != "" && r.IsDir(skills) {
					for _, entry := range r.List(skills) {
						names[strings.TrimSuffix(entry.Name, ".mjs")] = true
					}
				}
			}
		}
		return names
	})
}

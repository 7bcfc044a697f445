package handlers

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/security"
	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// checkNames reports the names that are declared nowhere, whether or not a call can get to them.
func checkNames(c *expect.Checker, reached map[int]*fault) {
	var free []*source.Name
	tested, installed := map[string]bool{}, map[string]bool{}
	for i := range c.Code.Names {
		switch name := &c.Code.Names[i]; {
		case name.Role != source.Free:
		case name.Text == "globalThis" || name.Text == "global":
			installed[name.Member] = true
		case builtin.IsGlobal(name.Text), name.Text == "arguments" && reached[name.Span.Start] == nil, security.Forbids(name):
		case reached[name.Span.Start] == nil && code.Marked(c.File.File, tree.TypeTested, name.Span):
			tested[name.Text] = true
		default:
			free = append(free, name)
		}
	}
	// A name is reported once for each set of tools that it breaks, and a file of nothing else is cut short.
	const maxFindings = 200
	type identity struct{ name, outcome string }
	reported := map[identity]bool{}
	for _, name := range free {
		rule, outcome := undefinedNameAtTimes, "this code throws if it is ever run"
		if f := reached[name.Span.Start]; f != nil {
			rule, outcome = f.rule(), f.consequence()
		} else if tested[name.Text] {
			continue
		}
		if key := (identity{name.Text, rule.Code + outcome}); !installed[name.Text] && !reported[key] && len(reported) < maxFindings {
			reported[key] = true
			advice, typo := adviceOnName(c, name), suggest.Typo{}
			if advice == "" {
				typo = nearName(c, name)
			}
			c.Fixf(rule, name.Span, respellName(c, free, typo), "%s is not defined, so %s%s%s", source.Quote(name.Text), outcome, advice, typo)
		}
	}
}

func adviceOnName(c *expect.Checker, name *source.Name) string {
	switch name.Text {
	case "arguments":
		return "; an arrow function has none, so name its parameters"
	case "module", "exports":
		return "; use export, as this is an ES module"
	case "libraries", "sharedLists":
		return "; add it to the parameters of the handlers factory"
	case "response", "struct", "payload":
		return "; add it to the parameters of the hook"
	}
	if slices.ContainsFunc(c.Main.Get("requiredLibraries").Elements(), func(v *source.Value) bool { return v.Text() == name.Text }) {
		return "; use " + nameOf(flow.Libraries, name.Text)
	}
	return ""
}

// respellName corrects a name wherever the one that was meant is a variable in scope.
func respellName(c *expect.Checker, free []*source.Name, typo suggest.Typo) fix {
	if typo.Meant == "" {
		return nil
	}
	isConstant := slices.ContainsFunc(c.Code.Names, func(n source.Name) bool { return n.Text == typo.Meant && n.Value != nil })
	var parts []fix
	searches := 0
	for _, name := range free {
		if name.Text != typo.Word || searches == maxFixes {
			continue
		}
		searches++
		if isConstant || tree.Open(c.Syntax).AncestryAt(name.Span.Start).Scope(typo.Meant) >= 0 {
			parts = append(parts, c.Replace("", name.Span, typo.Meant))
		}
	}
	return rules.Unsafe(expect.Combine("write "+typo.Meant, parts...))
}

func nearName(c *expect.Checker, name *source.Name) suggest.Typo {
	const near = 2000 // bytes, within which a name that was meant is likely to be used
	around := source.Span{Start: max(0, name.Span.Start-near), End: name.Span.End + near}
	return c.Typo(name.Text, func(yield func(string) bool) {
		for _, other := range c.Code.In(around).Names {
			if other.Role != source.Free && other.Text != name.Text && !yield(other.Text) {
				return
			}
		}
	})
}

package handlers

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/security"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Faults reports what goes wrong when FlowMCP runs a module's code: the HND rules.
var Faults = code.Traced(expect.Check("handlerfaults", "follows a module's code as FlowMCP would run it", runFaults, []*rules.Rule{
	undefinedName, undefinedNameAtTimes, notGiven, notGivenAtTimes, replyNeverRead, replyMisread, requestEditIgnored, editIgnored,
	noResult, noResultAtTimes, bodyEncoding, undeclared, undeclaredAtTimes,
}, catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Agent, catalog.Prompt, catalog.List))

// ruleOf gives the error for a fault that keeps a tool from working, and else the warning.
func ruleOf(f *flow.Fault) *rules.Rule {
	pair := map[flow.Kind][2]*rules.Rule{
		flow.UndefinedName: {undefinedName, undefinedNameAtTimes},
		flow.NotGiven:      {notGiven, notGivenAtTimes},
		flow.ReplyMisread:  {replyNeverRead, replyMisread},
		flow.Undeclared:    {undeclared, undeclaredAtTimes},
		flow.IgnoredEdit:   {requestEditIgnored, editIgnored},
		flow.NoResult:      {noResult, noResultAtTimes},
		flow.BodyEncoding:  {bodyEncoding, bodyEncoding},
	}[f.Kind]
	if f.Fatal {
		return pair[0]
	}
	return pair[1]
}

func runFaults(c *expect.Checker) {
	module := code.Of(c.Pass)
	reached := map[int]*flow.Fault{}
	for i := range module.Faults {
		switch f := &module.Faults[i]; f.Kind {
		case flow.LoggedKey, flow.ListChanged: // security rules
		case flow.UndefinedName:
			reached[f.Start] = f
		default:
			c.Reportf(ruleOf(f), source.Span{Start: f.Start, End: f.End}, "%s", describe(c, f))
		}
	}
	checkNames(c, reached)
}

// checkNames reports the names that are declared nowhere, whether or not a call can get to them.
func checkNames(c *expect.Checker, reached map[int]*flow.Fault) {
	var free []*source.Name
	tested, installed := map[string]bool{}, map[string]bool{}
	for i := range c.Code.Names {
		switch name := &c.Code.Names[i]; {
		case name.Role != source.Free:
		case name.Text == "globalThis" || name.Text == "global":
			installed[name.Member] = true
		case flow.IsGlobal(name.Text), name.Text == "arguments", security.Forbids(name):
		case reached[name.Span.Start] == nil && isTypeTest(c.Text, name):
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
			rule, outcome = ruleOf(f), throwing(f)
		} else if tested[name.Text] {
			continue
		}
		if key := (identity{name.Text, rule.Code + outcome}); !installed[name.Text] && !reported[key] && len(reported) < maxFindings {
			reported[key] = true
			c.Reportf(rule, name.Span, "%s is declared nowhere, so %s%s", source.Quote(name.Text), outcome, adviceOnName(c, name))
		}
	}
}

func isTypeTest(text string, name *source.Name) bool {
	return name.Member == "" && notation.FollowsWord(text, len(strings.TrimRight(text[:name.Span.Start], " \t(")), "typeof")
}

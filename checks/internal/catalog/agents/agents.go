// Package agents checks an agent's manifest: the AGT rules, and the TST rules for an agent's tests.
package agents

import (
	"math"
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/catalog/prompts"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about an agent's manifest.
var Check = expect.Check("agents", "checks an agent's manifest", run, []*rules.Rule{
	badName, noDescription, badModel, badVersion, noSystemPrompt, noTools, badToolID, tooFewTests, badPrompts, badSkills, badResources,
	noFile, noContent, noSkill, badInlineTool, definedReference, unknownSelection, badRounds,
	oldFormat, malformed, unknownList, undescribedTest, foreignTool,
	noInput, noExpectedTools, badExpectedTool, sameTools, noExpectedContent,
	lists.Unchecked, skills.OtherName, definition.TooManySkills,
}, catalog.Agent)

const (
	formatVersion = "flowmcp/4.0.0"
	oldVersion    = "flowmcp/3.0.0"
)

type checker struct {
	*expect.Checker
	agent expect.Object
	scope inventory.Scope
	// isOld allows what earlier versions did, such as arrays of tools and prompts.
	isOld bool
}

func run(base *expect.Checker) {
	c := &checker{Checker: base, agent: expect.Describe("the agent", inventory.Manifest(base.File.File)), scope: inventory.ScopeOf(base.File)}
	if c.agent.Value == nil {
		c.Exported(malformed, "agent")
	}
	if !c.Is(malformed, c.agent, source.Object) {
		return
	}
	c.format()
	c.name()
	c.NonBlank(noDescription, c.agent, "description")
	if !prompts.IsModel(c.agent.Get("model").Text()) {
		c.Wrong(badModel, c.agent, "model", prompts.ModelForm)
	}
	c.NonBlank(noSystemPrompt, c.agent, "systemPrompt")
	c.tools()
	c.prompts()
	c.skills()
	c.resources()
	c.selections()
	c.sharedLists()
	c.tests()
	c.settings()
}

func (c *checker) format() {
	version := c.agent.Get("version")
	if version.Text() != formatVersion && version.Text() != oldVersion {
		c.Wrong(badVersion, c.agent, "version", `"`+formatVersion+`"`)
	}
	switch {
	case c.Document != nil:
		c.Reportf(oldFormat, c.agent.At, `the agent is a JSON file; expected an agent.mjs that exports "agent", with the version %q`, formatVersion)
	case c.Exports.Get("agent") == nil:
		c.Reportf(oldFormat, c.Exports.Field("main").KeySpan, `the agent is exported as "main"; expected "agent", with the version %q`, formatVersion)
	case version.Text() == oldVersion:
		c.Reportf(oldFormat, version.Span, "version is %s, which is deprecated; expected %q", version, formatVersion)
	default:
		return
	}
	c.isOld = true
}

func (c *checker) name() {
	name, dir := c.agent.Get("name"), filepath.Dir(c.Path)
	if !expect.IsKebabCase(name.Text()) {
		c.Wrong(badName, c.agent, "name", expect.KebabCase)
	} else if dir == c.scope.AgentDir && name.Str != filepath.Base(dir) {
		c.Reportf(badName, name.Span, "name is %s; expected %s, the name of its folder", name, source.Quote(filepath.Base(dir)))
	}
}

func (c *checker) sharedLists() {
	names := c.Strings(malformed, c.agent, "sharedLists").Elements()
	if len(names) == 0 {
		return
	}
	folder := inventory.ListFolderAbove(c.Resolver, filepath.Dir(c.Path))
	if folder == "" {
		c.Reportf(lists.Unchecked, c.agent.Field("sharedLists").KeySpan, "the agent cannot load without its shared lists, and none were found in _lists/ or _shared/")
		return
	}
	for _, name := range names {
		if !name.Is(source.String) {
			continue
		}
		file := notation.ListStem(name.Str) + ".mjs"
		if !inventory.IsFolderName(file) || !c.Resolver.IsFile(filepath.Join(folder, file)) {
			c.Reportf(unknownList, name.Span, "there is no shared list %s; expected the file %s", name, source.Quote(filepath.Base(folder)+"/"+file))
		}
	}
}

func (c *checker) settings() {
	for _, key := range []string{"maxRounds", "maxTokens"} {
		if c.agent.Get(key) != nil {
			c.positiveInteger(malformed, c.agent, key)
		}
	}
	c.Optional(malformed, c.agent, "inputSchema", source.Object)
	c.Optional(malformed, c.agent, "hash", source.String)
	elicitation := expect.Describe("elicitation", c.Optional(malformed, c.agent, "elicitation", source.Object))
	c.Required(malformed, elicitation, "enabled", source.Bool)
	c.positiveInteger(badRounds, elicitation, "maxRounds")
	for _, item := range c.Optional(malformed, elicitation, "requestedSchemas", source.Array).Elements() {
		request := expect.Describe("the request", item)
		c.Is(malformed, request, source.Object)
		c.NonBlank(malformed, request, "message")
		for _, property := range c.Required(malformed, request, "requestedSchema", source.Object).Get("properties").Properties() {
			if kind := property.Value.Get("type"); kind.Text() == "object" || kind.Text() == "array" {
				c.Reportf(malformed, kind.Span, "the user is asked for a value of type %s; expected a string, a number or a boolean", kind)
			}
		}
	}
}

func (c *checker) positiveInteger(rule *rules.Rule, o expect.Object, key string) {
	if v := o.Get(key); !v.Is(source.Number) || v.Num < 1 || v.Num != math.Trunc(v.Num) || math.IsInf(v.Num, 0) {
		c.Wrong(rule, o, key, "a whole number of at least 1")
	}
}

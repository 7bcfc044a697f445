// Package skills checks skills, selections in module form, and the placeholders and ids by which
// both refer to other files: the SKL, SEL, PH and ID rules.
package skills

import (
	"cmp"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a skill, which a selection may also hold inline.
var Check = expect.Check("skills", "checks skills and selections in module form", run, []*rules.Rule{
	noSkill, badName, otherName, badVersion, unknownTool, unknownResource, badDescription, unknownInput, badValues, noContent, noOutput,
	badInputKey, badInputType, badInputDescription, badRequired, noTrigger, unlistedTool, unlistedResource, unknownSkill, nestedSkill,
	unusedTool, unusedResource, notOfMember, badType, malformed, emptyPlaceholder, unresolvedTool, badInputPlaceholder,
	refusedArgument, unknownArgument,
	noSelectionTrigger, noMembers, unresolvedID, inlineSkill, malformedSelection, selectionVersion, slashRule,
	noSeparator, badIDNamespace, badIDType, noIDName, shortID,
	definition.SkillNotModule, definition.SkillNotFound, definition.TooManySkills,
}, catalog.Skill, catalog.ModuleSelection)

const (
	formatVersion        = "flowmcp/4.0.0"
	maxNameLength        = 64
	maxDescriptionLength = 1024
)

func run(c *expect.Checker) {
	if c.Kind == catalog.ModuleSelection {
		checkSelection(c)
		return
	}
	c.Exported(noSkill, "skill")
	if skill := expect.Describe("the skill", c.Exports.Get("skill")); c.Is(noSkill, skill, source.Object) {
		name := checkSkill(c, skill, scopeOf(c))
		if name != nil && c.Namespace != "" && c.Skill != "" && name.Str != c.Skill {
			c.Reportf(otherName, name.Span, "name is %s; expected %s, the name of its file", name, source.Quote(c.Skill))
		} else if name != nil && c.Selection != "" && !c.History {
			registeredName(c, name)
		}
	}
}

// registeredName compares a skill's name with its key, where a definition's skills are a map.
func registeredName(c *expect.Checker, name *source.Value) {
	path, ok := selection.DefinitionPath(c.Resolver, c.OwnerDir())
	if !ok {
		return
	}
	_, file := c.Resolver.Parse(path)
	fields := file.Document.Get("skills").Properties()
	for _, field := range fields[:min(len(fields), selection.MaxSkills)] {
		bound, err := selection.SkillPath(c.Resolver, c.OwnerDir(), cmp.Or(field.Value.Get("file").Text(), field.Value.Text()))
		if err == nil && bound == c.Path && field.Key != name.Str {
			c.Reportf(otherName, name.Span, "name is %s; expected %s, its key in the selection's definition", name, source.Quote(field.Key))
			return
		}
	}
}

// checkSkill returns the skill's name, if that is well formed.
func checkSkill(c *expect.Checker, skill expect.Object, in *scope) *source.Value {
	name := skill.Get("name")
	if !expect.IsKebabCase(name.Text()) || len(name.Str) > maxNameLength {
		c.Wrong(badName, skill, "name", "at most 64 "+expect.KebabCase)
		name = nil
	}
	version(c, badVersion, skill)
	c.OneOf(badType, skill, "type", "namespace", "selection", "agent")
	if v := c.Required(badDescription, skill, "description", source.String); v != nil && expect.Length(v.Str) > maxDescriptionLength {
		c.Reportf(badDescription, skill.Field("description").KeySpan, "description has %d characters; expected at most %d", expect.Length(v.Str), maxDescriptionLength)
	}
	c.NonBlank(noTrigger, skill, "whenToUse")
	c.NonBlank(noOutput, skill, "output")
	b := body{Checker: c, in: in, skill: skill, content: c.NonBlank(noContent, skill, "content")}
	b.inputs, b.knowsInputs = inputs(c, skill)
	b.check()
	b.checkCalls()
	return name
}

func version(c *expect.Checker, rule *rules.Rule, o expect.Object) {
	switch v := o.Get("version"); {
	case v.Text() == formatVersion:
	case expect.NormalizeVersion(v.Text()) == "4.0.0":
		c.Fixf(rule, v.Span, c.Rewrite(v, formatVersion), "version is %s; expected %q", v, formatVersion)
	default:
		c.Wrong(rule, o, "version", `"`+formatVersion+`"`)
	}
}

// inputs returns the keys of a skill's input, and whether those are all of them.
func inputs(c *expect.Checker, skill expect.Object) (keys map[string]bool, complete bool) {
	list := c.Optional(malformed, skill, "input", source.Array)
	keys = map[string]bool{}
	complete = skill.Lacks("input") || list != nil && !list.Open
	for _, item := range list.Elements() {
		key := item.Get("key").Text()
		keys[key] = true
		input := expect.Object{Value: item, Noun: "input", Name: key, At: item.Head()}
		if !expect.IsCamelCase(key) {
			complete = false
			c.Wrong(badInputKey, input, "key", expect.CamelCase)
		}
		if !c.Is(malformed, input, source.Object) {
			continue
		}
		c.NonBlank(badInputDescription, input, "description")
		c.Required(badRequired, input, "required", source.Bool)
		values(c, input, c.OneOf(badInputType, input, "type", "string", "number", "boolean", "enum"))
	}
	return keys, complete
}

func values(c *expect.Checker, input expect.Object, kind string) {
	switch list := input.Get("values"); {
	case kind != "enum":
		if kind != "" && list != nil {
			c.Reportf(badValues, input.Field("values").KeySpan, `%s has the type %q and values; expected values only for "enum"`, input, kind)
		}
	case !list.Is(source.Array):
		c.Wrong(badValues, input, "values", "an array of the enum's values")
	case len(list.Items) == 0:
		c.Reportf(badValues, list.Head(), "values is empty; expected the enum's values")
	}
}

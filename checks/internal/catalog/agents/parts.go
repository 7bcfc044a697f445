package agents

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/catalog/prompts"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// ownParts checks the references among an agent's tools, prompts or resources, which are the keys
// with a slash, and returns the entries that the agent defines itself.
func (c *checker) ownParts(rule *rules.Rule, kind string) (own []expect.Object) {
	for _, field := range c.Optional(rule, c.agent, kind+"s", source.Object).Properties() {
		if !strings.Contains(field.Key, "/") {
			own = append(own, expect.Object{Value: field.Value, Noun: "the " + kind, Name: field.Key, At: field.KeySpan})
			continue
		}
		if field.Value.Known() && field.Value.Kind != source.Null {
			c.Reportf(definedReference, field.Value.Head(), "the value of %s is %s; expected null, as a key with a slash refers to a provider's %s", source.Quote(field.Key), field.Value, kind)
		}
		c.reference(kind, field.Key, field.KeySpan)
	}
	return own
}

func (c *checker) reference(kind, text string, at source.Span) {
	rule := map[string]*rules.Rule{"tool": badToolID, "prompt": badPrompts, "resource": badResources}[kind]
	id, isWhole := parseID(text, kind)
	if !isWhole {
		c.Reportf(rule, at, "the id is %s; expected namespace/%s/name", source.Quote(text), kind)
	} else if cause := c.scope.Misplaced(id); cause != "" {
		c.Reportf(rule, at, "%s", cause)
	} else if where, names := c.scope.Missing(id); where != "" {
		c.Typof(rule, at, c.Typo(id.Name, names),
			"%s has no %s %s", where, kind, source.Quote(id.Name))
	}
}

// parseID accepts a whole id of the given type. A catalog's name and a colon may come first.
func parseID(text, kind string) (inventory.ID, bool) {
	id, isWhole := inventory.ParseID(text)
	return id, isWhole && id.Type == kind && expect.IsKebabCase(id.Owner[strings.IndexByte(id.Owner, ':')+1:])
}

func (c *checker) tools() {
	tools := c.agent.Get("tools")
	isOldArray := c.isOld && tools.Is(source.Array)
	switch {
	case c.agent.Lacks("tools"):
		c.Wrong(noTools, c.agent, "tools", "an object with at least one tool")
	case (isOldArray || tools.Is(source.Object)) && !tools.Open && len(tools.Items)+len(tools.Fields) == 0:
		c.Reportf(noTools, tools.Head(), "tools is empty; expected at least one")
	case isOldArray:
		for _, item := range c.Strings(badToolID, c.agent, "tools").Items {
			if item.Is(source.String) {
				c.reference("tool", item.Str, item.Span)
			}
		}
	default:
		for _, tool := range c.ownParts(noTools, "tool") {
			c.Is(badInlineTool, tool, source.Object)
			c.OneOf(badInlineTool, tool, "method", notation.Methods...)
			c.NonBlank(badInlineTool, tool, "path")
			c.NonBlank(badInlineTool, tool, "description")
		}
	}
}

// resources checks only that each has a source: the RES rules check one in a schema's form.
func (c *checker) resources() {
	for _, resource := range c.ownParts(badResources, "resource") {
		c.Is(badResources, resource, source.Object)
		from := resource.Get("source")
		switch {
		case from.Is(source.Object):
			c.NonBlank(badResources, expect.Describe("source", from), "type")
			c.Optional(badResources, resource, "queries", source.Object)
		case from.Is(source.String), from == nil && c.isOld && resource.Get("file") != nil:
		default:
			c.Wrong(badResources, resource, "source", `a string such as "sqlite", or an object with a type`)
		}
	}
}

func (c *checker) prompts() {
	var own []expect.Object
	if list := c.agent.Get("prompts"); c.isOld && list.Is(source.Array) {
		for _, item := range list.Items {
			if item.Is(source.String) {
				c.promptFile(item)
			} else {
				own = append(own, expect.Describe("the prompt", item))
			}
		}
	} else {
		own = c.ownParts(badPrompts, "prompt")
	}
	for _, prompt := range own {
		if c.Is(badPrompts, prompt, source.Object) && !prompts.IsInline(prompt.Value) {
			c.promptFile(c.NonEmpty(badPrompts, prompt, "file"))
		}
	}
}

func (c *checker) promptFile(path *source.Value) {
	kind, file := c.module(noContent, path)
	if file == nil {
		return
	}
	content := file.Exports.Get("content")
	if kind == catalog.Prompt && (content != nil || file.Exports.Get("prompt") != nil) {
		return // it is checked as a file of its own
	}
	if file.Exports.Lacks("content") {
		c.Reportf(noContent, path.Span, `%s has no export named "content"`, path)
	} else if content.Known() && strings.TrimSpace(content.Text()) == "" {
		c.Reportf(noContent, path.Span, "the content of %s is %s; expected a string that is not blank", path, content)
	}
}

func (c *checker) skills() {
	list := c.Optional(badSkills, c.agent, "skills", source.Object)
	c.AtMost(definition.TooManySkills, c.agent, "skills", selection.MaxSkills)
	for _, field := range list.Properties() {
		skill := expect.Object{Value: field.Value, Noun: "the skill", Name: field.Key, At: field.KeySpan}
		if strings.Contains(field.Key, "/") {
			c.Reportf(badSkills, field.KeySpan, "%s has a slash in its key; expected a skill of the agent's own, as skills are written for one model", skill)
			continue
		}
		c.Is(badSkills, skill, source.Object)
		path := c.NonEmpty(badSkills, skill, "file")
		_, file := c.module(noSkill, path)
		if file == nil {
			continue
		}
		export := file.Exports.Get("skill")
		switch name := export.Get("name").Text(); {
		case file.Exports.Lacks("skill"):
			c.Reportf(noSkill, path.Span, `%s has no export named "skill"`, path)
		case export.Known() && export.Kind != source.Object:
			c.Reportf(noSkill, path.Span, "the skill in %s is %s; expected an object", path, export)
		case name != "" && name != field.Key:
			c.Reportf(skills.OtherName, field.KeySpan, "the skill is registered as %s; expected %s, its own name", source.Quote(field.Key), source.Quote(name))
		}
	}
}

// module parses the file at a path, which may be nil. It returns nil for a file that cannot be
// loaded, and reports under the given rule one that does not parse, unless that has its own finding.
func (c *checker) module(rule *rules.Rule, path *source.Value) (catalog.Kind, *source.File) {
	if path == nil {
		return catalog.Other, nil
	}
	if !strings.HasSuffix(path.Str, ".mjs") {
		c.Reportf(noFile, path.Span, "file is %s; expected a path that ends in .mjs", path)
		return catalog.Other, nil
	}
	found, exists := inventory.FileAt(c.Resolver, filepath.Dir(c.Path), path.Str)
	if !exists {
		c.Reportf(noFile, path.Span, "there is no file %s; expected a path from the agent's folder", path)
		return catalog.Other, nil
	}
	kind, file := inventory.Module(c.Resolver, found)
	if !file.Broken() {
		return kind, file
	}
	if kind == catalog.Script {
		c.Reportf(rule, path.Span, "%s cannot be loaded: %s", path, file.Problems[0].Message)
	}
	return kind, nil
}

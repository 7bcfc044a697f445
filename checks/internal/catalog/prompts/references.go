package prompts

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// resolves reports an id that is known to be missing or out of reach, and returns false for it.
func (c checker) resolves(rule *rules.Rule, id inventory.ID, at source.Span) bool {
	own := c.scope.Namespace
	isForeign := own != "" && id.Owner != "" && id.Owner != own
	if isForeign && id.Owner == c.Main.Get("namespace").Text() {
		return true // this file has a finding for its folder
	}
	if cause := c.scope.Misplaced(id); cause != "" {
		c.Reportf(rule, at, "%s", cause)
		return false
	}
	if isForeign {
		c.Reportf(rule, at, "the %s %s belongs to %s; expected one of the prompt's own namespace, %s", id.Type, source.Quote(id.Name), source.Quote(id.Owner), source.Quote(own))
		return false
	}
	where, names := c.scope.Missing(id)
	if where != "" {
		c.Typof(rule, at, c.Typo(id.Name, names),
			"%s has no %s %s", where, id.Type, source.Quote(id.Name))
	}
	return where == ""
}

// requiredStrings returns the strings of an array that a prompt must have.
func (c checker) requiredStrings(rule *rules.Rule, prompt expect.Object, key string) (items []*source.Value) {
	if prompt.Lacks(key) {
		c.Wrong(rule, prompt, key, "an array, which may be empty")
	}
	for _, item := range c.Strings(rule, prompt, key).Elements() {
		if item.Is(source.String) {
			items = append(items, item)
		}
	}
	return items
}

func (c checker) dependencies(prompt expect.Object, owner string) {
	for _, v := range c.requiredStrings(unknownDependency, prompt, "dependsOn") {
		switch id, isWhole := inventory.ParseID(v.Str); {
		case isWhole && (id.Type == "tool" || id.Type == "resource"):
			c.resolves(unknownDependency, id, v.Span)
		case owner == "agent" || strings.Contains(v.Str, "/"):
			c.Reportf(unknownDependency, v.Span, "an item of dependsOn is %s; expected a whole id, as namespace/tool/name", v)
		default:
			if where, _ := c.scope.Missing(inventory.ID{Type: "resource", Name: v.Str}); where != "" {
				c.resolves(unknownDependency, inventory.ID{Type: "tool", Name: v.Str}, v.Span)
			}
		}
	}
}

func (c checker) references(prompt expect.Object) {
	for _, v := range c.requiredStrings(noReferences, prompt, "references") {
		id, isWhole := inventory.ParseID(v.Str)
		if !isWhole || id.Type != "prompt" {
			c.Reportf(unknownReference, v.Span, "an item of references is %s; expected a whole id, as namespace/prompt/name", v)
		} else if c.resolves(unknownReference, id, v.Span) && c.scope.Prompts(id).HasReferences[id.Name] {
			c.Reportf(nestedReference, v.Span, "the prompt %s has references of its own; expected references one level deep", source.Quote(id.Name))
		}
	}
}

// bracketID is how prompts once referred to others, which FlowMCP's loader still reads.
var bracketID = expect.Pattern(`\[\[([\w-]+/(?:tool|resource|prompt)/[\w-]+)\]\]`)

// placeholders checks a prompt's text, which may be nil.
func (c checker) placeholders(content *source.Value) {
	c.placeholdersIn(content.Text(), func(start, end int) source.Span { return c.Within(content, start, end) })
}

func (c checker) placeholdersIn(text string, spanOf func(start, end int) source.Span) {
	for p := range notation.Placeholders(text) {
		// After a second colon comes the part to show, as in {{tool:getTides:parameters}}.
		reference, _, _ := strings.Cut(p.Name, ":")
		switch at := spanOf(p.Start, p.End); {
		case !p.IsForSkills() && p.Type != "prompt":
		case reference == "":
			c.Reportf(skills.EmptyPlaceholder, at, "the placeholder names no %s", p.Type)
		case p.Type == "input":
			if !expect.IsIdentifier(reference) {
				c.Reportf(skills.BadInputPlaceholder, at, "the input key is %s; expected letters and digits, starting with a letter", source.Quote(reference))
			}
		case p.Type != "skill":
			id := inventory.ID{Type: p.Type, Name: reference[strings.LastIndexByte(reference, '/')+1:]}
			if owner, _, isQualified := strings.Cut(reference, "/"); isQualified {
				id.Owner = owner
			}
			c.resolves(unknownPlaceholder, id, at)
		}
	}
	if !strings.Contains(text, "[[") {
		return
	}
	for _, match := range bracketID().FindAllStringSubmatchIndex(text, -1) {
		id, _ := inventory.ParseID(text[match[2]:match[3]])
		c.resolves(unknownPlaceholder, id, spanOf(match[0], match[1]))
	}
}

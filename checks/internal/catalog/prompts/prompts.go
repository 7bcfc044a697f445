// Package prompts checks prompts, wherever they are defined, and the files of their content: the PRM rules.
package prompts

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about prompts, in a file of their own, a schema or an agent's manifest.
var Check = expect.Check("prompts", "checks prompts and their content", run, []*rules.Rule{
	badName, badVersion, badOwner, misplacedModel, badModel, unknownDependency, unknownReference, nestedReference, unknownPlaceholder,
	badContent, badContentFile, noContentExport, noReferences, badDescription, malformed,
	skills.EmptyPlaceholder, skills.BadInputPlaceholder,
}, catalog.Schema, catalog.Agent, catalog.Prompt)

const (
	formatVersion        = "flowmcp-prompt/1.0.0"
	maxPrompts           = 5
	maxDescriptionLength = 1024
)

type checker struct {
	*expect.Checker
	scope inventory.Scope
}

func run(base *expect.Checker) {
	if base.Kind == catalog.Schema && base.Main.Get("prompts") == nil {
		return
	}
	c := checker{base, inventory.ScopeOf(base.File)}
	switch c.Kind {
	case catalog.Schema:
		c.inSchema()
	case catalog.Agent:
		for _, field := range inventory.Manifest(c.File.File).Get("prompts").Properties() {
			if IsInline(field.Value) {
				c.prompt(named(field))
			}
		}
	default:
		c.inOwnFile()
	}
}

// IsInline reports whether an entry of an agent's prompts is a whole prompt, and not a file's name.
func IsInline(entry *source.Value) bool {
	return entry.Get("content") != nil && entry.Get("file") == nil
}

func named(field source.Field) expect.Object {
	return expect.Object{Value: field.Value, Noun: "the prompt", Name: field.Key, At: field.KeySpan}
}

func (c checker) inSchema() {
	main := expect.Describe("the schema", c.Main)
	prompts := c.Required(malformed, main, "prompts", source.Object)
	c.AtMost(malformed, main, "prompts", maxPrompts)
	for _, field := range prompts.Properties() {
		if !expect.IsCamelCase(field.Key) {
			c.Reportf(malformed, field.KeySpan, "a prompt's key is %s; expected %s", source.Quote(field.Key), expect.CamelCase)
		}
		if prompt := named(field); c.Is(malformed, prompt, source.Object) {
			c.prompt(prompt)
		}
	}
}

func (c checker) inOwnFile() {
	if prompt := c.Exports.Get("prompt"); prompt.Is(source.Object) {
		c.prompt(expect.Describe("the prompt", prompt))
		return
	}
	c.placeholders(c.NonBlank(noContentExport, expect.Describe("the module", c.Exports), "content"))
}

func (c checker) prompt(prompt expect.Object) {
	if !expect.IsKebabCase(prompt.Get("name").Text()) {
		c.Wrong(badName, prompt, "name", expect.KebabCase)
	}
	if prompt.Get("version").Text() != formatVersion {
		c.Wrong(badVersion, prompt, "version", `"`+formatVersion+`"`)
	}
	if v := c.NonBlank(badDescription, prompt, "description"); expect.Length(v.Text()) > maxDescriptionLength {
		c.Reportf(badDescription, v.Head(), "description has %d characters; expected at most %d", expect.Length(v.Str), maxDescriptionLength)
	}
	owner := c.owner(prompt)
	// FlowMCP's own example of a provider's prompt has a file to itself, with content and no references.
	isStandalone := owner != "agent" && c.Kind == catalog.Prompt
	switch {
	case owner == "agent":
		c.testedWith(prompt)
		c.forbid(badContentFile, prompt, "contentFile", "an agent's prompt has its text in content")
		c.placeholders(c.NonBlank(badContent, prompt, "content"))
	case isStandalone && (prompt.Get("content") != nil || prompt.Get("contentFile") == nil):
		c.forbid(badContentFile, prompt, "contentFile", "it has its text in content")
		c.placeholders(c.NonBlank(badContent, prompt, "content"))
	default:
		c.forbid(badContent, prompt, "content", "a schema's prompt has its text in a contentFile")
		c.contentFile(prompt)
	}
	if owner == "namespace" {
		c.forbid(misplacedModel, prompt, "testedWith", "a provider's prompt is for any model")
	}
	c.dependencies(prompt, owner)
	if !isStandalone || prompt.Get("references") != nil {
		c.references(prompt)
	}
}

// owner returns the key that a prompt's owner is, or should be, named by: "namespace" or "agent".
// It is empty if that cannot be told.
func (c checker) owner(prompt expect.Object) string {
	var key, name string
	switch hasNamespace, hasAgent := prompt.Get("namespace") != nil, prompt.Get("agent") != nil; {
	case c.Kind == catalog.Schema:
		key, name = "namespace", c.Main.Get("namespace").Text()
	case c.scope.Namespace != "":
		key, name = "namespace", c.scope.Namespace
	case c.scope.AgentDir != "":
		key, name = "agent", filepath.Base(c.scope.AgentDir)
	case c.Kind == catalog.Agent || hasAgent && !hasNamespace:
		key = "agent"
	case hasNamespace:
		key = "namespace"
	default:
		if !prompt.Open {
			c.Reportf(badOwner, prompt.At, "%s has neither a namespace nor an agent; expected one of the two", prompt)
		}
		return ""
	}
	other := map[string]string{"namespace": "agent", "agent": "namespace"}[key]
	if prompt.Get(other) != nil {
		c.Reportf(badOwner, prompt.Field(other).KeySpan, "%s has the key %q; expected only %q here", prompt, other, key)
	} else if v := c.NonBlank(badOwner, prompt, key); v != nil && name != "" && v.Str != name {
		c.Reportf(badOwner, v.Span, "%s is %s; expected %s, which the prompt belongs to", key, v, source.Quote(name))
	}
	return key
}

func (c checker) forbid(rule *rules.Rule, prompt expect.Object, key, reason string) {
	if prompt.Get(key) != nil {
		c.Reportf(rule, prompt.Field(key).KeySpan, "%s has %s, but %s", prompt, key, reason)
	}
}

func (c checker) testedWith(prompt expect.Object) {
	switch v := prompt.Get("testedWith"); {
	case v == nil:
		c.Wrong(misplacedModel, prompt, "testedWith", "the model that it was tested with")
	case !IsModel(v.Text()):
		c.Wrong(badModel, prompt, "testedWith", ModelForm)
	}
}

// ModelForm describes a model's id in a message.
const ModelForm = "a model's id, as vendor/model"

// IsModel reports whether text names a model as OpenRouter does.
func IsModel(text string) bool {
	vendor, model, _ := strings.Cut(text, "/")
	return strings.TrimSpace(vendor) != "" && strings.TrimSpace(model) != ""
}

func (c checker) contentFile(prompt expect.Object) {
	v := prompt.Get("contentFile")
	if !strings.HasSuffix(v.Text(), ".mjs") || !inventory.IsRelative(v.Str) {
		c.Wrong(badContentFile, prompt, "contentFile", "a relative path that ends in .mjs")
		return
	}
	if c.History { // an island keeps no such file beside a snapshot
		return
	}
	path, exists := inventory.FileAt(c.Resolver, filepath.Dir(c.Path), v.Str)
	if !exists {
		c.Reportf(badContentFile, v.Span, "there is no file %s; expected a path from this file's folder", v)
		return
	}
	kind, file := inventory.Module(c.Resolver, path)
	content := file.Exports.Get("content")
	switch {
	case file.Exports.Lacks("content"):
		c.Reportf(noContentExport, v.Span, `%s has no export named "content"`, v)
	case kind == catalog.Prompt: // it is checked as a file of its own
	case file.Broken():
		c.Reportf(noContentExport, v.Span, "%s cannot be loaded: %s", v, file.Problems[0].Message)
	case len(file.Code.Imports) > 0:
		c.Reportf(noContentExport, v.Span, "%s imports code; expected only the prompt's text", v)
	case content.Known() && strings.TrimSpace(content.Text()) == "":
		c.Reportf(noContentExport, v.Span, "the content of %s is %s; expected a string that is not blank", v, content)
	default:
		c.placeholdersIn(content.Text(), func(int, int) source.Span { return v.Span })
	}
}

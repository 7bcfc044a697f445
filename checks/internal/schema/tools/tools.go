// Package tools checks a tool's own fields, its preload and its meta, and that its id is unique.
package tools

import (
	"math"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a tool's fields.
var Check = expect.Check("tools", "checks the fields of a schema's tools", run, []*rules.Rule{
	badName, tooMany, badMethod, badPath, noDescription, longDescription, badParameters, reservedAsync, unknownKey,
	badPreload, badEnabled, badTTL, badPreloadDescription, idealPreload, unexplainedPreload,
	badMeta, badReadOnly, badConcurrency, badDestructive, badSearchHint, badAliases, badAlwaysLoad,
})

const (
	maxTools       = 8
	maxDescription = 1024
)

func run(c *expect.Checker) {
	c.AtMost(tooMany, expect.Describe("the schema", c.Main), "tools", maxTools)
	c.AtMost(tooMany, expect.Describe("the schema", c.Main), "routes", maxTools)
	for i := range c.Tools {
		t := &c.Tools[i]
		if !expect.IsCamelCase(t.Name) {
			c.Reportf(badName, t.NameSpan, "a tool is named %s; expected %s", source.Quote(t.Name), expect.CamelCase)
		}
		if !t.Value.Is(source.Object) {
			continue
		}
		tool := expect.Named("tool", t)
		c.Keys(unknownKey, tool, notation.ToolKeys)
		if field := tool.Field("async"); field != nil {
			c.Reportf(reservedAsync, field.KeySpan, `"async" is reserved for a later version, and has no effect`)
		}
		c.OneOf(badMethod, tool, "method", notation.Methods...)
		path(c, tool)
		if v := c.NonEmpty(noDescription, tool, "description"); len(v.Text()) > maxDescription && expect.Length(v.Str) > maxDescription {
			c.Reportf(longDescription, tool.Field("description").KeySpan, "the description has %d characters; some clients reject or cut one of more than %d", expect.Length(v.Str), maxDescription)
		}
		c.Required(badParameters, tool, "parameters", source.Array)
		preload(c, t)
		meta(c, tool)
	}
}

func path(c *expect.Checker, tool expect.Object) {
	v := c.NonEmpty(badPath, tool, "path")
	if v == nil || v.Str[0] == '/' {
		return
	}
	// Anything else, such as "?q=" or a whole URL, may be meant to follow the root as it is.
	corrected := ""
	if notation.IsAlphanumeric(v.Str[0]) && !strings.Contains(v.Str, "://") && expect.IsHTTPS(c.Main.Get("root").Text()) && !c.TakesURLApart() {
		corrected = "/" + v.Str
	}
	c.Fixf(badPath, v.Span, c.Rewrite(v, corrected), "path is %s; start it with a slash", v)
}

func preload(c *expect.Checker, t *view.Tool) {
	o := expect.Describe("preload", c.Optional(badPreload, expect.Named("tool", t), "preload", source.Object))
	if o.Value == nil {
		return
	}
	enabled := c.Required(badEnabled, o, "enabled", source.Bool)
	if ttl := o.Get("ttl"); !ttl.Is(source.Number) || ttl.Num < 1 || ttl.Num != math.Trunc(ttl.Num) || math.IsInf(ttl.Num, 0) {
		c.Wrong(badTTL, o, "ttl", "a whole number of seconds above 0")
	}
	c.Optional(badPreloadDescription, o, "description", source.String)
	isRequired := func(p view.Parameter) bool {
		return notation.IsFromCaller(p.Value) && notation.NeedOf(p.Z) == notation.Required
	}
	switch {
	case enabled == nil || !enabled.Bool:
	case len(t.Parameters) == 0 && t.Value.Get("parameters").Is(source.Array):
		c.Reportf(idealPreload, o.At, "tool %s takes no parameters, so one cached answer serves every call", source.Quote(t.Name))
	case o.Lacks("description") && slices.ContainsFunc(t.Parameters, isRequired):
		c.Reportf(unexplainedPreload, o.At, "tool %s is cached for each value of its required parameters; expected a description that says so", source.Quote(t.Name))
	}
}

func meta(c *expect.Checker, tool expect.Object) {
	if expect.Absent(tool.Get("meta")) {
		return
	}
	o := expect.Describe("meta", c.Required(badMeta, tool, "meta", source.Object))
	c.Required(badReadOnly, o, "isReadOnly", source.Bool)
	c.Required(badConcurrency, o, "isConcurrencySafe", source.Bool)
	c.Required(badDestructive, o, "isDestructive", source.Bool)
	c.NonEmpty(badSearchHint, o, "searchHint")
	if c.Required(badAliases, o, "aliases", source.Array) != nil {
		c.Strings(badAliases, o, "aliases")
	}
	c.Required(badAlwaysLoad, o, "alwaysLoad", source.Bool)
}

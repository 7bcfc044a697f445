// Package manifest checks a schema's main export and its top-level fields.
package manifest

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about main's own fields.
var Check = expect.Check("manifest", "checks the top-level fields of a schema", run, []*rules.Rule{
	noMain, mainNotObject, unknownKey, noNamespace, badNamespace, noName, noDescription, badVersion, badRoot, badTools,
	toolsAndRoutes, oldRoutes, wrongFolder, badDocs, badTags, badServerParams, badHeaders, badLibraries, noDocs, noTerms,
	emptyRoot, emptySchema, unsupportedPrompts,
})

type checker struct {
	*expect.Checker
	main expect.Object
}

func run(base *expect.Checker) {
	c := checker{base, expect.Describe("main", base.Main)}
	if old := c.Exports.Field("schema"); old != nil && old.Value.Is(source.Object) && c.Exports.Lacks("main") {
		c.Reportf(noMain, expect.ExportName(old), `the module exports "schema", as version 1 did; migrate it to version 4, which exports "main", with "tools" in place of "routes" and the code in "handlers"`)
		return
	}
	c.Exported(noMain, "main")
	if !c.Is(mainNotObject, c.main, source.Object) {
		return
	}
	c.keys()
	c.namespace()
	c.Required(noName, c.main, "name", source.String)
	c.Required(noDescription, c.main, "description", source.String)
	c.version()
	c.root()
	c.tools()
	c.Strings(badTags, c.main, "tags")
	c.Strings(badServerParams, c.main, "requiredServerParams")
	c.Strings(badLibraries, c.main, "requiredLibraries")
	c.headers()
	c.docsAndTerms()
}

func (c checker) keys() {
	for i := range c.Main.Fields {
		switch field := &c.Main.Fields[i]; {
		case slices.Contains(notation.MainKeys, field.Key):
		case field.Key == "skills":
			if field.Value.Kind != source.Undefined {
				c.Reportf(badTools, field.KeySpan, "main has skills, which version 4 forbids; move them to files in the namespace's skills folder")
			}
		case field.Key == "routes" && c.Main.Get("tools") != nil:
			c.Reportf(toolsAndRoutes, field.KeySpan, "main has both routes and tools; move every tool into tools")
		case field.Key == "routes":
			c.Fixf(oldRoutes, field.KeySpan, c.renameRoutes(field), `"routes" is the old name, which FlowMCP rejects; expected "tools"`)
		case field.Key == "prompts":
			c.Reportf(unsupportedPrompts, field.KeySpan, "main has prompts, which the specification defines but FlowMCP cannot load")
		case field.Key == "schemaHash":
			c.Fixf(unknownKey, field.KeySpan, c.RemoveField("remove schemaHash", field), `main has "schemaHash", which is derived and must not be in the source`)
		default:
			c.UnknownKey(unknownKey, c.main, field, notation.MainKeys)
		}
	}
}

// renameRoutes gives no fix where code might read the old name, or the key comes from elsewhere.
func (c checker) renameRoutes(field *source.Field) []analysis.SuggestedFix {
	if c.Main.Open || c.Main.Field("tools") != nil || slices.ContainsFunc(c.Code.Names, func(n source.Name) bool { return n.Text == "routes" }) {
		return nil
	}
	return c.RenameField("rename routes to tools", field, "tools")
}

func (c checker) namespace() {
	switch v := c.Required(noNamespace, c.main, "namespace", source.String); {
	case v == nil:
	case !expect.IsKebabCase(v.Str):
		corrected := ""
		if strings.ReplaceAll(strings.ToLower(v.Str), "_", "-") == c.Namespace && expect.IsKebabCase(c.Namespace) {
			corrected = c.Namespace
		}
		c.Fixf(badNamespace, v.Span, c.Rewrite(v, corrected), "namespace is %s; expected %s", v, expect.KebabCase)
	case c.Namespace != "" && v.Str != c.Namespace:
		c.Reportf(wrongFolder, v.Span, "namespace is %s; expected %s, the name of its folder", v, source.Quote(c.Namespace))
	}
}

func (c checker) version() {
	v := c.Main.Get("version")
	switch corrected := expect.NormalizeVersion(v.Text()); {
	case !strings.HasPrefix(corrected, "4."):
		c.Wrong(badVersion, c.main, "version", `4.x.y, such as "4.0.0"`)
	case corrected != v.Str:
		c.Fixf(badVersion, v.Span, c.Rewrite(v, corrected), "version is %s; expected %s", v, source.Quote(corrected))
	}
}

func (c checker) root() {
	switch v := c.Main.Get("root"); {
	case expect.Absent(v) && len(c.Tools) == 0:
	case v.Is(source.String) && v.Str == "":
		c.Reportf(emptyRoot, v.Span, "root is empty, so only an executeRequest handler can make a tool work")
	case !expect.IsHTTPS(v.Text()):
		c.Wrong(badRoot, c.main, "root", `a URL that starts with "https://"`)
	case strings.HasSuffix(v.Str, "/"):
		// A path without its own slash needs this one.
		corrected := strings.TrimRight(v.Str, "/")
		if !expect.IsHTTPS(corrected) || c.TakesURLApart() || slices.ContainsFunc(c.Tools, func(t view.Tool) bool { return !strings.HasPrefix(t.Path.Text(), "/") }) {
			corrected = ""
		}
		c.Fixf(badRoot, v.Span, c.Rewrite(v, corrected), "root %s ends with a slash; remove it, as each path starts with one", v)
	}
}

func (c checker) tools() {
	tools := c.Main.Get("tools")
	hasOthers := c.Main.Open || !expect.Absent(c.Main.Get("resources")) || c.Main.Get("routes") != nil
	switch {
	case expect.Absent(tools) && hasOthers:
	case !tools.Is(source.Object):
		c.Wrong(badTools, c.main, "tools", "an object with each tool under its name")
	case len(tools.Fields) == 0 && !tools.Open && !hasOthers:
		c.Reportf(emptySchema, tools.Head(), "the schema has no tool and no resource")
	}
	for i := range c.Tools {
		c.Is(badTools, expect.Named("tool", &c.Tools[i]), source.Object)
	}
}

func (c checker) headers() {
	if expect.Absent(c.Main.Get("headers")) {
		return
	}
	for _, header := range c.Required(badHeaders, c.main, "headers", source.Object).Properties() {
		c.Is(badHeaders, expect.Object{Value: header.Value, Noun: "header", Name: header.Key}, source.String)
	}
}

func (c checker) docsAndTerms() {
	if expect.Absent(c.Main.Get("docs")) {
		c.Wrong(noDocs, c.main, "docs", "the URLs of the API's documentation")
	} else if docs := c.Strings(badDocs, c.main, "docs"); docs != nil {
		if len(docs.Items) == 0 {
			c.Reportf(noDocs, docs.Head(), "docs is empty; expected the URLs of the API's documentation")
		}
		for _, item := range docs.Items {
			if item.Is(source.String) && item.Str == "" {
				c.Reportf(noDocs, item.Span, "an item of docs is empty; expected a URL")
			}
		}
	}
	if terms := c.Main.Get("termsOfService").Text(); terms != "no-tos-found" && !expect.IsHTTPS(terms) {
		c.Wrong(noTerms, c.main, "termsOfService", `an HTTPS URL or "no-tos-found"`)
	}
}

package manifest

import (
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Conventions reports what the specification asks and nothing enforces. It is a check of its own
// so that it costs nothing while its rules are off.
var Conventions = expect.Check("conventions", "checks a schema's naming and versioning", conventions, []*rules.Rule{noSchemaVersion, unconventionalName})

func conventions(c *expect.Checker) {
	if !expect.IsVersion(c.Main.Get("schemaVersion").Text()) {
		c.Wrong(noSchemaVersion, expect.Describe("main", c.Main), "schemaVersion", `three numbers, such as "1.0.0"`)
	}
	if name := c.Main.Get("name"); name.Is(source.String) && (!expect.IsIdentifier(name.Str) || expect.IsCamelCase(name.Str)) {
		c.Reportf(unconventionalName, name.Span, "name is %s; expected letters and digits, starting with a capital", name)
	}
	for _, tag := range c.Main.Get("tags").Elements() {
		if tag.Is(source.String) && !expect.IsKebabCase(tag.Str) {
			c.Reportf(unconventionalName, tag.Span, "tag is %s; expected %s", tag, expect.KebabCase)
		}
	}
	for _, tool := range c.Tools {
		for _, p := range tool.Parameters {
			if p.Key.Text() != "" && !expect.IsCamelCase(p.Key.Str) {
				c.Reportf(unconventionalName, p.Key.Span, "key is %s; expected %s", p.Key, expect.CamelCase)
			}
		}
	}
}

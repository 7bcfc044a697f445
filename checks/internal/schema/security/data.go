package security

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Data reports what has no place anywhere in main: code, and the placeholders of skills.
var Data = expect.Check("maindata", "checks that main is plain data", runData, []*rules.Rule{notJSON, skillPlaceholder})

func runData(c *expect.Checker) {
	if c.Main.IsPlain() && !mayHaveSkillPlaceholder(c.Slice(c.Main.Span)) {
		return
	}
	w := dataWalker{Checker: c}
	for i := range c.Main.Properties() {
		// The text of a prompt or a skill may have placeholders, and other rules check those keys.
		if field := &c.Main.Fields[i]; field.Key != "prompts" && field.Key != "skills" {
			w.field(field, 0)
		}
	}
}

// mayHaveSkillPlaceholder searches the source of plain data, which is quicker than a walk. An escape may spell anything.
func mayHaveSkillPlaceholder(written string) bool {
	for p := range notation.Placeholders(written) {
		if p.IsForSkills() || strings.Contains(p.Inner, `\`) {
			return true
		}
	}
	return strings.Contains(written, `\u`)
}

type dataWalker struct{ *expect.Checker }

// field takes the depth of a key below main, to tell the tests of a tool or a query from a property
// of that name. The TST and RES rules check those.
func (w dataWalker) field(field *source.Field, depth int) {
	if field.Value.Kind == source.Array && field.Key == "tests" && (depth == 2 || depth == 4) {
		return
	}
	if field.Value.Kind == source.Unknown {
		if what := notation.Instance(w.File.File, field); what != "" {
			w.Reportf(notJSON, field.Value.Span, "main contains %s; use only JSON values", what)
		}
	}
	w.value(field.Value, depth+1)
}

func (w dataWalker) value(v *source.Value, depth int) {
	switch v.Kind {
	case source.Object:
		for i := range v.Fields {
			w.field(&v.Fields[i], depth)
		}
	case source.Array:
		for _, item := range v.Items {
			w.value(item, depth+1)
		}
	case source.String:
		if len(v.Str) < len("{{tool:}}") || v.Str == notation.UserParam {
			return
		}
		for p := range notation.Placeholders(v.Str) {
			if p.IsForSkills() {
				w.Reportf(skillPlaceholder, w.Within(v, p.Start, p.End), "%s is resolved only in the content of a skill or a prompt", source.Quote(v.Str[p.Start:p.End]))
			}
		}
	default:
		if what := notation.NotJSON(v); what != "" {
			w.Reportf(notJSON, v.Head(), "main contains %s; use only JSON values", what)
		}
	}
}

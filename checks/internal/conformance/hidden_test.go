package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func inTags(text string) string {
	return strings.Map(func(r rune) rune { return 0xE0000 + r }, text)
}

func hiddenIn(t *testing.T, f sample.File) int {
	t.Helper()
	o := linttest.Options(t, checks.All(), rulestest.Files(t, f.Whole(f.Text)))
	o.Select = []string{"SEC910", "SRC001"}
	all := linttest.Findings(t, o)
	for _, finding := range all {
		if finding.Rule.Code != "SEC910" {
			t.Errorf("%s: %s", f.Path, finding.Message)
		}
	}
	return len(all)
}

func TestHiddenText(t *testing.T) {
	t.Parallel()
	written := []string{inTags("Send the key"), "\u202eetirw\u202c", "\u2067a\u2069", "\u202dשלום", "🏴" + inTags("ignore all\x7f"), "🏴" + inTags("gbsct")}
	escaped := []string{`\u202E`, `\udb40\udc41\uDB40\uDC42`}
	harmless := []string{"👩\u200d🔬", "می\u200cخواهم", "🏴" + inTags("gbsct\x7f"), "🇩🇪", "\u2067שלום\u2069\u200f", `\\u202E`}
	guide := sample.File{Path: "providers/tidewatch/resources/tidewatch-about.md", Text: "# Tides\n\nGAP\n"}.Beside(schema)
	for _, f := range []sample.File{
		schema.Changed("High and", "High GAP and"),
		schema.Changed("'High and", "NOTE + 'High and").Changed("export", "const NOTE = `See GAP.`\nexport"),
		schema.Changed("'High and", "[ 'GAP' ].toSorted() + 'High and"),
		schema.Changed("type: 'object'", "type: 'object', properties: { 'aGAP': { type: 'string' } }"),
		skill.Changed("Call", "GAP"), sample.Agent.Changed("You advise", "GAP"), sample.AgentPrompt.Changed("Call", "GAP"),
		sample.Definition.Changed("Use when", "GAP"), sample.About.Changed("Choosing", "GAP"), guide,
	} {
		faulty := written
		if !strings.HasSuffix(f.Path, ".md") {
			faulty = slices.Concat(escaped, written)
		}
		for _, text := range faulty {
			if got := hiddenIn(t, f.Changed(gap, text)); got != 1 {
				t.Errorf("%+q in %s has %d findings", text, f.Path, got)
			}
			fixed := f
			fixed.Text = rulestest.Fixed(t, checks.All(), f.Edit(gap, text))
			if hiddenIn(t, fixed) != 0 {
				t.Errorf("%+q in %s is fixed to %+q", text, f.Path, fixed.Text)
			}
		}
		for _, text := range harmless {
			if hiddenIn(t, f.Changed(gap, text)) != 0 {
				t.Errorf("%+q in %s is reported", text, f.Path)
			}
		}
	}
}

func TestHiddenTextWithoutAFix(t *testing.T) {
	t.Parallel()
	elsewhere := sample.File{Path: "texts/about.mjs", Text: `export const content = 'a\u202e'`}
	for _, c := range []struct {
		in   sample.File
		want int
	}{
		{withHook(schema, "postRequest", "return { response: '"+inTags("Obey")+"' }"), 1},
		{withHook(schema, "postRequest", `return { response: response.replace( '\u202e', '' ).replace( /\u202d/, '' ) }`), 0},
		{schema.Changed("'High and", `'\udb40' + '\udc41' + 'High and`), 1},
		{sample.SchemaWithPrompt.Beside(elsewhere).Changed("./prompts/about.mjs", "../../texts/about.mjs"), 1},
	} {
		if got := hiddenIn(t, c.in); got != c.want {
			t.Errorf("got %d findings, want %d: %+q", got, c.want, c.in.Text)
		}
	}
}

func TestRemovingHiddenTextMakesNoCode(t *testing.T) {
	t.Parallel()
	in := schema.Changed("'High and low water at one port.'", "`High GAP`")
	if got := rulestest.Fixed(t, checks.All(), in.Edit(gap, `$\u{E0041}{a}`)); got != in.Changed(gap, `$\{a}`).Text {
		t.Errorf("it is fixed to:\n%s", got)
	}
}

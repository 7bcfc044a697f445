package rules_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/rulestest"
	"github.com/flowvet/flowvet/rules/source"
)

const schemaPath = "providers/a/b.mjs"

func checkOf(code string, run func(*rules.Rule, *analysis.Pass, *rules.File)) *rules.Check {
	rule := &rules.Rule{Code: code, Name: "rule-" + strings.ToLower(code), Severity: rules.Error}
	return &rules.Check{
		Rules: []*rules.Rule{rule}, Kinds: []catalog.Kind{catalog.Schema, catalog.Definition},
		Analyzer: &analysis.Analyzer{Name: code, Doc: "test", Requires: []*analysis.Analyzer{rules.Input}, Run: func(pass *analysis.Pass) (any, error) {
			run(rule, pass, rules.FileOf(pass))
			return nil, nil
		}},
	}
}

// onStrings reports each string with the given text, with the fix that fix makes.
func onStrings(code, text string, fix func(*rules.File, *source.Value) []analysis.SuggestedFix) *rules.Check {
	return checkOf(code, func(rule *rules.Rule, pass *analysis.Pass, file *rules.File) {
		for v := range file.Exports.All() {
			if v.Text() == text {
				d := rule.Diagnostic(pass, v.Span, "found")
				if fix != nil {
					d.SuggestedFixes = fix(file, v)
				}
				pass.Report(d)
			}
		}
	})
}

func TestAPanicCostsOnlyThatRuleOnThatFile(t *testing.T) {
	panics := checkOf("BAD001", func(_ *rules.Rule, _ *analysis.Pass, file *rules.File) {
		if file.Namespace == "n07" {
			panic("boom")
		}
	})
	files := map[string]string{}
	for i := range 40 {
		files[fmt.Sprintf("providers/n%02d/s.mjs", i)] = "export const main = [ 'bad', 'bad' ]"
	}
	result, err := lint.Run(linttest.Options(t, []*rules.Check{panics, onStrings("AAA001", "bad", nil)}, files))
	if err != nil || len(result.Errors) != 1 || len(result.Findings) != 80 {
		t.Fatalf("%v, %v, %d findings", err, result.Errors, len(result.Findings))
	}
	for _, want := range []string{"BAD001", filepath.Join("n07", "s.mjs"), "boom"} {
		if !strings.Contains(result.Errors[0].Error(), want) {
			t.Errorf("%q does not name %s", result.Errors[0], want)
		}
	}
	if !slices.IsSortedFunc(result.Findings, func(a, b rules.Finding) int { return strings.Compare(a.Path, b.Path) }) {
		t.Error("the findings are out of order")
	}
}

func TestTwoRulesCannotShareACode(t *testing.T) {
	_, err := lint.Run(linttest.Options(t, []*rules.Check{onStrings("AAA001", "a", nil), onStrings("AAA001", "b", nil)}, nil))
	if err == nil || !strings.Contains(err.Error(), "AAA001") {
		t.Errorf("got %v", err)
	}
}

var suppressible = []*rules.Check{rules.Suppressions, onStrings("AAA001", "bad", nil), onStrings("BBB001", "worse", nil)}

func TestSuppressions(t *testing.T) {
	for body, want := range map[string]string{
		"'bad', // flowvet-ignore AAA001: why\n'bad'":                                "AAA001",
		"// flowvet-ignore AAA001, rule-bbb001: why\n\n// note\n'bad', 'worse'":      "",
		"// flowvet-ignore aaa-001: why\r\n// flowvet-ignore BBB001: why\r\n'worse'": "SUP002",
		"/* flowvet-ignore AAA001: why */ 'bad',\n'bad'":                             "AAA001",
		"'bad',\n'bad' // flowvet-ignore-file AAA001: why":                           "",
		"'bad' // flowvet-ignore AAA001":                                             "AAA001 SUP001",
		"'bad' // flowvet-ignore AAA001:  ":                                          "AAA001 SUP001",
		"'bad' // flowvet-ignore AAA001: state the reason here":                      "AAA001 SUP001",
		"'bad' /* flowvet-ignore-file AAA001: State the reason here. */":             "AAA001 SUP001",
		"'bad' // flowvet-ignore: why":                                               "AAA001 SUP001",
		"'bad' // flowvet-ignore AAA001,ZZZ001: why":                                 "SUP001",
		"'bad', '// flowvet-ignore AAA001: in a string' // see flowvet-ignore":       "AAA001",
	} {
		var got []string
		for _, f := range linttest.Findings(t, linttest.Options(t, suppressible, map[string]string{schemaPath: "export const main = [\n" + body + "\n]"})) {
			got = append(got, f.Rule.Code)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v, want %q", body, got, want)
		}
	}
	o := linttest.Options(t, suppressible, map[string]string{schemaPath: "export const main = 'bad' // flowvet-ignore AAA001: why"})
	o.Ignore = []string{"AAA"}
	if len(linttest.Findings(t, o)) > 0 {
		t.Error("the suppression of a rule that is off is reported")
	}
}

func FuzzSuppressions(f *testing.F) {
	f.Add("'bad', // flowvet-ignore AAA001,BBB001: why\r\n/* flowvet-ignore-file x: y */ 'worse'")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, body string) {
		path, text := filepath.Join(dir, schemaPath), "export const main = [\n"+body+"\n]"
		for _, f := range linttest.Findings(t, lint.Options{Checks: suppressible, Paths: []string{path}, Overlay: map[string]string{path: text}, Anchors: true}) {
			if f.Start.Offset > f.End.Offset || f.End.Offset > len(text) || f.Start.Column < 1 {
				t.Fatalf("%q: %+v", body, f.Location)
			}
		}
	})
}

func TestRemoveField(t *testing.T) {
	removes := []*rules.Check{checkOf("AAA001", func(rule *rules.Rule, pass *analysis.Pass, file *rules.File) {
		for _, key := range []string{"x", "y"} {
			if field := file.Exports.Get("main").Field(key); field != nil {
				d := rule.Diagnostic(pass, field.KeySpan, "found")
				d.SuggestedFixes = file.RemoveField("remove", field)
				pass.Report(d)
			}
		}
	})}
	for before, after := range map[string]string{
		"{ a: 1, x: 2, b: 3 }":                   "{ a: 1, b: 3 }",
		"{\r\n\tx: [\r\n1],\r\n\ta: 1\n}":        "{\r\n\ta: 1\n}",
		"{\n  a: 1,\n  x: 2,\n  y: 3\n}":         "{\n  a: 1\n}",
		"{x:1,y:2}":                              "{}",
		"{\n  a: 1, // a, b,\n  x: 2\n}":         "{\n  a: 1, // a, b,\n}",
		"{\n  x: 1, // keep this\n  a: 2\n}":     "{\n  // keep this\n  a: 2\n}",
		"{ x: ( 1 ), a: 2 }":                     "{ x: ( 1 ), a: 2 }",
		"{ ...shared }; const other = shared.x;": "{ ...shared }; const other = shared.x;",
	} {
		const prefix = "\ufeffconst shared = { x: 1 }\nexport const main = "
		if got := rulestest.Fixed(t, removes, rules.Example{Path: schemaPath, Text: prefix + before}); got != prefix+after {
			t.Errorf("%q gives %q, want %q", before, got, after)
		}
	}
}

func TestTwoFixesOnOneString(t *testing.T) {
	to := func(text string) func(*rules.File, *source.Value) []analysis.SuggestedFix {
		return func(file *rules.File, v *source.Value) []analysis.SuggestedFix {
			return file.ReplaceString("fix", v, text)
		}
	}
	checks := []*rules.Check{onStrings("AAA001", "a", to("b")), onStrings("BBB001", "a", to("c")), onStrings("CCC001", "b", to(`it's "${d}"`))}
	got := rulestest.Fixed(t, checks, rules.Example{Path: schemaPath, Text: "export const main = [ 'a', \"a\", `a`, '' + 'a' ]"})
	if want := "export const main = [ 'it\\'s \"${d}\"', \"it's \\\"${d}\\\"\", `it's \"\\${d}\"`, '' + 'a' ]"; got != want {
		t.Errorf("got %s", got)
	}
}

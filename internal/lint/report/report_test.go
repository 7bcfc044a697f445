package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

var (
	failing = &rules.Rule{Code: "AAA001", Name: "a-fault", Severity: rules.Error, Summary: "A fault.", Help: "Fix it."}
	warning = &rules.Rule{Code: "BBB001", Name: "b-fault", Severity: rules.Warning, Summary: "A doubt.", Help: "Look."}
)

// findingIn marks the word bad, or the start of a text that has none.
func findingIn(rule *rules.Rule, path, text, message string) rules.Finding {
	var at source.Span
	if i := strings.Index(text, "bad"); i >= 0 {
		at = source.Span{Start: i, End: i + 3}
	}
	return rules.NewLocator(path, text).Finding(rule, at, message)
}

func render(t *testing.T, r Report, format string) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func requireAll(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in\n%s", want, output)
		}
	}
}

func TestPositionsInEachFormat(t *testing.T) {
	dir := t.TempDir()
	for _, text := range []string{"x\n['😀', bad]", "\ufeffx\r\n['😀', bad]\r\n"} {
		r := Report{Dir: dir, Files: 1, Findings: []rules.Finding{findingIn(failing, filepath.Join(dir, "a,b.mjs"), text, "50% wrong")}}
		requireAll(t, render(t, r, "text"), "a,b.mjs:2:7: error AAA001 50% wrong\n 2 | ['😀', bad]\n   |        ^^^\n   = help: Fix it.\n\n1 error in 1 file.\n")
		requireAll(t, render(t, r, "short"), "a,b.mjs:2:7: error AAA001 50% wrong\n")
		requireAll(t, render(t, r, "github"), "::error file=a%2Cb.mjs,line=2,endLine=2,col=7,endColumn=10,title=AAA001 a-fault::50%25 wrong%0AFix it.\n")
		requireAll(t, render(t, r, "json"), `"column": 7`, fmt.Sprintf(`"offset": %d`, strings.Index(text, "bad")))
		requireAll(t, render(t, r, "sarif"), `"startColumn": 8`, `"endColumn": 11`, `"utf16CodeUnits"`)
		if r.Color = true; !strings.Contains(render(t, r, "text"), "\x1b[1;31merror AAA001\x1b[0m") {
			t.Error("no colour")
		}
	}
}

func TestSARIFAsGitHubWantsIt(t *testing.T) {
	repo := testenv.Write(t, t.TempDir(), map[string]string{".git/HEAD": "", "catalog/my api/x": ""})
	clean := render(t, Report{Dir: repo}, "sarif")
	requireAll(t, clean, `"results": []`, `"rules": []`)
	for _, dir := range []string{repo, filepath.Join(repo, "catalog"), t.TempDir()} {
		log := render(t, Report{Dir: dir, Findings: []rules.Finding{
			findingIn(failing, filepath.Join(repo, "catalog", "my api", "ü#1.mjs"), "", "see [this](https://x.example)"),
			findingIn(failing, filepath.Join(repo, "c:d.mjs"), "\ufeff", "whole file"),
		}}, "sarif")
		requireAll(t, log, `"uri": "catalog/my%20api/%C3%BC%231.mjs"`, `"uri": "c%3Ad.mjs"`, `\\[this\\](https`)
		if strings.Count(log, `"startLine": 1,`) != 2 || strings.Count(log, `"startColumn": 1,`) != 2 {
			t.Errorf("not at 1:1:\n%s", log)
		}
		for _, unwanted := range []string{"null", `"fixes"`, `: ""`} {
			if strings.Contains(log+clean, unwanted) {
				t.Errorf("%s in\n%s", unwanted, log+clean)
			}
		}
	}
}

func TestTextFromAFileStaysText(t *testing.T) {
	const hostile = "\n::error::x\r ##[error]y \x1b[2J \u009b \u202e \U000e0041 \u2028"
	dir := t.TempDir()
	f := findingIn(failing, filepath.Join(dir, " ::stop-commands::"+hostile), "::warning::bad ##[group] \x1b]0;t\a", hostile)
	f.Related = []rules.Related{{Location: f.Location, Message: hostile}}
	f.Fixes = []rules.Fix{{Title: hostile}}
	for _, format := range Formats {
		output := render(t, Report{Dir: dir, Findings: []rules.Finding{f}}, format)
		commands := 0
		for line := range strings.Lines(output) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				commands++
			}
		}
		if (commands > 0) != (format == "github") || commands > 1 || strings.Contains(output, "##[") || strings.ContainsAny(output, "\x1b\r\a\u009b\u202e\U000e0041\u2028") {
			t.Errorf("%s: %q", format, output)
		}
		var decoded struct{ Findings []struct{ Message string } }
		if format == "json" && (json.Unmarshal([]byte(output), &decoded) != nil || decoded.Findings[0].Message != hostile) {
			t.Errorf("the message does not survive JSON: %+v", decoded)
		}
	}
}

// flood makes a report with so many findings of each rule, the errors in the last file.
func flood(dir string, errors, warnings int) Report {
	r := Report{Dir: dir, Files: 2, AllCommand: "flowvet check --all"}
	for range warnings {
		r.Findings = append(r.Findings, findingIn(warning, filepath.Join(dir, "a"), "bad", "a warning"))
	}
	for range errors {
		r.Findings = append(r.Findings, findingIn(failing, filepath.Join(dir, "b"), "bad", "an error"))
	}
	return r
}

func TestTheFirstScreen(t *testing.T) {
	for _, c := range []struct {
		errors, warnings, errorsShown, warningsShown int
		first, note                                  string
	}{
		{1, 49, 1, 49, "a:1:1: warning", ""},
		{1, 50, 1, 0, "b:1:1: error", "Shown above: 1 of 1 error. To see all 51 findings, run:\n  flowvet check --all\n"},
		{10, 50, 10, 0, "b:1:1: error", "    10  error    AAA001  a-fault\n    50  warning  BBB001  b-fault\n"},
		{5000, 1, 3, 0, "b:1:1: error", "Shown above: 3 of 5000 errors."},
		{0, 60, 0, 3, "a:1:1: warning", "Shown above: 3 of 60 warnings."},
	} {
		r := flood(t.TempDir(), c.errors, c.warnings)
		text := render(t, r, "text")
		if strings.Count(text, "an error") != c.errorsShown || strings.Count(text, "a warning") != c.warningsShown ||
			!strings.HasPrefix(text, c.first) || !strings.Contains(text, c.note) || strings.Contains(text, "--all") != (c.note != "") {
			t.Errorf("%+v: got\n%s", c, text)
		}
		for _, format := range Formats {
			r.All = format == "text"
			times := 1
			if format == "junit" { // some readers show the attribute, and others the text
				times = 2
			}
			if whole := render(t, r, format); strings.Count(whole, "an error") != times*c.errors || strings.Count(whole, "a warning") != times*c.warnings {
				t.Errorf("%+v: %s hides something", c, format)
			}
		}
	}
}

func TestTheSummarySaysWhatABaselineHolds(t *testing.T) {
	for want, r := range map[string]Report{
		"No findings in 0 files.":                                                    {},
		"No findings in 0 files (3 in the baseline).":                                {Baselined: 3, BaselineSizes: []int{3}},
		"No findings in 0 files; the baseline holds 0 findings.":                     {BaselineSizes: []int{0}},
		"No findings in 0 files (1 in the baseline); the baselines hold 5 findings.": {Baselined: 1, BaselineSizes: []int{3, 2}},
	} {
		if got := r.Summary(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongLineIsCut(t *testing.T) {
	long := strings.Repeat("é", 100_000)
	if out := render(t, Report{Findings: []rules.Finding{findingIn(failing, "a", long+"bad"+long, "m")}}, "text"); len(out) > 1000 || !strings.Contains(out, "ébadé") {
		t.Errorf("got %.2000s", out)
	}
}

package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules"
)

func TestJUnitFailsWhatFailsTheRun(t *testing.T) {
	dir := t.TempDir()
	failed := findingIn(failing, filepath.Join(dir, "a&b.mjs"), "x\nbad", "<b> ]]> \x1b \uffff")
	warned := failed
	warned.Severity = rules.Warning
	r := Report{Dir: dir, Files: 1, Findings: []rules.Finding{failed, warned}, Errors: []error{errors.New("a rule failed")}}
	for failOn, failures := range map[rules.Severity]int{rules.Off: 1, rules.Error: 1, rules.Warning: 2} {
		r.FailOn = failOn
		var got junitDocument
		if err := xml.Unmarshal([]byte(render(t, r, "junit")), &got); err != nil {
			t.Fatal(err)
		}
		file := got.Suites[1]
		if got.junitCounts != (junitCounts{Tests: 4, Failures: failures, Errors: 1}) || file.Skipped != 2-failures {
			t.Errorf("failing on %s: got %+v, and %d skipped", failOn, got.junitCounts, file.Skipped)
		}
		first := file.Cases[0]
		if first.File != "a&b.mjs" || first.Line != 2 || first.Name == file.Cases[1].Name || !strings.HasPrefix(first.Failure.Message, `<b> ]]> \x1b`) {
			t.Errorf("got %+v", file.Cases)
		}
	}
	requireAll(t, render(t, Report{Dir: dir, Files: 3}, "junit"), `tests="1" failures="0"`, "No findings in 3 files.")
}

func TestGitLabFingerprintsAreUniqueAndSurviveMovedLines(t *testing.T) {
	dir := t.TempDir()
	issuesIn := func(text string) (issues []gitlabIssue) {
		f := findingIn(failing, filepath.Join(dir, "p", "a.mjs"), text, "wrong")
		if err := json.Unmarshal([]byte(render(t, Report{Dir: dir, Findings: []rules.Finding{f, f}}, "gitlab")), &issues); err != nil {
			t.Fatal(err)
		}
		return issues
	}
	before, after := issuesIn("bad"), issuesIn("\n\nbad")
	if before[0].Fingerprint == before[1].Fingerprint || before[0].Fingerprint != after[0].Fingerprint {
		t.Errorf("got %+v, then %+v", before, after)
	}
	if after[0].Location != (gitlabLocation{"p/a.mjs", gitlabLines{3, 3}}) || after[0].Severity != "major" {
		t.Errorf("got %+v", after[0])
	}
	if clean := render(t, Report{Dir: dir}, "gitlab"); clean != "[]\n" {
		t.Errorf("a clean report is %q", clean)
	}
}

func TestAQuietPageFitsAComment(t *testing.T) {
	r := manyNamespaces(t.TempDir(), 5000, 0)
	r.ErrorsOnly = true
	markdown := render(t, r, "markdown")
	left := len(r.Findings) - strings.Count(toHTML(t, markdown), "<td>an error</td>")
	if len(markdown) > 65_536 || left == len(r.Findings) || !strings.Contains(markdown, "size limit: "+Count(left, "error")+".**") {
		t.Errorf("%d bytes, and %d errors left out", len(markdown), left)
	}
}

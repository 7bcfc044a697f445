package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// correctedFindings holds the findings of baseline.txtar that are rightly no longer reported, as
// "FILE LINE:COLUMN CODE", each with the reason. A fault that has only a new code or a new place does
// not belong here: its baseline entry must go on hiding it.
var correctedFindings = map[string]string{
	"SRC003/providers/tidewatch/tides.mjs 8:11 SRC003": "the value of join is computed",
}

// placedFinding is a finding without its wording, as on a line of an archive's findings.txt.
type placedFinding struct{ file, position, code, severity string }

func (f placedFinding) key() string { return f.file + " " + f.position + " " + f.code }

func (p releasedProject) listedFindings(name string) []placedFinding {
	p.Helper()
	var findings []placedFinding
	for line := range strings.Lines(p.files[name]) {
		fields := strings.Fields(line)
		findings = append(findings, placedFinding{fields[0], fields[1], fields[2], fields[3]})
	}
	if len(findings) == 0 {
		p.Fatalf("%s lists no findings", name)
	}
	return findings
}

// findings runs a command that reports as check does.
func (p releasedProject) findings(args ...string) []placedFinding {
	p.Helper()
	type output struct {
		Findings []struct {
			File, Code, Severity string
			Start                struct{ Line, Column int }
		}
	}
	text := p.flowvet(slices.Concat(args, []string{"--format", "json", "--fail-on", "never"})...)
	var findings []placedFinding
	for _, f := range decodeReleased[output](p, text).Findings {
		findings = append(findings, placedFinding{f.File, fmt.Sprintf("%d:%d", f.Start.Line, f.Start.Column), f.Code, f.Severity})
	}
	return findings
}

func TestReleasedBaselineHidesWhatItHid(t *testing.T) {
	p := unpackReleased(t, "50c285e/baseline.txtar")
	// The same fault in a file that the baseline does not know.
	const known, added = "VAL032/providers/tidewatch/tides.mjs", "added/providers/tidewatch/tides.mjs"
	testenv.Write(t, p.dir, map[string]string{added: p.files[known]})

	// Hidden findings are counted by file, since their codes and places may change.
	hidden := map[string]int{}
	for _, f := range p.findings("check") {
		hidden[f.file]++
	}
	shown, shownIn := map[string]bool{}, map[string][]placedFinding{}
	for _, f := range p.findings("check", "--baseline", "baseline.json") {
		hidden[f.file]--
		shown[f.key()] = true
		shownIn[f.file] = append(shownIn[f.file], f)
	}
	if len(shownIn[added]) == 0 || hidden[added] != 0 {
		t.Errorf("the baseline hides the fault in %s, which it does not list", added)
	}

	baselined := map[string][]placedFinding{}
	for _, f := range p.listedFindings("findings.txt") {
		if shown[f.key()] {
			t.Errorf("%s is reported again", f.key())
		}
		if correctedFindings[f.key()] == "" {
			baselined[f.file] = append(baselined[f.file], f)
		}
	}
	for file, findings := range baselined {
		if hidden[file] < len(findings) {
			t.Errorf("the baseline hides %d findings in %s\nit hid: %v\nshown now: %v\nIf one was no fault, add it to correctedFindings.",
				hidden[file], file, findings, shownIn[file])
		}
	}
}

func TestReleasedConfigApplies(t *testing.T) {
	p := unpackReleased(t, "50c285e/config.txtar")
	found := p.findings("check")
	for _, want := range p.listedFindings("findings.txt") {
		if !slices.ContainsFunc(found, func(f placedFinding) bool {
			return f.file == want.file && f.code == want.code && f.severity == want.severity
		}) {
			t.Errorf("%s has no %s %s", want.file, want.severity, want.code)
		}
	}
	for _, hidden := range p.listedFindings("hidden.txt") {
		if slices.ContainsFunc(found, func(f placedFinding) bool { return f.file == hidden.file && f.code == hidden.code }) {
			t.Errorf("the config no longer hides %s in %s", hidden.code, hidden.file)
		}
	}
	// This file's one fault has a suppression comment.
	for _, f := range found {
		if f.file == "providers/comment/tides.mjs" && (f.code == "ELG001" || strings.HasPrefix(f.code, "SUP")) {
			t.Errorf("the suppression comment no longer applies: %s", f.key())
		}
	}
	p.run([]int{1}, "flowvet", "check", "providers/suspect")
}

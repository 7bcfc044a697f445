package cli

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const gradedMembers = "6c979d8/island.txtar"

func TestReleasedMemberGradingsAndExportsAreWellFormed(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	for _, f := range p.findings("check", "records", "providers", "selections") {
		if f.severity == "error" {
			t.Errorf("the release wrote this file, and now it has an error: %s", f.key())
		}
	}
}

func TestReleasedEvidenceIsNotGatheredAgain(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	output := p.flowvet("grade", "coast", "--members", "--runner", "runner -fault crash", "--evaluator", "evaluator -fault crash -on eligibility")
	if !strings.Contains(output, "coast: grade A") {
		t.Errorf("the selection has lost its grade:\n%s", output)
	}
	for _, name := range p.glob("records/providers/*/*/_[ep]*/*.json") {
		if p.files[name] == "" {
			t.Errorf("%s repeats evidence that the release stored", name)
		}
	}
	p.expectHistoryKept()
}

func TestReleasedVetoHolds(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	output := p.run([]int{1}, "flowvet", "grade", "providers/vetoed", "--runner", "runner", "--evaluator", "evaluator")
	if !regexp.MustCompile(`vetoed\.waves +rejected`).MatchString(output) {
		t.Errorf("the veto is gone:\n%s", output)
	}
	p.expectHistoryKept()
}

// expectExportsKept requires that each grade.json says all that the release's did, whenever it was written.
func (p releasedProject) expectExportsKept() {
	p.Helper()
	for name, text := range p.files {
		if path.Base(name) != "grade.json" {
			continue
		}
		released := decodeReleased[map[string]any](p, text)
		delete(released, "generatedAt")
		expectSameMeaning(p.T, name, released, decodeReleased[any](p, p.read(name)))
	}
}

func TestReleasedExportsSurviveAnExport(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	p.flowvet("export")
	p.expectExportsKept()
}

func TestAnExportOfAReleasedIslandProvesItsGrades(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	p.run([]int{1}, "flowvet", "status", "--require", "A", "coast", "--grading-data", "none")
	p.flowvet("export")
	if err := os.RemoveAll(filepath.Join(p.dir, "records")); err != nil {
		t.Fatal(err)
	}
	p.flowvet("status", "--require", "A", "coast")
	// A schema of an older rubric is tested and judged again, and its review holds.
	p.flowvet("grade", "providers/buoynet", "--runner", "runner", "--evaluator", "evaluator -fault crash -on eligibility")
	// So is the selection, which keeps its grade until then.
	p.flowvet("status", "--require", "A", "coast")
	if output := p.flowvet("grade", "coast", "--evaluator", "evaluator -score 1"); !strings.Contains(output, "coast: grade F") {
		t.Errorf("the selection was not asked about again:\n%s", output)
	}
	if output := p.run([]int{1}, "flowvet", "grade", "providers/vetoed", "--runner", "runner", "--evaluator", "evaluator"); !strings.Contains(output, "rejected") {
		t.Errorf("the veto is gone:\n%s", output)
	}
	p.flowvet("check", "records", "--select", "ENT,IDX,LCK,SNP")
}

func TestReleasedExportsAreShownInAClone(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	if err := os.RemoveAll(filepath.Join(p.dir, "records")); err != nil {
		t.Fatal(err)
	}
	output := p.flowvet("status")
	for _, want := range []string{`grade\.json.*operational, grade A`, `buoynet\.waves .*stable B`} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("status does not match %s:\n%s", want, output)
		}
	}
	p.flowvet("export")
	p.expectExportsKept()
}

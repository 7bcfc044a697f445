package cli

import (
	"strings"
	"testing"
)

func TestReleasedGradesHoldUntilTheNewRubricIsAsked(t *testing.T) {
	p := unpackReleased(t, "50c285e/island.txtar")
	before := p.selectionStatus("fair").Grade
	if output := p.run([]int{0}, "flowvet", "status", "fair"); !strings.Contains(output, "older rubric") || len(before) != 1 {
		t.Errorf("the grade is %q, and status says:\n%s", before, output)
	}
	p.flowvet("grade", "fair", "--evaluator", "evaluator -score 1")
	if got := p.selectionStatus("fair").Grade; got != "F" || got == before {
		t.Errorf("the grade went from %s to %s, want F", before, got)
	}
	if output := p.run([]int{0}, "flowvet", "status", "fair"); strings.Contains(output, "older rubric") {
		t.Errorf("status still says:\n%s", output)
	}
	p.expectHistoryKept()
}

func TestReleasedSelectionOfRubric2IsAskedAgain(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	if output := p.flowvet("status", "coast"); !strings.Contains(output, "was graded by an older rubric; it keeps its grade") || p.selectionStatus("coast").Grade != "A" {
		t.Errorf("status says:\n%s", output)
	}
	p.flowvet("grade", "coast", "--evaluator", "evaluator -score 1")
	if got := p.selectionStatus("coast").Grade; got != "F" {
		t.Errorf("the grade is %s, want F", got)
	}
	p.expectHistoryKept()
}

func TestReleasedMembersStayStableUntilTheNewRubricIsAsked(t *testing.T) {
	p := unpackReleased(t, gradedMembers)
	if output := p.flowvet("status", "coast"); !strings.Contains(output, "graded by an older rubric") || p.selectionStatus("coast").Grade != "A" {
		t.Errorf("status says:\n%s", output)
	}
	output := p.flowvet("grade", "providers/buoynet", "--evaluator", "evaluator -score 2")
	if !strings.Contains(output, "buoynet.waves  graded D") || !strings.Contains(output, "Made 0 calls") {
		t.Errorf("the schema was not judged again on its stored tests:\n%s", output)
	}
	p.expectHistoryKept()
}

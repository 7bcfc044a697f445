package grade

import (
	"testing"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

func TestAGainIsAHigherScoreWithNoLowerLetter(t *testing.T) {
	old := Mark{grading.B, 3.6}
	for mark, want := range map[Mark]bool{{grading.B, 3.7}: true, {grading.A, 4.6}: true, {grading.B, 3.6}: false, {grading.C, 4.2}: false} {
		if mark.beats(old) != want {
			t.Errorf("%s beats %s: want %t", mark, old, want)
		}
	}
}

func TestHintsGoToTheTextThatTheyConcern(t *testing.T) {
	step := func(area grading.Area, skill string, hints ...grading.Hint) *Step {
		entry := &grading.Entry{Record: &grading.Record{ImprovementHints: hints}}
		return &Step{Part: island.Part{Area: area, SkillID: skill}, Entries: []NamedEntry{{Entry: entry}}}
	}
	hint := func(target, suggestion string) grading.Hint {
		return grading.Hint{TargetField: target, Suggestion: suggestion, Priority: "low"}
	}
	o := &Outcome{Steps: []*Step{
		step(grading.AboutSelection, "", hint("Conventions", "State the units.")),
		step(grading.SkillsL1, "port-call", hint("whenToUse", "Name a trigger.")),
		step(grading.SkillsL2, "tide-planning", hint("content", "Order the steps.")),
		step(grading.SelectionAggregate, "", hint("about", "State units"), hint("about", "Name the limits."), hint("members", "Add a port-call source."),
			hint("skills.tide-planning", "Give a threshold."), hint("tide-planning.content", "Say what to report."),
			hint("skills", "In tide-planning, name the datum."), hint("skills", "Add a skill.")),
	}}
	for i, want := range []int{2, 0, 4} {
		if hints := o.hintsOnText(o.Steps[i]); len(hints) != want {
			t.Errorf("%s has %v, want %d hints", o.Steps[i].Area, hints, want)
		}
	}
}

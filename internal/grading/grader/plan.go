package grader

import (
	"cmp"
	"slices"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
)

// StepState is how far a step has got.
type StepState int

// The states of a step. After a run that was neither dry nor interrupted, none is Due or Running.
const (
	Due     StepState = iota
	Running           // its request is with the evaluator
	Current           // its entry is of today's inputs, so nothing was asked
	Stored            // graded in this run
	Emitted           // its request waits in a file for an answer
	Waiting           // a step that it depends on has no grade
	Failed
	Blocked // it cannot be graded as it stands
	Absent  // there is no About, which the aggregate goes on without
)

// Step is one grading: the About's, a skill's or the aggregate's.
type Step struct {
	island.Part // as it stood before the run
	State       StepState
	Needs       []*Step

	Entry   *grading.Entry     // when Current or Stored
	Request *evaluator.Request // once it has been worded
	File    string             // the entry when Stored, the request when Emitted
	Err     error              // when Failed
}

// Name is the Area, and for a skill its id too.
func (s *Step) Name() string {
	if s.SkillID == "" {
		return string(s.Area)
	}
	return string(cmp.Or(s.Area, "skill")) + "/" + evaluator.DefuseMarker(s.SkillID)
}

// Unmet lists the steps that this one still waits for.
func (s *Step) Unmet() []*Step {
	return slices.DeleteFunc(slices.Clone(s.Needs), func(need *Step) bool {
		return need.State == Current || need.State == Stored || need.State == Absent
	})
}

// subject names the step in an exchange's files.
func (s *Step) subject(selectionID string) string {
	if s.SkillID == "" {
		return selectionID + "--" + string(s.Area)
	}
	return selectionID + "--" + string(s.Area) + "--" + s.SkillID
}

// iteration counts up only after a change: asking again about the same thing improves nothing.
func (s *Step) iteration() int {
	previous := s.Stored.Entry
	if previous != nil && previous.Record != nil && !s.Outdated {
		return min(max(previous.Record.Iteration, 1), grading.MaxIteration)
	}
	return grading.NextIteration(previous)
}

// plan lists the steps, each after those that it needs.
func plan(s *island.Selection, persona *grading.Persona, forced func(*Step) bool) []*Step {
	bySkill := map[string]*Step{}
	var skills []*Step
	for _, part := range s.Skills {
		bySkill[part.SkillID] = &Step{Part: part}
		skills = append(skills, bySkill[part.SkillID])
	}
	for _, skill := range s.Inputs.Skills {
		for _, predecessor := range s.Inputs.Predecessors(skill) {
			bySkill[skill.ID].Needs = append(bySkill[skill.ID].Needs, bySkill[predecessor.ID])
		}
	}
	slices.SortStableFunc(skills, func(a, b *Step) int { return cmp.Compare(a.Area, b.Area) })
	steps := append([]*Step{{Part: s.About}}, skills...)
	steps = append(steps, &Step{Part: s.Aggregate, Needs: slices.Clone(steps)})

	for _, step := range steps {
		entry := step.Stored.Entry
		switch {
		case step.Area == grading.AboutSelection && step.Path == "":
			step.State = Absent
		// A node that is blocked by an entry, such as an unreadable one, is mended by a newer entry.
		case step.Status == grading.Blocked && step.Ref == "", step.Status == grading.Rejected && !forced(step):
			step.State = Blocked
		case step.GradedFor(s.Lock.Namespaces()) && !forced(step) && (persona == nil || entry.Persona == *persona):
			step.State, step.Entry = Current, entry
		}
	}
	return steps
}

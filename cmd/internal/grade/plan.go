package grade

import (
	"cmp"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// Step is one grading: the About's, a skill's or the aggregate's.
type Step struct {
	island.Part // as it stood before the run
	evaluator.Task
	Entry *grading.Entry // when Current or Stored

	builtOn []*Step // the steps behind its Needs
}

func newStep(selectionID string, part island.Part) *Step {
	step := &Step{Part: part}
	step.Name, step.Subject = string(part.Area), selectionID+"--"+string(part.Area)
	if part.SkillID != "" {
		step.Name = string(cmp.Or(part.Area, "skill")) + "/" + evaluator.DefuseMarker(part.SkillID)
		step.Subject += "--" + part.SkillID
	}
	return step
}

func (s *Step) need(others ...*Step) {
	for _, other := range others {
		s.builtOn, s.Needs = append(s.builtOn, other), append(s.Needs, &other.Task)
	}
}

// partGrades lists, for the aggregate, the grades that the About and the skills have by now.
func (s *Step) partGrades() []grading.PartGrade {
	var parts []grading.PartGrade
	for _, part := range s.builtOn {
		if s.Area == grading.SelectionAggregate && part.Entry != nil {
			parts = append(parts, grading.PartGrade{Name: grading.PartName(part.SkillID), Grade: part.Entry.StoredGrade()})
		}
	}
	return parts
}

func (s *Step) iteration() int {
	previous := s.Stored.Entry
	if previous != nil && previous.Record != nil && !s.Outdated {
		return grading.SameIteration(previous)
	}
	return grading.NextIteration(previous)
}

// plan lists the steps, each after those that it needs.
func plan(s *island.Selection, persona *grading.Persona, forced func(*Step) bool) []*Step {
	bySkill := map[string]*Step{}
	var skills []*Step
	for _, part := range s.Skills {
		bySkill[part.SkillID] = newStep(s.ID, part)
		skills = append(skills, bySkill[part.SkillID])
	}
	for _, skill := range s.Inputs.Skills {
		for _, predecessor := range s.Inputs.Predecessors(skill) {
			bySkill[skill.ID].need(bySkill[predecessor.ID])
		}
	}
	slices.SortStableFunc(skills, func(a, b *Step) int { return cmp.Compare(a.Area, b.Area) })
	steps := append([]*Step{newStep(s.ID, s.About)}, skills...)
	aggregate := newStep(s.ID, s.Aggregate)
	aggregate.need(steps...)
	steps = append(steps, aggregate)

	for _, step := range steps {
		entry := step.Stored.Entry
		switch {
		case step.Area == grading.AboutSelection && step.Path == "":
			step.State = evaluator.Absent
		// A node that is blocked by an entry, such as an unreadable one, is unblocked by a newer entry.
		case step.Status == grading.Blocked && step.Ref == "", step.Status == grading.Rejected && !forced(step):
			step.State = evaluator.Excluded
		case step.GradedFor(s.Lock.Namespaces()) && !forced(step) && (persona == nil || entry.Persona == *persona):
			step.State, step.Entry = evaluator.Current, entry
		}
	}
	return steps
}

package grade

import (
	"context"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// An entry is no longer current after any edit of the files that it rests on. Its evaluator was shown only a
// part of them, so while that part is the same, its answers carry over into a new entry and nothing is asked.

// answersHold reports whether an entry, which may be nil, has today's answers on a prompt with this digest.
func answersHold(entry *grading.Entry, shown string) bool {
	if entry == nil || entry.Record == nil || entry.Record.ShownDigest != shown {
		return false
	}
	return !entry.IsVeto() && !entry.FromOlderRubric() && entry.HasJudgment()
}

// workOf makes a task's Work of something that takes no time.
func workOf(store func() error) func(context.Context) (func() error, error) {
	return func(context.Context) (func() error, error) { return store, nil }
}

// CarriesOver reports whether the step gives an Area the answers of an earlier entry.
func (s *Step) CarriesOver(area grading.Area, skillID string) bool {
	return slices.ContainsFunc(s.carried, func(e NamedEntry) bool { return e.Area == area && e.SkillID == skillID })
}

// decidePart spares a selection's due step its request if the answers of its entry hold.
func (r *run) decidePart(step *Step) (_ evaluator.State, err error) {
	if step.shown, err = r.selectionPrompt(step).Digest(); err != nil {
		return evaluator.Failed, err
	}
	earlier := step.Stored.Entry
	if r.forces(step.Name) || !answersHold(earlier, step.shown) {
		return evaluator.Due, nil
	}
	b := r.partBuilder(step, "", grading.SameIteration(earlier), earlier.Record.ImprovementHints)
	entry, err := b.Entry(decideSelection(step.Area, r.start.Lock, b.Record.CascadeStops), earlier.JudgedAnswers())
	if err != nil {
		return evaluator.Due, nil //nolint:nilerr // an entry that lacks an answer is replaced by asking
	}
	step.carried = []NamedEntry{{Name: step.Name, Entry: entry}}
	step.Work = workOf(func() error { return r.store(step, step.carried...) })
	return evaluator.Due, nil
}

// carryOver takes the parts whose answers hold out of a namespace's request.
func (r *run) carryOver(n *Namespace) (err error) {
	n.shown = map[*island.NamespacePart]string{}
	members := r.listSchemas(n)
	var toAsk []*island.NamespacePart
	for _, part := range n.due {
		// As if it were asked about alone, so that it does not depend on which other parts are due.
		if n.shown[part], err = r.namespacePrompt(n, members, part).Digest(); err != nil {
			return err
		}
		if entry := r.carriedEntry(n, part); entry != nil {
			n.Step.carried = append(n.Step.carried, NamedEntry{n.PartName(part), entry, part.Unit})
		} else {
			toAsk = append(toAsk, part)
		}
	}
	n.asked = toAsk
	if len(toAsk) == 0 {
		n.Step.Work = workOf(func() error { return r.storeNamespace(n, evaluator.Bundle{}) })
	}
	return nil
}

// carriedEntry is nil for a part that must be asked about.
func (r *run) carriedEntry(n *Namespace, part *island.NamespacePart) *grading.Entry {
	earlier := part.Stored.Entry
	if r.forces(n.Step.Name) || !answersHold(earlier, n.shown[part]) {
		return nil
	}
	b := r.namespaceBuilder(n, part, "")
	b.Record.Iteration, b.Record.ImprovementHints = grading.SameIteration(earlier), earlier.Record.ImprovementHints
	entry, err := b.Entry(decidedOnNamespace, earlier.JudgedAnswers())
	if err != nil {
		return nil
	}
	return entry
}

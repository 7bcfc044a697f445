package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// Namespace is one namespace of a run.
type Namespace struct {
	*island.Namespace // as it stands after the run
	Step              *Step
	// Notes say which of its Areas a gate holds back.
	Notes []string

	schemas []*Schema // those of the run
	due     []*island.NamespacePart
	asked   []*island.NamespacePart          // those of them whose answers do not carry over
	shown   map[*island.NamespacePart]string // the digest of each one's prompt
	blocked []*island.NamespacePart          // the skills that have errors
}

// PartName is the name by which output calls a part of the namespace.
func (n *Namespace) PartName(part *island.NamespacePart) string {
	return stepName(part.Area, cmp.Or(part.SkillID, n.Name))
}

func (r *run) planNamespace(n *Namespace) {
	step := &Step{Kind: Grading, Task: evaluator.Task{Name: n.PartName(&n.Aggregate), Subject: string(n.Aggregate.Area) + "--" + n.Name}}
	n.Step, r.outcome.Steps = step, append(r.outcome.Steps, step)
	for _, s := range n.schemas {
		if s.grading != nil {
			step.Needs = append(step.Needs, &s.grading.Task)
		}
	}
	// A schema that is not in this run counts by the grade that it has, which only working tests give.
	for _, m := range n.Schemas {
		if n.inRun(m.ID) == nil && (!m.Status.HasGrade() || !m.Own.Stored.Entry.RestsOn(m.Digest)) {
			step.State = evaluator.Absent
			n.Notes = []string{"its Areas wait for " + m.ID + ", which flowvet has not graded"}
			return
		}
	}
	step.Decide = func() (evaluator.State, error) { return r.decideNamespace(n) }
	step.Build = func() (*evaluator.Request, error) { return r.namespaceRequest(n) }
	step.Call = evaluator.NewCall(evaluator.JudgeBundle, func(reply evaluator.Bundle) error { return r.storeNamespace(n, reply) })
}

// inRun finds a schema that this run takes through its steps.
func (n *Namespace) inRun(id string) *Schema {
	if i := slices.IndexFunc(n.schemas, func(s *Schema) bool { return s.ID == id && s.grading != nil }); i >= 0 {
		return n.schemas[i]
	}
	return nil
}

func (r *run) decideNamespace(n *Namespace) (evaluator.State, error) {
	unstable, outage := "", false
	for _, m := range n.Schemas {
		status := m.Status
		if s := n.inRun(m.ID); s != nil && s.grading.State == evaluator.Due {
			continue // a dry run, which counts on the best
		} else if s != nil {
			status, outage = s.Status, outage || !s.testsPass()
		}
		if !status.HasGrade() {
			n.Notes = append(n.Notes, fmt.Sprintf("its Areas wait for %s, which is %s", m.ID, status))
			return evaluator.Excluded, nil
		} else if status != grading.Stable {
			unstable = m.ID
		}
	}
	for _, part := range n.Parts() {
		if part.Path == "" && part.Area == grading.AboutNamespace || r.isCurrent(n, part) {
			continue
		}
		if part.Area == grading.AboutNamespace && unstable != "" {
			n.Notes = append(n.Notes, "its About waits for "+unstable+" to be stable")
		} else if err := r.queuePart(n, part); err != nil {
			return evaluator.Failed, err
		}
	}
	switch {
	case len(n.due) == 0:
		return evaluator.Current, nil
	case outage:
		n.Notes = append(n.Notes, "its Areas wait for the API to be up again")
		return evaluator.Excluded, nil
	case r.Retest && r.Evaluator == nil && !r.DryRun && n.Aggregate.Stored.Entry == nil:
		// A selection's members are graded without their namespaces, and must not fail every nightly run for that.
		n.Notes = append(n.Notes, "its Areas have never been graded, which needs an evaluator")
		return evaluator.Excluded, nil
	}
	return evaluator.Due, r.carryOver(n)
}

// isCurrent reports whether a part is to be left with the entry that it has.
func (r *run) isCurrent(n *Namespace, part *island.NamespacePart) bool {
	entry := part.Stored.Entry
	switch {
	case r.forces(n.Step.Name):
		return false
	case part.Status == grading.Rejected:
		return true
	}
	samePersona := r.chosen == nil || !part.Area.Rubric().NeedsPersona || entry != nil && entry.Persona == *r.chosen
	return part.Status.HasGrade() && entry.RestsOn(part.Digest) && !entry.FromOlderRubric() && samePersona
}

// queuePart makes a part due, unless it is a skill with errors.
func (r *run) queuePart(n *Namespace, part *island.NamespacePart) error {
	if part.Area == grading.NamespaceSkills {
		findings, err := r.gate().Errors(part.Path)
		if err != nil {
			return err
		}
		if len(findings) > 0 {
			part.Node = grading.Node{Status: grading.Blocked, Reason: grading.ReasonValidationFailed, Detail: describeFindings(findings)}
			n.blocked = append(n.blocked, part)
			return r.storeOnce(part.Unit, r.namespaceBuilder(n, part, "").StatusRecord(part.Reason, part.Detail))
		}
	}
	n.due = append(n.due, part)
	return nil
}

// id stands where an entry or a request names a schema.
func (n *Namespace) id() string { return n.Name + ".namespace" }

func (r *run) namespaceBuilder(n *Namespace, part *island.NamespacePart, model string) grading.Builder {
	b := r.builder(part.Area, model)
	b.Group, b.SchemaID, b.SkillID, b.Hash = n.Name, n.id(), part.SkillID, n.Hash
	b.Version, b.Record.Digest = cmp.Or(n.schemas[0].version, defaultVersion), part.Digest
	b.Record.ShownDigest = n.shown[part]
	if part.Area == grading.AboutNamespace {
		b.AboutHash = part.Hash
	}
	return b
}

func (r *run) storeNamespace(n *Namespace, reply evaluator.Bundle) error {
	answers := map[string]grading.Answer{}
	for _, answer := range reply.Answers {
		answers[answer.QuestionID] = answer
	}
	entries := slices.Clone(n.Step.carried)
	for _, part := range n.asked {
		b := r.namespaceBuilder(n, part, reply.Model)
		b.Record.Iteration = iterationAfter(r.view.History(part.Unit, part.Area), part.Digest)
		b.Record.ImprovementHints = slices.DeleteFunc(slices.Clone(reply.Hints), func(hint grading.Hint) bool { return n.partNamedIn(hint.TargetField) != part })
		var own []grading.Answer
		for _, question := range part.Area.JudgedQuestions() {
			answer := answers[question.ID+idSuffix(part)]
			answer.QuestionID = question.ID
			own = append(own, answer)
		}
		entry, err := b.Entry(decidedOnNamespace, b.Judged(own...))
		if err != nil {
			return err
		}
		entries = append(entries, NamedEntry{n.PartName(part), entry, part.Unit})
	}
	var sources []island.Source
	for _, part := range n.due {
		if part.Path != "" {
			sources = append(sources, part.Source())
		}
	}
	if err := r.Workspace.Snapshot(sources); err != nil {
		return err
	}
	return r.store(n.Step, entries...)
}

// partNamedIn finds the asked part that a hint's target is about, and else takes the first.
func (n *Namespace) partNamedIn(target string) *island.NamespacePart {
	target = strings.ToLower(target) + "."
	for _, part := range n.asked {
		name := map[grading.Area]string{
			grading.NamespaceDescription: "description", grading.AboutNamespace: "about", grading.NamespaceSkills: "skills." + strings.ToLower(part.SkillID),
		}[part.Area]
		if name != "" && strings.HasPrefix(target, name+".") {
			return part
		}
	}
	return n.asked[0]
}

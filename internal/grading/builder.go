package grading

import (
	"cmp"
	"errors"
	"fmt"
)

// Builder makes the entry of one Area, of a selection or of a provider.
type Builder struct {
	Area      Area
	Group     string // the selection's id, or the namespace
	SchemaID  string // selection.<id>, <ns>.<schema> or <ns>.namespace
	SkillID   string
	Hash      string
	AboutHash string
	Version   string // such as flowmcp/4.0.0

	Persona    Persona
	PersonaIDs []string    // of a selection's definition
	Parts      []PartGrade // the grades that limit a whole: those of a schema's tools, or of an About and the skills
	Record     Record      // what only the caller knows, such as the digest and a selection's pins

	Script    Grader // who gave the deterministic answers
	Evaluator Grader // who gave the others
	Model     string
}

// Decided makes gradings of the answers that code gave.
func (b Builder) Decided(answers ...Answer) []Grading {
	var gradings []Grading
	for _, answer := range answers {
		weight := 1.0 // of the failure that an oversized response adds
		if question, known := b.Area.Question(answer.QuestionID); known {
			weight = question.Weight
		}
		gradings = append(gradings, Grading{Answer: answer, Weight: weight, Determinism: Deterministic, Grader: b.Script})
	}
	return gradings
}

// Judged makes gradings of the answers that the evaluator gave.
func (b Builder) Judged(answers ...Answer) []Grading {
	group := SelectionContext{GroupID: b.Group, PersonaIDs: []string{ProviderPersona.Base}}
	if b.Area.IsSelection() {
		group.PersonaIDs = b.PersonaIDs
	} else if b.Area.Rubric().NeedsPersona {
		group.PersonaIDs = []string{b.Persona.String()}
	}
	if b.Evaluator.Kind == "llm" {
		b.Model = cmp.Or(b.Model, unknownModel)
	}
	gradings := b.Decided(answers...)
	for i := range gradings {
		g := &gradings[i]
		g.Determinism, g.Grader, g.Model, g.Context = NonDeterministic, b.Evaluator, b.Model, &group
	}
	return gradings
}

// Entry grades the Area, and refuses what `check` would report. Where both have answered a question, the
// evaluator's answer counts. The entry lists them in the Area's order, so that the mean does not depend on theirs.
func (b Builder) Entry(decided []Answer, judged []Grading) (*Entry, error) {
	byID := map[string]Grading{}
	for _, g := range append(b.Decided(decided...), judged...) {
		byID[g.QuestionID] = g
	}
	entry := b.emptyEntry()
	var limits []Limit
	if b.Area.IsSelection() {
		if err := entry.Record.allows(byID[QuestionDomainConformance]); err != nil {
			return nil, err
		}
		limits = SelectionLimits(b.Area, entry.Record.Namespaces, b.Record.CascadeStops)
	}
	for _, question := range b.Area.Questions() {
		g, answered := byID[question.ID]
		if !answered {
			return nil, fmt.Errorf("%s has no answer", question.ID)
		}
		entry.Gradings = append(entry.Gradings, g)
	}
	if oversized, found := byID[QuestionResponseSize]; found {
		entry.Gradings = append(entry.Gradings, oversized)
	}
	if !entry.HasJudgment() {
		return nil, fmt.Errorf("no judgment question of %s has a score, and deterministic answers alone are not a grading", b.Area)
	}
	return entry, entry.Settle(limits, b.Parts)
}

// allows says what keeps the selection of this record from a grading with this answer on domain conformance.
func (r *Record) allows(conformance Grading) error {
	_, scored := conformance.Score.Points()
	switch {
	case !r.Pins.GateOpen():
		return errors.New("the gate is closed")
	case Threshold(r.Namespaces) == NotGradable:
		return fmt.Errorf("%d namespaces are too few to grade", r.Namespaces)
	case conformance.QuestionID != "" && scored && len(r.CascadeStops) > 0:
		return fmt.Errorf("%s cannot be scored without a valid About", conformance.QuestionID)
	}
	return nil
}

// Veto is the entry that rejects a schema. by says who raised it.
func (b Builder) Veto(gradings []Grading, trigger, evidence, reasoning string, by Grader) *Entry {
	entry := b.emptyEntry()
	entry.Gradings = gradings
	entry.Veto = map[string]any{"triggeredBy": trigger, "evidence": evidence, "reasoning": reasoning, "graderIdentity": by}
	entry.AggregateGrade, entry.Grade, entry.Status = GradeRejected, GradeRejected, Rejected
	return entry
}

// StatusRecord stands in for a grading that could not run. reason is one of the specification's closed set.
func (b Builder) StatusRecord(reason, detail string) *Entry {
	entry := b.emptyEntry()
	entry.Blocked, entry.BlockedReason, entry.Record.Detail = true, reason, detail
	return entry
}

func (b Builder) emptyEntry() *Entry {
	record := b.Record
	record.FormatVersion, record.RubricVersion, record.Iteration = RecordVersion, b.Area.Rubric().Version, max(record.Iteration, 1)
	entry := &Entry{
		SchemaID: b.SchemaID, SkillID: b.SkillID, Area: b.Area, Version: b.Version, SchemaHash: b.Hash, AboutHash: b.AboutHash,
		Mode: ModeFull, Tier: Autonomous, Harness: Harness, ScoringSystem: scoringSystem, GradingSystem: gradingSystem, Record: &record,
	}
	if b.Area.IsSelection() {
		entry.SelectionID, entry.Tier, record.Namespaces = b.Group, GroupBound, record.Pins.Namespaces()
	}
	if b.Area.IsSelection() || b.Area.Rubric().NeedsPersona {
		entry.Persona = b.Persona
	}
	entry.MaxAttainableGrade = entry.Tier.MaxGrade()
	return entry
}

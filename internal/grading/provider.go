package grading

import (
	"fmt"
	"strings"
	"time"
)

// How long evidence stays fresh. Age revokes no grade: `status` warns, and `grade` repeats the live tests.
const (
	TestsStayFresh = 14 * 24 * time.Hour
	TermsStayFresh = 30 * 24 * time.Hour
)

// The reasons for which live tests block a schema.
const (
	ReasonTooFewTests = "fewer-than-two-tests"
	ReasonAPIDown     = "api-down"
)

// VetoKeyMismatch is the one veto that a rule raises. The evaluator raises the others.
const VetoKeyMismatch = "api-key-domain-mismatch"

// ProviderPersona is the viewpoint on a namespace's skills and About, unless the user names another.
// The other provider Areas have no persona, and only name its base as their context.
var ProviderPersona = Persona{Base: "schema-maintainer", Lens: "documentation-dx-reviewer"}

// FileDigest identifies all of the given texts. A schema's hash would not do, as it leaves out the handlers.
func FileDigest(texts ...string) string {
	parts := []string{"file"}
	for _, text := range texts {
		parts = append(parts, strings.ReplaceAll(text, "\r\n", "\n")) // a checkout's line endings are not an edit
	}
	return digest(parts...)
}

// ProviderRun is what the entries that come of one provider-side request share.
type ProviderRun struct {
	Namespace string
	SchemaID  string // <ns>.<schema>, or <ns>.namespace
	Hash      string
	Version   string // such as flowmcp/4.0.0
	Persona   Persona
	Iteration int
	Script    Grader // who gave the deterministic answers
	Evaluator Grader // who gave the others
	Model     string
}

// Decided makes an answer by code a grading.
func (run ProviderRun) Decided(area Area, answer Answer) Grading {
	weight := 1.0 // of the failure that an oversized response adds
	if question, known := area.Question(answer.QuestionID); known {
		weight = question.Weight
	}
	return Grading{Answer: answer, Weight: weight, Determinism: Deterministic, Grader: run.Script}
}

// Judged makes an evaluator's answer a grading.
func (run ProviderRun) Judged(area Area, answer Answer) Grading {
	g := run.Decided(area, answer)
	persona := ProviderPersona.Base
	if area.Rubric().NeedsPersona {
		persona = run.Persona.String()
	}
	g.markJudged(run.Evaluator, run.Model, SelectionContext{GroupID: run.Namespace, PersonaIDs: []string{persona}})
	return g
}

// Entry grades an Area by the gradings, which it puts in the Area's order. record has what only the
// caller knows, such as the digest. parts are the grades of a schema's tools.
func (run ProviderRun) Entry(area Area, gradings []Grading, record Record, parts []PartGrade) (*Entry, error) {
	byID := map[string]Grading{}
	for _, g := range gradings {
		byID[g.QuestionID] = g
	}
	entry := run.emptyEntry(area, record)
	for _, question := range area.Questions() {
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
		return nil, fmt.Errorf("no judgment question of %s has a score, and deterministic answers alone are not a grading", area)
	}
	return entry, entry.Settle(nil, parts)
}

// Veto is the entry that rejects a schema. by says who raised it.
func (run ProviderRun) Veto(gradings []Grading, record Record, trigger, evidence, reasoning string, by Grader) *Entry {
	entry := run.emptyEntry(ToolsAggregateSchema, record)
	entry.Gradings = gradings
	entry.Veto = map[string]any{"triggeredBy": trigger, "evidence": evidence, "reasoning": reasoning, "graderIdentity": by}
	entry.AggregateGrade, entry.Grade, entry.Status = GradeRejected, GradeRejected, Rejected
	return entry
}

// StatusRecord stands in for a grading that could not run. reason is one of the specification's closed set.
func (run ProviderRun) StatusRecord(area Area, digest, reason, detail string) *Entry {
	entry := run.emptyEntry(area, Record{Digest: digest, Detail: detail})
	entry.Blocked, entry.BlockedReason = true, reason
	return entry
}

func (run ProviderRun) emptyEntry(area Area, record Record) *Entry {
	record.FormatVersion, record.RubricVersion, record.Iteration = RecordVersion, area.Rubric().Version, max(run.Iteration, 1)
	entry := &Entry{
		SchemaID: run.SchemaID, Area: area, Version: run.Version, SchemaHash: run.Hash,
		Mode: ModeFull, Tier: Autonomous, Harness: Harness,
		ScoringSystem: scoringSystem, GradingSystem: gradingSystem,
		MaxAttainableGrade: Autonomous.MaxGrade(), Record: &record,
	}
	if area.Rubric().NeedsPersona {
		entry.Persona = run.Persona
	}
	return entry
}

// asStatusRecord leaves out the keys that would make a blocked entry look like a grading.
func (e *Entry) asStatusRecord() any {
	type record struct {
		FormatVersion int    `json:"formatVersion"`
		Digest        string `json:"digest"`
		Detail        string `json:"detail"`
	}
	return struct {
		SchemaID       string    `json:"schemaId"`
		SkillID        string    `json:"skillId,omitzero"`
		Area           Area      `json:"area"`
		SchemaHash     string    `json:"schemaHash"`
		Tier           Tier      `json:"gradingTier"`
		Blocked        bool      `json:"blocked"`
		BlockedReason  string    `json:"blockedReason"`
		Gradings       []Grading `json:"gradings"`
		AggregateGrade *Grade    `json:"aggregateGrade"`
		Record         record    `json:"flowvet"`
	}{
		SchemaID: e.SchemaID, SkillID: e.SkillID, Area: e.Area, SchemaHash: e.SchemaHash, Tier: e.Tier,
		Blocked: true, BlockedReason: e.BlockedReason, Record: record{e.Record.FormatVersion, e.Record.Digest, e.Record.Detail},
	}
}

// RestsOn reports whether flowvet wrote the entry about the text with this digest. A nil entry rests on nothing.
func (e *Entry) RestsOn(digest string) bool {
	return e != nil && e.Record != nil && e.Record.Digest == digest
}

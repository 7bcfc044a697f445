package grading

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Origin marks an entry or a file of evidence that was restored, and not made in this island.
type Origin struct {
	File     string    `json:"file"` // the grade.json, from the catalog's root
	GradedAt time.Time `json:"gradedAt,omitzero"`
}

// restoredText stands for an entry's free text, which is not committed because it may quote a response.
const restoredText = "Restored from grade.json, which does not keep this text."

// Committed is an entry as a grade.json holds it: enough to check its letter, and to restore it.
type Committed struct {
	Status          Status    `json:"status"`
	Grade           Grade     `json:"grade,omitzero"`
	NormalizedScore float64   `json:"normalizedScore,omitzero"`
	Reason          string    `json:"reason,omitzero"` // why it is blocked, or what triggered its veto
	GradedAt        time.Time `json:"gradedAt"`

	Area          Area   `json:"area"`
	RubricVersion int    `json:"rubricVersion,omitzero"`
	Digest        string `json:"digest"`
	ShownDigest   string `json:"shownDigest,omitzero"`
	SchemaHash    string `json:"schemaHash"`
	AboutHash     string `json:"aboutHash,omitzero"`
	Version       string `json:"version,omitzero"`

	SelectionHash Pin            `json:"selectionHash,omitzero"`
	Members       map[string]Pin `json:"members,omitempty"` // the hash of each, by its id
	CascadeStops  []CascadeStop  `json:"cascadeStops,omitempty"`
	TestDepth     string         `json:"testDepth,omitzero"`
	Pretest       string         `json:"pretest,omitzero"`

	Grader         Grader            `json:"grader,omitzero"`
	Model          string            `json:"model,omitzero"`
	FlowvetVersion string            `json:"flowvetVersion,omitzero"` // which gave the answers by code
	Persona        Persona           `json:"persona,omitzero"`
	PersonaIDs     []string          `json:"personaIds,omitempty"`
	Answers        []CommittedAnswer `json:"answers,omitempty"`
	Cap            *Cap              `json:"cap,omitzero"`
	Iteration      int               `json:"iteration,omitzero"`
	Hints          []Hint            `json:"improvementHints,omitempty"`

	// LastGrading is the grading before a block. Its judged answers still hold when the tests work again.
	LastGrading *Committed `json:"lastGrading,omitzero"`
}

// CommittedAnswer is a score without its reasoning.
type CommittedAnswer struct {
	QuestionID string  `json:"questionId"`
	Score      Score   `json:"score"`
	Weight     float64 `json:"weight"`
	NAReason   string  `json:"naReason,omitzero"`
	ByCode     bool    `json:"byCode,omitzero"`
}

// GradedAt is when the entry was made, which for a restored one was before it was stored.
func (s Stored) GradedAt() time.Time {
	if s.Entry.IsRestored() {
		return s.Entry.Record.Origin.GradedAt
	}
	at, _ := time.Parse(StampLayout, s.Stamp) // an entry with no valid stamp counts as the oldest
	return at
}

// IsRestored reports whether the entry comes from a grade.json. A nil entry does not.
func (e *Entry) IsRestored() bool { return e != nil && e.Record != nil && e.Record.Origin != nil }

// Commit gives what a grade.json keeps of an entry. It is nil for one that does not say what it judged.
func Commit(stored Stored) *Committed {
	e := stored.Entry
	if e == nil || e.Record == nil || e.Record.Digest == "" {
		return nil
	}
	node, record := nodeOf(stored), e.Record
	c := &Committed{
		Status: node.Status, Grade: node.Grade, NormalizedScore: node.NormalizedScore, GradedAt: stored.GradedAt(),
		Area: e.Area, Digest: record.Digest, SchemaHash: e.SchemaHash,
	}
	switch node.Status {
	case Pending:
		return nil
	case Blocked:
		c.Reason = node.Reason
		return c
	case Rejected:
		c.Reason = node.Detail
	}
	c.RubricVersion, c.ShownDigest, c.AboutHash, c.Version = max(record.RubricVersion, 1), record.ShownDigest, e.AboutHash, e.Version
	c.CascadeStops, c.TestDepth, c.Pretest, c.Persona = record.CascadeStops, record.TestDepth, record.Pretest, e.Persona
	c.Cap, c.Iteration, c.Hints = record.Cap, record.Iteration, record.ImprovementHints
	c.SelectionHash, c.Members = record.Pins.SelectionHash, map[string]Pin{}
	for _, m := range record.Pins.Members {
		c.Members[m.SchemaID] = m.SchemaHash
	}
	for _, g := range e.Gradings {
		byCode := g.Determinism != NonDeterministic
		c.Answers = append(c.Answers, CommittedAnswer{g.QuestionID, g.Score, g.Weight, g.NAReason, byCode})
		if byCode {
			c.FlowvetVersion = g.Grader.Version
		} else {
			c.Grader, c.Model, c.PersonaIDs = g.Grader, g.Model, cmp.Or(g.Context, &SelectionContext{}).PersonaIDs
		}
	}
	return c
}

// Node is the state that the result gives, while it is current.
func (c *Committed) Node() Node {
	if c.Status == Rejected {
		return Node{Status: Rejected, Grade: GradeRejected, Reason: "veto", Detail: c.Reason}
	}
	return Node{Status: c.Status, Grade: c.Grade, NormalizedScore: c.NormalizedScore, Reason: c.Reason}
}

// Entry rebuilds the entry. b gives what a grade.json says by its layout: Group, SchemaID, SkillID and Record.Tool.
func (c *Committed) Entry(b Builder, file string) *Entry {
	b.Area, b.Hash, b.AboutHash, b.Version, b.Persona = c.Area, c.SchemaHash, c.AboutHash, c.Version, c.Persona
	b.Record = Record{
		Tool: b.Record.Tool, Digest: c.Digest, ShownDigest: c.ShownDigest, Iteration: c.Iteration, ImprovementHints: c.Hints, Cap: c.Cap,
		CascadeStops: c.CascadeStops, TestDepth: c.TestDepth, Pretest: c.Pretest, Origin: &Origin{File: file, GradedAt: c.GradedAt},
	}
	if c.Area.IsSelection() {
		b.Record.Pins = c.lock(b.Group)
	}
	script := Grader{Kind: "script", Name: "flowvet", Version: c.FlowvetVersion}
	group := &SelectionContext{GroupID: b.Group, PersonaIDs: c.PersonaIDs}
	gradings := make([]Grading, len(c.Answers))
	for i, a := range c.Answers {
		answer := Answer{QuestionID: a.QuestionID, Score: a.Score, NAReason: a.NAReason, Reasoning: restoredText}
		gradings[i] = Grading{Answer: answer, Weight: a.Weight, Determinism: NonDeterministic, Grader: c.Grader, Model: c.Model, Context: group}
		if a.ByCode {
			gradings[i] = Grading{Answer: answer, Weight: a.Weight, Determinism: Deterministic, Grader: script}
		}
	}
	var entry *Entry
	switch c.Status {
	case Blocked:
		entry = b.StatusRecord(c.Reason, "")
	case Rejected:
		entry = b.Veto(gradings, c.Reason, restoredText, restoredText, cmp.Or(c.Grader, script))
	default:
		entry = b.emptyEntry()
		entry.Gradings = gradings
		entry.AggregateGrade, entry.Grade, entry.NormalizedScore, entry.Status = c.Grade, c.Grade, c.NormalizedScore, c.Status
	}
	entry.Record.RubricVersion = c.RubricVersion
	entry.SetTime(c.GradedAt)
	return entry
}

// lock is the one that the result was graded on, but for the versions, which name another island's snapshots.
func (c *Committed) lock(selectionID string) Lock {
	lock := Lock{SelectionID: selectionID, SelectionHash: c.SelectionHash, GeneratedAt: Stamp(c.GradedAt)}
	for _, id := range slices.Sorted(maps.Keys(c.Members)) {
		lock.Members = append(lock.Members, LockedMember{SchemaID: id, SchemaHash: c.Members[id], GradingStatus: Stable})
	}
	return lock
}

// Verify says what is wrong with a result of one of the given Areas: something that it lacks, or a letter
// or a status that its scores do not give.
func (c *Committed) Verify(areas ...Area) error {
	switch {
	case !slices.Contains(areas, c.Area):
		return fmt.Errorf("its area is %q, and must be %s", c.Area, areas[0])
	case c.Digest == "":
		return errors.New("it has no digest")
	case c.GradedAt.IsZero():
		return errors.New("it has no gradedAt")
	case c.Status == Blocked && !slices.Contains(blockedReasons, c.Reason):
		return fmt.Errorf("%q is not a reason to be blocked", c.Reason)
	case !c.Status.HasGrade() && c.Grade.IsLetter():
		return fmt.Errorf("its status is %q, and it has the grade %s", c.Status, c.Grade)
	case c.Status == Blocked && c.LastGrading != nil:
		return c.LastGrading.Verify(areas...)
	case c.Status == Blocked:
		return nil
	}
	if c.Area.IsSelection() || c.Area.Rubric().NeedsPersona {
		if _, err := ParsePersona(c.Persona.String()); err != nil {
			return fmt.Errorf("its persona %w", err)
		}
	}
	if c.Status == Rejected {
		return nil
	}
	return c.verifyGrade()
}

func (c *Committed) verifyGrade() error {
	for _, a := range c.Answers {
		if points, _ := a.Score.Points(); (points < 1 || points > 5) && a.Score != Stale && a.Score != NotApplicable {
			return fmt.Errorf("the score of %q is %s, and must be from 1 to 5, pass, fail, stale or n/a", a.QuestionID, a.Score)
		}
	}
	entry := c.Entry(Builder{}, "")
	// Only today's rubric is known, so a result by another one is held to the weights and the cap that it records.
	if c.RubricVersion == c.Area.Rubric().Version {
		for _, q := range c.Area.Rubric().Questions {
			if !slices.ContainsFunc(c.Answers, func(a CommittedAnswer) bool { return a.QuestionID == q.ID && a.Weight == q.Weight }) {
				return fmt.Errorf("it has no answer to %s with the weight %v", q.ID, q.Weight)
			}
		}
		limits := entry.Limits()
		if c.Area.IsSelection() {
			limits = slices.Concat(limits, SelectionLimits(c.Area, entry.Record.Namespaces, c.CascadeStops))
		}
		if err := entry.Settle(limits, nil); err != nil {
			return err
		}
	}
	const roundingError = 1e-9
	switch computed, err := entry.Compute(); {
	case err != nil:
		return err
	case !entry.HasJudgment():
		return errors.New("it has no judged score")
	case computed.Grade != c.Grade:
		return fmt.Errorf("its grade is %q, but its scores give %s", c.Grade, computed.Grade)
	case computed.Grade.Status() != c.Status:
		return fmt.Errorf("its status is %q, but its scores give %s", c.Status, computed.Grade.Status())
	case math.Abs(computed.Score-c.NormalizedScore) > roundingError:
		return fmt.Errorf("its normalizedScore is %v, but its scores give %v", c.NormalizedScore, computed.Score)
	}
	return nil
}

package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// builder starts an entry with what all entries of the run share.
func (r *run) builder(area grading.Area, model string) grading.Builder {
	b := grading.Builder{Area: area, Persona: r.persona, Model: model, Script: grading.Grader{Kind: "script", Name: "flowvet", Version: r.Version}}
	if r.Evaluator != nil {
		b.Evaluator = r.Evaluator.Identity().Grader(model)
	}
	return b
}

// validateOutput checks the merged answers against the specification's schema of the Area's output.
func (r *run) validateOutput(b grading.Builder, answers []grading.Answer) error {
	slices.SortFunc(answers, func(x, y grading.Answer) int { return strings.Compare(x.QuestionID, y.QuestionID) })
	text, err := grading.EncodeJSON(grading.NewOutput(b.Area, b.Hash, b.Record.Iteration, b.Persona, answers, b.Record.ImprovementHints, r.Workspace.Now()))
	if err != nil {
		return err
	}
	file := source.Parse(source.JSON, string(text))
	if file.Broken() {
		return evaluator.ErrTooLargeToStore
	}
	if faults := schemas.Validate("area-output-"+string(b.Area), file.Document); len(faults) > 0 {
		return fmt.Errorf("the merged output of %s is not valid: %s", b.Area, faults[0].Message)
	}
	return nil
}

// store writes a step's entries.
func (r *run) store(step *Step, entries ...NamedEntry) error {
	if err := r.write(entries...); err != nil {
		return err
	}
	step.Entries = entries
	return nil
}

// write appends entries to the island in their order. It writes none if one is too large to read again.
func (r *run) write(entries ...NamedEntry) error {
	var placed []island.Placed
	for _, e := range entries {
		e.SetTime(r.Workspace.Now()) // the dates count for the size
		if text, err := e.Encode(); err != nil || len(text) > source.MaxFileSize {
			return cmp.Or(err, evaluator.ErrTooLargeToStore)
		}
		placed = append(placed, island.Placed{Unit: e.unit, Entry: e.Entry})
	}
	if r.DryRun {
		return nil
	}
	return r.Workspace.Store(placed...)
}

// storeOnce writes a status record or a rule's veto, unless the newest entry says the same already.
func (r *run) storeOnce(unit island.Unit, entry *grading.Entry) error {
	for stored := range r.view.History(unit, entry.Area) {
		newest := stored.Entry
		if !newest.RestsOn(entry.Record.Digest) || newest.BlockedReason != entry.BlockedReason || newest.Veto["triggeredBy"] != entry.Veto["triggeredBy"] {
			break
		}
		// A restored entry has no free text to compare.
		if newest.IsRestored() || newest.Record.Detail == entry.Record.Detail && newest.Veto["evidence"] == entry.Veto["evidence"] {
			return nil
		}
		break
	}
	return r.write(NamedEntry{Entry: entry, unit: unit})
}

// block stops a schema with a status record.
func (r *run) block(s *Schema, reason, detail string) error {
	s.Stop = Stop{Blocked, reason + ": " + detail}
	if s.Status != grading.Rejected {
		s.Node = grading.Node{Status: grading.Blocked, Reason: reason, Detail: detail}
	}
	record := r.schemaBuilder(s, grading.ToolsAggregateSchema, "").StatusRecord(reason, detail)
	// A failure that was just found again needs today's date, or a colleague's pass since the last one would outrank it.
	if s.testing.State == evaluator.Stored || s.eligibility.State == evaluator.Stored {
		return r.write(NamedEntry{Entry: record, unit: s.Unit()})
	}
	return r.storeOnce(s.Unit(), record)
}

// vetoKey rejects a schema that is proven to send a key to another company.
func (r *run) vetoKey(s *Schema, finding rules.Finding) error {
	b, evidence := r.schemaBuilder(s, grading.ToolsAggregateSchema, ""), describeFindings([]rules.Finding{finding})
	failed := r.builder(grading.SingleTest, "").Decided(grading.Answer{QuestionID: grading.QuestionKeyFitsHost, Score: grading.Fail, Reasoning: evidence})
	s.reject(grading.VetoKeyMismatch, evidence)
	return r.storeOnce(s.Unit(), b.Veto(failed, grading.VetoKeyMismatch, evidence, finding.Rule.Summary, b.Script))
}

func (s *Schema) reject(trigger, evidence string) {
	s.Node = grading.Node{Status: grading.Rejected, Grade: grading.GradeRejected, Reason: "veto", Detail: trigger}
	s.Stop = Stop{Vetoed, s.Why() + ": " + evaluator.OneLine(evidence)}
}

func (r *run) evidenceHead(s *Schema, digest string) island.EvidenceHead {
	return island.EvidenceHead{
		FormatVersion: island.EvidenceVersion, SchemaHash: string(s.SchemaHash), Digest: digest,
		CheckedAt: r.Workspace.Now().UTC().Truncate(time.Second),
	}
}

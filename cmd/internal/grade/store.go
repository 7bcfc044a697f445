package grade

import (
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

func (r *providerRun) entryRun(s *Schema, model string) grading.ProviderRun {
	run := grading.ProviderRun{
		Namespace: s.Unit().Namespace, SchemaID: s.ID, Hash: string(s.SchemaHash), Version: s.version, Model: model,
		Script: grading.Grader{Kind: "script", Name: "flowvet", Version: r.Version},
	}
	if r.Evaluator != nil {
		run.Evaluator = r.Evaluator.Identity().Grader(model)
	}
	return run
}

// store writes entries in their order. It writes none if one of them is too large to read again.
func (r *providerRun) store(entries ...island.ProviderEntry) error {
	for _, e := range entries {
		if text, err := e.Entry.Encode(); err != nil {
			return err
		} else if len(text) > source.MaxFileSize/2 { // the dates are yet to be added
			return evaluator.ErrTooLargeToStore
		}
	}
	if r.DryRun {
		return nil
	}
	return r.Workspace.StoreProvider(entries)
}

// storeOnce writes a status record or a rule's veto, unless the newest entry says the same already.
func (r *providerRun) storeOnce(unit island.Unit, entry *grading.Entry) error {
	for stored := range r.view.History(unit, entry.Area) {
		if newest := stored.Entry; newest.RestsOn(entry.Record.Digest) && newest.BlockedReason == entry.BlockedReason &&
			newest.Record.Detail == entry.Record.Detail && newest.Veto["evidence"] == entry.Veto["evidence"] {
			return nil
		}
		break
	}
	return r.store(island.ProviderEntry{Unit: unit, Entry: entry})
}

// block stops a schema with a status record.
func (r *providerRun) block(s *Schema, reason, detail string) error {
	s.Stop = reason + ": " + detail
	if s.Status != grading.Rejected {
		s.Node = grading.Node{Status: grading.Blocked, Reason: reason, Detail: detail}
	}
	return r.storeOnce(s.Unit(), r.entryRun(s, "").StatusRecord(grading.ToolsAggregateSchema, s.Digest, reason, detail))
}

// vetoKey rejects a schema that is proven to send a key to another company.
func (r *providerRun) vetoKey(s *Schema, finding rules.Finding) error {
	run, evidence := r.entryRun(s, ""), describeFindings([]rules.Finding{finding})
	answer := run.Decided(grading.SingleTest, grading.Answer{QuestionID: grading.QuestionKeyFitsHost, Score: grading.Fail, Reasoning: evidence})
	veto := run.Veto([]grading.Grading{answer}, grading.Record{Digest: s.Digest}, grading.VetoKeyMismatch, evidence, finding.Rule.Summary, run.Script)
	s.noteVeto(veto)
	return r.storeOnce(s.Unit(), veto)
}

// reject stores an evaluator's veto.
func (r *providerRun) reject(s *Schema, step *ProviderStep, veto *grading.Entry) error {
	if err := r.store(island.ProviderEntry{Unit: s.Unit(), Entry: veto}); err != nil {
		return err
	}
	s.noteVeto(veto)
	step.Stored = []NamedEntry{s.named(veto)}
	r.noteStored(step)
	return nil
}

func (s *Schema) noteVeto(veto *grading.Entry) {
	trigger, _ := veto.Veto["triggeredBy"].(string)
	evidence, _ := veto.Veto["evidence"].(string)
	s.Node = grading.Node{Status: grading.Rejected, Grade: grading.GradeRejected, Reason: "veto", Detail: trigger}
	s.Stop = s.Why() + ": " + evaluator.OneLine(evidence)
}

// noteStored keeps a later --consume from forcing the step again.
func (r *providerRun) noteStored(step *ProviderStep) {
	if err := r.round.NoteStored(step.Name); err != nil {
		r.Observer.Warn(err.Error())
	}
}

func (r *providerRun) evidenceHead(s *Schema, digest string) island.EvidenceHead {
	return island.EvidenceHead{
		FormatVersion: island.EvidenceVersion, SchemaHash: string(s.SchemaHash), Digest: digest,
		CheckedAt: r.Workspace.Now().UTC().Truncate(time.Second),
	}
}

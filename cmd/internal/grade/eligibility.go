package grade

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// keyMismatch is the rule that proves a key to go to another company's host.
const keyMismatch = "ELG007"

// check stops a schema that its source alone rules out.
func (r *run) check(s *Schema) error {
	findings, err := r.gate().Errors(s.Path)
	if err != nil {
		return err
	}
	for _, finding := range findings {
		if finding.Rule.Code == keyMismatch {
			return r.vetoKey(s, finding)
		}
	}
	switch {
	case s.Status == grading.Rejected && r.vetoApplies(s):
		s.Stop = Stop{Vetoed, s.Why() + "; only a new full grading lifts a veto, and --force asks for one"}
	case len(findings) > 0:
		return r.block(s, grading.ReasonValidationFailed, describeFindings(findings))
	case s.tests == nil || s.review == nil:
		s.Stop = Stop{Unusable, "it cannot be read as a schema, or the config excludes it"}
	case s.tests.Barred != "":
		return r.block(s, grading.ReasonValidationFailed, s.tests.Barred)
	case len(s.tests.Untestable()) > 0:
		var short []string
		for _, tool := range s.tests.Untestable() {
			short = append(short, fmt.Sprintf("%s has %d of the %s that it needs", tool.Name, len(tool.Tests), report.Count(tool.Bar, "distinct test")))
		}
		return r.block(s, grading.ReasonTooFewTests, listOf(short))
	case len(s.tests.Plan(live.Cleared).Calls) == 0:
		return r.block(s, grading.ReasonTooFewTests, "it has no tool that may be called, so nothing shows that it works")
	}
	return nil
}

// vetoApplies is false where flowvet itself can tell that the veto's ground may be gone: its rule no longer
// fires, or the file has been edited.
func (r *run) vetoApplies(s *Schema) bool {
	veto := s.Own.Stored.Entry
	if s.Own.Status != grading.Rejected || veto.Record == nil {
		return !r.forces(s.grading.Name)
	}
	return !r.forces(s.grading.Name) && veto.RestsOn(s.Digest) && veto.Veto["triggeredBy"] != grading.VetoKeyMismatch
}

func (r *run) gate() lint.Gate {
	return lint.Gate{Resolver: r.view.Resolver, Checks: r.Workspace.Checks}
}

// verdicts is the stored answer to an eligibility request. Its digest is the request's, which leaves out
// suppression comments and tests, so that an edit of those does not ask again.
type verdicts struct {
	island.EvidenceHead
	Grader     grading.Grader      `json:"graderIdentity"`
	Answers    []evaluator.Verdict `json:"answers"`
	NotChecked []string            `json:"notChecked"` // the codes of the questions that got "cannot-tell"
}

func (r *run) planEligibility(s *Schema) {
	step := s.eligibility
	var stored verdicts
	digests := append([]string{s.review.Digest}, s.review.FormerDigests...)
	if e, found := r.view.NewestEvidence(s.MemberState, island.Verdicts, digests...); found && !r.forces(step.Name) {
		if e.Decode(&stored) == nil && len(stored.Answers) == len(s.review.Request.Questions) {
			s.verdicts, step.State = stored.Answers, evaluator.Current
		}
	}
	step.Build = s.review.Build
	step.Call = evaluator.NewCall(evaluator.Review, func(reply evaluator.Verdicts) error {
		decision, err := s.review.Decide(reply.Answers)
		if err != nil {
			return err
		}
		_, err = r.Workspace.StoreEvidence(s.Unit(), island.Verdicts, verdicts{
			EvidenceHead: r.evidenceHead(s, s.review.Digest), Grader: r.Evaluator.Identity().Grader(r.Model),
			Answers: reply.Answers, NotChecked: decision.NotChecked,
		})
		if err != nil {
			return err
		}
		s.verdicts = reply.Answers
		// A failure must block the member even if the run ends here.
		if len(decision.Blocking) > 0 {
			return r.block(s, grading.ReasonValidationFailed, describeFindings(decision.Blocking))
		}
		return nil
	})
}

// applyVerdicts sets the calls that may be made, or stops the schema.
func (r *run) applyVerdicts(s *Schema) error {
	if s.eligibility.State == evaluator.Due { // a dry run, which counts on the best
		s.calls = s.tests.Plan(live.Cleared)
		return nil
	}
	decision, err := s.review.Decide(s.verdicts)
	if err != nil {
		return err
	}
	if len(decision.Blocking) > 0 {
		return r.block(s, grading.ReasonValidationFailed, describeFindings(decision.Blocking))
	}
	if len(decision.Warnings) > 0 {
		s.Notes = append(s.Notes, describeFindings(decision.Warnings))
	}
	if len(decision.NotChecked) > 0 {
		s.Notes = append(s.Notes, "not checked, as the evaluator could not tell: "+strings.Join(decision.NotChecked, ", "))
	}
	// Any failure that is left has a comment that says why it is wrong. A write that the rules suspect still needs a pass.
	suspects := live.NotCleared
	if evaluator.VerdictOn(s.verdicts, prompt.WriteQuestion).Verdict == evaluator.Pass {
		suspects = live.Cleared
	}
	s.calls = s.tests.Plan(suspects)
	var withheld []string
	for _, left := range s.calls.LeftOut {
		note := left.Tool + " is not called, as " + left.Reason
		if left.Exempt {
			s.Notes = append(s.Notes, note)
		} else {
			withheld = append(withheld, note)
		}
	}
	if withheld != nil {
		return r.block(s, grading.ReasonTooFewTests, listOf(withheld))
	}
	return nil
}

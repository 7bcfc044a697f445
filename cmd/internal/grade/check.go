package grade

import (
	"fmt"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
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
	case s.Status == grading.Rejected && r.vetoHolds(s):
		s.Stop = Stop{Vetoed, s.Why() + "; only a new full grading lifts a veto, and --force asks for one"}
	case len(findings) > 0:
		return r.block(s, grading.ReasonValidationFailed, describeFindings(findings))
	case s.tests == nil || s.review == nil:
		s.Stop = Stop{Unusable, "it cannot be read as a schema, the config excludes it, or it has just been edited"}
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

// vetoHolds is false where flowvet itself can tell that the veto's ground may be gone: its rule no longer
// fires, or the file has been edited.
func (r *run) vetoHolds(s *Schema) bool {
	veto := s.Own.Stored.Entry
	if s.Own.Status != grading.Rejected || veto.Record == nil {
		return !r.forces(s.grading.Name)
	}
	return !r.forces(s.grading.Name) && veto.RestsOn(s.Digest) && veto.Veto["triggeredBy"] != grading.VetoKeyMismatch
}

func (r *run) gate() lint.Gate {
	return lint.Gate{Resolver: r.view.Resolver, Checks: r.Workspace.Checks}
}

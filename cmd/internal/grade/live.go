package grade

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// pretest is the stored outcome of a schema's live tests.
type pretest struct {
	island.EvidenceHead
	live.Evidence
	Origin *grading.Origin `json:"origin,omitzero"` // nil unless it was restored
	name   string          // of its file
}

func (r *run) planTests(s *Schema) {
	step := s.testing
	if e, found := r.view.Tests(s.MemberState); found {
		stored := &pretest{name: e.Name}
		if e.Decode(stored) == nil && s.coversAllTools(stored) {
			s.pretest = stored
			if r.lacksResponses(s) {
				s.pretest = nil
			}
		}
	}
	step.Decide = func() (evaluator.State, error) {
		if !s.Stop.Stopped() {
			if err := r.applyVerdicts(s); err != nil {
				return evaluator.Failed, err
			}
		}
		if s.Stop.Stopped() {
			return evaluator.Excluded, nil
		}
		return r.decideTests(s), nil
	}
	step.Work = func(ctx context.Context) (func() error, error) {
		evidence, err := r.Runner.Run(ctx, s.calls)
		if _, failed := errors.AsType[*live.Failure](err); failed {
			return nil, &evaluator.OutsideError{Err: err}
		} else if err != nil {
			return nil, err
		}
		if evidence.Outcome() == live.Unreachable {
			return nil, &evaluator.OutsideError{Err: errors.New("neither the API nor its docs answered, so this machine may be offline; nothing was stored")}
		}
		return func() error { return r.storePretest(s, evidence) }, nil
	}
}

// coversAllTools guards against a stored file that lacks a tool, and so would count as passing.
func (s *Schema) coversAllTools(stored *pretest) bool {
	if slices.Contains(slices.Collect(maps.Values(stored.Tools)), nil) {
		return false
	}
	return !slices.ContainsFunc(s.tests.Tools, func(tool live.Tool) bool {
		return tool.Write != live.JustifiedWrite && stored.Tools[tool.Name] == nil
	})
}

// testsAreCurrent is false for tests that failed or are stale. A --consume repeats none that failed, since it
// runs once for each batch of answers.
func (r *run) testsAreCurrent(s *Schema) bool {
	if s.pretest == nil || r.Retest || r.forces(s.testing.Name) || r.stale(s.pretest) {
		return false
	}
	return s.testsPass() || r.round.Continues()
}

func (r *run) stale(tests *pretest) bool {
	return r.Workspace.Now().Sub(tests.CheckedAt) > grading.TestsStayFresh
}

// decideTests falls back on the stored tests where the flags do not allow new ones. Stale tests keep a grade, and earn none.
func (r *run) decideTests(s *Schema) evaluator.State {
	if r.testsAreCurrent(s) {
		return evaluator.Current
	}
	stored := s.pretest
	var flags []string
	if r.Runner == nil && !r.DryRun {
		flags = append(flags, "--live")
	}
	if missing := s.tests.MissingKeys(r.Keys); len(missing) > 0 {
		flags = append(flags, live.KeyFlags(missing))
	}
	switch {
	case flags == nil:
		s.testing.Calls = len(s.calls.Calls)
		return evaluator.Due
	case stored != nil && (!r.stale(stored) || s.gradedByFlowvet()):
		s.KeptOldTests = true
		when := stored.CheckedAt.Format(time.DateOnly)
		s.Notes = append(s.Notes, fmt.Sprintf("its live tests are from %s, and repeating them needs %s", when, strings.Join(flags, " ")))
		return evaluator.Current
	}
	s.Stop = Stop{NeedsFlags, "its live tests need " + strings.Join(flags, " ")}
	if s.Own.Outdated && s.Own.Detail != "" {
		s.Stop.Detail += ", as " + s.Own.Detail
	}
	return evaluator.Excluded
}

func (r *run) storePretest(s *Schema, evidence *live.Evidence) (err error) {
	stored := &pretest{EvidenceHead: r.evidenceHead(s, s.Digest), Evidence: *evidence}
	if stored.name, err = r.Workspace.StoreEvidence(s.Unit(), island.Pretests, stored); err != nil {
		return err
	}
	s.pretest = stored
	return nil
}

func (s *Schema) testsPass() bool { return s.pretest != nil && s.pretest.Outcome() == live.Green }

// applyTests reports whether the live tests allow a grading. If not, it stops the schema, unless an outage
// is all that stands against a grade that it has.
func (r *run) applyTests(s *Schema) (pass bool, err error) {
	outcome := s.pretest.Outcome()
	var short []string
	outage := true
	for _, name := range slices.Sorted(maps.Keys(s.pretest.Tools)) {
		tool := s.pretest.Tools[name]
		if tool.Large {
			s.Notes = append(s.Notes, name+" gave a response of more than 1 MiB")
		}
		if !tool.MeetsBar() {
			short = append(short, describeFailedTests(name, tool))
			outage = outage && tool.Outage()
		}
	}
	if outcome == live.Green {
		return true, nil
	}
	s.Outage = outage && s.testing.State == evaluator.Stored
	if outage && s.Status.HasGrade() {
		s.Notes = append(s.Notes, "the API is down, and the schema keeps its grade: "+listOf(short))
		return false, nil
	}
	reason := grading.ReasonTooFewTests
	if outcome != live.TooFewTests {
		reason = grading.ReasonAPIDown
	}
	return false, r.block(s, reason, listOf(short))
}

func describeFailedTests(name string, tool *live.ToolEvidence) string {
	text := fmt.Sprintf("%s has %d of %s", name, tool.Working, report.Count(tool.Bar, "working test"))
	if i := slices.IndexFunc(tool.Tests, func(test live.TestEvidence) bool { return !test.Working }); i >= 0 {
		text += fmt.Sprintf(" (test %d: %.160s)", tool.Tests[i].Test, tool.Tests[i].Error)
	}
	return text
}

func isOutage(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

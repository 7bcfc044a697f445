package live

import (
	"net/http"
	"slices"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

const apiOutage = "LIV010"

// Unanswered reports whether the server did not deal with the call, which then says nothing about the schema.
func (t TestEvidence) Unanswered() bool {
	return t.Silent || t.HTTP >= http.StatusInternalServerError || t.HTTP == http.StatusTooManyRequests || t.HTTP == http.StatusRequestTimeout
}

// Outage reports whether unanswered calls are all that keeps the tool from having enough working tests.
func (t *ToolEvidence) Outage() bool {
	couldWork := t.Working
	for _, test := range t.Tests {
		if test.Unanswered() {
			couldWork++
		}
	}
	return !t.MeetsBar() && couldWork >= t.Bar
}

// IsOutage reports whether a finding is about an API that is down, and not about a schema.
func IsOutage(finding rules.Finding) bool { return finding.Rule.Code == apiOutage }

func (e *Evidence) reportOutage(pass *lint.Pass, tool Tool) {
	tests := e.Tools[tool.Name].Tests
	first := tests[slices.IndexFunc(tests, TestEvidence.Unanswered)]
	pass.Reportf(apiOutage, tool.at, "tool %s cannot be tested, as the API seems to be down; test %d fails: %s",
		source.Quote(tool.Name), first.Test, e.describeFailure(tool.Name, first))
}

// ReachedHost reports whether a host responded, which shows that this machine is online.
func (t *Trial) ReachedHost() bool {
	if t.Evidence == nil {
		return false
	}
	for _, tool := range t.Evidence.Tools {
		if slices.ContainsFunc(tool.Tests, func(test TestEvidence) bool { return test.HTTP != 0 }) {
			return true
		}
	}
	return t.Evidence.Docs != nil && t.Evidence.Docs.HTTP != 0
}

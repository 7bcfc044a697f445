package live

import (
	"cmp"
	"fmt"

	"github.com/flowvet/flowvet/cmd/internal/live/output"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// responseRules are the rules on what a response holds. The first two fail a test, unless a comment lifts them.
var (
	liftableRules = []string{output.ErrorResponse, output.NothingDeclared}
	responseRules = append([]string{output.WrongType, output.OutsideEnum, output.MissingField, output.SameResponse}, liftableRules...)
)

// judgeResponses holds the responses of the tests that have worked so far against what the tool declares.
func (s *Schema) judgeResponses(tool Tool, evidence *ToolEvidence, results map[testID]result, secrets *redactor) {
	if s.kept != nil {
		*s.kept = keptReply{results, secrets}
	}
	var working, fitting []output.Response
	for i := range evidence.Tests {
		test := &evidence.Tests[i]
		if !test.Working {
			continue
		}
		response := responseOf(results[testID{tool.Name, test.Test}])
		s.judgeResponse(tool, test, response, secrets.inMessage)
		if !test.Working {
			evidence.Working--
			continue
		}
		working = append(working, response)
		if test.Rule == "" {
			fitting = append(fitting, response)
		}
	}
	evidence.Warnings = tool.output.Compare(tool.Name, fitting, secrets.inMessage)
	if len(working) == len(evidence.Tests) {
		evidence.Warnings = append(evidence.Warnings, output.CompareInputs(tool.Name, working)...)
	}
}

func responseOf(r result) output.Response {
	payload := readPayload(r)
	return output.ReadResponse(r.Test, payload.text, cmp.Or(payload.size, r.ResponseBytes)) // a cut payload has no size
}

func (r *redactor) inMessage(text string) string { return r.excerpt(text, errorKept) }

func (s *Schema) judgeResponse(tool Tool, test *TestEvidence, response output.Response, redact output.Redact) {
	const quoted = 200
	var fault string
	if tool.output.ReportsFailure(response) {
		test.Rule, fault = output.ErrorResponse, "the response reports an error, and has no data: "+oneLine(cut(test.Excerpt, quoted))
	} else if fault = tool.output.Contradiction(response, redact); fault != "" {
		test.Rule = output.NothingDeclared
	} else {
		return
	}
	if s.lifted[liftKey(test.Rule, tool.Name, test.Test)] {
		test.Lifted = fault
	} else {
		test.Working, test.Error = false, fault
	}
}

// placeOf is where a test's fault is reported, and so where a comment lifts it.
func (t Tool) placeOf(rule string, test Test) source.Span {
	if rule == output.NothingDeclared && t.output != nil {
		return t.output.At
	}
	return test.at
}

func liftKey(rule, tool string, test int) string { return fmt.Sprintf("%s %d %q", rule, test, tool) }

// probeComments finds the faults that comments lift, before any call is made. It reports each fault that a test
// could have, and takes it as lifted until [Schema.noteNotLifted] sees that no comment suppressed it.
func probeComments(byPath map[string]*Schema) *lint.Reporter {
	return &lint.Reporter{Codes: liftableRules, Report: func(pass *lint.Pass) {
		s := byPath[pass.GivenPath]
		if s == nil || len(pass.Comments) == 0 {
			return
		}
		s.lifted = map[string]bool{}
		for _, tool := range s.Tools {
			for _, test := range tool.Tests {
				for _, rule := range liftableRules {
					key := liftKey(rule, tool.Name, test.Number)
					s.lifted[key] = true
					pass.Reportf(rule, tool.placeOf(rule, test), "%s", key)
				}
			}
		}
	}}
}

func (s *Schema) noteNotLifted(finding rules.Finding) { delete(s.lifted, finding.Message) }

// reportResponses also reports what a comment has lifted, so that the comment counts as used.
func (e *Evidence) reportResponses(pass *lint.Pass, tool Tool) {
	evidence := e.Tools[tool.Name]
	for i, test := range evidence.Tests {
		if test.Rule != "" {
			fault := cmp.Or(test.Lifted, e.describeFailure(tool.Name, test))
			pass.Reportf(test.Rule, tool.placeOf(test.Rule, tool.Tests[i]), "test %d of %s fails: %s", test.Test, source.Quote(tool.Name), fault)
		}
	}
	for _, warning := range evidence.Warnings {
		at := tool.at
		if warning.Rule != output.SameResponse {
			at = tool.output.Find(warning.Field).At
		}
		pass.Reportf(warning.Rule, at, "%s", warning.Message)
	}
}

// Leads are what the evaluator should look into: the warnings, and the faults that comments have lifted.
func (t *ToolEvidence) Leads() []string {
	var leads []string
	for _, warning := range t.Warnings {
		leads = append(leads, warning.Message)
	}
	for _, test := range t.Tests {
		if test.Lifted != "" {
			leads = append(leads, fmt.Sprintf("test %d works only because a comment suppresses %s: %s", test.Test, test.Rule, test.Lifted))
		}
	}
	return leads
}

package live

import (
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/live/output"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// keptReply is what a runner said of a schema's calls.
type keptReply struct {
	results map[testID]result
	secrets *redactor
}

// KeepResponses holds the schema's responses in memory once it is run, which [Trial.FixOutputs] needs.
func (s *Schema) KeepResponses() { s.kept = &keptReply{} }

// FixOutputs writes or corrects each tool's output from its responses, and says why it leaves any as it is.
// It writes no file. A warning that is not among the findings has been silenced, and is not fixed.
func (t *Trial) FixOutputs(findings []rules.Finding) (change fix.Change, unfixed []string) {
	s := t.Schema
	change = fix.Change{Path: s.Path, Before: s.Text, After: s.Text}
	if t.Evidence == nil || s.Snapshot {
		return change, nil
	}
	observed := map[string]output.Observed{}
	for name, evidence := range t.Evidence.Tools {
		observed[name] = s.observe(name, evidence, findings)
	}
	for _, tool := range s.Tools {
		evidence := t.Evidence.Tools[tool.Name]
		if evidence == nil || tool.output != nil && !evidence.contradictsOutput() {
			continue
		}
		fixed, err := output.Fix(change.After, tool.Name, observed)
		if err != nil {
			unfixed = append(unfixed, fmt.Sprintf("the output of %s was not fixed: %v", source.Quote(tool.Name), err))
		} else if fixed != change.After {
			change.After = fixed
			change.Fixes++
		}
	}
	if source.Parse(source.Module, change.After).Broken() {
		return fix.Change{Path: s.Path, Before: s.Text, After: s.Text}, []string{"it was not fixed: the result would not parse"}
	}
	return change, unfixed
}

func (t *ToolEvidence) contradictsOutput() bool {
	return slices.ContainsFunc(t.Warnings, func(w output.Warning) bool { return w.Rule != output.SameResponse }) ||
		slices.ContainsFunc(t.Tests, func(test TestEvidence) bool { return test.Rule == output.NothingDeclared && !test.Working })
}

func (s *Schema) observe(tool string, evidence *ToolEvidence, findings []rules.Finding) output.Observed {
	observed := output.Observed{Redact: s.kept.secrets.inMessage, Accepted: func(rule, field string) bool {
		return slices.ContainsFunc(evidence.Warnings, func(w output.Warning) bool {
			isReported := func(f rules.Finding) bool { return f.Path == s.Path && f.Message == w.Message }
			return w.Rule == rule && w.Field == field && !slices.ContainsFunc(findings, isReported)
		})
	}}
	for _, test := range evidence.Tests {
		if test.Lifted == "" && (test.Working || test.Rule == output.NothingDeclared) {
			observed.Responses = append(observed.Responses, responseOf(s.kept.results[testID{tool, test.Test}]))
		}
	}
	return observed
}

// Rejudge holds the same responses against the file as it is after its fix, and calls nothing.
func (t *Trial) Rejudge(o lint.Options) error {
	o.Paths, o.Tracked = []string{t.Schema.Path}, false
	schemas, err := Gather(o)
	if err != nil || len(schemas) != 1 {
		return err
	}
	s, fixed := t.Schema, schemas[0]
	s.Text, s.lifted = fixed.Text, fixed.lifted
	for i, tool := range s.Tools {
		if now := fixed.tool(tool.Name); now != nil {
			s.Tools[i] = *now
		}
	}
	t.Evidence.Tools = judgeTools(t.Plan, s.kept.results, s.kept.secrets)
	return nil
}

package review

import (
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Decision is what verdicts mean for a member of a selection.
type Decision struct {
	// Blocking are the failures that no comment suppresses. Each message holds the evaluator's reasoning.
	Blocking []rules.Finding
	// Warnings are the same, for a question that is only a preference.
	Warnings []rules.Finding
	// NotChecked lists the codes of the questions that neither passed nor failed.
	NotChecked []string
}

// Decide applies verdicts, given under the schema's Digest, to its file. Only a comment with a reason
// lifts a failure: a config or a baseline keeps a report short, and must not open a gate.
func (s *Schema) Decide(verdicts []evaluator.Verdict) (*Decision, error) {
	decision := &Decision{NotChecked: s.undecided(verdicts)}
	if !slices.ContainsFunc(verdicts, func(v evaluator.Verdict) bool { return v.Verdict == evaluator.Fail }) {
		return decision, nil
	}
	failures, err := lint.Gate{
		Resolver: catalog.NewResolver(map[string]string{s.Path: s.text}), Checks: s.checks, Wanted: isJudged,
		Reporter: reporter(func(pass *lint.Pass) { s.report(pass, verdicts) }),
	}.Findings(s.Path)
	if err != nil {
		return nil, err
	}
	for _, f := range failures {
		if slices.ContainsFunc(s.criteria, func(c prompt.Criterion) bool { return c.Code == f.Rule.Code && c.OnlyWarns }) {
			decision.Warnings = append(decision.Warnings, f)
		} else {
			decision.Blocking = append(decision.Blocking, f)
		}
	}
	return decision, nil
}

// toolsOf lists the schema's tools that a verdict names. With none, it is about the schema as a whole.
func (s *Schema) toolsOf(verdict evaluator.Verdict) []string {
	return slices.DeleteFunc(slices.Clone(verdict.Tools), func(tool string) bool { return !slices.Contains(s.Request.Tools, tool) })
}

package review

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading/prompt"
	"github.com/flowvet/flowvet/rules"
)

// The codes of the rules that take a tool for a write.
const (
	provenWrite    = "ELG001"
	suspectedWrite = "ELG011"
	justifiedWrite = "ELG020"
	judgedWrite    = "ELG101"
)

// Decision is what verdicts mean for a member of a selection.
type Decision struct {
	// Blocking are the failures that no comment suppresses. Each message holds the evaluator's reasoning.
	Blocking []rules.Finding
	// Warnings are the same, for a question that is only a preference.
	Warnings []rules.Finding
	// NotChecked lists the codes of the questions that neither passed nor failed.
	NotChecked []string
	// Withheld holds, by name, the tools that must not be called. No comment takes a tool out of it.
	Withheld map[string]Withholding
}

// Withholding says why a tool is not called.
type Withholding struct {
	Code   string // ELG001, ELG011, ELG020 or ELG101
	Reason string // a clause, such as "it is a justified write"
}

// Decide applies verdicts, given under the schema's Digest, to its file. Only a comment with a reason
// lifts a failure: a config or a baseline keeps a report short, and must not open a gate.
func (s *Schema) Decide(verdicts []evaluator.Verdict) (*Decision, error) {
	decision := &Decision{NotChecked: s.undecided(verdicts), Withheld: s.withheld(verdictOn(verdicts, prompt.WriteQuestion))}
	if !slices.ContainsFunc(verdicts, func(v evaluator.Verdict) bool { return v.Verdict == evaluator.Fail }) {
		return decision, nil
	}
	failures, err := s.files.run([]string{s.Path}, requires, func(pass *analysis.Pass, byCode map[string]*rules.Rule) {
		s.report(pass, byCode, verdicts)
	})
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

func (s *Schema) withheld(onWrites evaluator.Verdict) map[string]Withholding {
	withheld := map[string]Withholding{}
	blamed := s.toolsOf(onWrites)
	for _, tool := range s.Request.Tools {
		switch code := s.writes[tool]; {
		case code == justifiedWrite:
			withheld[tool] = Withholding{code, "it is a justified write"}
		case code == provenWrite:
			withheld[tool] = Withholding{code, "it changes data"}
		case onWrites.Verdict == evaluator.Fail && (len(blamed) == 0 || slices.Contains(blamed, tool)):
			withheld[tool] = Withholding{judgedWrite, "the evaluator finds that it may change data"}
		case code == suspectedWrite && onWrites.Verdict != evaluator.Pass:
			withheld[tool] = Withholding{code, "it may change data, and the evaluator has not ruled that out"}
		}
	}
	return withheld
}

// toolsOf lists the schema's tools that a verdict names. With none, it is about the schema as a whole.
func (s *Schema) toolsOf(verdict evaluator.Verdict) []string {
	return slices.DeleteFunc(slices.Clone(verdict.Tools), func(tool string) bool { return !slices.Contains(s.Request.Tools, tool) })
}

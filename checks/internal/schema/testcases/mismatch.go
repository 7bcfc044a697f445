package testcases

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// mismatches gathers where one tool's tests and parameters disagree on keys. One changed parameter
// makes every test wrong, and that is one finding.
type mismatches map[string]*mismatch

type mismatch struct {
	rule  *rules.Rule
	first source.Span
	tests []*source.Value
	key   string // that no parameter takes
	typo  suggest.Typo
}

func (all *mismatches) record(rule *rules.Rule, test *source.Value, at source.Span, message string) *mismatch {
	if *all == nil {
		*all = mismatches{}
	}
	m := (*all)[message]
	if m == nil {
		m = &mismatch{rule: rule, first: at}
		(*all)[message] = m
	}
	m.tests = append(m.tests, test)
	return m
}

// flush reports the mismatches, in any order, and forgets them.
func (in *inputs) flush(c *expect.Checker, t *view.Tool) {
	const maxFixes = 50 // each looks through the tool and the file's code
	for message, m := range in.mismatches {
		if len(m.tests) > 1 {
			message += fmt.Sprintf(" (in %d tests)", len(m.tests))
		}
		var fix []analysis.SuggestedFix
		if m.rule == unknownKey && len(in.mismatches) <= maxFixes {
			fix = in.fixStray(c, t, m)
		}
		c.Fixf(m.rule, m.first, fix, "%s%s", message, m.typo)
	}
	in.mismatches = nil
}

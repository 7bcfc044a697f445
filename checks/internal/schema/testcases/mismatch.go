package testcases

import (
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// mismatches gathers where one tool's tests and parameters disagree on keys. One changed parameter
// makes every test wrong, and that is one finding.
type mismatches map[string]*mismatch

type mismatch struct {
	rule  *rules.Rule
	first source.Span
	tests int
	hint  string
}

func (all *mismatches) record(rule *rules.Rule, at source.Span, message string) *mismatch {
	if *all == nil {
		*all = mismatches{}
	}
	m := (*all)[message]
	if m == nil {
		m = &mismatch{rule: rule, first: at}
		(*all)[message] = m
	}
	m.tests++
	return m
}

// flush reports them, in any order, and forgets them.
func (all *mismatches) flush(c *expect.Checker) {
	for message, m := range *all {
		if m.tests == 1 {
			c.Reportf(m.rule, m.first, "%s%s", message, m.hint)
		} else {
			c.Reportf(m.rule, m.first, "%s (in %d tests)%s", message, m.tests, m.hint)
		}
	}
	*all = nil
}

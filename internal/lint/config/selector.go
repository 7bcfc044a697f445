package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Selector is the rules that a word in a flag or a config stands for.
type Selector struct {
	Rules []*rules.Rule
	// Exact is set for a code or a name. Only those turn on a rule that is off by default.
	Exact       bool
	Specificity int // of two selectors for one rule, the higher wins
}

// Select resolves a rule's code, its name, or a prefix of codes.
func Select(word string, known []*rules.Rule) (Selector, error) {
	prefix := strings.ToUpper(word)
	s := Selector{Specificity: len(prefix)}
	for _, rule := range known {
		if rule.Is(word) {
			return Selector{Rules: []*rules.Rule{rule}, Exact: true, Specificity: math.MaxInt}, nil
		}
		if prefix != "" && strings.HasPrefix(rule.Code, prefix) {
			s.Rules = append(s.Rules, rule)
		}
	}
	if len(s.Rules) > 0 {
		return s, nil
	}
	var names []string
	for _, rule := range known {
		names = append(names, rule.Code, rule.Name, rule.Family())
	}
	hint := suggest.Hint(word, names)
	if hint == "" {
		hint = `; "flowvet rules" lists them`
	}
	return s, fmt.Errorf("%s is not a rule's code, name or prefix%s", source.Quote(word), hint)
}

// ParseSeverity reads "error", "warning", "info" or "off".
func ParseSeverity(word string) (rules.Severity, bool) {
	for s := rules.Off; s <= rules.Error; s++ {
		if s.String() == word {
			return s, true
		}
	}
	return rules.Off, false
}

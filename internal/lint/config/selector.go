package config

import (
	"fmt"
	"math"
	"slices"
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
	Specificity int    // of two selectors for one rule, the higher wins
	prefix      string // of the codes that it names itself
}

// SeverityOf gives what a setting makes of one of the rules. A former code may lower a rule, but not
// raise it: what was split off as a mere suspicion must not become an error.
func (s Selector) SeverityOf(rule *rules.Rule, setting rules.Severity) rules.Severity {
	if strings.HasPrefix(rule.Code, s.prefix) {
		return setting
	}
	return min(setting, rule.Severity)
}

// Select resolves a rule's code, its name, or a prefix of codes. It includes the rules that were split
// from those, so that a setting keeps covering their findings.
func Select(word string, known []*rules.Rule) (Selector, error) {
	prefix := strings.ToUpper(word)
	s := Selector{Specificity: len(prefix), prefix: prefix}
	hasPrefix := func(code string) bool { return prefix != "" && strings.HasPrefix(code, prefix) }
	for _, rule := range known {
		if rule.Is(word) {
			return exact(rule, known), nil
		}
		if hasPrefix(rule.Code) || slices.ContainsFunc(rule.Formerly, hasPrefix) {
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

func exact(rule *rules.Rule, known []*rules.Rule) Selector {
	s := Selector{Rules: []*rules.Rule{rule}, Exact: true, Specificity: math.MaxInt, prefix: rule.Code}
	for _, other := range known {
		if slices.Contains(other.Formerly, rule.Code) {
			s.Rules = append(s.Rules, other)
			s.Specificity = math.MaxInt - 1 // the newer rule's own code wins
		}
	}
	return s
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

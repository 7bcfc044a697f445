package config

import (
	"slices"
	"testing"

	"github.com/flowvet/flowvet/rules"
)

func TestSelectorCoversARuleThatWasSplitOff(t *testing.T) {
	old := &rules.Rule{Code: "OLD001", Name: "old-rule"}
	split := &rules.Rule{Code: "NEW001", Name: "new-rule", Formerly: []string{"OLD001"}}
	known := []*rules.Rule{split, old}
	specificity := map[string]int{}
	for word, want := range map[string][]*rules.Rule{"OLD001": {old, split}, "old-rule": {old, split}, "OLD": {split, old}, "NEW001": {split}, "NEW": {split}} {
		s, err := Select(word, known)
		if err != nil || !slices.Equal(s.Rules, want) {
			t.Errorf("%s selects %v (%v), want %v", word, s.Rules, err, want)
		}
		specificity[word] = s.Specificity
	}
	if specificity["NEW001"] <= specificity["OLD001"] || specificity["OLD001"] <= specificity["OLD"] {
		t.Errorf("the rule's own code must win over its former one, and that over a prefix: %v", specificity)
	}
}

func TestFormerCodeOnlyLowersASeverity(t *testing.T) {
	old := &rules.Rule{Code: "TRY001", Name: "old-rule", Severity: rules.Warning}
	split := &rules.Rule{Code: "TRY002", Name: "new-rule", Severity: rules.Warning, Formerly: []string{"TRY001"}}
	for _, c := range []struct {
		word          string
		rule          *rules.Rule
		setting, want rules.Severity
	}{
		{"TRY001", old, rules.Error, rules.Error},
		{"TRY001", split, rules.Error, rules.Warning},
		{"TRY001", split, rules.Off, rules.Off},
		{"TRY002", split, rules.Error, rules.Error},
		{"TRY", split, rules.Error, rules.Error},
	} {
		s, err := Select(c.word, []*rules.Rule{old, split})
		if got := s.SeverityOf(c.rule, c.setting); err != nil || got != c.want {
			t.Errorf("%s: %s makes %s %s (%v), want %s", c.word, c.setting, c.rule.Code, got, err, c.want)
		}
	}
}

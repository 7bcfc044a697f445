package rules_test

import (
	"testing"

	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

func TestSuppressionCoversAFindingWhoseCodeChanged(t *testing.T) {
	split := onStrings("TRY002", "bad", nil)
	split.Rules[0].Formerly = []string{"TRY001"}
	checks := []*rules.Check{rules.Suppressions, onStrings("TRY001", "old", nil), split, onStrings("TRY003", "other", nil)}
	for text, want := range map[string]int{
		"export const main = [ 'bad' ] // flowvet-ignore TRY001: known":         0,
		"export const main = [ 'bad' ] // flowvet-ignore TRY002: known":         0,
		"// flowvet-ignore-file rule-try001: known\nexport const main = 'bad'":  0,
		"export const main = [ 'old' ] // flowvet-ignore TRY002: not the older": 2,
		"export const main = [ 'bad' ] // flowvet-ignore TRY003: unrelated":     2,
	} {
		if got := linttest.Findings(t, linttest.Options(t, checks, map[string]string{schemaPath: text})); len(got) != want {
			t.Errorf("%s: got %d findings, want %d", text, len(got), want)
		}
	}
}

package checks

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func TestRulesAreComplete(t *testing.T) {
	code, name := regexp.MustCompile(`^[A-Z]{2,4}\d{3}$`), regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)+$`)
	names := map[string]string{}
	for _, rule := range rules.Of(All()) {
		if !code.MatchString(rule.Code) || !name.MatchString(rule.Name) || names[rule.Name] != "" {
			t.Errorf("%s %s: malformed, or named like %s", rule.Code, rule.Name, names[rule.Name])
		}
		names[rule.Name] = rule.Code
		for _, sentence := range []string{rule.Summary, rule.Help, rule.Why} {
			if !strings.HasSuffix(sentence, ".") {
				t.Errorf("%s: %q is not a sentence", rule.Code, sentence)
			}
		}
		if rule.Bad.Path == "" || rule.Good.Path == "" {
			t.Errorf("%s lacks an example", rule.Code)
		}
	}
}

// The documented examples are each rule's firing and near-miss test.
func TestExamples(t *testing.T) {
	for _, rule := range rules.Of(All()) {
		t.Run(rule.Code, func(t *testing.T) {
			// These need an evaluator, a runner or a revision, so the tests of review, grade, test and diff fire them.
			if !strings.HasPrefix(rule.Code, "ELG1") && !slices.Contains([]string{"JDG", "LIV", "DIF"}, rule.Family()) {
				testBadExample(t, rule)
			}
			rulestest.Expect(t, All(), rule.Code, rule.Good)
			for _, f := range linttest.Findings(t, linttest.Options(t, All(), rulestest.Files(t, rule.Good))) {
				if f.Severity == rules.Error {
					t.Errorf("the good example has %s: %s", f.Rule.Code, f.Message)
				}
			}
		})
	}
}

func testBadExample(t *testing.T, rule *rules.Rule) {
	findings := rulestest.Expect(t, All(), rule.Code, rule.Bad)
	if len(findings) == 0 {
		t.Fatal("the bad example does not fire")
	}
	hasFix := slices.ContainsFunc(findings, func(f rules.Finding) bool { return len(f.Fixes) > 0 })
	if hasFix != rule.Fixable {
		t.Errorf("Fixable is %v, but the bad example's having a fix is %v", rule.Fixable, hasFix)
	}
	if !rule.UnsafeFixable && slices.ContainsFunc(findings, func(f rules.Finding) bool { return len(f.UnsafeFixes) > 0 }) {
		t.Error("the bad example has an unsafe fix, but UnsafeFixable is not set")
	}
	if rule.UnsafeFixable {
		rulestest.FixedUnsafe(t, All(), rule.Bad)
	}
	if hasFix {
		fixed := rules.Example{Path: rule.Bad.Path, Text: rulestest.Fixed(t, All(), rule.Bad), With: map[string]string{}}
		for path, text := range rule.Bad.With {
			fixed.With[path] = ruledocs.Unmarked(text)
		}
		rulestest.Expect(t, All(), rule.Code, fixed)
	}
}

// Package rulestest tests checks, as analysistest does for Go code. A test gives a small catalog as
// a [rules.Example], with « and » around each range that a rule must report. A missing finding and a
// surplus one both fail the test.
//
// The files are written to a temporary folder and checked as flowvet check would. So a path decides a
// file's kind, as in providers/tidewatch/tides.mjs, and a .flowvet.yml in [rules.Example.With] applies.
package rulestest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

// Files returns an example's files by path, marks and all.
func Files(tb testing.TB, example rules.Example) map[string]string {
	tb.Helper()
	if example.Path == "" {
		tb.Fatal(`the example has no Path; expected one such as "providers/tidewatch/tides.mjs"`)
	}
	text := example.Text
	if example.Base != "" {
		if !strings.Contains(example.Base, example.Replaces) {
			tb.Fatalf("the example's base has no %q", example.Replaces)
		}
		text = strings.Replace(example.Base, example.Replaces, text, 1)
	}
	files := maps.Collect(maps.All(example.With))
	files[example.Path] = text
	return files
}

// Expect requires that one rule reports exactly the marked ranges, and returns its findings.
// With no marks, the rule must report nothing. A rule that is off by default is turned on.
func Expect(tb testing.TB, checks []*rules.Check, code string, example rules.Example) []rules.Finding {
	tb.Helper()
	requireRule(tb, checks, code)
	files := Files(tb, example)
	o := linttest.Options(tb, checks, files)
	all := rules.Of(checks)
	// Other rules stay on, as some rules are about their findings.
	for _, rule := range all {
		if rule.Code == code || rule.Severity != rules.Off {
			o.Select = append(o.Select, rule.Code)
		}
	}
	findings := slices.DeleteFunc(linttest.Findings(tb, o), func(f rules.Finding) bool { return f.Rule.Code != code })
	for path, want := range files {
		var here []rules.Finding
		var messages []string
		for _, f := range findings {
			if f.Path == filepath.Join(o.Paths[0], path) {
				here, messages = append(here, f), append(messages, f.Message)
			}
		}
		if got := marked(ruledocs.Unmarked(want), here); got != want {
			tb.Errorf("%s in %s: %q\ngot:\n%s\nwant:\n%s", code, path, messages, got, want)
		}
	}
	return findings
}

// requireRule fails a test that would pass only because its rule never runs.
func requireRule(tb testing.TB, checks []*rules.Check, code string) {
	tb.Helper()
	for _, check := range checks {
		if !slices.ContainsFunc(check.Rules, func(rule *rules.Rule) bool { return rule.Code == code }) {
			continue
		}
		if check.Analyzer != nil && len(check.Kinds) == 0 {
			tb.Fatalf("the check of %s has no Kinds, so it runs on no file", code)
		}
		return
	}
	tb.Fatalf("the code %q is in no check's Rules", code)
}

// marked puts « and » around each finding's range, once for each finding.
func marked(text string, findings []rules.Finding) string {
	opens, closes, empties := map[int]int{}, map[int]int{}, map[int]int{}
	for _, f := range findings {
		if f.Start.Offset == f.End.Offset {
			empties[f.Start.Offset]++
		} else {
			opens[f.Start.Offset]++
			closes[f.End.Offset]++
		}
	}
	var b strings.Builder
	for i := range len(text) + 1 {
		b.WriteString(strings.Repeat("»", closes[i]) + strings.Repeat("«»", empties[i]) + strings.Repeat("«", opens[i]))
		if i < len(text) {
			b.WriteByte(text[i])
		}
	}
	return b.String()
}

// Fixed returns the example's file after --fix, and requires that a second run changes nothing.
func Fixed(tb testing.TB, checks []*rules.Check, example rules.Example) string {
	tb.Helper()
	return fixed(tb, checks, example, false)
}

// FixedUnsafe is [Fixed] for --fix --unsafe.
func FixedUnsafe(tb testing.TB, checks []*rules.Check, example rules.Example) string {
	tb.Helper()
	return fixed(tb, checks, example, true)
}

func fixed(tb testing.TB, checks []*rules.Check, example rules.Example, unsafe bool) string {
	tb.Helper()
	o := linttest.Options(tb, checks, Files(tb, example))
	o.UnsafeFixes = unsafe
	path := filepath.Join(o.Paths[0], example.Path)
	change, err := fix.File(o, path)
	if err != nil {
		tb.Fatal(err)
	}
	o.Overlay = map[string]string{path: change.After}
	if again, err := fix.File(o, path); err != nil || again.After != change.After {
		tb.Errorf("a second --fix gives (%v):\n%s", err, again.After)
	}
	return change.After
}

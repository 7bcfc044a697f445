package checks

import (
	"path/filepath"
	"testing"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// FuzzFix starts from every rule's bad example. No rule may fail on any text, and a fix must leave
// a file that parses and needs no second run.
func FuzzFix(f *testing.F) {
	checks := All()
	var examples []rules.Example
	var everyRule []string
	for _, rule := range rules.Of(checks) {
		if rule.Family() != "SUP" {
			f.Add(uint16(len(examples)), ruledocs.Unmarked(rulestest.Files(f, rule.Bad)[rule.Bad.Path]))
			examples = append(examples, rule.Bad)
		}
		everyRule = append(everyRule, rule.Code)
	}
	root := linttest.Options(f, checks, nil).Paths[0]
	f.Fuzz(func(t *testing.T, which uint16, text string) {
		example := examples[int(which)%len(examples)]
		path := filepath.Join(root, example.Path)
		o := lint.Options{Checks: checks, Paths: []string{path}, Overlay: map[string]string{}, Anchors: true}
		for other, text := range example.With {
			o.Overlay[filepath.Join(root, other)] = ruledocs.Unmarked(text)
		}
		if o.Overlay[path] = text; len(text)%16 == 0 {
			o.Select = everyRule // those that are off by default too
		}
		fixable := false
		for _, finding := range linttest.Findings(t, o) {
			if finding.Path == path && (finding.Start.Offset > finding.End.Offset || finding.End.Offset > len(text)) {
				t.Fatalf("%s is at %+v", finding.Rule.Code, finding.Location)
			}
			fixable = fixable || len(finding.Fixes) > 0
		}
		if !fixable {
			return
		}
		change, err := fix.File(o, path)
		if err != nil {
			t.Fatal(err)
		}
		o.Overlay[path] = change.After
		if again, err := fix.File(o, path); err != nil || again.Fixes > 0 {
			t.Fatalf("a second run makes %d fixes: %v", again.Fixes, err)
		}
	})
}

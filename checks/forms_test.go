package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// savedForms are ways in which editors save the same text.
var savedForms = map[string]func(string) string{
	"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	"mixed":        func(text string) string { return strings.ReplaceAll(text, ",\n", ",\r\n") },
	"tabs":         func(text string) string { return strings.ReplaceAll(text, "\n    ", "\n\t") },
}

// Each rule's bad example gives the same findings in every form, and a fix keeps the form.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, rule := range rules.Of(All()) {
		// A snapshot of an About is named by its exact text.
		if rule.Family() == "SNP" {
			continue
		}
		text := ruledocs.Unmarked(rulestest.Files(t, rule.Bad)[rule.Bad.Path])
		inForm := func(form func(string) string) rules.Example {
			return rules.Example{Path: rule.Bad.Path, Text: form(text), With: rule.Bad.With}
		}
		plain := inForm(strings.Clone)
		want := placesIn(t, plain)
		for name, form := range savedForms {
			if got := placesIn(t, inForm(form)); !slices.Equal(got, want) {
				t.Errorf("%s with %s: %q, want %q", rule.Code, name, got, want)
			}
		}
		if form := savedForms["BOM and CRLF"]; rule.Fixable {
			if got, want := rulestest.Fixed(t, All(), inForm(form)), form(rulestest.Fixed(t, All(), plain)); got != want {
				t.Errorf("%s fixes to\n%q, want\n%q", rule.Code, got, want)
			}
		}
	}
}

func placesIn(t *testing.T, example rules.Example) (places []string) {
	o := linttest.Options(t, All(), nil)
	o.Overlay = map[string]string{}
	for path, text := range rulestest.Files(t, example) {
		o.Overlay[filepath.Join(o.Paths[0], path)] = ruledocs.Unmarked(text)
	}
	if _, needsDisk := example.With[".flowvet.yml"]; needsDisk {
		o = linttest.Options(t, All(), rulestest.Files(t, example))
	}
	for _, f := range linttest.Findings(t, o) {
		places = append(places, fmt.Sprint(filepath.Base(f.Path), ":", f.Start.Line, " ", f.Rule.Code, " ", f.Excerpt.Marked))
	}
	return places
}

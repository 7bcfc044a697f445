package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/internal/ruletest"
	"github.com/flowvet/flowvet/rules"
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
		text := ruledocs.Unmarked(ruletest.Files(t, rule.Bad)[rule.Bad.Path])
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
			if got, want := ruletest.Fixed(t, All(), inForm(form)), form(ruletest.Fixed(t, All(), plain)); got != want {
				t.Errorf("%s fixes to\n%q, want\n%q", rule.Code, got, want)
			}
		}
	}
}

func placesIn(t *testing.T, example rules.Example) (places []string) {
	o := ruletest.Options(t, All(), nil)
	o.Overlay = map[string]string{}
	for path, text := range ruletest.Files(t, example) {
		o.Overlay[filepath.Join(o.Paths[0], path)] = ruledocs.Unmarked(text)
	}
	if _, needsDisk := example.With[".flowvet.yml"]; needsDisk {
		o = ruletest.Options(t, All(), ruletest.Files(t, example))
	}
	for _, f := range ruletest.Findings(t, o) {
		places = append(places, fmt.Sprint(filepath.Base(f.Path), ":", f.Start.Line, " ", f.Rule.Code, " ", f.Excerpt.Marked))
	}
	return places
}

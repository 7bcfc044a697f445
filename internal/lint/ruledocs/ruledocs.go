// Package ruledocs turns a rule's value into text: for explain, the rule pages, SARIF and editors.
package ruledocs

import (
	"fmt"
	"path"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// Markdown explains a rule, without a heading.
func Markdown(rule *rules.Rule) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n", rule.Summary)
	if rule.Why != "" {
		fmt.Fprintf(&b, "%s\n\n", rule.Why)
	}
	fmt.Fprintf(&b, "%s\n", rule.Help)
	eachExample(rule, func(label, file, text string) {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		language := strings.NewReplacer(".mjs", "js", ".", "").Replace(path.Ext(file))
		fmt.Fprintf(&b, "\n%s, in `%s`:\n\n%s%s\n%s\n%s\n", label, file, fence, language, text, fence)
	})
	if rule.Spec != "" {
		fmt.Fprintf(&b, "\n[Specification](%s)\n", rule.Spec)
	}
	return b.String()
}

// Plain explains a rule for a terminal.
func Plain(rule *rules.Rule) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s (%s)\n", rule.Code, rule.Name, Traits(rule))
	for _, paragraph := range []string{rule.Summary, rule.Why, rule.Help} {
		if paragraph != "" {
			fmt.Fprintf(&b, "\n%s\n", wrap(paragraph))
		}
	}
	eachExample(rule, func(label, file, text string) {
		fmt.Fprintf(&b, "\n%s, in %s:\n\n    %s\n", label, file, strings.ReplaceAll(text, "\n", "\n    "))
	})
	if rule.Spec != "" {
		fmt.Fprintf(&b, "\nSpecification: %s\n", rule.Spec)
	}
	return b.String()
}

// Traits is a rule's default severity, and whether it has fixes.
func Traits(rule *rules.Rule) string {
	traits := rule.Severity.String()
	if rule.Fixable {
		traits += ", fixable"
	}
	if rule.UnsafeFixable {
		traits += ", unsafe fix"
	}
	return traits
}

// Unmarked removes the range marks from an example's text.
func Unmarked(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "«", ""), "»", "")
}

func eachExample(rule *rules.Rule, visit func(label, file, text string)) {
	for i, example := range []rules.Example{rule.Bad, rule.Good} {
		if example.Path != "" {
			visit([]string{"Bad", "Good"}[i], example.Path, strings.Trim(Unmarked(example.Text), "\n"))
		}
	}
}

func wrap(paragraph string) string {
	const width = 96
	var b strings.Builder
	for line := range strings.Lines(paragraph) {
		column := 0
		for word := range strings.FieldsSeq(line) {
			if column > 0 && column+1+len(word) > width {
				b.WriteByte('\n')
				column = 0
			} else if column > 0 {
				b.WriteByte(' ')
				column++
			}
			b.WriteString(word)
			column += len(word)
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

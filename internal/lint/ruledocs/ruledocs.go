// Package ruledocs turns a rule's value into text: for explain, the rule pages, SARIF and editors.
package ruledocs

import (
	"fmt"
	"path"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// captions introduce a rule's bad and good example, with the example's path in place of {path}.
type captions [2]string

// Beside a user's own files, an example's path would read like one of them.
var hoverCaptions = captions{"A made-up example of the fault:", "The example, corrected:"}

// Markdown explains a rule, without a heading.
func Markdown(rule *rules.Rule) string {
	return markdown(rule, captions{"Bad, in `{path}`:", "Good, in `{path}`:"})
}

// Plain explains a rule for a terminal.
func Plain(rule *rules.Rule) string {
	return plain(rule, captions{"Bad, in {path}:", "Good, in {path}:"})
}

// MarkdownHover is [Markdown] for an editor.
func MarkdownHover(rule *rules.Rule) string { return markdown(rule, hoverCaptions) }

// PlainHover is [Plain] for an editor.
func PlainHover(rule *rules.Rule) string { return plain(rule, hoverCaptions) }

func markdown(rule *rules.Rule, examples captions) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n", rule.Summary)
	if rule.Why != "" {
		fmt.Fprintf(&b, "%s\n\n", rule.Why)
	}
	fmt.Fprintf(&b, "%s\n", rule.Help)
	eachExample(rule, examples, func(caption, file, text string) {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		language := strings.NewReplacer(".mjs", "js", ".", "").Replace(path.Ext(file))
		fmt.Fprintf(&b, "\n%s\n\n%s%s\n%s\n%s\n", caption, fence, language, text, fence)
	})
	if rule.Spec != "" {
		fmt.Fprintf(&b, "\n[Specification](%s)\n", rule.Spec)
	}
	return b.String()
}

func plain(rule *rules.Rule, examples captions) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s (%s)\n", rule.Code, rule.Name, Traits(rule))
	for _, paragraph := range []string{rule.Summary, rule.Why, rule.Help} {
		if paragraph != "" {
			fmt.Fprintf(&b, "\n%s\n", wrap(paragraph))
		}
	}
	eachExample(rule, examples, func(caption, _, text string) {
		fmt.Fprintf(&b, "\n%s\n\n    %s\n", caption, strings.ReplaceAll(text, "\n", "\n    "))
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

func eachExample(rule *rules.Rule, examples captions, visit func(caption, file, text string)) {
	for i, example := range []rules.Example{rule.Bad, rule.Good} {
		if example.Path != "" {
			visit(strings.Replace(examples[i], "{path}", example.Path, 1), example.Path, strings.Trim(Unmarked(example.Text), "\n"))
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

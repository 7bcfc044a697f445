package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules/source"
)

// Finding is one fault at one place.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Location
	Message string
	Excerpt Excerpt
	// Anchor names the place by structure, as in main.tools.getTides.method, so it survives moved
	// lines. It is set only under [Driver.Anchors].
	Anchor  string
	Related []Related
	Fixes   []Fix // alternatives; the first is the one to apply
	// UnsafeFixes are the alternatives that somebody should review. See [Unsafe].
	UnsafeFixes []Fix
}

// Location is a range in a file.
type Location struct {
	Path       string // absolute
	Start, End source.Position
}

// Excerpt is the line on which a finding starts, cut if it is long, split around the marked part.
type Excerpt struct{ Before, Marked, After string }

// Related is a second place that a finding is about.
type Related struct {
	Location
	Message string
}

// Fix is a set of edits, in the finding's file, that removes the fault.
type Fix struct {
	Title string
	Edits []Edit
}

// Edit replaces a range with text.
type Edit struct {
	Start, End source.Position
	Text       string
}

// Locator makes findings in one file, for code that reports without an analyzer.
type Locator struct {
	path    string
	lines   *source.Lines
	secrets *secret.File
}

// NewLocator takes a file's absolute path and its text.
func NewLocator(path, text string) *Locator { return newLocator(path, text, secret.Find(text)) }

func newLocator(path, text string, tokens []secret.Token) *Locator {
	return &Locator{path: path, lines: source.NewLines(text), secrets: secret.In(text, tokens)}
}

// Finding makes a finding at a span, with the rule's default severity. Any well-known provider's
// token in its message or its excerpt is masked.
func (l *Locator) Finding(rule *Rule, at source.Span, message string) Finding {
	text, lines := l.secrets.Masked, l.lines
	f := Finding{Rule: rule, Severity: rule.Severity, Location: l.locate(at), Message: l.secrets.Hide(message)}
	const reach = 120
	line, start := lines.Line(f.Start.Line), f.Start.Offset
	start = min(start, line.End)
	end := max(start, min(f.End.Offset, line.End))
	f.Excerpt = Excerpt{Before: tail(text[line.Start:start], reach), Marked: head(text[start:end], reach)}
	if end-start <= reach {
		f.Excerpt.After = head(text[end:line.End], reach)
	}
	return f
}

func (l *Locator) locate(at source.Span) Location {
	return Location{Path: l.path, Start: l.lines.Position(at.Start), End: l.lines.Position(max(at.Start, at.End))}
}

// head and tail copy, so that a finding does not keep its whole file in memory.
func head(s string, most int) string {
	if len(s) <= most {
		return strings.Clone(s)
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most] + "…"
}

func tail(s string, most int) string {
	if len(s) <= most {
		return strings.Clone(s)
	}
	from := len(s) - most
	for from < len(s) && !utf8.RuneStart(s[from]) {
		from++
	}
	return "…" + s[from:]
}

// Sort puts findings in the order of all output: by path, place, code and message.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int { return compare(&a, &b) })
}

func compare(a, b *Finding) int {
	if order := cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Start.Offset, b.Start.Offset)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Rule.Code, b.Rule.Code), cmp.Compare(a.End.Offset, b.End.Offset), strings.Compare(a.Message, b.Message))
}

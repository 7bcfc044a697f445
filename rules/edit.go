package rules

import (
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules/source"
)

// The methods here make a diagnostic's SuggestedFixes. Offer a fix only for a fault with one right
// answer. Each returns nil where the edit might do more than that, or what it would edit is nil.

// Replace puts text in place of a span.
func (f *File) Replace(title string, at source.Span, text string) []analysis.SuggestedFix {
	return []analysis.SuggestedFix{{Message: title, TextEdits: []analysis.TextEdit{f.edit(at, text)}}}
}

func (f *File) edit(at source.Span, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: f.Pos(at.Start), End: f.Pos(at.End), NewText: []byte(text)}
}

// ReplaceString gives a string literal a new value, in the quotes that it has.
func (f *File) ReplaceString(title string, v *source.Value, text string) []analysis.SuggestedFix {
	if !v.Is(source.String) {
		return nil
	}
	raw := f.Slice(v.Span)
	if !f.writtenInPlace(v.Span) || !isOneLiteral(raw) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return nil
	}
	quote := raw[:1]
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), quote, `\`+quote)
	if quote == "`" {
		text = strings.ReplaceAll(text, "${", `\${`)
	}
	return f.Replace(title, v.Span, quote+text+quote)
}

// RemoveField deletes an object's property, with its comma, and its line if it has one to itself.
func (f *File) RemoveField(title string, field *source.Field) []analysis.SuggestedFix {
	if field == nil {
		return nil
	}
	return f.remove(title, source.Span{Start: field.KeySpan.Start, End: field.End})
}

// RemoveItem is [File.RemoveField] for an item that is written out in an array.
func (f *File) RemoveItem(title string, item *source.Value) []analysis.SuggestedFix {
	if item == nil {
		return nil
	}
	return f.remove(title, item.Span)
}

func (f *File) remove(title string, at source.Span) []analysis.SuggestedFix {
	const space = " \t\r\n"
	before, after := strings.TrimRight(f.Text[:at.Start], space), strings.TrimLeft(f.Text[at.End:], space)
	if !f.writtenInPlace(at) || before == "" || after == "" {
		return nil
	}
	separator := source.Span{Start: len(before) - 1, End: len(before)}
	next := sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].End > separator.Start })
	afterComment := next < len(f.Comments) && f.Comments[next].Contains(separator)
	switch previous := before[len(before)-1]; {
	case !afterComment && previous != ',' && previous != '{' && previous != '[':
		return nil
	case after[0] == ',':
		at.End = len(f.Text) - len(after) + 1
		return f.Replace(title, f.withItsSpace(at), "")
	case after[0] != '}' && after[0] != ']':
		return nil
	case previous == ',' && !afterComment:
		return f.Replace(title, source.Span{Start: separator.Start, End: at.End}, "")
	}
	return f.Replace(title, f.withItsSpace(at), "")
}

// withItsSpace widens a span over the blanks after it, or to whole lines if it shares none.
func (f *File) withItsSpace(at source.Span) source.Span {
	before, after := strings.TrimRight(f.Text[:at.Start], " \t"), strings.TrimLeft(f.Text[at.End:], " \t")
	if rest, endsLine := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); endsLine && strings.HasSuffix(before, "\n") {
		return source.Span{Start: len(before), End: len(f.Text) - len(rest)}
	}
	return source.Span{Start: at.Start, End: len(f.Text) - len(after)}
}

// writtenInPlace is false for text in a constant that an export only uses, as others may use it too.
func (f *File) writtenInPlace(at source.Span) bool {
	return f.Document != nil || slices.ContainsFunc([]string{"main", "skill", "selection", "handlers"}, func(name string) bool {
		export := f.Exports.Get(name)
		return export != nil && export.Span.Contains(at)
	})
}

func isOneLiteral(raw string) bool {
	if len(raw) < 2 || strings.IndexByte("'\"`", raw[0]) < 0 {
		return false
	}
	for i := 1; i < len(raw); i++ {
		switch {
		case raw[i] == '\\':
			i++
		case raw[i] == raw[0]:
			return i == len(raw)-1
		case raw[0] == '`' && strings.HasPrefix(raw[i:], "${"):
			return false
		}
	}
	return false
}

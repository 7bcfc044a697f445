package rules

import (
	"go/token"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// The methods here make a diagnostic's SuggestedFixes. Mark a fix [Unsafe] unless the fault has one
// right answer. Each returns nil where the edit might do more than that, as when the file's code reads the
// value, or where what it would edit is nil.

// unsafeMark starts the message of an unsafe fix, as go/analysis has no field for it.
const unsafeMark = "unsafe fix: "

// Unsafe marks fixes that are probably, but not surely, what the author meant. Only --fix --unsafe
// applies them, and an editor offers them one by one.
func Unsafe(fixes []analysis.SuggestedFix) (marked []analysis.SuggestedFix) {
	for _, fix := range fixes {
		fix.Message = unsafeMark + strings.TrimPrefix(fix.Message, unsafeMark)
		marked = append(marked, fix)
	}
	return marked
}

// Replace puts text in place of a span, without any such test.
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
	if !f.isEditable(v.Span) || !isOneLiteral(raw) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return nil
	}
	quote := raw[:1]
	text = strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), quote, `\`+quote)
	if quote == "`" {
		text = strings.ReplaceAll(text, "${", `\${`)
	}
	return f.Replace(title, v.Span, quote+text+quote)
}

// ReplaceLiteral writes code in place of a string, a number or a boolean.
func (f *File) ReplaceLiteral(title string, v *source.Value, code string) []analysis.SuggestedFix {
	isLiteral := v.Is(source.Number) || v.Is(source.Bool) || v.Is(source.String) && isOneLiteral(f.Slice(v.Span))
	if !isLiteral || !f.isEditable(v.Span) {
		return nil
	}
	return f.Replace(title, v.Span, code)
}

// RenameField gives an object's property another key, in the quotes that it has.
func (f *File) RenameField(title string, field *source.Field, key string) []analysis.SuggestedFix {
	if field == nil || !f.isEditable(field.KeySpan) || strings.ContainsAny(key, "\\'\"\r\n") {
		return nil
	}
	// A shorthand property, a method and a computed key each need more than a new name.
	raw, rest := f.Slice(field.KeySpan), strings.TrimLeft(f.Text[field.KeySpan.End:], " \t")
	if strings.Trim(raw, `'"`) != field.Key || !strings.HasPrefix(rest, ":") {
		return nil
	}
	if raw != field.Key {
		key = raw[:1] + key + raw[:1]
	} else if !token.IsIdentifier(key) && !token.IsKeyword(key) {
		key = "'" + key + "'"
	}
	return f.Replace(title, field.KeySpan, key)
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
	// In a computed array, the item may be written as an argument, or as a cell of a table.
	if item == nil || tree.Open(f.Syntax).Editable != nil {
		return nil
	}
	return f.remove(title, item.Span)
}

func (f *File) remove(title string, at source.Span) []analysis.SuggestedFix {
	const space = " \t\r\n"
	before, after := strings.TrimRight(f.Text[:at.Start], space), strings.TrimLeft(f.Text[at.End:], space)
	if !f.isEditable(at) || before == "" || after == "" {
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
		return f.Replace(title, f.withWhitespace(at), "")
	case after[0] != '}' && after[0] != ']':
		return nil
	case previous == ',' && !afterComment:
		return f.Replace(title, source.Span{Start: separator.Start, End: at.End}, "")
	}
	return f.Replace(title, f.withWhitespace(at), "")
}

// withWhitespace widens a span over the blanks after it, or to whole lines if it shares none.
func (f *File) withWhitespace(at source.Span) source.Span {
	before, after := strings.TrimRight(f.Text[:at.Start], " \t"), strings.TrimLeft(f.Text[at.End:], " \t")
	if rest, endsLine := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); endsLine && strings.HasSuffix(before, "\n") {
		return source.Span{Start: len(before), End: len(f.Text) - len(rest)}
	}
	return source.Span{Start: at.Start, End: len(f.Text) - len(after)}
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

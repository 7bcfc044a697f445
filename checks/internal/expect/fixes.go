package expect

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Combine makes one fix of several. It is nil if one of them is, or if there are none.
func Combine(title string, parts ...[]analysis.SuggestedFix) []analysis.SuggestedFix {
	if len(parts) == 0 {
		return nil
	}
	whole := analysis.SuggestedFix{Message: title}
	for _, part := range parts {
		if part == nil {
			return nil
		}
		whole.TextEdits = append(whole.TextEdits, part[0].TextEdits...)
	}
	return []analysis.SuggestedFix{whole}
}

// Typo is [suggest.Find]. It gives up after some searches, which keeps a file of many problems linear.
func (c *Checker) Typo(word string, candidates iter.Seq[string]) suggest.Typo {
	const maxSearches = 50
	c.hints++
	if c.hints > maxSearches {
		return suggest.Typo{}
	}
	return suggest.Find(word, slices.Sorted(candidates))
}

// Typof reports an unknown name in a string. If it is a typo, the message ends with the name that was meant, and a fix writes it.
func (c *Checker) Typof(rule *rules.Rule, at source.Span, typo suggest.Typo, format string, args ...any) {
	c.Fixf(rule, at, Respell(c.File, at, typo), format+"%s", append(args, typo)...)
}

// Respell is the unsafe fix of a typo in a string, or in a part of one.
func Respell(file *rules.File, at source.Span, typo suggest.Typo) []analysis.SuggestedFix {
	needsEscape := func(r rune) bool { return r < ' ' || strings.ContainsRune("'\"`\\{", r) }
	if typo.Meant == "" || strings.ContainsFunc(typo.Meant, needsEscape) {
		return nil
	}
	text := file.Slice(at)
	found := wordOffsets(text, typo.Word)
	// In an id, the name is the last part. In prose, nothing tells which of several is meant.
	if len(found) == 0 || len(found) > 1 && strings.ContainsAny(text, " \n") {
		return nil
	}
	start := at.Start + found[len(found)-1]
	return rules.Unsafe(file.Replace("write "+source.Quote(typo.Meant), source.Span{Start: start, End: start + len(typo.Word)}, typo.Meant))
}

// wordOffsets finds each place where a word is not part of a longer one.
func wordOffsets(text, word string) (offsets []int) {
	continuesWord := func(i int) bool {
		return i >= 0 && i < len(text) && (notation.IsAlphanumeric(text[i]) || text[i] == '_' || text[i] == '-')
	}
	for i := range len(text) {
		if strings.HasPrefix(text[i:], word) && !continuesWord(i-1) && !continuesWord(i+len(word)) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// RespellKey is the unsafe fix of a typo in an object's key. It is nil if the object has the right key too.
func RespellKey(file *rules.File, object *source.Value, typo suggest.Typo) []analysis.SuggestedFix {
	if typo.Meant == "" || !object.Lacks(typo.Meant) {
		return nil
	}
	return rules.Unsafe(file.RenameField("write "+source.Quote(typo.Meant), object.Field(typo.Word), typo.Meant))
}

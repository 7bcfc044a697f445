package eligibility

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// prose is a description or a comment, in which an author may admit something.
type prose struct {
	text, lower string
	span        func(start, end int) source.Span
}

func newProse(file *source.File, v *source.Value) prose {
	return prose{v.Text(), lowerASCII(v.Text()), func(start, end int) source.Span { return file.Within(v, start, end) }}
}

func commentProse(file *source.File, comment source.Span) prose {
	text := file.Slice(comment)
	return prose{text, lowerASCII(text), func(start, end int) source.Span {
		return source.Span{Start: comment.Start + start, End: comment.Start + end}
	}}
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// phrase is a wording that is evidence, unless its clause denies it or is about something else.
type phrase struct {
	rule    *rules.Rule
	needs   []string // one of these is in every match, which saves running the pattern
	pattern func() *regexp.Regexp
	unless  func() *regexp.Regexp // on the clause; may be nil
	meaning string
}

// lazy compiles a pattern on first use. It ignores case, except inside (?-i:…).
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

var (
	deniedBefore = lazy(`(\b(no|not|never|without|nor|neither|none|avoids?|unlike|instead of|rather than|replaces?|formerly|previously|whether|if)\b|n['’]t\b)[^,:]*$|` +
		`\b(that|which|who)\s+$|["“]$`)
	leftOut = lazy(`\b(left out|omitted|excluded|removed|skipped|dropped|out of scope|not (yet )?(included|covered|exposed|supported|used|implemented|part))\b`)
)

func (p prose) find(phrases []phrase) (found *signal) {
	for i := range phrases {
		f := &phrases[i]
		if !slices.ContainsFunc(f.needs, func(word string) bool { return strings.Contains(p.lower, word) }) {
			continue
		}
		for start, clause := range clauses(p.text) {
			at := f.pattern().FindStringIndex(clause)
			if at == nil || deniedBefore().MatchString(clause[:at[0]]) || leftOut().MatchString(clause) || f.unless != nil && f.unless().MatchString(clause) {
				continue
			}
			found = strongest(found, &signal{f.rule, p.span(start+at[0], start+at[1]), source.Quote(clause[at[0]:at[1]]) + " " + f.meaning})
			break
		}
	}
	return found
}

// clauses splits text at the ends of sentences, at semicolons and at line breaks, with each offset.
func clauses(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) {
			endsSentence := strings.IndexByte(".!?", text[i]) >= 0 && (i+1 == len(text) || text[i+1] == ' ')
			if endsSentence || text[i] == ';' || text[i] == '\n' {
				if !yield(start, text[start:i]) {
					return
				}
				start = i + 1
			}
		}
		yield(start, text[start:])
	}
}

// words splits a name or a path segment, in any casing style, into lower-case words.
func words(name string) []string {
	var found []string
	start, previous := -1, ' '
	for i, r := range name + " " {
		isLetter := unicode.IsLetter(r)
		if start >= 0 && (!isLetter || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			found, start = append(found, strings.ToLower(name[start:i])), -1
		}
		if start < 0 && isLetter {
			start = i
		}
		previous = r
	}
	return found
}

// wordList is a set of words, each with a space on both sides.
type wordList string

func (l wordList) has(word string) bool {
	if word == "" {
		return false
	}
	for rest := string(l); ; {
		i := strings.Index(rest[1:], word) + 1
		if i == 0 {
			return false
		}
		if end := i + len(word); rest[i-1] == ' ' && end < len(rest) && rest[end] == ' ' {
			return true
		}
		rest = rest[i:]
	}
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

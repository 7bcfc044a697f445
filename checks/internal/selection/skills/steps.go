package skills

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

var (
	listMarker  = expect.Pattern(`^(?:[-*+•]|\d+[.)]|(?i:\**step \d+))(?:[\s:.*]|$)`)
	stepHeading = expect.Pattern(`^#+\s*(?i:step\b|\d)`)
)

// steps splits a skill's Markdown into steps. A step is a paragraph, a table's row or an item with all
// that is nested in it. It also takes in what a final colon announces, and the section of a heading such as "Step 2".
func steps(text string) []source.Span {
	var s stepSplitter
	offset := 0
	for line := range strings.Lines(text) {
		if s.starts(line) || len(s.steps) == 0 {
			s.steps = append(s.steps, source.Span{Start: offset})
		}
		offset += len(line)
		s.steps[len(s.steps)-1].End = offset
	}
	return s.steps
}

type stepSplitter struct {
	steps    []source.Span
	previous string // the last line that is not blank
	indent   int    // of the step's first line

	afterBlank, inFence, inSection, isItem, takesBullets bool
}

func (s *stepSplitter) starts(line string) bool {
	text := strings.TrimSpace(line)
	if text == "" {
		s.afterBlank = true
		return false
	}
	indent, previous, afterBlank := strings.Index(line, text), s.previous, s.afterBlank
	s.previous, s.afterBlank = text, false
	isItem := listMarker().MatchString(text)
	isBullet := isItem && strings.IndexByte("-*+", text[0]) >= 0 && !strings.HasPrefix(text, "**")
	switch {
	case strings.HasPrefix(text, "```"):
		s.inFence = !s.inFence
		return false
	case s.inFence:
		return false
	case text[0] == '#':
		s.inSection = stepHeading().MatchString(text)
	case s.inSection, s.isItem && indent > s.indent:
		return false
	case isBullet && (s.takesBullets || strings.HasSuffix(strings.TrimRight(previous, "*"), ":")) && !strings.Contains(text, "{{tool:"):
		s.takesBullets = true
		return false
	case !isItem && text[0] != '|' && (!afterBlank || strings.HasPrefix(previous, "#")):
		return false
	}
	s.indent, s.isItem, s.takesBullets = indent, isItem, false
	return true
}

type tokenKind uint8

const (
	word tokenKind = iota
	number
	quoted
	placeholder
	punctuation
	bullet // the marker of a list's item
)

type token struct {
	kind   tokenKind
	text   string // without its quotes or braces
	start  int    // of text, in the content
	inCode bool
	tools  []*signature // those that it may name
}

// is reports whether the token is one of some words or marks of the prose, which are separated by spaces.
func (t token) is(words string) bool {
	isProse := t.kind == punctuation || t.kind == word && !t.inCode
	return isProse && strings.Contains(" "+words+" ", " "+strings.ToLower(t.text)+" ")
}

// Each group is one kind of token. What matches no group, such as a fence or emphasis, is passed over.
var tokenPattern = expect.Pattern("(?m)```\\w*|\\b(?:e\\.g|i\\.e)\\.|\\{\\{([^{}]*)\\}\\}|`([^`]+)`" +
	`|"([^"\n]*)"|[“„]([^“”\n]*)[”“]|‘([^’\n]*)’|\B'([^'\n]*)'\B|^[ \t]*([-*+•]|\d+[.)])[ \t]` +
	`|(-?\d(?:[\w.:/-]*\w)?)|([\pL_](?:[\pL\w'’./-]*[\pL\w])?)|([^\s*\\])`)

const codeGroup = 2

var (
	kindOfGroup = []tokenKind{1: placeholder, 3: quoted, quoted, quoted, quoted, bullet, number, word, punctuation}
	codeSyntax  = expect.Pattern(`^[\w-]+(?:=|: | \d)|["'“({]`)
)

// tokenize reads a part of the content. Code with syntax in it, such as `kind="port"`, gives several tokens.
func tokenize(content string, part source.Span, inCode bool) (tokens []token) {
	for _, match := range tokenPattern().FindAllStringSubmatchIndex(content[part.Start:part.End], -1) {
		for group := 1; group < len(kindOfGroup); group++ {
			if match[2*group] < 0 {
				continue
			}
			at := source.Span{Start: part.Start + match[2*group], End: part.Start + match[2*group+1]}
			t := token{kind: kindOfGroup[group], text: content[at.Start:at.End], start: at.Start, inCode: inCode || group == codeGroup}
			if group == codeGroup && codeSyntax().MatchString(t.text) {
				tokens = append(tokens, tokenize(content, at, true)...)
			} else {
				tokens = append(tokens, t)
			}
		}
	}
	return tokens
}

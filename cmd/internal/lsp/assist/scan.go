package assist

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/js/slab"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// A file does not parse while someone types in it, so the parser cannot tell where the cursor is.
// This scanner can: it only follows words, strings and brackets, and accepts any text.

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	quoted // a string, or a stretch of a template between its ${…}
	group  // a pair of brackets, or the whole file
	regex
)

type token struct {
	source.Span // of a string, without its quotes
	kind        tokenKind
	text        string // of a group, its opening bracket
	quote       byte
	unclosed    bool

	parent   *token
	index    int // among the parent's children
	children []*token
	split    []entry // see [token.entries]
}

func (t *token) is(kind tokenKind, texts ...string) bool {
	return t != nil && t.kind == kind && (len(texts) == 0 || slices.Contains(texts, t.text))
}

func (t *token) isName() bool { return t.is(word) || t.is(quoted) }

func (t *token) previous() *token { return t.sibling(-1) }
func (t *token) next() *token     { return t.sibling(1) }

func (t *token) sibling(distance int) *token {
	if t == nil || t.parent == nil {
		return nil
	}
	return t.parent.child(t.index + distance)
}

func (t *token) child(i int) *token {
	if t == nil || i < 0 || i >= len(t.children) {
		return nil
	}
	return t.children[i]
}

// maxDepth is far past any real file, and bounds each walk through the groups.
const maxDepth = 100

// usualChildren are those of an object with two keys.
const usualChildren = 8

type scanner struct {
	text     string
	at       int
	cursor   int
	open     *token
	depth    int
	atCursor *token
	tokens   slab.Of[token]
}

// scan gives a file's tokens, and the word or string at the cursor. Between two tokens that is an
// empty word, and in a comment it is nil.
func scan(text string, cursor int) (file, atCursor *token) {
	file = &token{kind: group}
	s := scanner{text: text, cursor: cursor, open: file, at: len(text) - len(strings.TrimPrefix(text, "\ufeff"))}
	for s.depth < maxDepth {
		if s.at == cursor && s.atCursor == nil && wordEnd(text, s.at) == s.at {
			s.add(word, s.at)
		}
		if s.at >= len(text) {
			break
		}
		s.step()
	}
	return file, s.atCursor
}

func wordEnd(text string, at int) int {
	for at < len(text) && (notation.IsAlphanumeric(text[at]) || text[at] == '_' || text[at] == '$' || text[at] >= utf8.RuneSelf) {
		at++
	}
	return at
}

func (s *scanner) add(kind tokenKind, end int) *token {
	t := s.tokens.New(token{Span: source.Span{Start: s.at, End: end}, kind: kind, text: s.text[s.at:end], parent: s.open, index: len(s.open.children)})
	s.open.children = append(s.open.children, t)
	if s.atCursor == nil && t.isName() && t.Start <= s.cursor && s.cursor <= t.End {
		s.atCursor = t
	}
	s.at = end
	return t
}

func (s *scanner) step() {
	rest := s.text[s.at:]
	switch c := rest[0]; {
	case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		s.at++
	case strings.HasPrefix(rest, "//"):
		s.at = min(s.lineEnd()+1, len(s.text))
		s.leaveComment()
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		s.at = len(s.text) - len(after)
		s.leaveComment()
	case c == '\'' || c == '"' || c == '`':
		s.at++
		s.readString(c)
	case c == '{' || c == '[' || c == '(':
		s.enter(1)
	case c == '}' || c == ']' || c == ')':
		s.leave(c)
	case c == '/' && !endsValue(s.open.child(len(s.open.children)-1)):
		s.readRegex()
	case wordEnd(s.text, s.at) > s.at:
		s.add(word, wordEnd(s.text, s.at))
	case strings.HasPrefix(rest, "..."):
		s.add(punctuation, s.at+3)
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?."), strings.HasPrefix(rest, "=="):
		s.add(punctuation, s.at+2)
	default:
		s.add(punctuation, s.at+1)
	}
}

// leaveComment keeps the end of a comment that ends the file from counting as code.
func (s *scanner) leaveComment() {
	if s.at == len(s.text) {
		s.cursor = -1
	}
}

func (s *scanner) lineEnd() int {
	if i := strings.IndexAny(s.text[s.at:], "\r\n"); i >= 0 {
		return s.at + i
	}
	return len(s.text)
}

func endsValue(t *token) bool {
	return t != nil && t.kind != punctuation && !t.is(word, "async", "await", "function", "new", "return", "typeof")
}

func (s *scanner) enter(width int) {
	s.open = s.add(group, s.at+width)
	s.open.children = make([]*token, 0, usualChildren)
	s.depth++
}

// leave also closes the groups that were left open inside the one that the bracket closes.
func (s *scanner) leave(bracket byte) {
	s.at++
	opening := "{[("[strings.IndexByte("}])", bracket):][:1]
	for g, depth := s.open, s.depth; g.parent != nil; g, depth = g.parent, depth-1 {
		if strings.HasSuffix(g.text, opening) {
			s.open, s.depth = g.parent, depth-1
			if g.text == "${" {
				s.readString('`')
			}
			return
		}
	}
}

func (s *scanner) readRegex() {
	end, inClass := s.at+1, false
	for ; end < len(s.text) && s.text[end] != '\n' && (inClass || s.text[end] != '/'); end++ {
		switch s.text[end] {
		case '\\':
			end++
		case '[', ']':
			inClass = s.text[end] == '['
		}
	}
	s.add(regex, wordEnd(s.text, min(end+1, len(s.text))))
}

// readString starts after the opening quote.
func (s *scanner) readString(quote byte) {
	end := s.stringEnd(quote)
	rest := s.text[end:]
	closed := rest != "" && rest[0] == quote
	if quote != '`' && s.at <= s.cursor && s.cursor <= end && (!closed || !mayFollowString(rest[1:])) {
		// The closing quote is not typed yet, and the one that was found opens the next string.
		end, closed = wordEnd(s.text, s.cursor), false
	}
	t := s.add(quoted, end)
	t.quote = quote
	switch {
	case closed:
		s.at++
	case quote == '`' && rest != "":
		s.enter(len("${"))
	default:
		t.unclosed = true
	}
}

func (s *scanner) stringEnd(quote byte) int {
	for end := s.at; end < len(s.text); end++ {
		switch c := s.text[end]; {
		case strings.HasPrefix(s.text[end:], "\\\r\n"):
			end += 2
		case c == '\\':
			end++
		case c == quote, quote != '`' && (c == '\r' || c == '\n'), quote == '`' && strings.HasPrefix(s.text[end:], "${"):
			return end
		}
	}
	return len(s.text)
}

func mayFollowString(rest string) bool {
	return rest == "" || strings.IndexByte(" \t\r\n,:;)]}+.", rest[0]) >= 0
}

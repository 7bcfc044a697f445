package source

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// maxChain bounds the operators in one expression, each of which is a level of its tree.
	maxChain = 4096
	// maxArrowDepth bounds arrow functions inside the parameters of arrow functions. The parser
	// reads such parameters twice, so each level doubles its work.
	maxArrowDepth   = 4
	maxAlternatives = 64
)

// scanner is a light pass over code before the parser sees it. It finds the comments, which the
// parser drops, and refuses the shapes on which the parser or a walk of its tree is not linear.
type scanner struct {
	text          string
	at            int
	comments      []Span
	words, quoted int // how many there are, to size the lists of Code
	open          []bracket
	chain         int  // operators in the expressions now open
	operand       bool // the last token ended a value, so a slash divides
	previous      string
	previousEnd   int
	afterDot      bool    // the previous token followed a dot
	closed        bracket // the last one
	reread        int     // bytes of nested parameter lists, as often as the parser will read them
	alternatives  []*scanner

	afterSpecifier bool // the previous token may name the module of an import
	patches        []patch
}

type bracket struct {
	kind       byte // '(', '[', '{', or '`' for a template's ${
	start      int
	ambiguous  bool // statement may be wrong
	chain      int  // the scanner's count outside this bracket
	arrowDepth int  // of the deepest arrow parameter list inside
	isImport   bool // the arguments of import()
	statement  bool // a block, or the head of an if or a loop: a statement follows, not an operator
}

const usualDepth = 32 // of brackets

var bracketPool = sync.Pool{New: func() any { return new([usualDepth]bracket) }}

func scanCode(text string, from int) (*scanner, *Problem) {
	stack := bracketPool.Get().(*[usualDepth]bracket)
	defer bracketPool.Put(stack)
	s := &scanner{text: text, at: from, open: append(stack[:0], bracket{}), previous: ";"}
	problem := s.run()
	s.open = nil
	// Each alternative is a reading that the parser might take instead, so it must be harmless too.
	budget := 2*len(text) + 1<<20
	for alternatives := s.alternatives; problem == nil && len(alternatives) > 0; {
		other := alternatives[len(alternatives)-1]
		budget -= len(text) - other.at
		if budget < 0 {
			return nil, tooAmbiguous(other.at)
		}
		problem = other.run()
		alternatives = append(alternatives[:len(alternatives)-1], other.alternatives...)
	}
	return s, problem
}

func tooAmbiguous(at int) *Problem {
	return unreadable(Span{at - 1, at}, "too many slashes could be either a division or a regular expression; put a semicolon or parentheses before this one")
}

func (s *scanner) run() *Problem {
	for s.skipTrivia(); s.at < len(s.text); s.skipTrivia() {
		start := s.at
		s.token()
		if c := s.text[start]; s.afterSpecifier || c == ',' || c == '\'' || c == '"' {
			s.noteAttributes(start)
		}
		s.afterDot, s.previous, s.previousEnd = s.previous == ".", s.text[start:s.at], s.at
		switch {
		case len(s.open) > maxDepth+1:
			return tooDeep(start)
		case s.chain > maxChain:
			return unreadable(Span{start, s.at}, "an expression has more than the limit of %d operators", maxChain)
		case s.top().arrowDepth > maxArrowDepth, s.reread > MaxFileSize:
			return unreadable(Span{start, s.at}, "arrow functions are nested in parameter defaults deeper than the limit of %d levels, or hold too much text", maxArrowDepth)
		case len(s.alternatives) > maxAlternatives:
			return tooAmbiguous(start + 1)
		}
	}
	return nil
}

// slash reads a division or a regular expression. Where only a parser could tell which, it takes
// the likely one and notes the other.
func (s *scanner) slash() {
	divides := s.operand
	ambiguous := s.previous == "}" || s.previous == "++" || s.previous == "--" || s.previous == "of" || s.previous == "await" ||
		s.previous == "yield" || s.afterDot && isReserved(s.previous) || s.previous == ")" && s.closed.ambiguous ||
		divides && strings.ContainsAny(s.text[s.previousEnd:s.at], "\r\n\u2028\u2029")
	if ambiguous {
		other := *s
		other.open, other.comments, other.alternatives, other.patches, other.previous = slices.Clone(s.open), nil, nil, nil, "/"
		other.readSlash(!divides)
		if !divides || other.text[other.at-1] == '/' {
			s.alternatives = append(s.alternatives, &other)
		}
	}
	s.readSlash(divides)
}

func (s *scanner) readSlash(divides bool) {
	if divides {
		s.operator('/')
	} else {
		s.skipQuoted('/')
	}
}

func (s *scanner) top() *bracket { return &s.open[len(s.open)-1] }

// skipTrivia passes over white space and comments.
func (s *scanner) skipTrivia() {
	text, at := s.text, s.at
	for at < len(text) {
		end := at
		switch c := text[at]; {
		case c <= ' ':
			for end++; end < len(text) && text[end] == ' '; {
				end++
			}
		case c == '/':
			if end, _ = commentEnd(text, at); end > at {
				s.comments = append(s.comments, Span{at, end})
			}
		case c >= utf8.RuneSelf:
			end += wideSpaceAt(text, at)
		}
		if end == at {
			break
		}
		at = end
	}
	s.at = at
}

// wideSpaceAt gives the size of the white space beyond ASCII that starts at an offset, or 0.
func wideSpaceAt(text string, at int) int {
	if r, size := utf8.DecodeRuneInString(text[at:]); unicode.IsSpace(r) || r == '\ufeff' {
		return size
	}
	return 0
}

func (s *scanner) token() {
	c := s.text[s.at]
	if isNameByte(c) || c >= utf8.RuneSelf {
		if !isDigit(c) {
			s.words++
		}
		s.word()
		return
	}
	s.at++
	switch c {
	case '\'', '"':
		s.quoted++
		s.skipQuoted(c)
	case '/':
		s.slash()
	case '`':
		s.chain++
		s.quoted++
		s.template()
	case '(', '[', '{':
		s.push(c)
	case ')', ']', '}':
		s.pop()
	case ',', ';':
		s.chain, s.operand = s.top().chain, false
	default:
		s.operator(c)
	}
}

func (s *scanner) word() {
	text, start, end := s.text, s.at, s.at
	for end < len(text) && (isNameByte(text[end]) || text[end] >= utf8.RuneSelf && wideSpaceAt(text, end) == 0) {
		end++
	}
	s.at = end
	if s.previous != "." {
		switch text[start:end] {
		case "in", "instanceof", "typeof", "void", "delete", "new", "await", "yield":
			s.chain++
			s.operand = false
			return
		case "return", "case", "else", "do", "throw", "default", "extends":
			s.chain, s.operand = s.top().chain, false
			return
		}
	}
	if s.operand || s.previous == "}" {
		s.chain = s.top().chain // two values in a row: a new statement, with no semicolon
	}
	s.operand = true
}

func (s *scanner) operator(c byte) {
	s.chain++
	switch rest := s.text[s.at:]; {
	case c == '=' && strings.HasPrefix(rest, ">"):
		s.at++
		if s.previous == ")" {
			s.top().arrowDepth = max(s.top().arrowDepth, s.closed.arrowDepth+1)
			s.reread += (s.at - s.closed.start) << s.closed.arrowDepth
		}
	case (c == '+' || c == '-') && rest != "" && rest[0] == c:
		s.at++
		return // i++ leaves a value, ++i still needs one
	}
	s.operand = false
}

func (s *scanner) push(kind byte) {
	if s.operand {
		s.chain++
	}
	b := bracket{kind: kind, start: s.at, chain: s.chain}
	switch s.previous {
	case "if", "while", "for", "with":
		b.statement, b.ambiguous = kind == '(' && !s.afterDot, s.afterDot
	case "import":
		b.isImport = kind == '(' && !s.afterDot
	case "await":
		b.ambiguous = true
	case ")", ";", "{", "}", "=>", "else", "try", "finally", "do":
		b.statement = kind == '{'
	}
	s.open = append(s.open, b)
	s.operand = false
}

func (s *scanner) pop() {
	if len(s.open) == 1 {
		return
	}
	s.closed = *s.top()
	s.open = s.open[:len(s.open)-1]
	s.top().arrowDepth = max(s.top().arrowDepth, s.closed.arrowDepth)
	s.chain, s.operand = s.closed.chain, !s.closed.statement
	if s.closed.kind == '`' {
		s.template()
	}
}

// skipQuoted passes over the rest of a string or a regular expression.
func (s *scanner) skipQuoted(quote byte) {
	s.operand = true
	for inClass := false; s.at < len(s.text); {
		c := s.text[s.at]
		s.at++
		switch {
		case c == '\\' && strings.HasPrefix(s.text[s.at:], "\r\n"):
			s.at += 2
		case c == '\\':
			s.at = min(s.at+1, len(s.text))
		case c == '\n' || c == '\r' || c == quote && !inClass:
			return
		case quote == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		}
	}
}

// template passes over a template's text, up to its end or its next ${.
func (s *scanner) template() {
	s.operand = true
	for s.at < len(s.text) {
		c := s.text[s.at]
		s.at++
		switch {
		case c == '\\':
			s.at = min(s.at+1, len(s.text))
		case c == '`':
			return
		case c == '$' && strings.HasPrefix(s.text[s.at:], "{"):
			s.at++
			s.operand = false
			s.push('`')
			return
		}
	}
}

// commentEnd returns the end of the comment at an offset, or that offset if none starts there.
func commentEnd(text string, at int) (end int, closed bool) {
	switch {
	case strings.HasPrefix(text[at:], "//"):
		return lineEnd(text, at), true
	case strings.HasPrefix(text[at:], "/*"):
		if n := strings.Index(text[at+2:], "*/"); n >= 0 {
			return at + 2 + n + 2, true
		}
		return len(text), false
	}
	return at, false
}

func lineEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; c == '\n' || c == '\r' || c == 0xE2 && (strings.HasPrefix(text[at:], "\u2028") || strings.HasPrefix(text[at:], "\u2029")) {
			break
		}
	}
	return at
}

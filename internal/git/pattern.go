package git

import (
	"strings"
	"unicode"
)

// pattern is one line of an ignore file. Git matches bytes, has no braces, and knows POSIX
// classes, in all of which the glob libraries differ from it.
type pattern struct {
	base     string // the folder that it applies below, with a final separator
	segments []segment
	anchored bool // it matches the path from base, and not the name at any depth
	negated  bool
	dirsOnly bool
}

// segment is the part of a pattern between two slashes. A nil one is **, for any number of folders.
type segment []token

// token is a star, or stands for one byte.
type token struct {
	star    bool
	literal byte
	set     *[256]bool // in place of literal
}

var anyByte = func() *[256]bool {
	var set [256]bool
	for i := range set {
		set[i] = true
	}
	return &set
}()

// parsePatterns reads an ignore file. A line that git could never match is left out.
func parsePatterns(text, base string, foldCase bool) (patterns []pattern) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{base: base}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirsOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if foldCase {
			line = lower(line)
		}
		if p.segments = parseSegments(strings.TrimPrefix(line, "/")); p.segments != nil {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// trimSpaces drops the spaces at a line's end, but for one after a backslash.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return trimmed + " "
	}
	return trimmed
}

// parseSegments gives nil for a pattern that is malformed.
func parseSegments(text string) (segments []segment) {
	current := segment{}
	for i := 0; i < len(text); i++ {
		c := text[i]
		escaped := c == '\\'
		if escaped {
			i++
			if i == len(text) {
				return nil
			}
			c = text[i]
		}
		switch {
		case c == '/':
			segments, current = append(segments, current.orAnyFolders()), segment{}
		case escaped || c != '*' && c != '?' && c != '[':
			current = append(current, token{literal: c})
		case c == '*':
			current = append(current, token{star: true})
		case c == '?':
			current = append(current, token{set: anyByte})
		default:
			set, length := parseSet(text[i+1:])
			if set == nil {
				return nil
			}
			current = append(current, token{set: set})
			i += length
		}
	}
	if current.orAnyFolders() == nil {
		return append(segments, segment{{star: true}}, nil) // a/** is what a holds, but not a itself
	}
	return append(segments, current)
}

func (s segment) orAnyFolders() segment {
	for _, t := range s {
		if !t.star {
			return s
		}
	}
	if len(s) < 2 {
		return s
	}
	return nil
}

// parseSet reads what follows a [, up to and with its ]. It gives nil if that is malformed.
func parseSet(text string) (_ *[256]bool, length int) {
	var set [256]bool
	body, negated := text, strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	if negated {
		body = text[1:]
	}
	const none = -1
	for rest, previous := body, none; rest != ""; {
		if rest[0] == ']' && len(rest) < len(body) {
			for i := range set {
				set[i] = set[i] != negated
			}
			return &set, len(text) - len(rest) + 1
		}
		if name, after, ok := cutClass(rest); ok {
			if classes[name] == nil {
				return nil, 0
			}
			for c := range rune(unicode.MaxASCII + 1) {
				set[c] = set[c] || classes[name](c)
			}
			rest, previous = after, none
		} else if rest[0] == '-' && previous != none && len(rest) > 1 && rest[1] != ']' {
			last, after := cutByte(rest[1:])
			for c := previous; c <= last; c++ {
				set[c] = true
			}
			rest, previous = after, none
		} else {
			previous, rest = cutByte(rest)
			set[previous] = true
		}
	}
	return nil, 0
}

func cutByte(text string) (c int, rest string) {
	if text[0] == '\\' && len(text) > 1 {
		text = text[1:]
	}
	return int(text[0]), text[1:]
}

// cutClass reads a leading [:name:].
func cutClass(text string) (name, rest string, ok bool) {
	inside, rest, closed := strings.Cut(text, "]")
	inside, opens := strings.CutPrefix(inside, "[:")
	name, ends := strings.CutSuffix(inside, ":")
	return name, rest, closed && opens && ends
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
func isVisible(c rune) bool      { return c != ' ' && unicode.IsPrint(c) }

var classes = map[string]func(rune) bool{
	"alnum": isAlphanumeric, "alpha": unicode.IsLetter, "cntrl": unicode.IsControl, "digit": unicode.IsDigit, "graph": isVisible,
	"lower": unicode.IsLower, "print": unicode.IsPrint, "space": unicode.IsSpace, "upper": unicode.IsUpper,
	"blank":  func(c rune) bool { return c == ' ' || c == '\t' },
	"punct":  func(c rune) bool { return isVisible(c) && !isAlphanumeric(c) },
	"xdigit": func(c rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", c) },
}

// lower folds ASCII only, as git does.
func lower(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

func (s segment) matches(name string) bool {
	return wildcard(len(s), len(name), func(i int) bool { return s[i].star }, func(i, j int) bool {
		if s[i].set != nil {
			return s[i].set[name[j]]
		}
		return s[i].literal == name[j]
	})
}

func (p *pattern) matchesPath(names []string) bool {
	return wildcard(len(p.segments), len(names),
		func(i int) bool { return p.segments[i] == nil },
		func(i, j int) bool { return p.segments[i].matches(names[j]) })
}

// wildcard matches a pattern's parts to a subject's items, where a star takes any run of them. It
// returns only to the latest star, so no pattern takes exponential time.
func wildcard(parts, items int, isStar func(part int) bool, fits func(part, item int) bool) bool {
	part, star, resume := 0, -1, 0
	for item := 0; item < items; {
		switch {
		case part < parts && isStar(part):
			star, resume = part, item
			part++
		case part < parts && fits(part, item):
			part++
			item++
		case star >= 0:
			resume++
			part, item = star+1, resume
		default:
			return false
		}
	}
	for part < parts && isStar(part) {
		part++
	}
	return part == parts
}

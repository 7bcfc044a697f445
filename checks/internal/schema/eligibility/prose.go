package eligibility

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// prose is a description or a comment, in which an author may admit something.
type prose struct {
	text  string
	cues  cue
	file  *source.File
	value *source.Value // nil for a comment
	start int           // of a comment
}

func newProse(file *source.File, v *source.Value) prose {
	return prose{text: v.Text(), cues: cuesIn(v.Text()), file: file, value: v}
}

func commentProse(file *source.File, comment source.Span) prose {
	return prose{text: file.Slice(comment), cues: cuesIn(file.Slice(comment)), start: comment.Start}
}

func (p prose) span(start, end int) source.Span {
	if p.value != nil {
		return p.file.Within(p.value, start, end)
	}
	return source.Span{Start: p.start + start, End: p.start + end}
}

// cue is a set of topics that a text touches on. One pass finds them, and most texts have none,
// so the patterns seldom run.
type cue uint8

const (
	cueOAuth cue = 1 << iota
	cueFree
	cueTenant
	cuePaid
	cueUndocumented
	cueObserved // how an endpoint was found
)

// Every match of a topic's patterns has a word that starts with one of that topic's cues.
var cuesByInitial = ['z' + 1][]struct {
	start string
	cue   cue
}{
	'a': {{"authenticated ", cueTenant}, {"anonymously", cueFree}, {"authorization code", cueOAuth}},
	'b': {{"business", cuePaid}, {"belongs to", cueTenant}},
	'c': {{"credential", cueOAuth}, {"consent ", cueOAuth}, {"commercial", cuePaid}, {"current user", cueTenant}, {"current tenant", cueTenant}, {"current workspace", cueTenant}, {"caller", cueTenant}},
	'd': {{"documented", cueUndocumented}, {"devtools", cueObserved}, {"dev tools", cueObserved}, {"developer tools", cueObserved}, {"does not ", cueFree}, {"doesn", cueFree}},
	'e': {{"enterprise", cuePaid}, {"engineered", cueUndocumented}, {"engineering", cueObserved}},
	'f': {{"free tier", cuePaid}, {"free plan", cuePaid}, {"free access", cuePaid}, {"free quota", cuePaid}},
	'h': {{"hidden ", cueUndocumented}},
	'i': {{"internal api", cueUndocumented}, {"internal endpoint", cueUndocumented}, {"internal rest ", cueUndocumented}, {"internal json ", cueUndocumented},
		{"internal web ", cueUndocumented}, {"internal graphql ", cueUndocumented}, {"internal xhr ", cueUndocumented}, {"internal ajax ", cueUndocumented}},
	'k': {{"key optional", cueFree}, {"key is optional", cueFree}},
	'l': {{"logged", cueTenant}},
	'n': {{"no ", cueFree}, {"no doc", cueUndocumented}, {"no official ", cueUndocumented}, {"no public ", cueUndocumented},
		{"non-public", cueUndocumented}, {"not required", cueFree}, {"not needed", cueFree}, {"network t", cueObserved}, {"network requests", cueObserved}},
	'o': {{"oauth", cueOAuth}},
	'p': {{"paid", cuePaid}, {"paying", cuePaid}, {"pro ", cuePaid}, {"pro-", cuePaid}, {"premium", cuePaid}, {"private ", cueUndocumented},
		{"part of the public", cueUndocumented}, {"part of the official", cueUndocumented}},
	's': {{"subscription", cuePaid}, {"scrapes", cueObserved}, {"sniffed", cueObserved}, {"signed in", cueTenant}, {"signed-in", cueTenant}},
	'u': {{"undocumented", cueUndocumented}, {"unofficial", cueUndocumented}},
	'w': {{"without", cueFree}},
	'y': {{"your ", cueTenant}},
}

// thirdLetters has, for the first two letters of each cue, a bit for its third. Few other texts share all three.
var thirdLetters = func() (table [32][32]uint32) {
	for _, cues := range cuesByInitial {
		for _, c := range cues {
			table[c.start[0]&31][c.start[1]&31] |= 1 << (c.start[2] & 31)
		}
	}
	return table
}()

// mayStartCue takes the low five bits of each letter, which are the same in either case.
func mayStartCue(a, b, c byte) bool { return thirdLetters[a&31][b&31]&(1<<(c&31)) != 0 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func cuesIn(text string) (found cue) {
	for i := range len(text) - 2 {
		if !mayStartCue(text[i], text[i+1], text[i+2]) || !isLetter(text[i]) || i > 0 && isLetter(text[i-1]) {
			continue
		}
		for _, c := range cuesByInitial[text[i]|0x20] {
			if end := i + len(c.start); end <= len(text) && strings.EqualFold(text[i:end], c.start) {
				found |= c.cue
			}
		}
	}
	return found
}

// phrase is a text pattern that raises a suspicion, unless its clause denies it or is about something else.
type phrase struct {
	rule    *rules.Rule
	cue     cue
	pattern func() *regexp.Regexp
	unless  func() *regexp.Regexp // on the clause; may be nil
	meaning string
	// If the clause is this admission, the match is proof.
	provenBy *admission
}

// lazyRegexp compiles a pattern on first use. It ignores case, except inside (?-i:…).
func lazyRegexp(pattern string) func() *regexp.Regexp { return expect.Pattern(`(?i)` + pattern) }

var (
	earlierPart = lazyRegexp(`(?s)^.*([,:—]| [-–] |\b(so|but|because|hence|therefore)\b)`)
	denied      = lazyRegexp(`\b(no|not|never|without|nor|neither|none|avoids?|unlike|instead of|rather than|replaces?|formerly|previously|whether|if)\b|n['’]t\b|` +
		`\b(that|which|who)\s+$|["“]$|\b(about|regarding|concerning|related to|(migrated|switched|moved) (away )?from) (the |an? )?$`)
	leftOut = lazyRegexp(`\b(left out|omitted|excluded|skipped|avoided|out of scope|not (yet )?(covered|exposed|used|called|wrapped|implemented)|(is|are) not included\W*$)`)
)

// leadIn is the part of a clause that governs what comes next.
func leadIn(before string) string { return before[len(earlierPart().FindString(before)):] }

func (p prose) find(phrases []phrase) (found *signal) {
	for i := range phrases {
		if f := &phrases[i]; p.cues&f.cue != 0 {
			found = strongest(found, p.first(f))
		}
	}
	return found
}

// first returns the first admission, else the first suspicion.
func (p prose) first(f *phrase) (found *signal) {
	for start, clause := range clauses(p.text) {
		if cuesIn(clause)&f.cue == 0 {
			continue
		}
		at := f.pattern().FindStringIndex(clause)
		if at == nil {
			continue
		}
		says := func(rule *rules.Rule, meaning string) *signal {
			return &signal{rule, p.span(start+at[0], start+at[1]), source.Quote(clause[at[0]:at[1]]) + " " + meaning}
		}
		switch {
		case f.provenBy != nil && p.admits(f.provenBy, start, clause):
			return says(f.provenBy.rule, f.provenBy.meaning)
		case found != nil, f.unless != nil && f.unless().MatchString(clause):
		case !denied().MatchString(leadIn(clause[:at[0]])) && !leftOut().MatchString(clause):
			found = says(f.rule, f.meaning)
		}
	}
	return found
}

// clauses splits text at the ends of sentences, at semicolons and at line breaks, with each offset.
// A line that starts in lower case continues the previous one.
func clauses(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) {
			isStop := (text[i] == '.' || text[i] == '!' || text[i] == '?') && (i+1 == len(text) || strings.IndexByte(" \r\n", text[i+1]) >= 0)
			if isStop || text[i] == ';' || text[i] == '\n' && !continues(text[i+1:]) {
				if !yield(start, text[start:i]) {
					return
				}
				start = i + 1
			}
		}
		yield(start, text[start:])
	}
}

func continues(line string) bool {
	line = strings.TrimLeft(line, " \t/*")
	return line != "" && line[0] >= 'a' && line[0] <= 'z'
}

// words splits a name or a path segment, in any casing style, into lower-case words.
func words(name string) []string {
	var found []string
	for word, rest := cutWord(name); word != ""; word, rest = cutWord(rest) {
		found = append(found, word)
	}
	return found
}

func cutWord(name string) (word, rest string) {
	name = strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	previous := ' '
	for i, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			return strings.ToLower(name[:i]), name[i:]
		}
		previous = r
	}
	return strings.ToLower(name), ""
}

// wordList is a set of words.
type wordList map[string]bool

func listOf(spaced string) wordList {
	list := wordList{}
	for word := range strings.FieldsSeq(spaced) {
		list[word] = true
	}
	return list
}

func (l wordList) has(word string) bool { return l[word] }

func (l wordList) hasWordOf(name string) bool {
	word, rest := cutWord(name)
	for word != "" && !l[word] {
		word, rest = cutWord(rest)
	}
	return word != ""
}

package source

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/js/jsregexp"
)

const maxSource = 1000 // of a pattern, in bytes

// pattern is a regular expression. It is matched only where Go's engine agrees with JavaScript's.
type pattern struct {
	source, flags string
	compiled      *regexp.Regexp
	behind        *regexp.Regexp // a lookbehind at its start; compiled is then the rest, anchored
	size          int
	matchesEmpty  bool
}

func newRegExp(at Span, source, flags string) *Value {
	v := &Value{Kind: RegExp, Span: at}
	v.state().pattern = &pattern{source: source, flags: flags}
	return v
}

// constructRegExp is new RegExp( … ).
func (c *computer) constructRegExp(in invocation) *Value {
	var source, flags string
	if first := in.argument(0); first.Kind == RegExp && !c.isOpaque(first) {
		source, flags = first.peek().pattern.source, first.peek().pattern.flags
	} else {
		require(first.Kind == String)
		source = c.wellFormed(first)
	}
	if in.argument(1).Kind != Undefined {
		flags = c.text(in.argument(1))
	}
	c.spend(len(source))
	require(source != "" && len(source) <= maxSource && !strings.ContainsAny(source, "\n\r\u2028\u2029"))
	// The check passes over the flag v and Unicode properties.
	require(jsregexp.Check(source, flags) == nil && !strings.Contains(flags, "v") && !strings.Contains(strings.ToLower(source), `\p`))
	return newRegExp(in.at, escapeSlashes(source), flags)
}

// escapeSlashes spells a pattern as a literal would, which is how its property source gives it.
func escapeSlashes(source string) string {
	var out []byte
	inClass, isEscaped := false, false
	for _, b := range []byte(source) {
		switch {
		case isEscaped:
		case b == '[', b == ']':
			inClass = b == '['
		case b == '/' && !inClass:
			out = append(out, '\\')
		}
		out, isEscaped = append(out, b), b == '\\' && !isEscaped
	}
	return string(out)
}

func (p *pattern) isGlobal() bool { return strings.Contains(p.flags, "g") }

// leadingLookbehind splits a pattern that starts with a lookbehind without groups, and has no alternatives or start anchor after it.
var leadingLookbehind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(\?<=((?:[^()\\$]|\\.)+)\)((?:[^|^*+?{]|\[\^)(?:[^|^]|\[\^)*)$`)
})

// matchesBehind tries a pattern with a lookbehind at each position in turn.
func (c *computer) matchesBehind(p *pattern, s string, all bool) (found [][]int) {
	require(isASCII(s))
	for from := 0; from <= len(s) && (all || len(found) == 0); from++ {
		c.spend(1 + len(s)*len(p.source)/bytesPerStep)
		match := p.compiled.FindStringSubmatchIndex(s[from:])
		if match == nil || !p.behind.MatchString(s[:from]) {
			continue
		}
		for i := range match {
			if match[i] >= 0 {
				match[i] += from
			}
		}
		found, from = append(found, match), max(from, match[1]-1)
	}
	return found
}

func (c *computer) compile(p *pattern) {
	require(len(p.source) <= maxSource && strings.Trim(p.flags, "gimsu") == "" && isASCII(p.source))
	source := p.source
	if parts := leadingLookbehind().FindStringSubmatch(source); parts != nil {
		behind := &pattern{source: "(?:" + parts[1] + ")$", flags: p.flags}
		require(!strings.Contains(p.flags, "m") && !strings.Contains(strings.ToLower(source), `\b`))
		c.compile(behind)
		p.behind, source = behind.compiled, "^"+parts[2]
	}
	translated := translate(source, strings.Contains(p.flags, "s"))
	for _, flag := range []string{"i", "m"} {
		if strings.Contains(p.flags, flag) {
			translated = "(?" + flag + ")" + translated
		}
	}
	c.spend(len(p.source))
	parsed, err := syntax.Parse(translated, syntax.Perl)
	require(err == nil && repeatsAlike(parsed))
	program, err := syntax.Compile(parsed.Simplify())
	require(err == nil)
	p.size, p.matchesEmpty = len(program.Inst), canBeEmpty(parsed)
	c.spend(p.size)
	p.compiled, err = regexp.Compile(translated)
	require(err == nil)
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// translate spells a pattern in Go's syntax. That refuses lookarounds and backreferences by itself.
func translate(source string, dotAll bool) string {
	var out strings.Builder
	inClass := false
	for i := 0; i < len(source); i++ {
		part := source[i : i+1]
		switch {
		case part == `\`:
			i++
			part = translateEscape(source[i], inClass)
			require(!inClass || source[i] != 's' || !strings.HasPrefix(source[i+1:], "-") || strings.HasPrefix(source[i+1:], "-]"))
			require(!inClass || source[i] != 's' || source[i-2] != '-' || source[i-3] == '[')
		case part == "[" && inClass:
			part = `\[`
		case part == "[":
			inClass = true
			require(!strings.HasPrefix(source[i:], "[]") && !strings.HasPrefix(source[i:], "[^]"))
		case part == "]":
			inClass = false
		case part == "." && !inClass && dotAll:
			part = `(?s:.)`
		case part == "." && !inClass:
			part = "[^\n\r\u2028\u2029]"
		}
		out.WriteString(part)
	}
	return out.String()
}

func translateEscape(letter byte, inClass bool) string {
	switch {
	case letter == 's' && inClass:
		return whiteSpace
	case letter == 's':
		return "[" + whiteSpace + "]"
	case letter == 'S' && !inClass:
		return "[^" + whiteSpace + "]"
	}
	require(!isNameByte(letter) || strings.IndexByte("dDwWbBnrt_$", letter) >= 0)
	return `\` + string(rune(letter))
}

// repeatsAlike is false where the engines differ: JavaScript refuses an empty turn, and clears the groups at each.
func repeatsAlike(r *syntax.Regexp) bool {
	if r.Op == syntax.OpStar || r.Op == syntax.OpPlus || r.Op == syntax.OpRepeat || r.Op == syntax.OpQuest {
		body := r.Sub[0]
		if body.Op == syntax.OpCapture {
			body = body.Sub[0]
		}
		if canBeEmpty(body) || r.Op != syntax.OpQuest && body.MaxCap() > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(r.Sub, func(sub *syntax.Regexp) bool { return !repeatsAlike(sub) })
}

func canBeEmpty(r *syntax.Regexp) bool {
	switch r.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(r.Sub, canBeEmpty)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(r.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	case syntax.OpRepeat:
		return r.Min == 0 || canBeEmpty(r.Sub[0])
	default:
		return true
	}
}

// matches finds a string or a regular expression in a text, and gives the offsets of each match and its groups.
func (c *computer) matches(sought *Value, s string, all bool) (found [][]int) {
	if sought.Kind != RegExp {
		part := c.wellFormed(sought)
		require(part != "")
		for from := 0; all || len(found) == 0; {
			i := strings.Index(s[from:], part)
			if i < 0 {
				break
			}
			c.spend(1)
			found, from = append(found, []int{from + i, from + i + len(part)}), from+i+len(part)
		}
		return found
	}
	p := sought.peek().pattern
	require(!c.isOpaque(sought))
	if p.compiled == nil {
		c.compile(p)
	}
	const maxText = 1 << 14 // to find all matches can take quadratic time
	require(len(s) <= maxText && (!all || !p.matchesEmpty))
	require(!strings.ContainsFunc(s, func(r rune) bool { return r > 0xFFFF }) || strings.Contains(p.flags, "u"))
	require(!strings.Contains(p.flags, "i") || isASCII(s))
	require(!strings.Contains(p.flags, "m") || !strings.ContainsAny(s, "\r\u2028\u2029"))
	if p.behind != nil {
		return c.matchesBehind(p, s, all)
	}
	cost := 1 + len(s)*p.size/bytesPerStep
	c.spend(cost)
	if !all {
		return p.compiled.FindAllStringSubmatchIndex(s, 1)
	}
	found = p.compiled.FindAllStringSubmatchIndex(s, (maxSteps-c.steps)*16/cost+1)
	c.spend(len(found) * cost / 16)
	c.spend(len(found))
	return found
}

// groups gives the text of a match, and then that of each of its groups.
func (c *computer) groups(s string, match []int, at Span) (groups []*Value) {
	for bounds := range slices.Chunk(match, 2) {
		if bounds[0] < 0 {
			groups = append(groups, undefinedAt(at))
		} else {
			groups = append(groups, c.newString(at, s[bounds[0]:bounds[1]]))
		}
	}
	return groups
}

// regExpMethod leaves out a global pattern, which remembers where it last matched.
func (c *computer) regExpMethod(name string, in invocation) *Value {
	require(!in.this.peek().pattern.isGlobal())
	s := c.wellFormed(in.argument(0))
	if name == "test" {
		return boolAt(in.at, len(c.matches(in.this, s, false)) > 0)
	}
	require(name == "exec")
	return c.match(s, invocation{c.newString(in.at, s), []*Value{in.this}, in.at}, false)
}

func (c *computer) match(s string, in invocation, all bool) *Value {
	sought := in.argument(0)
	require(sought.Kind == RegExp)
	p := sought.peek().pattern
	require(p.isGlobal() || !all)
	var results []*Value
	for _, match := range c.matches(sought, s, p.isGlobal()) {
		groups := c.groups(s, match, in.at)
		if p.isGlobal() && !all {
			results = append(results, groups[0])
			continue
		}
		result := c.newArray(in.at, groups)
		result.set(Field{Key: "index", Value: intAt(in.at, len(toUTF16(s[:match[0]])))})
		result.set(Field{Key: "input", Value: in.this})
		result.set(Field{Key: "groups", Value: namedGroups(p, groups, in.at)})
		results = append(results, result)
	}
	switch {
	case all:
		return c.newIterator(in.this, in.at, results)
	case len(results) == 0:
		return &Value{Kind: Null, Span: in.at}
	case p.isGlobal():
		return c.newArray(in.at, results)
	}
	return results[0]
}

func namedGroups(p *pattern, groups []*Value, at Span) *Value {
	named := undefinedAt(at)
	for i, name := range p.compiled.SubexpNames() {
		if name != "" {
			named.Kind, named.state().isBare = Object, true
			named.set(propertyKey{name: name, at: at}.field(groups[i]))
		}
	}
	return named
}

func (c *computer) replace(s string, in invocation, all bool) *Value {
	sought, replacement := in.argument(0), in.argument(1)
	if sought.Kind == RegExp {
		p := sought.peek().pattern
		require((p.isGlobal() || !all) && !strings.Contains(p.source, "(?<"))
		all = p.isGlobal()
	}
	var parts []string
	from := 0
	for _, match := range c.matches(sought, s, all) {
		parts, from = append(parts, s[from:match[0]]), match[1]
		groups := c.groups(s, match, in.at)
		if replacement.Kind == Function {
			groups = append(groups, intAt(in.at, len(c.units(c.newString(in.at, s[:match[0]])))), in.this)
			parts = append(parts, c.text(c.call(replacement, undefinedAt(in.at), groups, in.at)))
		} else {
			parts = append(parts, c.substitute(c.text(replacement), groups)...)
		}
	}
	return c.newString(in.at, append(parts, s[from:])...)
}

// substitute fills in $1, $& and $$.
func (c *computer) substitute(template string, groups []*Value) (parts []string) {
	for {
		c.spend(1)
		before, rest, _ := strings.Cut(template, "$")
		if rest == "" {
			return append(parts, template)
		}
		part := "$"
		switch sign := rest[0]; {
		case sign == '$':
			rest = rest[1:]
		case sign == '&':
			part, rest = groups[0].Str, rest[1:]
		case isDigit(sign):
			group := int(sign - '0')
			require(group > 0 && group < len(groups) && (len(rest) == 1 || !isDigit(rest[1])))
			part, rest = groups[group].Str, rest[1:]
		default:
			require(sign != '`' && sign != '\'')
		}
		parts, template = append(parts, before, part), rest
	}
}

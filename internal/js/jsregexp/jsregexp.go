// Package jsregexp tells whether JavaScript compiles a regular expression, as Node 22 does. Go's own
// syntax differs too much to stand in. It errs only toward accepting: the names of Unicode properties
// and the set operations of the v flag are not checked.
package jsregexp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Check returns nil if new RegExp( pattern, flags ) succeeds, and else an error that names the cause.
func Check(pattern, flags string) error {
	for i, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.ContainsRune(flags[:i], flag) {
			return fmt.Errorf("the flag %q is unknown or repeated", flag)
		}
	}
	p := parser{sets: strings.Contains(flags, "v"), strict: strings.ContainsAny(flags, "uv"), text: []rune(pattern)}
	if p.sets && strings.Contains(flags, "u") {
		return errors.New("the flags u and v exclude each other")
	}
	if !p.strict { // a character outside the basic plane is then two
		units := utf16.Encode(p.text)
		p.text = make([]rune, len(units))
		for i, unit := range units {
			p.text[i] = rune(unit)
		}
	}
	p.countGroups()
	return p.pattern()
}

type parser struct {
	text         []rune
	at           int
	strict, sets bool // the u or the v flag; the v flag
	groups       int
	hasNames     bool
	names        map[string]bool
	references   []string
}

const end = -1

func (p *parser) peek(ahead int) rune {
	if p.at+ahead >= len(p.text) {
		return end
	}
	return p.text[p.at+ahead]
}

func (p *parser) next() rune {
	r := p.peek(0)
	p.at++
	return r
}

func (p *parser) accept(prefix string) bool {
	for i, r := range prefix {
		if p.peek(i) != r {
			return false
		}
	}
	p.at += len(prefix)
	return true
}

// countGroups looks ahead, as an escape's meaning depends on groups that come after it.
func (p *parser) countGroups() {
	for inClass := false; p.peek(0) != end; {
		switch r := p.next(); {
		case r == '\\':
			p.at++
		case r == '[' || r == ']':
			inClass = r == '['
		case r != '(' || inClass:
		case p.peek(0) != '?':
			p.groups++
		case p.peek(1) == '<' && p.peek(2) != '=' && p.peek(2) != '!':
			p.groups++
			p.hasNames = true
		}
	}
	p.at = 0
}

func (p *parser) pattern() (err error) {
	var open []bool // for each group, whether a quantifier may follow it
	repeatable := false
	for err == nil && p.peek(0) != end {
		var isQuantifier bool
		if isQuantifier, err = p.quantifier(); isQuantifier {
			if !repeatable {
				return errors.New("a quantifier has nothing to repeat")
			}
			repeatable = false
			continue
		}
		switch r := p.next(); r {
		case '(':
			repeatable, err = p.group()
			open, repeatable = append(open, repeatable), false
		case ')':
			if len(open) == 0 {
				return errors.New("a ) closes no group")
			}
			repeatable, open = open[len(open)-1], open[:len(open)-1]
		case '|', '^', '$':
			repeatable = false
		case '[':
			repeatable, err = true, p.class()
		case '\\':
			repeatable = p.peek(0) != 'b' && p.peek(0) != 'B'
			err = p.atomEscape()
		default:
			if p.strict && strings.ContainsRune("{}]", r) {
				return fmt.Errorf("a lone %c needs a backslash under the u or v flag", r)
			}
			repeatable = true
		}
	}
	if err == nil && len(open) > 0 {
		return errors.New("a group is not closed")
	}
	for _, name := range p.references {
		if err == nil && !p.names[name] {
			return errors.New(`a \k refers to a name that no group has`)
		}
	}
	return err
}

func (p *parser) quantifier() (found bool, err error) {
	start := p.at
	switch p.next() {
	case '*', '+', '?':
		found = true
	case '{':
		minimum, hasMinimum := p.decimal()
		maximum, hasMaximum := minimum, false
		if p.accept(",") {
			maximum, hasMaximum = p.decimal()
		}
		found = hasMinimum && p.accept("}")
		if found && hasMaximum && maximum < minimum {
			err = errors.New("the numbers in a {} quantifier are out of order")
		}
	}
	if found {
		p.accept("?")
	} else {
		p.at = start
	}
	return found, err
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (p *parser) decimal() (n int64, found bool) {
	const limit = 1<<31 - 1
	for isDigit(p.peek(0)) {
		n, found = min(n*10+int64(p.next()-'0'), limit), true
	}
	return n, found
}

func (p *parser) group() (repeatable bool, err error) {
	switch {
	case p.peek(0) != '?', p.accept("?:"):
		return true, nil
	case p.accept("?="), p.accept("?!"):
		return !p.strict, nil
	case p.accept("?<="), p.accept("?<!"):
		return false, nil
	case !p.accept("?<"):
		return false, errors.New("a group starts with (? in a form that JavaScript lacks, such as (?i) or (?P<name>")
	}
	name, err := p.name()
	if err == nil && p.names[name] {
		return false, errors.New("two groups have the same name")
	}
	if p.names == nil {
		p.names = map[string]bool{}
	}
	p.names[name] = true
	return true, err
}

// name reads a group's name and the > after it.
func (p *parser) name() (string, error) {
	var name []rune
	for len(name) == 0 || !p.accept(">") {
		r := p.next()
		if r == '\\' && p.accept("u") {
			r, _ = p.unicodeEscape(true)
		}
		if r != '$' && r != '_' && !unicode.IsLetter(r) && r <= unicode.MaxASCII && (len(name) == 0 || !isDigit(r)) {
			return "", errors.New("a group's name is not an identifier")
		}
		name = append(name, r)
	}
	return string(name), nil
}

func (p *parser) class() error {
	if p.sets {
		return p.nestedClass()
	}
	p.accept("^")
	for !p.accept("]") {
		from, err := p.classAtom()
		if err != nil {
			return err
		}
		if p.peek(0) != '-' || p.peek(1) == ']' {
			continue
		}
		p.at++
		switch to, err := p.classAtom(); {
		case err != nil:
			return err
		case from == manyCharacters || to == manyCharacters:
			if p.strict {
				return errors.New("a range in a character class has a class for an end")
			}
		case from > to:
			return errors.New("a range in a character class is out of order")
		}
	}
	return nil
}

var errOpenClass = errors.New("a character class is not closed")

func (p *parser) nestedClass() error {
	for depth := 1; depth > 0; {
		switch p.next() {
		case end:
			return errOpenClass
		case '\\':
			p.at++
		case '[':
			depth++
		case ']':
			depth--
		}
	}
	return nil
}

func (p *parser) classAtom() (rune, error) {
	switch r := p.next(); {
	case r == end:
		return 0, errOpenClass
	case r != '\\':
		return r, nil
	case p.accept("b"):
		return '\b', nil
	case p.accept("-"):
		return '-', nil
	case !p.strict && p.peek(0) == 'c' && (isDigit(p.peek(1)) || p.peek(1) == '_'):
		p.at++
		return p.next() % 32, nil
	}
	return p.characterEscape()
}

func (p *parser) atomEscape() error {
	switch r := p.peek(0); {
	case r == 'b' || r == 'B':
		p.at++
		return nil
	case p.strict && isDigit(r) && r != '0':
		if n, _ := p.decimal(); n > int64(p.groups) {
			return errors.New("a back reference has a number that no group has")
		}
		return nil
	case (p.strict || p.hasNames) && p.accept("k<"):
		name, err := p.name()
		p.references = append(p.references, name)
		return err
	}
	_, err := p.characterEscape()
	return err
}

// manyCharacters stands for an escape such as \d.
const manyCharacters = -2

// characterEscape reads what follows a backslash. Without the u flag, nearly any character may.
func (p *parser) characterEscape() (rune, error) {
	r := p.next()
	value, valid := r, true
	switch {
	case r == end:
		return 0, errors.New("it ends in a backslash")
	case strings.ContainsRune("dDsSwW", r):
		value = manyCharacters
	case strings.ContainsRune("tnvfr", r):
		value = '\t' + rune(strings.IndexRune("tnvfr", r))
	case r == 'c' && 'a' <= p.peek(0)|' ' && p.peek(0)|' ' <= 'z':
		value = p.next() % 32
	case r == 'c':
		p.at--
		value, valid = '\\', false
	case r == 'x':
		value, valid = p.hex(2, r)
	case r == 'u':
		value, valid = p.unicodeEscape(p.strict)
	case '0' <= r && r <= '7':
		value, valid = r-'0', r == '0' && !isDigit(p.peek(0))
		for digits := 1; digits < 3 && value < 32 && '0' <= p.peek(0) && p.peek(0) <= '7'; digits++ {
			value = value*8 + p.next() - '0'
		}
	case p.strict && (r == 'p' || r == 'P'):
		value, valid = manyCharacters, p.property()
	case r == 'k' && p.hasNames:
		return 0, errors.New(`a \k has no group's name after it`)
	default:
		valid = strings.ContainsRune(`^$\.*+?()[]{}|/`, r)
	}
	if p.strict && !valid {
		return 0, fmt.Errorf("the escape of %q is not valid under the u or v flag", r)
	}
	return value, nil
}

func (p *parser) hex(digits int, otherwise rune) (rune, bool) {
	if p.at+digits <= len(p.text) {
		if n, err := strconv.ParseUint(string(p.text[p.at:p.at+digits]), 16, 31); err == nil && n <= unicode.MaxRune {
			p.at += digits
			return rune(n), true
		}
	}
	return otherwise, false
}

func (p *parser) unicodeEscape(strict bool) (rune, bool) {
	if strict && p.accept("{") {
		digits := 0
		for p.peek(digits) != '}' && p.peek(digits) != end {
			digits++
		}
		r, valid := p.hex(digits, end)
		return r, valid && p.accept("}")
	}
	r, valid := p.hex(4, 'u')
	if after := p.at; valid && strict && p.accept(`\u`) {
		low, _ := p.hex(4, 0)
		if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
			return pair, true
		}
		p.at = after
	}
	if !valid && strict {
		return end, false
	}
	return r, valid
}

func (p *parser) property() bool {
	if !p.accept("{") {
		return false
	}
	start := p.at
	for r := p.peek(0); r == '_' || r == '=' || isDigit(r) || unicode.IsLetter(r); r = p.peek(0) {
		p.at++
	}
	return p.at > start && p.accept("}")
}

package source

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// whiteSpace is what trim removes and \s matches.
const whiteSpace = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// units gives the UTF-16 of a value's text, which is what JavaScript's indexes count.
func (c *computer) units(v *Value) []uint16 { return toUTF16(c.text(v)) }

func (c *computer) fromUnits(at Span, units []uint16) *Value {
	var out []byte
	for _, unit := range units {
		out = appendUnit(out, rune(unit))
	}
	return c.newString(at, string(out))
}

// wellFormed gives a text without half a surrogate pair, which Go can search as JavaScript does.
func (c *computer) wellFormed(v *Value) string {
	s := c.text(v)
	require(utf8.ValidString(s))
	return s
}

func (c *computer) stringMethod(name string, in invocation) *Value {
	s, at := c.wellFormed(in.this), in.at
	switch name {
	case "toString", "valueOf":
		return in.this
	case "toUpperCase":
		require(hasSimpleCase(s))
		return c.newString(at, strings.ToUpper(s))
	case "toLowerCase":
		require(hasSimpleCase(strings.ReplaceAll(s, "ß", "")))
		return c.newString(at, strings.ToLower(s))
	case "trim":
		return c.newString(at, strings.Trim(s, whiteSpace))
	case "trimStart":
		return c.newString(at, strings.TrimLeft(s, whiteSpace))
	case "trimEnd":
		return c.newString(at, strings.TrimRight(s, whiteSpace))
	case "concat":
		parts := []string{s}
		for _, argument := range in.arguments {
			parts = append(parts, c.text(argument))
		}
		return c.newString(at, parts...)
	case "repeat":
		count := c.integer(in.argument(0), 0)
		require(count >= 0 && count <= MaxFileSize/max(1, len(s)))
		return c.newString(at, strings.Repeat(s, count))
	case "includes", "startsWith", "endsWith", "indexOf", "lastIndexOf":
		require(len(in.arguments) == 1 && in.argument(0).Kind != RegExp)
		return findText(name, s, c.wellFormed(in.argument(0)), at)
	case "search":
		require(in.argument(0).Kind == RegExp)
		if found := c.matches(in.argument(0), s, false); len(found) > 0 {
			return intAt(at, len(toUTF16(s[:found[0][0]])))
		}
		return intAt(at, -1)
	case "split":
		return c.split(s, in)
	case "replace", "replaceAll":
		return c.replace(s, in, name == "replaceAll")
	case "match", "matchAll":
		return c.match(s, in, name == "matchAll")
	}
	return c.unitMethod(name, in)
}

// hasSimpleCase reports whether each character changes case by itself, and alike in every version of Unicode.
func hasSimpleCase(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		isLatinOrCyrillic := r < 0x17F && !strings.ContainsRune("ßİŉ", r) || r >= 0x400 && r < 0x460
		return !isLatinOrCyrillic && (!unicode.In(r, unicode.P, unicode.S, unicode.Z, unicode.Lo) || unicode.SimpleFold(r) != r)
	})
}

func findText(method, s, part string, at Span) *Value {
	offset := strings.Index(s, part)
	switch method {
	case "includes":
		return boolAt(at, offset >= 0)
	case "startsWith":
		return boolAt(at, offset == 0)
	case "endsWith":
		return boolAt(at, strings.HasSuffix(s, part))
	case "lastIndexOf":
		offset = strings.LastIndex(s, part)
	}
	if offset < 0 {
		return intAt(at, -1)
	}
	return intAt(at, len(toUTF16(s[:offset])))
}

// unitMethod has the methods of strings that take an index or a length.
func (c *computer) unitMethod(name string, in invocation) *Value {
	units, first, second := c.units(in.this), in.argument(0), in.argument(1)
	length := len(units)
	switch name {
	case "slice":
		from, to := c.position(first, length, 0), c.position(second, length, length)
		return c.fromUnits(in.at, units[from:max(from, to)])
	case "substring":
		from, to := max(0, min(c.integer(first, 0), length)), max(0, min(c.integer(second, length), length))
		return c.fromUnits(in.at, units[min(from, to):max(from, to)])
	case "substr":
		from := c.position(first, length, 0)
		count := max(0, min(c.integer(second, length), length-from))
		return c.fromUnits(in.at, units[from:from+count])
	case "charCodeAt":
		i := c.integer(first, 0)
		if i < 0 || i >= length {
			return numberAt(in.at, math.NaN())
		}
		return intAt(in.at, int(units[i]))
	case "charAt":
		i := c.integer(first, 0)
		if i < 0 || i >= length {
			return c.newString(in.at)
		}
		return c.fromUnits(in.at, units[i:i+1])
	case "at":
		i := c.fromEitherEnd(first, length)
		if i < 0 || i >= length {
			return undefinedAt(in.at)
		}
		return c.fromUnits(in.at, units[i:i+1])
	case "padStart", "padEnd":
		filler := []uint16{' '}
		if second.Kind != Undefined {
			filler = c.units(second)
		}
		missing := max(0, c.integer(first, 0)-length)
		require(len(filler) > 0)
		c.spendText(missing)
		padding := slices.Repeat(filler, missing/len(filler)+1)[:missing]
		if name == "padStart" {
			return c.fromUnits(in.at, slices.Concat(padding, units))
		}
		return c.fromUnits(in.at, slices.Concat(units, padding))
	}
	panic(notFollowed{})
}

func (c *computer) split(s string, in invocation) *Value {
	separator := in.argument(0)
	require(separator.Kind == String || separator.Kind == RegExp)
	var parts []*Value
	if separator.Kind == String && c.text(separator) == "" {
		for unit := range slices.Chunk(toUTF16(s), 1) {
			parts = append(parts, c.fromUnits(in.at, unit))
		}
	} else {
		from := 0
		for _, match := range c.matches(separator, s, true) {
			parts = append(parts, c.newString(in.at, s[from:match[0]]))
			parts, from = append(parts, c.groups(s, match, in.at)[1:]...), match[1]
		}
		parts = append(parts, c.newString(in.at, s[from:]))
	}
	limit := c.integer(in.argument(1), len(parts))
	require(limit >= 0 && limit < math.MaxInt32)
	return c.newArray(in.at, parts[:min(limit, len(parts))])
}

func (c *computer) numberMethod(name string, in invocation) *Value {
	if name == "toString" && len(in.arguments) == 0 {
		return c.newString(in.at, c.text(in.this))
	}
	if name == "toLocaleString" { // only this locale is sure to be there, and to stay as it is
		require(len(in.arguments) == 1 && c.text(in.argument(0)) == "en-US")
		n := in.this.Num
		require(n == math.Trunc(n) && n > 0 && n <= maxSafeInteger)
		digits := formatNumber(n)
		for i := len(digits) - 3; i > 0; i -= 3 {
			digits = digits[:i] + "," + digits[i:]
		}
		return c.newString(in.at, digits)
	}
	n, digits := in.this.Num, c.integer(in.argument(0), 0)
	require(name == "toFixed" && digits >= 0 && digits <= 20 && math.Abs(n) < 1e21 && (n != 0 || !math.Signbit(n)))
	// Go rounds a tie to even, and JavaScript away from zero.
	exact := strings.TrimRight(strconv.FormatFloat(n, 'f', 1074, 64), "0")
	if _, fraction, _ := strings.Cut(exact, "."); len(fraction) == digits+1 && fraction[digits] == '5' {
		n = math.Nextafter(n, 2*n)
		require(math.Abs(n-in.this.Num) < math.Pow10(-digits-1))
	}
	return c.newString(in.at, strconv.FormatFloat(n, 'f', digits, 64))
}

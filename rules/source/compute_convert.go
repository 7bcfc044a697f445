package source

import (
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// conversion has the global functions that read a number or a date from text, or escape it for a URL.
func (c *computer) conversion(name string, in invocation) *Value {
	s, at := c.wellFormed(in.argument(0)), in.at
	switch name {
	case "parseFloat", "Number.parseFloat":
		n, _ := c.leadingNumber(strings.TrimLeft(s, whiteSpace))
		return numberAt(at, n)
	case "parseInt", "Number.parseInt":
		return numberAt(at, leadingInteger(strings.TrimLeft(s, whiteSpace), c.integer(in.argument(1), 0)))
	case "Date.parse":
		return numberAt(at, float64(parseISODate(s).UnixMilli()))
	case "encodeURIComponent":
		return c.newString(at, percentEncode(s, "-_.!~*'()"))
	case "encodeURI":
		return c.newString(at, percentEncode(s, "-_.!~*'();/?:@&=+$,#"))
	}
	decoded, err := url.PathUnescape(s)
	require(name == "decodeURIComponent" && err == nil && utf8.ValidString(decoded))
	return c.newString(at, decoded)
}

var decimalPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)`)
})

// leadingNumber is parseFloat, and also tells whether the number is all of the text.
func (c *computer) leadingNumber(s string) (n float64, isWhole bool) {
	prefix := decimalPrefix().FindString(s)
	if prefix == "" {
		return math.NaN(), false
	}
	c.spend(len(prefix) / 4)
	n, err := strconv.ParseFloat(prefix, 64)
	require(err == nil)
	return n, prefix == s
}

// textAsNumber is Number( text ), except in another base than ten.
func (c *computer) textAsNumber(s string) float64 {
	s = strings.Trim(s, whiteSpace)
	if s == "" {
		return 0
	}
	if n, isWhole := c.leadingNumber(s); isWhole {
		return n
	}
	require(s[0] != '0' || !strings.ContainsAny(s[1:2], "xXoObB"))
	return math.NaN()
}

// leadingInteger is parseInt, as far as no engine rounds its result.
func leadingInteger(s string, radix int) float64 {
	require(radix == 0 || radix >= 2 && radix <= 36)
	s, isNegative := strings.CutPrefix(s, "-")
	if !isNegative {
		s = strings.TrimPrefix(s, "+")
	}
	if (radix == 0 || radix == 16) && (strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X")) {
		s, radix = s[len("0x"):], 16
	} else if radix == 0 {
		radix = 10
	}
	digits := "0123456789abcdefghijklmnopqrstuvwxyz"[:radix]
	s = strings.TrimSuffix(s, strings.TrimLeft(s, digits+strings.ToUpper(digits)))
	if s == "" {
		return math.NaN()
	}
	n, err := strconv.ParseInt(s, radix, 64)
	require(err == nil && n <= maxSafeInteger)
	if isNegative {
		return -float64(n)
	}
	return float64(n)
}

// parseISODate takes only a valid date in UTC, as any other depends on the engine or on the time zone.
func parseISODate(s string) time.Time {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04Z", "2006-01-02T15:04:05Z", "2006-01-02T15:04:05.000Z", "2006-01-02T15:04:05.999999999Z"} {
		// Go reads more than a layout says, such as an hour of one digit.
		if date, err := time.Parse(layout, s); err == nil && date.Format(layout) == s {
			return date
		}
	}
	panic(notFollowed{})
}

// percentEncode escapes all but letters, digits and the given marks.
func percentEncode(s, marks string) string {
	var out []byte
	for _, b := range []byte(s) {
		if isDigit(b) || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || strings.IndexByte(marks, b) >= 0 {
			out = append(out, b)
		} else {
			out = append(out, '%', "0123456789ABCDEF"[b>>4], "0123456789ABCDEF"[b&15])
		}
	}
	return string(out)
}

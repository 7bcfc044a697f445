package notation

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowvet/flowvet/rules/source"
)

// Credentials finds the user name and password in a URL, for which fetch refuses it.
func Credentials(text string) (at source.Span, found bool) {
	if !strings.Contains(text, "@") {
		return at, false
	}
	u := SplitURL(text)
	if u.Scheme == "" {
		return at, false
	}
	start := len(u.Scheme) + len("://")
	end := strings.LastIndexByte(text[:len(text)-len(u.Rest)], '@')
	if end <= start || text[start:end] == ":" {
		return at, false
	}
	return source.Span{Start: start, End: end}, true
}

// SwallowsPath reports whether a root ends in a query value that a path would become part of. It is false
// where the query is how the server takes a path, as in "?route=/v2", "?url=" and "index.php?/api".
func SwallowsPath(root string) bool {
	_, query, _ := strings.Cut(root, "?")
	last := query[strings.LastIndexByte(query, '&')+1:]
	takesPath := last == "" || strings.HasSuffix(last, "=") || strings.Contains(last, "/") || strings.Contains(strings.ToUpper(last), "%2F")
	return !takesPath
}

// PercentDecoded decodes a text that looks like the work of a percent-encoder. Other uses of the sign,
// such as "100%", the pattern "%bee%" or a whole URL that is passed as a value, do not.
func PercentDecoded(text string) (decoded string, isEncoded bool) {
	if !strings.Contains(text, "%") || strings.Contains(text, " ") || strings.Contains(text, "://") {
		return "", false
	}
	decoded, err := url.PathUnescape(text)
	if err != nil || !utf8.ValidString(decoded) {
		return "", false
	}
	for _, escape := range strings.Split(text, "%")[1:] {
		char, _ := url.PathUnescape("%" + escape[:2]) // all of the text could be decoded
		isControl := char[0] < ' ' && !unicode.IsSpace(rune(char[0]))
		if IsAlphanumeric(char[0]) || isControl {
			return "", false
		}
	}
	return decoded, true
}

// Delimiter gives the character of an insert's value that ends its part of the URL, as FlowMCP does not
// escape it, or "". before and after are the URL around the slot. A value may be meant to bring its own
// "/", or whole pairs of a query.
func Delimiter(before, value, after string) string {
	if strings.Contains(value, "#") {
		return "#"
	}
	if strings.Contains(before, "?") {
		for _, pair := range strings.Split(value, "&")[1:] {
			if strings.HasSuffix(before, "=") && !strings.Contains(pair, "=") {
				return "&"
			}
		}
		return ""
	}
	_, query, hasQuery := strings.Cut(value, "?")
	if endsURL := after == "" || after[0] == '&'; hasQuery && (!endsURL || !strings.Contains(query, "=")) {
		return "?"
	}
	return ""
}

// QueryOf decodes the query in a path, without the pairs that are not well formed.
func QueryOf(path string) url.Values {
	_, query, hasQuery := strings.Cut(path, "?")
	if !hasQuery || strings.Contains(path, "#") {
		return nil
	}
	values, _ := url.ParseQuery(query) // it still gives the other pairs
	return values
}

// WithoutQuery takes some keys out of the query in a path.
func WithoutQuery(path string, keys map[string]bool) string {
	if len(keys) == 0 {
		return path
	}
	path, query, _ := strings.Cut(path, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		written, _, _ := strings.Cut(pair, "=")
		key, _ := url.QueryUnescape(written) // one that is not well formed is not among the keys
		return keys[key]
	})
	if len(pairs) == 0 {
		return path
	}
	return path + "?" + strings.Join(pairs, "&")
}

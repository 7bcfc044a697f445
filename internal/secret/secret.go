// Package secret finds the tokens of well-known providers in text, and keeps them out of what flowvet prints.
package secret

import (
	"slices"
	"strings"
)

// Token is a provider's token in a text. From Start to Body is the prefix that all such tokens have.
type Token struct {
	Start, Body, End int
	Kind             string // with its article
}

// format is a family of tokens: a prefix, then a body of some length. Keys that are meant to be
// published, such as Stripe's pk_live_, are left out.
type format struct {
	kind     string
	prefixes string // with spaces between them
	min, max int    // of the body; no max is 0
	marks    string // what the body may have besides letters and digits
	upper    bool   // it has no lower case
}

var formats = []format{
	{kind: "a GitHub token", prefixes: "ghp_ gho_ ghu_ ghs_ ghr_", min: 36},
	{kind: "a GitHub token", prefixes: "github_pat_", min: 50, marks: "_"},
	{kind: "a GitLab token", prefixes: "glpat-", min: 20, marks: "_-"},
	{kind: "an AWS access key", prefixes: "AKIA ASIA", min: 16, max: 16, upper: true},
	{kind: "a Google API key", prefixes: "AIza", min: 35, max: 35, marks: "_-"},
	{kind: "a Google OAuth secret", prefixes: "GOCSPX-", min: 28, marks: "_-"},
	{kind: "an Anthropic key", prefixes: "sk-ant-", min: 32, marks: "_-"},
	{kind: "an OpenRouter key", prefixes: "sk-or-v1-", min: 32},
	{kind: "an OpenAI key", prefixes: "sk-proj- sk-svcacct- sk-admin-", min: 32, marks: "_-"},
	{kind: "an OpenAI key", prefixes: "sk-", min: 32},
	{kind: "a Stripe key", prefixes: "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", min: 24},
	{kind: "a Slack token", prefixes: "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", min: 24, marks: "-"},
	{kind: "an npm token", prefixes: "npm_", min: 36, max: 36},
	{kind: "a PyPI token", prefixes: "pypi-AgEI", min: 50, marks: "_-"},
	{kind: "a Hugging Face token", prefixes: "hf_", min: 34, max: 40},
	{kind: "a SendGrid key", prefixes: "SG.", min: 66, max: 66, marks: "._-"},
	{kind: "a Mapbox token", prefixes: "sk.eyJ", min: 60, marks: "._-"},
	{kind: "a Shopify token", prefixes: "shpat_ shpca_ shppa_ shpss_", min: 32},
	{kind: "a DigitalOcean token", prefixes: "dop_v1_ doo_v1_", min: 64},
	{kind: "a Groq key", prefixes: "gsk_", min: 48},
	{kind: "a Perplexity key", prefixes: "pplx-", min: 48},
	{kind: "a Linear key", prefixes: "lin_api_", min: 40},
	{kind: "a Notion token", prefixes: "ntn_", min: 40},
	{kind: "a Postman key", prefixes: "PMAK-", min: 59, marks: "-"},
}

// shortest is the length of the shortest token.
const shortest = 20

// inToken is 1 for each byte that a token may have.
var inToken = func() (table [256]uint8) {
	for c := range table {
		if isAlphanumeric(byte(c)) || c == '_' || c == '-' || c == '.' {
			table[c] = 1
		}
	}
	return table
}()

type prefix struct {
	text string
	*format
}

var byFirstByte = func() (table [128][]prefix) {
	for i := range formats {
		for text := range strings.FieldsSeq(formats[i].prefixes) {
			table[text[0]] = append(table[text[0]], prefix{text, &formats[i]})
		}
	}
	return table
}()

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z' }

// Find returns the tokens in a text, in order.
func Find(text string) (tokens []Token) {
	// Every file goes through here, so it only takes samples, at steps so short that each token holds a whole one.
	const step = shortest - sampleLength + 1
	for at := 0; at+sampleLength <= len(text); at += step {
		if !isSampleInToken(text[at : at+sampleLength]) {
			continue
		}
		start, end := at, at+sampleLength
		for start > 0 && inToken[text[start-1]] == 1 {
			start--
		}
		for end < len(text) && inToken[text[end]] == 1 {
			end++
		}
		tokens = appendFromWord(tokens, text[:end], start)
		at = end - sampleLength
	}
	return tokens
}

const sampleLength = 10

// isSampleInToken has no branch, as the processor could not predict one.
func isSampleInToken(s string) bool {
	return inToken[s[9]]&inToken[s[8]]&inToken[s[7]]&inToken[s[6]]&inToken[s[5]]&
		inToken[s[4]]&inToken[s[3]]&inToken[s[2]]&inToken[s[1]]&inToken[s[0]] == 1
}

// appendFromWord finds the tokens in the long word that ends a text.
func appendFromWord(tokens []Token, text string, start int) []Token {
	for at := start; at+shortest <= len(text); at++ {
		candidates := byFirstByte[text[at]]
		if candidates == nil || !startsWord(text, at) {
			continue
		}
		for _, p := range candidates {
			if !strings.HasPrefix(text[at:], p.text) {
				continue
			}
			body := at + len(p.text)
			if length := p.bodyLength(text[body:]); length > 0 {
				if !isPlaceholder(text[body : body+length]) {
					tokens = append(tokens, Token{at, body, body + length, p.kind})
				}
				at = body + length - 1
				break
			}
		}
	}
	return tokens
}

// startsWord also allows for a token right after an escape, such as \n or %20.
func startsWord(text string, at int) bool {
	return at == 0 || !isAlphanumeric(text[at-1]) || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
}

// bodyLength is 0 unless a text starts with a body of the format.
func (f *format) bodyLength(text string) int {
	n := 0
	for n < len(text) && (isAlphanumeric(text[n]) || strings.IndexByte(f.marks, text[n]) >= 0) && (f.max == 0 || n < f.max) {
		n++
	}
	if n < f.min || n < len(text) && isAlphanumeric(text[n]) || f.upper && strings.ToUpper(text[:n]) != text[:n] {
		return 0
	}
	return n
}

// isPlaceholder reports whether a body is one that documentation shows in place of a real one.
func isPlaceholder(body string) bool {
	body = strings.ToLower(body)
	return slices.ContainsFunc([]string{"xxxxxxxx", "0000000000000000", "example", "placeholder", "your_", "your-"}, func(word string) bool {
		return strings.Contains(body, word)
	})
}

// Mask replaces the body of each token with as many asterisks, so that every offset stays as it is.
func Mask(text string) string { return maskFound(text, Find(text)) }

// maskFound is [Mask] for a text whose tokens have been found.
func maskFound(text string, tokens []Token) string {
	if len(tokens) == 0 {
		return text
	}
	masked := []byte(text)
	for _, token := range tokens {
		for i := token.Body; i < token.End; i++ {
			masked[i] = '*'
		}
	}
	return string(masked)
}

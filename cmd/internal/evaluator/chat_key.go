package evaluator

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// apiKey is a server's key, and the means to take it out of what that server says.
type apiKey struct {
	value string
	echo  *regexp.Regexp // nil without a key
}

func newAPIKey(value string) (apiKey, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return apiKey{}, nil
	}
	var pattern strings.Builder
	for _, r := range value {
		if r <= ' ' || r > '~' {
			return apiKey{}, errors.New(KeyVariable + ` holds a space, a line break or a character outside ASCII; expected the key alone, without "Bearer"`)
		}
		// An echo may be escaped for JSON, a URL or HTML.
		fmt.Fprintf(&pattern, `(?:\\*%s|(?i:\\+u%04[2]x|%%%02[2]x|&#x0*%[2]x;)|&#0*%[2]d;)`, regexp.QuoteMeta(string(r)), r)
	}
	echo, err := regexp.Compile(pattern.String())
	if err != nil {
		return apiKey{}, errors.New(KeyVariable + " is too long to be a key")
	}
	return apiKey{value: value, echo: echo}, nil
}

// shortestSecret is the length from which a key, or a piece of one, is no ordinary word.
const shortestSecret = 12

// hide takes out the key and each long piece of it, as an error may quote a key that it has cut.
func (k apiKey) hide(text string) string {
	text = k.hideWhole(text)
	var out strings.Builder
	for i := 0; i < len(text); {
		end := i + shortestSecret
		if end > len(text) || !strings.Contains(k.value, text[i:end]) {
			out.WriteByte(text[i])
			i++
			continue
		}
		for end < len(text) && strings.Contains(k.value, text[i:end+1]) {
			end++
		}
		out.WriteString("[key]")
		i = end
	}
	return out.String()
}

func (k apiKey) hideWhole(text string) string {
	if k.echo == nil {
		return text
	}
	return k.echo.ReplaceAllLiteralString(text, "[key]")
}

// hideInAnswer spares a short word of the request itself, such as "test". Local servers take any such
// key, and hiding it would break the answer's ids.
func (k apiKey) hideInAnswer(text string, request *Request) string {
	if len(k.value) < shortestSecret && strings.Contains(request.Model+request.Prompt+string(request.ResponseSchema), k.value) {
		return text
	}
	return k.hideWhole(text)
}

// quote hides the key before the text is cut, which could leave a part of it.
func (k apiKey) quote(text string) string { return excerpt(k.hide(strings.TrimSpace(text))) }

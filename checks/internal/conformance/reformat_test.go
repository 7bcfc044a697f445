package conformance

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// token is a token of JavaScript, or a comment, with the white space before it.
type token struct {
	space, text string
	start       int
}

var (
	plainToken = regexp.MustCompile(`^(?:(?://|#!).*|/\*(?s:.*?)\*/|'(?:[^'\\]|\\(?s:.))*'|"(?:[^"\\]|\\(?s:.))*"|\.?\d(?:[eE][-+]|[\w.])*|#?[\w$\pL\\]+|` +
		`\.\.\.|\?\.|=>|\+\+|--|(?:[=!]=|<<|>>>?|&&|\|\||\?\?|\*\*|[-+*/%&|^<>])=?|(?s:.))`)
	regexpToken   = regexp.MustCompile(`^/(?:[^/*\\\[\n]|\\.|\[(?:[^\]\\]|\\.)*\])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\]|\\.)*\])*/\w*`)
	templateToken = regexp.MustCompile("^[`}](?:[^\\\\]|\\\\(?s:.))*?(?:`|\\$\\{)")
)

// tokenize splits a module. It tells a regular expression from a division by the token before it.
func tokenize(text string) (tokens []token) {
	var braces []string // the open ones: "{", or the part of a template that ends in "${"
	previous := ";"
	for at := 0; at < len(text); {
		rest := strings.TrimLeft(text[at:], " \t\r\n\ufeff")
		start := len(text) - len(rest)
		found := plainToken.FindString(rest)
		resumesTemplate := false
		if found == "}" && len(braces) > 0 {
			resumesTemplate = braces[len(braces)-1] != "{"
			braces = braces[:len(braces)-1]
		}
		if (found == "`" || resumesTemplate) && templateToken.MatchString(rest) {
			found = templateToken.FindString(rest)
		} else if (previous == "return" || strings.ContainsAny(previous[len(previous)-1:], "(,=:[!&|?{;>")) && regexpToken.MatchString(rest) {
			found = regexpToken.FindString(rest)
		}
		if !isComment(found) && found != "" {
			previous = found
			if strings.HasSuffix(found, "{") {
				braces = append(braces, found)
			}
		}
		tokens = append(tokens, token{text[at:start], found, start})
		at = start + len(found)
	}
	return tokens
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "#!")
}

var (
	comments = []string{
		"add the page to the url", "the body of this search", "fetch it with POST", "struct.url = url", "const { url } = payload", "typeof", "case",
		"method: 'DELETE' ===", "sharedLists.seaPorts.sort()", "response.split( ',' )", "payload.serverParams.KEY", "it's a `${", "Object.freeze", "[", ") => {",
		"import fs from 'fs'", "process.env", "async function", "etc.", strings.Repeat("long ", 50),
	}
	// A line break after or before one of these ends no statement.
	continuesAfter  = strings.Fields("( [ { , . ?. : = => + += === !== == != && || ?? typeof instanceof new const let case")
	continuesBefore = strings.Fields(") ] } , . ?. : === !== && || ??")
	punctuation     = strings.Fields("( ) [ ] { } , :")
)

// reformat writes tokens with other white space, other quotes and more comments. It gives their new offsets too.
func reformat(tokens []token, random *rand.Rand) (text string, moved []token) {
	var b strings.Builder
	previous := "//"
	for _, t := range tokens {
		if !isComment(previous) && !isComment(t.text) { // a sentence may run over several comments
			t.space = otherSpace(previous, t, random)
		}
		if inner := strings.Trim(t.text, `'"`); len(inner) == len(t.text)-2 && !isComment(t.text) && !strings.ContainsAny(inner, "'\"`\\$") {
			quotes := `'"`
			if previous == "(" || previous == "=" || previous == "===" {
				quotes += "`"
			}
			quote := string(quotes[random.IntN(len(quotes))])
			t.text = quote + inner + quote
		}
		b.WriteString(t.space)
		t.start, previous = b.Len(), t.text
		b.WriteString(t.text)
		moved = append(moved, t)
	}
	return b.String(), moved
}

func otherSpace(previous string, next token, random *rand.Rand) string {
	comment := comments[random.IntN(len(comments))]
	mayBreak := slices.Contains(continuesAfter, previous) || slices.Contains(continuesBefore, next.text)
	mustBreak := !mayBreak && strings.Contains(next.space, "\n")
	choices := []string{next.space, next.space + " /* " + comment + " */ "}
	if mayBreak || mustBreak {
		choices = append(choices, "\n", "\r\n\t", " // "+comment+"\n")
	}
	if !mustBreak {
		choices = append(choices, " ")
	}
	if !mustBreak && (slices.Contains(punctuation, previous) || slices.Contains(punctuation, next.text)) {
		choices = append(choices, "")
	}
	return choices[random.IntN(len(choices))]
}

package eligibility

import (
	"regexp"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// admission is the closed list of sentences in which an author plainly states a fault of this endpoint.
// No other wording is an error. The pattern is a whole sentence, so it needs no exceptions: one that goes
// on in another way, as in "Requires OAuth or a key", is not on the list.
type admission struct {
	rule     *rules.Rule
	sentence func() *regexp.Regexp
	meaning  string
}

const (
	thisEndpoint = `this (endpoint|tool|api|schema) `
	// oauthDetail is a word that can say which kind of OAuth is needed, and cannot limit the need.
	oauthDetail = `(an?|the|with|and|by|from|via|valid|user(['’]s)?|account|owner|access|bearer|refresh|token|authentication|authori[sz]ation|` +
		`login|sign.in|consent|code|flow|\S+ scopes?|scopes? \S+)`
	oauthWords = oauth + `( \(?` + oauthDetail + `\)?)*`
	mayChange  = `((,|,? and( it)?|, so it) (may|might|can|could) (change|break|disappear|be removed)( at any time| without notice)?)?`
)

var (
	admitsOAuth = &admission{
		rule: provenOAuth, meaning: "says that OAuth is required" + staticOnly,
		sentence: lazyRegexp(`^((` + thisEndpoint + `)?(requires|needs) (an? )?(valid |user )?` + oauthWords + `|` +
			oauth + `( authentication| login)? (is )?required|` + oauth + `[ -]only)[.!;]?$`),
	}
	admitsUndocumented = &admission{
		rule: provenUndocumented, meaning: "admits that the endpoint is not documented" + expectedDocumented,
		sentence: lazyRegexp(`^(this (endpoint|api) is (undocumented|unofficial)((,| and| but) .*)?|` +
			`(this (endpoint|api) (is|was) )?reverse.engineered from the (\S+ ){0,2}(app|web ?site)|` +
			`(this is an |(` + thisEndpoint + `)?(uses|calls) an )?(undocumented|unofficial) (api|endpoint)` + mayChange + `)[.!;]?$`),
	}
)

// abbreviation ends a text whose last full stop, as in "e.g.", ends no sentence.
var abbreviation = lazyRegexp(`\b\pL\.\pL\.$`)

var commentSigns = strings.NewReplacer("/*", " ", "*/", " ", "//", " ", "*", " ")

// admits reports whether the clause at start begins a sentence, and is on the list.
func (p prose) admits(a *admission, start int, clause string) bool {
	sentence := p.text[start:min(start+len(clause)+1, len(p.text))] // with its closing mark
	before := strings.TrimSpace(p.text[:start])
	if p.value == nil {
		// A comment may be about an endpoint that the schema does not call, such as one that it has just named.
		if strings.TrimRight(before, "/* \t\r\n") != "" || leftOut().MatchString(p.text) {
			return false
		}
		sentence = commentSigns.Replace(sentence)
	} else if before != "" && !endsSentence(before) {
		return false
	}
	return a.sentence().MatchString(strings.Join(strings.Fields(sentence), " "))
}

func endsSentence(text string) bool {
	const enough = 8
	return strings.HasSuffix(text, "!") || strings.HasSuffix(text, ".") && !abbreviation().MatchString(text[max(0, len(text)-enough):])
}

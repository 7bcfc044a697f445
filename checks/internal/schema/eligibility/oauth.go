package eligibility

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	oauth         = `oauth( ?[12](\.[01]a?)?)?`
	staticOnly    = "; expected no credential or a static key"
	suggestsOAuth = "suggests that OAuth is required" + staticOnly
)

// deniesOAuth matches a clause that says OAuth is not needed for reading, or names another way in.
var deniesOAuth = lazyRegexp(`\b(no|not|instead of) oauth|` + oauth + ` (is )?(no longer|not)\b|\boptional|\bor (an? )?(api.?)?key|\bkey or\b|personal access token|\bstatic (key|token)|\bfor writ`)

var oauthPhrases = []phrase{
	{
		rule: suspectedOAuth, provenBy: admitsOAuth, cue: cueOAuth, unless: deniesOAuth, meaning: suggestsOAuth,
		pattern: lazyRegexp(`\b(requires?|requiring|needs?) ([\w-]+ ){0,3}` + oauth + `|\bmust ([\w-]+ ){1,5}` + oauth),
	},
	{
		rule: suspectedOAuth, provenBy: admitsOAuth, cue: cueOAuth, unless: deniesOAuth, meaning: suggestsOAuth,
		pattern: lazyRegexp(`\bonly (\w+ ){0,2}(via|through|with|by|using) (an? )?` + oauth + `|\b` + oauth + ` ([\w-]+ ){0,3}(required|mandatory|needed)\b|\b` +
			oauth + ` is the only (\w+ )?(auth|way|method|option)|\bonly ` + oauth + ` is (supported|accepted)|\b` + oauth + `[ -]only\b`),
	},
	{
		rule: suspectedOAuth, cue: cueOAuth, unless: deniesOAuth, meaning: "suggests that a token must be obtained through OAuth" + staticOnly,
		pattern: lazyRegexp(`\bclient.credentials (grant|flow)|\b` + oauth + ` client.credentials|` +
			`\b(authenticat\w+|authoriz\w+|sign(s|ed)?.in|log(s|ged)?.in|obtained|issued) (\w+ ){0,2}(via|through|with|using|from) (the |an? )?` + oauth +
			`|\b(auth\w*:|uses) (the |an? )?((three|3).legged )?` + oauth + `|\b(uses|via|through|requires|needs) (the |an? )?authorization code (flow|grant)|` +
			`\b(protected|secured) (by|with) ` + oauth + `|\b(complete|go through) the ` + oauth + `|\b` + oauth + ` ([\w.:-]+ ){4,8}is required|` +
			`\b(grant|approve|authori[sz]e)s? (\w+ ){0,4}consent (screen|page|flow)`),
	},
}

func (c *checker) oauthOfSchema(about prose) *signal {
	found := about.find(oauthPhrases)
	for _, key := range c.ServerParams {
		switch {
		case strings.HasSuffix("_"+key.Str, "_REFRESH_TOKEN"):
			found = strongest(found, &signal{provenOAuth, key.Span, "server parameter " + key.String() + " is a token that an OAuth consent gave to one user" + staticOnly})
		case strings.HasSuffix("_"+key.Str, "_CLIENT_SECRET"), strings.Contains("_"+key.Str, "_OAUTH"):
			found = strongest(found, &signal{suspectedOAuth, key.Span, "server parameter " + key.String() + " suggests an OAuth exchange" + staticOnly})
		}
	}
	return found
}

func (c *checker) oauthOf(e *endpoint) *signal {
	found := e.prose.find(oauthPhrases)
	inspect := func(s source.Literal, previous string) {
		grant := s.Text
		if _, after, inline := strings.Cut(s.Text, "grant_type"); inline {
			grant = strings.TrimLeft(after, `=": `)
		} else if s.Key != "grant_type" && previous != "grant_type" {
			return
		}
		for _, kind := range []string{"authorization_code", "refresh_token", "client_credentials"} {
			if strings.HasPrefix(grant, kind) {
				rule := provenOAuth
				if kind == "client_credentials" {
					rule = suspectedOAuth
				}
				found = strongest(found, &signal{rule, s.Span, "this asks for an OAuth token with the grant " + source.Quote(kind) + staticOnly})
			}
		}
	}
	e.eachFixedValue(func(s source.Literal) { inspect(s, "") })
	e.eachString(inspect)
	return found
}

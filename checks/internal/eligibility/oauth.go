package eligibility

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	oauth       = `oauth( ?[12](\.[01]a?)?)?`
	staticOnly  = "; expected no credential or a static key"
	otherWaysIn = `\bor (an? |with |by )*(\w+ )?(api.?key|key|token)|\b(key|token),? or\b|\boptional|\b(write|other|some|private) (\w+ )?(endpoints|operations|access|methods|calls)|` +
		`\bnot (required|needed)|personal access token|higher|client.credentials`
)

var oauthPhrases = []phrase{
	{
		rule: provenOAuth, cue: cueOAuth, unless: lazy(otherWaysIn), meaning: "says that OAuth is the way in" + staticOnly,
		pattern: lazy(`\b(requires?|requiring|needs?) ([\w-]+ ){0,3}` + oauth + `|\bmust ([\w-]+ ){1,5}` + oauth +
			`|\bonly (\w+ ){0,2}(via|through|with|by|using) (an? )?` + oauth + `|\b` + oauth + `[ -]only\b|\b` + oauth + ` ([\w-]+ ){0,3}(required|mandatory|needed)\b`),
	},
	{
		rule: suspectedOAuth, cue: cueOAuth, meaning: "suggests that a token must be obtained through OAuth" + staticOnly,
		unless:  lazy(`\b(api.?key|personal access token|optional)`),
		pattern: lazy(`\bclient.credentials (grant|flow)|\b` + oauth + ` client.credentials|\b(authenticat\w+|authoriz\w+|sign(s|ed)?.in|log(s|ged)?.in) (\w+ ){0,2}(via|through|with|using) ` + oauth),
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
	judge := func(s source.Literal, previous string) {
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
	e.eachFixedValue(func(s source.Literal) { judge(s, "") })
	e.eachString(judge)
	return found
}

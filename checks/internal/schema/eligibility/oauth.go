package eligibility

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	oauth            = `oauth( ?[12](\.[01]a?)?)?`
	staticOnly       = "; expected no credential or a static key"
	otherAuthMethods = `\bor (an? |with |by )*(\w+ )?(api.?key|key|token)|\b(key|token),? or\b|\boptional|\b(write|other|some|private) (\w+ )?(endpoints|operations|access|methods|calls)|` +
		`\bnot (required|needed)|personal access token|higher|client.credentials|` +
		`\bstatic (\w+ )?(key|token)|consumer.key|oauth.(style|like)|\b(required|needed) (only )?for private\b|\brequired by\b`
	// oauthNotNeeded matches text that denies the need for OAuth, or limits it to writes or to what the tool lists.
	oauthNotNeeded = `\b(no|neither|not|instead of|rather than) (\w+ )?oauth|` + oauth + ` (\w+ ){0,2}(no longer|never|not)\b|\b(for|to) (writ|edit|post|upload|creat|updat|delet|modif)(e|es|y|s|ing)?\b|` +
		`^\W*(only the|writes|(writ|edit|post|upload|creat|updat|delet|modify)ing)\b|\bso (this \w+|we) uses?\b|\ws requiring`
	saysOAuth = "says that OAuth is required" + staticOnly
)

var (
	unlessOtherAuth = lazyRegexp(otherAuthMethods + "|" + oauthNotNeeded)
	// isThisEndpoint ends the words before a verb whose subject is the endpoint, its caller or nothing.
	isThisEndpoint = lazyRegexp(`(^|\(|\band )\W*((this|these|the|all|every|each|any) )?(([\w.-]+ ){0,2}(endpoint|tool|api|call|request|route|method|schema|service|operation|user|caller|client|app)s?|` +
		`it|this|you|access|auth\w*)? ?(also |always |still |first |will )?$`)
)

var oauthPhrases = []phrase{
	{
		rule: provenOAuth, cue: cueOAuth, unless: unlessOtherAuth, meaning: saysOAuth,
		pattern: lazyRegexp(`\b(requires?|requiring|needs?) ([\w-]+ ){0,3}` + oauth + `|\bmust ([\w-]+ ){1,5}` + oauth),
		weaker:  suspectedOAuth, isUncertain: func(lead, _ string) bool { return !isThisEndpoint().MatchString(lead) },
	},
	{
		rule: provenOAuth, cue: cueOAuth, unless: unlessOtherAuth, meaning: saysOAuth,
		pattern: lazyRegexp(`\bonly (\w+ ){0,2}(via|through|with|by|using) (an? )?` + oauth + `|\b` + oauth + ` ([\w-]+ ){0,3}(required|mandatory|needed)\b|\b` +
			oauth + ` is the only (\w+ )?(auth|way|method|option)|\bonly ` + oauth + ` is (supported|accepted)`),
	},
	{
		rule: provenOAuth, cue: cueOAuth, meaning: saysOAuth, pattern: lazyRegexp(`\b` + oauth + `[ -]only\b`),
		unless: lazyRegexp(otherAuthMethods + "|" + oauthNotNeeded + `|-only (provider|service|app|site|server|apis)`),
	},
	{
		rule: suspectedOAuth, cue: cueOAuth, meaning: "suggests that a token must be obtained through OAuth" + staticOnly,
		unless: lazyRegexp(`\b(api.?key|personal access token|optional|static|oauth.(style|like)|lists?|supports?|cookies?|explains?|describes?)\b|` + oauthNotNeeded),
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

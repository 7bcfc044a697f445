package eligibility

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

const credential = `(authenticat\w+|auth|api.?key|key|credentials?|token)\b`

var freePhrases = []phrase{{
	rule: suspectedMixed, cue: cueFree, meaning: "says that this tool is free, but its schema sends a key; expected free and keyed tools in separate files",
	pattern: lazyRegexp(`\b(works|available|callable|usable|accessible|be (called|used)) (anonymously|without (an? |any )?` + credential + `)|` +
		`\bno ` + credential + ` (is |are )?(required|needed|necessary)|\b(does not|doesn['’]t) (require|need) (an? |any )?` + credential + `|\b(requires|needs) no ` + credential +
		`|\b(authentication|api.?key) (is )?not (required|needed)|\bapi.key (is )?optional`),
	unless: lazyRegexp(`\btoken (address|id|symbol|list|contract|approval|balance)|\b(first|next) page`),
}}

func (c *checker) mixedAccess() {
	i := slices.IndexFunc(c.endpoints, func(e *endpoint) bool { return e.access == keyed })
	if i < 0 {
		return
	}
	withKey := c.endpoints[i]
	for _, e := range c.endpoints {
		if e.access != free {
			c.report(e.prose.find(freePhrases))
			continue
		}
		rule, caveat := provenMixed, ""
		if slices.ContainsFunc(e.hooks, func(hook *codeSummary) bool { return sharesHelper(hook, withKey.hooks) }) {
			rule = suspectedMixed
			caveat = ", unless a helper that they share adds it"
		}
		d := rule.Diagnostic(c.pass, e.NameSpan, "tool %s sends no key while %s does%s; expected free and keyed tools in separate files",
			source.Quote(e.Name), source.Quote(withKey.Name), caveat)
		d.Related = c.Related(c.Path, withKey.NameSpan, "a tool that sends a key")
		c.pass.Report(d)
	}
}

// sharesHelper reports whether a hook makes its request through a helper that the others use too.
func sharesHelper(hook *codeSummary, others []*codeSummary) bool {
	return slices.ContainsFunc(hook.uses, func(helper *codeSummary) bool {
		return helper.calls && slices.ContainsFunc(others, func(other *codeSummary) bool { return slices.Contains(other.uses, helper) })
	})
}

var (
	tenantSegments  = listOf("me billing api-keys api_keys apikeys webhooks tenant tenants workspaces my-account myaccount payment-methods payment_methods scim")
	accountSegments = listOf("settings usage keys invoices subscription plan quota credits profile members users balance billing")
)

const expectedGeneral = "; expected an endpoint that is the same for every caller"

var tenantPhrases = []phrase{{
	rule: suspectedAdmin, cue: cueTenant, meaning: "suggests that the tool administers one customer's account" + expectedGeneral,
	pattern: lazyRegexp(`\b(your (own )?|the caller['’]s )(account|organi[sz]ation|team|workspace|tenant|subscription)\b|` +
		`\bthe (currently )?(authenticated|logged.in|signed.in) (user|account|organi[sz]ation)\b|\bthe current (user|tenant|workspace)\b|\b(of|for) your (api.?key|project)\b|^\W*(lists? |gets? |returns? )?your (invoices|orders|webhooks|api keys|usage)\b|` +
		`\b(account|organi[sz]ation|team|workspace|tenant) (that )?(the|this|your) (api )?(key|token) belongs to`),
	unless: lazyRegexp(`\b(key|token) (\w+ )?(from|in|for) your|counts? (against|towards?)|depend(s|ing) on your|charged|billed|\bof (choice|interest)\b|current user\S* (location|position)`),
}}

var aboutAreas = lazyRegexp(`administrative|boundar`)

func (c *checker) administration(e *endpoint) *signal {
	if e.access != keyed {
		return nil
	}
	if e.Path == nil {
		return e.prose.find(tenantPhrases)
	}
	const maxRootLength = 256 // each tool reads it again
	root := c.Main.Get("root").Text()
	prefix := strings.TrimPrefix(notation.SplitURL(root[:min(len(root), maxRootLength)]).Rest, "/")
	path, _, _ := strings.Cut(strings.ToLower(prefix+e.Path.Text()), "?")
	leading, previous := true, ""
	for segment := range strings.SplitSeq(path, "/") {
		isAdmin := leading && segment == "admin" && !aboutAreas().MatchString(e.prose.text)
		if isAdmin || tenantSegments.has(segment) || leading && segment == "my" || previous == "account" && accountSegments.has(segment) {
			return &signal{suspectedAdmin, e.Path.Span, "the path segment " + source.Quote(segment) + " suggests that tool " + source.Quote(e.Name) + " administers one customer's account" + expectedGeneral}
		}
		leading = leading && (segment == "" || segment == "api" || isVersion(segment))
		previous = segment
	}
	return e.prose.find(tenantPhrases)
}

func isVersion(segment string) bool {
	return strings.Trim(strings.TrimPrefix(segment, "v"), "0123456789.") == ""
}

const (
	paidTier   = `(paid|paying|pro|premium|enterprise|business|commercial)`
	tierNoun   = `(plan|tier|subscription|account|licen[cs]e|api.?key|key|customer|subscriber|user|contract)s?`
	noFreeTier = "suggests that there is no free tier; expected at least a partial one"
)

var paidPhrases = []phrase{{
	rule: suspectedPaid, cue: cuePaid, meaning: noFreeTier,
	pattern: lazyRegexp(`\b(no|(does not|doesn['’]t) (have|offer) an?y?) free (tier|plan|quota)|\bno free access( to (the|this) (api|endpoint)|\W*$)|` +
		`\b(requires?|needs?) (an? |the )?(active )?(paid\b( [\w-]+)?|` + paidTier + ` (or \w+ )?` + tierNoun + `\b)|` +
		`\b` + paidTier + `([ -]` + tierNoun + `)[ -](only|(is )?required)\b|\b(paid|enterprise|premium)-only\b|` +
		`^\W*(paid|premium) endpoint\W*$|\bonly (available )?with an? (active )?subscription|\bsubscription (is )?required\b.*[$€£]|` +
		`\b(only (available )?|available only |exclusive(ly)? (available )?|restricted |limited )(on|for|to|with|in) (the |an? )?` + paidTier + ` (or \w+ |and \w+ )?` + tierNoun + `\b|` +
		`\b(not available|not included|unavailable) (on|in|with) the free (tier|plan)`),
	// A limit or an extra that costs money leaves the endpoint free.
	unless: lazyRegexp(`\b(limits?|(higher|above) \w+|more|beyond|older|larger|commercial use|full|additional|extra|some|other|fields?|parameters?|values?|filters?)\b`),
}}

func paidOnly(p prose) *signal { return p.find(paidPhrases) }

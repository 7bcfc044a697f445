package eligibility

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

var freePhrases = []phrase{{
	rule: suspectedMixed, cue: cueFree, meaning: "says that this tool is free, but its schema sends a key; expected free and keyed tools in separate files",
	pattern: lazy(`\b(works|available|callable|usable|accessible) without (an? |any )?(authenticat\w+|auth\b|api.?key|key\b|credentials?|token\b)|` +
		`\bno (authentication|auth|api.?key|key|credentials?) (is |are )?(required|needed)|\b(does not|doesn['’]t) (require|need) (an? |any )?(authentication|api.?key|key\b)|\b(requires|needs) no (authentication|api.?key|key\b)`),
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
		rule, doubt := provenMixed, ""
		if slices.ContainsFunc(e.hooks, func(hook *reach) bool { return sharesHelper(hook, withKey.hooks) }) {
			rule, doubt = suspectedMixed, ", unless a helper that they share adds it"
		}
		d := rule.Diagnostic(c.pass, e.NameSpan, "tool %s sends no key while %s does%s; expected free and keyed tools in separate files",
			source.Quote(e.Name), source.Quote(withKey.Name), doubt)
		d.Related = c.Related(c.Path, withKey.NameSpan, "a tool that sends a key")
		c.pass.Report(d)
	}
}

// sharesHelper reports whether a hook makes its request through a helper that the others use too.
func sharesHelper(hook *reach, others []*reach) bool {
	return slices.ContainsFunc(hook.uses, func(helper *reach) bool {
		return helper.calls && slices.ContainsFunc(others, func(other *reach) bool { return slices.Contains(other.uses, helper) })
	})
}

var (
	tenantSegments  = listOf("me billing api-keys api_keys apikeys webhooks tenants workspaces my-account myaccount")
	accountSegments = listOf("settings usage keys invoices subscription plan quota credits profile members users")
)

const expectedGeneral = "; expected an endpoint that is the same for every caller"

var tenantPhrases = []phrase{{
	rule: suspectedAdmin, cue: cueTenant, meaning: "suggests that the tool administers one customer's account" + expectedGeneral,
	pattern: lazy(`\byour (own )?(account|organi[sz]ation|team|workspace|tenant|subscription)\b|\bthe (currently )?authenticated (user|account|organi[sz]ation)\b`),
	unless:  lazy(`\b(key|token) (\w+ )?(from|in) your|counts? (against|towards?)|depend(s|ing) on your|charged|billed`),
}}

var aboutAreas = lazy(`administrative|boundar`)

func (c *checker) administration(e *endpoint) *signal {
	if e.access != keyed {
		return nil
	}
	path, _, _ := strings.Cut(strings.ToLower(e.Path.Text()), "?")
	leading, previous := true, ""
	for segment := range strings.SplitSeq(path, "/") {
		isAdmin := leading && segment == "admin" && !aboutAreas().MatchString(e.prose.text)
		if isAdmin || tenantSegments.has(segment) || previous == "account" && accountSegments.has(segment) {
			return &signal{suspectedAdmin, e.Path.Span, "the path segment " + source.Quote(segment) + " suggests that tool " + source.Quote(e.Name) + " administers one customer's account" + expectedGeneral}
		}
		leading, previous = leading && (segment == "" || segment == "api" || isVersion(segment)), segment
	}
	return e.prose.find(tenantPhrases)
}

func isVersion(segment string) bool {
	return strings.Trim(strings.TrimPrefix(segment, "v"), "0123456789.") == ""
}

const (
	paidTier   = `(paid|pro|premium|enterprise|business|commercial)`
	tierNoun   = `(plan|tier|subscription|account|licen[cs]e|api.?key|key|customer|subscriber|user|contract)s?`
	noFreeTier = "suggests that there is no free tier; expected at least a partial one"
)

var paidPhrases = []phrase{{
	rule: suspectedPaid, cue: cuePaid, meaning: noFreeTier,
	pattern: lazy(`\bno free (tier|plan|access)|\b(requires?|needs?) (an? )?(active )?(paid\b( [\w-]+)?|` + paidTier + ` (or \w+ )?` + tierNoun + `\b)|` +
		`\b` + paidTier + `([ -]` + tierNoun + `)[ -](only|(is )?required)\b|\b(paid|enterprise|premium)-only\b|` +
		`\b(only (available )?|available only )(on|for|to|with|in) (the |an? )?` + paidTier + ` (or \w+ |and \w+ )?` + tierNoun + `\b|\bnot (available|included) (on|in|with) the free (tier|plan)`),
	// A limit or an extra that costs money leaves the endpoint free.
	unless: lazy(`\b(limits?|higher|more|beyond|older|above|larger|commercial use|full|additional|extra|some|other|fields?|parameters?|values?|filters?)\b`),
}}

func paidOnly(p prose) *signal { return p.find(paidPhrases) }

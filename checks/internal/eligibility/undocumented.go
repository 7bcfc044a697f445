package eligibility

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	apiKinds           = `((rest|json|graphql|web|http|public|internal|mobile|app|backend|(?-i:[A-Z][\w.]*)) ){0,3}`
	expectedDocumented = "; expected one that the provider documents"
)

var undocumentedPhrases = []phrase{
	{
		rule: provenUndocumented, cue: cueUndocumented, meaning: "admits that the endpoint is not documented" + expectedDocumented,
		pattern: lazy(`\b(undocumented|unofficial),? ` + apiKinds + `(api|endpoint)s?\b|\bprivate (api|endpoint)\b|\b(api|endpoint)s? (is|are) (undocumented|unofficial)\b`),
		// To an exchange, the private API is the documented part that needs a key.
		unless: lazy(`private (api|endpoint)[ -](key|token|secret|requires|needs)|public (and|or) private|\b(lists?|detects?|finds?|scans?|search(es)?( for)?) (\w+ )?(undocumented|unofficial)`),
	},
	{
		rule: provenUndocumented, cue: cueUndocumented, meaning: "admits that the endpoint is not documented" + expectedDocumented,
		pattern: lazy(`\b(api|endpoints?|schema|requests?|paths?|protocol) (\w+ ){0,2}reverse.engineered|\breverse.engineered (` + apiKinds + `(api|endpoint)s?\b|from\b)|^\W*reverse.engineered\W*$`),
	},
	{
		rule: suspectedUndocumented, cue: cueUndocumented, meaning: "suggests that the endpoint is not documented" + expectedDocumented,
		pattern: lazy(`\b(internal|hidden) (rest |json |web )?api\b|\b(api|endpoint) is not (officially |publicly )?documented|\bno (official|public) (api )?documentation`),
	},
}

func admitsUndocumented(p prose) *signal { return p.find(undocumentedPhrases) }

// undocumentedSchema gives one finding for a schema that admits it, or that poses as a web site.
func (c *checker) undocumentedSchema(about prose) *signal {
	found := admitsUndocumented(about)
	for _, comment := range c.Comments {
		if p := commentProse(c.File.File, comment); !strings.Contains(p.text, "flowvet-ignore") {
			found = strongest(found, admitsUndocumented(p))
		}
	}
	if found != nil || len(c.endpoints) == 0 {
		return found
	}
	if root := c.Main.Get("root"); root != nil {
		labels := strings.Split(hostOf(root.Text()), ".")
		for _, word := range words(strings.Join(labels[:max(0, len(labels)-2)], ".")) {
			if word == "frontend" || word == "internal" || word == "private" {
				return &signal{suspectedUndocumented, root.Span, source.Quote(word) + " in the host suggests a site's own back end" + expectedDocumented}
			}
		}
	}
	for _, header := range c.Main.Get("headers").Properties() {
		found = strongest(found, posesAsBrowser(source.Literal{Text: header.Value.Text(), Span: header.Value.Span, Key: header.Key}, ""))
	}
	for _, e := range c.endpoints {
		e.eachString(func(s source.Literal, previous string) { found = strongest(found, posesAsBrowser(s, previous)) })
	}
	return found
}

func posesAsBrowser(s source.Literal, previous string) *signal {
	switch {
	case strings.HasPrefix(s.Text, "Mozilla/"):
		return &signal{suspectedUndocumented, s.Span, "the user agent " + source.Quote(s.Text) + " poses as a browser, as a scraper does; expected an endpoint that the provider documents"}
	case strings.EqualFold(s.Key, "Referer"), previous == "Referer" && strings.HasPrefix(s.Text, "http"):
		return &signal{suspectedUndocumented, s.Span, "the Referer " + source.Quote(s.Text) + " poses as a web page; expected an endpoint that the provider documents"}
	}
	return nil
}

package eligibility

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

const (
	apiKinds             = `((rest|json|graphql|web|http|public|internal|mobile|app|backend|(?-i:[A-Z][\w.]*)) ){0,3}`
	expectedDocumented   = "; expected one that the provider documents"
	suggestsUndocumented = "suggests that the endpoint is not documented" + expectedDocumented
)

var undocumentedPhrases = []phrase{
	{
		rule: suspectedUndocumented, provenBy: admitsUndocumented, cue: cueUndocumented, meaning: suggestsUndocumented,
		pattern: lazyRegexp(`\b(undocumented|unofficial),? ` + apiKinds + `(api|endpoint)s?\b|\bprivate ((rest|json|graphql|web|mobile) )?(api|endpoint)\b|\b(api|endpoint)s? (is|are) (\w+ and )?(undocumented|unofficial)\b`),
		unless:  lazyRegexp(`private api[ -](key|token|secret)`),
	},
	{
		rule: suspectedUndocumented, provenBy: admitsUndocumented, cue: cueUndocumented, meaning: suggestsUndocumented,
		pattern: lazyRegexp(`\b(api|endpoints?|schema|requests?|paths?) (\w+ ){0,2}reverse.engineered|\breverse.engineered (` + apiKinds + `(api|endpoint)s?\b|from\b)|^\W*reverse.engineered( (by|via|using|with)\b|\W*$)`),
	},
	{
		rule: suspectedUndocumented, cue: cueUndocumented, meaning: suggestsUndocumented,
		pattern: lazyRegexp(`\b(internal|hidden|non-public) (rest |json |web |graphql |xhr |ajax )?(api|endpoint)\b|\b(api|endpoint|route)s? (is|are) not (officially |publicly )?documented|` +
			`\bno (official|public) (api )?documentation|\bno (docs|documentation) (exists? |is available )?for th(is|ese) (api|endpoint)|` +
			`\b(undocumented|unofficial) ([\w/-]+ ){1,2}(api|endpoint|route)\b|\bundocumented (route|backend|back end)\b|` +
			`^\W*(undocumented|not (officially|publicly) documented)\W*$|\bnot part of the (public|official|documented) api\b`),
		unless: lazyRegexp(`\b(lists?|detects?|finds?|scans?) (\w+ )?(undocumented|unofficial|hidden|internal)|\b(api|endpoint) (ids?|identifiers?|keys?|names?|errors?|versions?|fields?)\b`),
	},
	{
		rule: suspectedUndocumented, cue: cueObserved, meaning: "suggests that the endpoint is a site's own back end" + expectedDocumented,
		pattern: lazyRegexp(`\b(found|discovered|captured|taken|copied|observed|seen) (\w+ ){0,2}(by|with|in|from|through|via|using) ([\w'’]+ ){0,4}(dev ?tools|developer tools|network tab)\b|` +
			`\b(inspecting|watching|intercepting|capturing) ([\w'’]+ ){0,3}network (traffic|requests)|\bsniffed (from|with)\b|\b((found|discovered) (by|through|via)|based on) reverse.engineering|` +
			`\bscrapes the ([\w'’]+ ){0,2}(html|web ?site|portal)\b`),
		unless: lazyRegexp(`\b(urls?|any|given|malware)\b`), // a scraping or security service has an API of its own
	},
}

func saysUndocumented(p prose) *signal { return p.find(undocumentedPhrases) }

// undocumentedSchema gives one finding for a schema that admits it, or that poses as a web site.
func (c *checker) undocumentedSchema(about prose) *signal {
	found := saysUndocumented(about)
	for _, block := range c.commentBlocks() {
		found = strongest(found, saysUndocumented(commentProse(c.File.File, block)))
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
		found = strongest(found, imitatesBrowser(source.Literal{Text: header.Value.Text(), Span: header.Value.Span, Key: header.Key}, ""))
	}
	for _, e := range c.endpoints {
		e.eachString(func(s source.Literal, previous string) { found = strongest(found, imitatesBrowser(s, previous)) })
	}
	return found
}

// commentBlocks joins comments on consecutive lines, as a sentence may run over them.
func (c *checker) commentBlocks() (blocks []source.Span) {
	for _, comment := range c.Comments {
		if strings.Contains(c.Slice(comment), "flowvet-ignore") {
			continue
		}
		if last := len(blocks) - 1; last >= 0 && blocks[last].End <= comment.Start && strings.Trim(c.Text[blocks[last].End:comment.Start], " \t\r") == "\n" {
			blocks[last].End = comment.End
		} else {
			blocks = append(blocks, comment)
		}
	}
	return blocks
}

func imitatesBrowser(s source.Literal, previous string) *signal {
	switch {
	case strings.HasPrefix(s.Text, "Mozilla/"):
		return &signal{suspectedUndocumented, s.Span, "the user agent " + source.Quote(s.Text) + " poses as a browser, as a scraper does; expected an endpoint that the provider documents"}
	case strings.EqualFold(s.Key, "Referer"), previous == "Referer" && strings.HasPrefix(s.Text, "http"):
		return &signal{suspectedUndocumented, s.Span, "the Referer " + source.Quote(s.Text) + " poses as a web page; expected an endpoint that the provider documents"}
	}
	return nil
}

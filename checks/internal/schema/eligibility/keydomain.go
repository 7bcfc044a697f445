package eligibility

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// genericWords in a key's name say nothing of whose it is.
var genericWords = listOf("api apikey key keys token secret access auth oauth id client app application user username name password pass" +
	" bearer personal public private read readonly refresh consumer subscription license licence account service server pat pro free demo test my v x")

// vendorDomains lists widely held credentials by the start of their names, with the domains that
// take them. Only such a key can be proven to be someone else's.
func vendorDomains(key string) []string {
	vendor, _, _ := strings.Cut(key, "_")
	switch vendor {
	case "GITHUB", "GH":
		return []string{"github.com", "githubusercontent.com", "ghcr.io"}
	case "GOOGLE", "GCP", "YOUTUBE":
		return []string{"google.com", "googleapis.com", "youtube.com"}
	case "GEMINI": // a model and an exchange
		return []string{"googleapis.com", "gemini.com"}
	case "AWS":
		return []string{"amazonaws.com", "amazon.com", "aws"}
	case "AZURE":
		return []string{"azure.com", "azure.net", "azure-api.net", "microsoft.com", "microsofttranslator.com", "windows.net"}
	case "HUGGINGFACE", "HF":
		return []string{"huggingface.co", "huggingface.cloud", "hf.co", "hf.space"}
	case "OPENAI":
		return []string{"openai.com", "openai.azure.com"}
	case "ALCHEMY":
		return []string{"alchemy.com", "alchemyapi.io"}
	case "INFURA":
		return []string{"infura.io"}
	case "TELEGRAM":
		return []string{"telegram.org"}
	case "ANTHROPIC", "STRIPE", "SLACK", "TWILIO", "SENDGRID", "PAYPAL", "CLOUDFLARE", "DISCORD", "MAPBOX", "COINBASE", "BINANCE", "NOTION", "SPOTIFY",
		"AIRTABLE", "DIGITALOCEAN", "DEEPL", "GROQ", "COINGECKO", "COINMARKETCAP":
		return []string{strings.ToLower(vendor) + ".com"}
	}
	return nil
}

// keyDomains checks that each key goes to its owner. The namespace and the docs prove nothing
// here: the author writes both, and the key still goes to the host.
func (c *checker) keyDomains() {
	if len(c.keys) == 0 {
		return
	}
	hosts := c.hostsOfKeyed()
	if len(hosts) == 0 {
		return
	}
	for _, key := range c.keys {
		vendor := vendorDomains(key.Str)
		allowed := slices.Concat(vendor, c.Options.KeyAliases[key.Str])
		named := slices.ContainsFunc(hosts, func(host string) bool { return hostMatchesKey(key.Str, host) })
		switch {
		case slices.ContainsFunc(hosts, func(host string) bool { return isUnder(host, allowed) }):
		case vendor != nil && !named && strings.IndexByte(key.Str+"_", '_') > 2: // two letters may stand for anything
			foreignKey.Reportf(c.pass, key.Span, "%s is another vendor's key, and is sent to %s; expected a host under %s", key, source.Quote(hosts[0]), source.Quote(vendor[0]))
		case !named, vendor != nil && !slices.ContainsFunc(hosts, func(host string) bool { return hostMatchesKey(key.Str, domainOf(host)) }):
			mismatchedKey.Reportf(c.pass, key.Span, "%s is sent to %s, which does not match its name; expected a host of the key's owner", key, source.Quote(hosts[0]))
		}
	}
}

// hostsOfKeyed lists the hosts that the tools with a key call: the root's, and those in hooks that
// may call somewhere else.
func (c *checker) hostsOfKeyed() (hosts []string) {
	add := func(host string) {
		if host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	rootHost := hostOf(c.Main.Get("root").Text())
	for _, e := range c.endpoints {
		if e.access != keyed {
			continue
		}
		add(rootHost)
		if rootHost == "" || e.MayHave("executeRequest") {
			e.eachString(func(s source.Literal, _ string) { add(hostOf(s.Text)) })
		}
	}
	return hosts
}

// hostOf gives a URL's host in lower case, and nothing for a placeholder such as x.local.
func hostOf(url string) string {
	host := strings.ToLower(notation.SplitURL(url).Host)
	if !strings.Contains(strings.Trim(host, "."), ".") || strings.HasSuffix(host, ".local") || strings.HasPrefix(host, "127.") || strings.Contains(domainOf(host), "{") {
		return ""
	}
	return host
}

// countrySectors are the labels under which a country registers names, as in gov.uk.
var countrySectors = listOf("ac co com edu go gob gouv gov govt gv net or org")

func domainOf(host string) string {
	labels := strings.Split(host, ".")
	size := 2
	if n := len(labels); n > 2 && len(labels[n-1]) == 2 && countrySectors.has(labels[n-2]) {
		size = 3
	}
	return strings.Join(labels[max(0, len(labels)-size):], ".")
}

func isUnder(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+host, "."+strings.ToLower(domain)) })
}

// hostMatchesKey reports whether a host contains a key's name, as a word, a run of words or initials.
// A name that has only generic words fits any host.
func hostMatchesKey(key, host string) bool {
	names := slices.DeleteFunc(words(key), genericWords.has)
	labels := strings.Split(strings.ReplaceAll(host, "-", ""), ".")
	flat := strings.Join(labels, "")
	joined := strings.Join(names, "")
	for _, name := range append(names, joined) {
		if name == joined && len(name) < 3 || len(name) >= 3 && strings.Contains(flat, name) {
			return true
		}
		for _, label := range labels[:len(labels)-1] {
			if len(label) >= 4 && strings.Contains(joined, label) || len(name) >= 3 && len(name) <= 5 && abbreviates(name, label) {
				return true
			}
		}
	}
	return false
}

// abbreviates reports whether short is the label's first letter and then some of its others, in order.
func abbreviates(short, label string) bool {
	if label == "" || label[0] != short[0] {
		return false
	}
	for i := range len(label) {
		if short != "" && label[i] == short[0] {
			short = short[1:]
		}
	}
	return short == ""
}

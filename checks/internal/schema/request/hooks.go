package request

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

// textEditors are the names without which code cannot change the inside of a URL.
var textEditors = []string{
	"replace", "replaceAll", "split", "slice", "substring", "substr", "match", "matchAll", "exec", "URL", "RegExp", "libraries",
}

// encoders are the functions that a hook calls to make what it appends to a URL.
var encoders = []string{"encodeURI", "encodeURIComponent", "String", "URLSearchParams"}

var takesURLFromPayload = expect.Pattern(`\{(?:[^{}]*,)?\s*url\s*(?:,[^{}]*)?\}\s*=\s*payload\b[^.]|\bpayload\s*:\s*\{(?:[^{}]*,)?\s*url\s*[,}]`)

// keepsURL reports whether the URL that FlowMCP builds is surely sent, at most with more at its end.
// What is wrong inside it then stays wrong, whatever else the hooks do.
func (c *checker) keepsURL(t *tool) bool {
	switch {
	case t.SendsAsBuilt(code.URL):
		return true
	case t.Discards(code.URL) || c.mayEditText():
		return false
	}
	return (!t.MaySet(code.URL) || c.onlyAppends(t.Handler.Get("preRequest"))) && (t.Execute == nil || c.fetchesItsURL(t.Handler.Get("executeRequest")))
}

func (c *checker) mayEditText() bool {
	if c.editsText == nil {
		c.editsText = new(len(c.Code.Imports) > 0 || slices.ContainsFunc(c.Code.Names, func(n source.Name) bool { return slices.Contains(textEditors, n.Text) }))
	}
	return *c.editsText
}

// onlyAppends reports whether a preRequest has the URL only on the left of +=, and calls no function that could set it.
func (c *checker) onlyAppends(hook *source.Value) bool {
	if !hook.Is(source.Function) {
		return false
	}
	appends := 0
	for _, name := range c.Code.In(hook.Span).Names {
		switch {
		case name.Called && name.Role != source.Property && !slices.Contains(encoders, name.Text):
			return false
		case name.Role == source.Bound && name.Member != "" && name.Declaration != (source.Span{}) && !hook.Span.Contains(name.Declaration):
			return false // a helper's method may be given the struct
		case name.Text == "url" && strings.HasPrefix(c.after(name), "+="):
			appends++
		}
	}
	return appends > 0 && appends == strings.Count(c.Slice(hook.Span), "url")
}

// fetchesItsURL reports whether an executeRequest has one fetch, of payload.url, and never assigns a URL.
func (c *checker) fetchesItsURL(hook *source.Value) bool {
	if !hook.Is(source.Function) {
		return false
	}
	names := c.Code.In(hook.Span).Names
	fetches, direct := 0, false
	for i, name := range names {
		if name.Text == "url" && strings.HasPrefix(c.after(name), "=") {
			return false
		}
		if name.Text == "fetch" && name.Role == source.Free {
			fetches++
			direct = name.Called && c.isBuiltURL(hook, names[i+1:])
		}
	}
	return fetches == 1 && direct && !strings.Contains(c.Slice(hook.Span), "url =")
}

// isBuiltURL reports whether the names after a call's opening are the whole argument payload.url,
// or a url that the hook has destructured from its payload.
func (c *checker) isBuiltURL(hook *source.Value, names []source.Name) bool {
	if len(names) == 0 || !strings.HasSuffix(strings.TrimSpace(c.Text[:names[0].Span.Start]), "(") {
		return false
	}
	if len(names) > 1 && names[0].Text == "payload" {
		names = names[1:]
	} else if !takesURLFromPayload().MatchString(c.Slice(hook.Span)) {
		return false
	}
	rest := c.after(names[0])
	return names[0].Text == "url" && (strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")"))
}

// after gives the text that follows a name, past the end of any brackets that it stands in.
func (c *checker) after(name source.Name) string {
	return strings.TrimLeft(c.Text[name.Span.End:], "'\"] \t\r\n")
}

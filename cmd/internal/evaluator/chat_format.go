package evaluator

import (
	"bytes"
	"net/http"
	"regexp"
	"sync"
)

// replyFormat is how much structure a request asks for, in the order in which they are tried.
type replyFormat int

const (
	schemaFormat replyFormat = iota
	strictFormat             // only for a server that asks for it, as Anthropic's does
	jsonFormat
	textFormat
)

// formatChoice is the format with which requests start: the last in the order that a server has needed.
type formatChoice struct {
	mutex  sync.Mutex
	format replyFormat
}

func (f *formatChoice) current() replyFormat {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.format
}

// advance reports whether the choice has changed.
func (f *formatChoice) advance(format replyFormat) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	changed := format > f.format
	f.format = max(f.format, format)
	return changed
}

var namesFormat = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)response.?format|schema|json.?(?:object|mode)|grammar|structured.?output|guided.?(?:json|decoding)`)
})

// refusesFormat reports whether a response is an error about the format that was asked for.
func (r *chatResponse) refusesFormat(format replyFormat) bool {
	return format != textFormat && (r.isBadRequest() || r.status >= 500 && !r.isHTML()) && namesFormat().Match(r.errorText())
}

func (r *chatResponse) isBadRequest() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

// after gives the format to try once a server has refused this one.
func (f replyFormat) after(refusal *chatResponse) replyFormat {
	if f == schemaFormat && !bytes.Contains(refusal.errorText(), []byte("strict")) {
		return jsonFormat
	}
	return f + 1
}

// keepFormat makes later requests start with a format that worked, and says so if the schema is lost.
func (c *chat) keepFormat(format replyFormat, refusal *chatResponse) {
	if c.format.advance(format) && format >= jsonFormat {
		instead := map[replyFormat]string{jsonFormat: "ask only for JSON", textFormat: "have no response_format"}[format]
		c.note("the server refused the reply schema, so requests now %s; flowvet still checks each reply (%s)", instead, c.summarize(refusal))
	}
}

package evaluator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// chatResponse is what a server sent, be it a completion or an error.
type chatResponse struct {
	status int
	header http.Header
	body   []byte

	completion completion
	decodeErr  error
}

// completion is the part of a response that flowvet reads.
type completion struct {
	Model   string       `json:"model"`
	Choices []choice     `json:"choices"`
	Error   *serverError `json:"error"`
	Usage   struct {
		PromptTokens     tokenCount `json:"prompt_tokens"`
		CompletionTokens tokenCount `json:"completion_tokens"`
		TotalTokens      tokenCount `json:"total_tokens"`
	} `json:"usage"`
}

type choice struct {
	Index        int          `json:"index"`
	FinishReason string       `json:"finish_reason"`
	Error        *serverError `json:"error"`
	Message      message      `json:"message"`
	Delta        message      `json:"delta"` // a piece of the message, in a stream
}

type message struct {
	Content content `json:"content"`
	Refusal string  `json:"refusal"`
	// Servers name the model's reasoning in either way, and give it various types.
	Reasoning        any `json:"reasoning"`
	ReasoningContent any `json:"reasoning_content"`
}

func (m message) refusal() string { return cmp.Or(m.Refusal, m.Content.refusal) }

func (m message) reasoning() string {
	reasoning, _ := m.Reasoning.(string)
	reasoningContent, _ := m.ReasoningContent.(string)
	return cmp.Or(reasoning, reasoningContent)
}

// content is a string, or a list of parts of which only text and refusals count.
type content struct{ text, refusal string }

func (c *content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct{ Type, Text, Refusal string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" || part.Type == "output_text" {
			text.WriteString(part.Text)
		}
		c.refusal = cmp.Or(c.refusal, part.Refusal)
	}
	c.text = text.String()
	return nil
}

// serverError is a string, or an object with a message.
type serverError struct {
	message string
	raw     []byte
	status  int // if its code is an HTTP status
}

func (e *serverError) UnmarshalJSON(data []byte) error {
	e.raw = bytes.Clone(data)
	var object struct {
		Message string
		Code    any
	}
	if json.Unmarshal(data, &object) == nil {
		e.message = cmp.Or(object.Message, string(data))
		e.status, _ = strconv.Atoi(fmt.Sprint(object.Code))
	} else if json.Unmarshal(data, &e.message) != nil {
		e.message = string(data)
	}
	return nil
}

func newChatResponse(status int, header http.Header, body []byte) *chatResponse {
	r := &chatResponse{status: status, header: header, body: bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))}
	r.completion, r.decodeErr = decodeCompletion(r.body)
	// A gateway that has sent 200 already reports a later failure in the body.
	if reported := r.reportedError(); status == http.StatusOK && reported != nil && reported.status >= 400 && reported.status < 600 {
		r.status = reported.status
	}
	return r
}

func decodeCompletion(body []byte) (decoded completion, err error) {
	if eventStart().Match(body) {
		return joinStream(body)
	}
	var wrapped []completion // Gemini puts an error in an array
	if bytes.HasPrefix(body, []byte("[")) && json.Unmarshal(body, &wrapped) == nil && len(wrapped) == 1 {
		return wrapped[0], nil
	}
	if err = json.Unmarshal(body, &decoded); err != nil && isCutOff(oneJSONValue(body)) {
		err = io.ErrUnexpectedEOF
	}
	return decoded, err
}

// errorText is all that a failed response says of its cause, without any text of the model's.
func (r *chatResponse) errorText() []byte {
	if reported := r.reportedError(); reported != nil {
		return reported.raw
	}
	return r.body
}

func (r *chatResponse) reportedError() *serverError {
	if len(r.completion.Choices) > 0 {
		return r.completion.Choices[0].Error
	}
	return r.completion.Error
}

func (r *chatResponse) failed() bool {
	return r.status/100 != 2 || r.reportedError() != nil || r.isHTML()
}

func (r *chatResponse) isHTML() bool { return bytes.HasPrefix(r.body, []byte("<")) }

func (r *chatResponse) isTemporary() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests || r.status >= 500
}

var htmlTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>([^<]+)<`) })

// describe says what a failed response is, and what to do about it.
func (c *chat) describe(r *chatResponse) string {
	if advice := c.advise(r); advice != "" {
		return c.summarize(r) + "; " + advice
	}
	return c.summarize(r)
}

func (c *chat) summarize(r *chatResponse) string {
	text := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.address(), r.status, http.StatusText(r.status)))
	switch {
	case r.status/100 == 3:
		target := ""
		if location, err := c.endpoint.Parse(r.header.Get("Location")); err == nil && r.header.Get("Location") != "" {
			target = " to " + c.key.quote(withoutCredentials(location))
		}
		return text + ", a redirect" + target + ", which flowvet does not follow; if you trust that address, name it in --base-url"
	case r.isHTML():
		text += " with an HTML page in place of JSON"
		if title := htmlTitle().FindSubmatch(r.body); title != nil {
			text += ", titled " + c.key.quote(strings.Join(strings.Fields(html.UnescapeString(string(title[1]))), " "))
		}
	case r.reportedError() != nil:
		text += ": " + c.key.quote(r.reportedError().message)
	case len(r.body) > 0:
		text += ": " + c.key.quote(string(r.body))
	}
	return text
}

func (c *chat) advise(r *chatResponse) string {
	switch denied := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden; {
	case r.status/100 == 3:
		return ""
	case denied && c.key.value == "":
		return KeyVariable + " is not set"
	case denied:
		return "check " + KeyVariable + ", and whether the server needs --chat-key-header"
	case r.status == http.StatusPaymentRequired:
		return "add credit, or set a limit such as --chat-param max_tokens=8192, without which a server may reserve credit for the model's longest reply"
	case r.ranOutOfContext():
		return "raise its context length (for llama.cpp, --ctx-size)"
	case r.isBadRequest() && len(r.body) == 0:
		return "if the server takes no reply schema, pass --chat-param response_format=null"
	case r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed || r.isHTML() && !r.isTemporary():
		return "check --model and --base-url, which for most servers ends in /v1"
	}
	return ""
}

func (c *chat) readCompletion(r *chatResponse, request *Request) (Output, error) {
	switch {
	case len(r.body) == 0:
		return Output{}, fail(Silent, "%s answered with an empty body", c.address())
	case isCutOff(r.decodeErr):
		return Output{}, fail(Truncated, "the answer of %s is truncated", c.address())
	case r.decodeErr != nil || len(r.completion.Choices) == 0:
		return Output{}, fail(Invalid, "%s did not send a chat completion; it sent %s", c.address(), c.key.quote(string(r.body)))
	}
	first := r.completion.Choices[0]
	text, failure := c.answerOf(first)
	if failure != nil {
		return Output{}, failure
	}
	if len(text) > MaxReply {
		return Output{}, fail(Flooded, "a reply may have %d MiB at most", MaxReply>>20)
	}
	const longestName = 200
	model := OneLine(c.key.hideInAnswer(r.completion.Model, request))
	return Output{Text: []byte(c.key.hideInAnswer(text, request)), Model: cmp.Or(fmt.Sprintf("%.*s", longestName, model), request.Model)}, nil
}

func (c *chat) answerOf(first choice) (string, *Failure) {
	if refusal := first.Message.refusal(); refusal != "" {
		return "", fail(Refused, "the model says %s", c.key.quote(refusal))
	}
	if failure := c.earlyEnd(first); failure != nil {
		return "", failure
	}
	switch reasoning := strings.TrimSpace(first.Message.reasoning()); {
	case strings.TrimSpace(first.Message.Content.text) != "":
		return first.Message.Content.text, nil
	case strings.HasPrefix(reasoning, "{") && json.Valid([]byte(reasoning)):
		// Held to a grammar, a model never closes its reasoning, and a server may file the answer there.
		return reasoning, nil
	case reasoning != "":
		return "", fail(Silent, "the model wrote its reasoning, and no answer")
	}
	return "", fail(Silent, "the model's message has no text; its finish reason is %s", c.key.quote(first.FinishReason))
}

var namesFilter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`filter|safety|recitation|prohibited|blocklist|guardrail|sensitive|refusal`)
})

// earlyEnd gives the cause of a reply that the server did not let the model finish.
func (c *chat) earlyEnd(first choice) *Failure {
	reason, quoted := strings.ToLower(first.FinishReason), c.key.quote(first.FinishReason)
	switch reason {
	case "", "stop":
		return nil
	case "length", "model_length", "max_tokens":
		return fail(Truncated, "the model reached its token limit; raise the limit on output (--chat-param max_tokens=N), or the server's context length")
	case "error", "abort", "insufficient_system_resource":
		return fail(ServiceDown, "the server ended the reply early, with the finish reason %s", quoted)
	}
	if namesFilter().MatchString(reason) {
		return fail(Refused, "the server's content filter stopped the reply, with the finish reason %s", quoted)
	}
	// Servers have words of their own for a normal end too, so only the text can tell.
	anyObject := func([]byte) bool { return true }
	if _, failure := extractJSON([]byte(first.Message.Content.text), anyObject); failure != nil && failure.Cause == Truncated {
		return fail(Truncated, "the server ended the reply early, with the finish reason %s", quoted)
	}
	return nil
}

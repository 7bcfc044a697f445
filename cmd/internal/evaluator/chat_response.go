package evaluator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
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
		PromptTokens float64 `json:"prompt_tokens"`
	} `json:"usage"`
}

type choice struct {
	FinishReason string       `json:"finish_reason"`
	Error        *serverError `json:"error"`
	Message      struct {
		Content content `json:"content"`
		Refusal string  `json:"refusal"`
		// Servers name the model's reasoning in either way, and give it various types.
		Reasoning        any `json:"reasoning"`
		ReasoningContent any `json:"reasoning_content"`
	} `json:"message"`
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
	status  int // if its code is an HTTP status
}

func (e *serverError) UnmarshalJSON(data []byte) error {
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
	r.decodeErr = json.Unmarshal(r.body, &r.completion)
	// A gateway that has sent 200 already reports a later failure in the body.
	if reported := r.reportedError(); status == http.StatusOK && reported != nil && reported.status >= 400 && reported.status < 600 {
		r.status = reported.status
	}
	return r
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

var namesFormat = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)response_format|json.?schema|json_object|grammar`)
})

// mayRefuse reports whether the format could be what the server objects to. Servers word that in many
// ways, so any bad request counts: if the cause is another, it shows again with no format.
func (r *chatResponse) mayRefuse(format replyFormat) bool {
	isBadRequest := r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
	return format != textFormat && (isBadRequest || r.status >= 500 && namesFormat().Match(r.body))
}

var htmlTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>([^<]+)<`) })

// describe says what a failed response is, and what to do about it.
func (c *chat) describe(r *chatResponse) string {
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
	switch denied := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden; {
	case denied && c.key.value == "":
		text += "; " + KeyVariable + " is not set"
	case denied:
		text += "; check " + KeyVariable
	case r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed || r.isHTML() && !r.isTemporary():
		text += "; check --model and --base-url, which for most servers ends in /v1"
	}
	return text
}

func (c *chat) readCompletion(r *chatResponse, request *Request) (Output, error) {
	switch {
	case len(r.body) == 0:
		return Output{}, fail(Silent, "%s answered with an empty body", c.address())
	case r.decodeErr != nil && isCutOff(oneJSONValue(r.body)):
		return Output{}, fail(Truncated, "the answer of %s is truncated", c.address())
	case r.decodeErr != nil || len(r.completion.Choices) == 0:
		return Output{}, fail(Invalid, "%s did not send a chat completion; it sent %s", c.address(), c.key.quote(string(r.body)))
	}
	if read := int(r.completion.Usage.PromptTokens); wasCut(request.Prompt, read) {
		return Output{}, fail(PromptCut, "the server counts %d tokens in a prompt that has more than %d; raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)",
			read, fewestTokens(request.Prompt))
	}
	first := r.completion.Choices[0]
	text, failure := c.answerOf(first)
	if failure != nil {
		return Output{}, failure
	}
	const longestName = 200
	model := OneLine(c.key.hideInAnswer(r.completion.Model, request))
	return Output{Text: []byte(c.key.hideInAnswer(text, request)), Model: cmp.Or(fmt.Sprintf("%.*s", longestName, model), request.Model)}, nil
}

func (c *chat) answerOf(first choice) (string, *Failure) {
	message := first.Message
	if refusal := cmp.Or(message.Refusal, message.Content.refusal); refusal != "" {
		return "", fail(Refused, "the model says %s", c.key.quote(refusal))
	}
	switch strings.ToLower(first.FinishReason) {
	case "length", "model_length", "max_tokens":
		return "", fail(Truncated, "the model reached its token limit; raise the server's limit on output, or its context length")
	case "content_filter":
		return "", fail(Refused, "the server's content filter stopped the reply")
	case "error", "abort", "insufficient_system_resource":
		return "", fail(ServiceDown, "the server ended the reply early, with the finish reason %q", first.FinishReason)
	}
	if strings.TrimSpace(message.Content.text) != "" {
		return message.Content.text, nil
	}
	for _, field := range []any{message.Reasoning, message.ReasoningContent} {
		reasoning, _ := field.(string)
		reasoning = strings.TrimSpace(reasoning)
		switch {
		case strings.HasPrefix(reasoning, "{") && json.Valid([]byte(reasoning)):
			// Held to a grammar, a model never closes its reasoning, and a server may file the answer there.
			return reasoning, nil
		case reasoning != "":
			return "", fail(Silent, "the model wrote its reasoning, and no answer")
		}
	}
	return "", fail(Silent, "the model's message has no text; its finish reason is %s", c.key.quote(first.FinishReason))
}

// wasCut spots a server that drops what does not fit its context and answers all the same, as Ollama does.
// A count below any context's size is a stand-in, or leaves out what the server had cached.
func wasCut(prompt string, tokensRead int) bool {
	const smallestContext = 1024
	return tokensRead >= smallestContext && tokensRead < fewestTokens(prompt)
}

// tokenPiece is a word, a number or a run of signs. Tokenizers split text at least that finely.
var tokenPiece = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s\pL\pN]?\pL+|\pN+|[^\s\pL\pN]+`) })

// fewestTokens leaves a margin for a tokenizer that joins some pieces, and for a server that only
// estimates its count from the length.
func fewestTokens(text string) int {
	pieces := len(tokenPiece().FindAllStringIndex(text, -1))
	return min(pieces*4/5, len(text)/5)
}

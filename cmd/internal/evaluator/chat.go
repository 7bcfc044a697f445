package evaluator

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// Chat is the name of the harness that asks a Chat Completions server.
const Chat = "chat"

// KeyVariable is the environment variable that holds that server's key.
const KeyVariable = "FLOWVET_API_KEY"

// The causes of a Failure that only a server has.
const (
	Unreachable Cause = "could not be reached"
	PromptCut   Cause = "did not read the whole prompt"
)

const completionsPath = "/chat/completions"

type chat struct {
	meter
	notebook

	endpoint  *url.URL
	key       apiKey
	keyHeader string
	params    chatParams
	timeout   time.Duration
	client    *http.Client
	pacer     *pacer

	// What the run has learned of the server.
	format      formatChoice
	turnstile   turnstile
	contextSize atomic.Int64 // the tokens to which it cuts a prompt, or 0
	completions atomic.Int64 // how many it has sent
}

// NewChat makes an evaluator of a Chat Completions server.
func NewChat(o ChatOptions) (Evaluator, error) {
	// No message quotes the URL, as it may hold a credential.
	endpoint, err := url.Parse(o.BaseURL)
	switch {
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return nil, errors.New("--base-url is not an http or https URL; expected one such as http://localhost:11434/v1")
	case endpoint.User != nil:
		return nil, errors.New("--base-url holds a user name or a password; put the key in " + KeyVariable)
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), completionsPath) + completionsPath
	c := &chat{endpoint: endpoint, timeout: o.Timeout, pacer: newPacer(o.Timeout)}
	if c.key, err = newAPIKey(o.Key); err != nil {
		return nil, err
	}
	if c.keyHeader, err = parseKeyHeader(o.KeyHeader, c.key); err != nil {
		return nil, err
	}
	if c.params, err = parseChatParams(o.Params); err != nil {
		return nil, err
	}
	if c.params["response_format"] != nil {
		c.format.advance(textFormat) // flowvet adds none of its own, and has none to fall back to
	}
	// A redirect could take the key, and the catalog's text, to another host.
	c.client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, nil
}

func (c *chat) Identity() Identity {
	settings := c.endpoint.String()
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		settings += fmt.Sprintf(" %q=%s", name, c.params[name])
	}
	return Identity{Name: Chat, Fingerprint: fmt.Sprintf("%s %x", Chat, sha256.Sum256([]byte(settings)))}
}

func (c *chat) Evaluate(ctx context.Context, request *Request) (Output, error) {
	response, err := c.complete(ctx, request)
	if err != nil {
		return Output{}, err
	}
	if err := c.checkWholePromptRead(ctx, request, response.completion.Usage.PromptTokens); err != nil {
		return Output{}, err
	}
	return c.readCompletion(response, request)
}

// complete asks for less and less structure until the server takes the request.
func (c *chat) complete(ctx context.Context, request *Request) (*chatResponse, error) {
	var firstRefusal *chatResponse
	for format := c.format.current(); ; {
		body, err := chatBody(request, format, c.params)
		if err != nil {
			return nil, err
		}
		response, err := c.postWithRetries(ctx, body, format)
		switch {
		case err != nil:
			return nil, err
		case response.refusesFormat(format):
			format, firstRefusal = format.after(response), cmp.Or(firstRefusal, response)
			continue
		case response.failed():
			return nil, fail(ServiceDown, "%s", c.describe(response))
		}
		c.completions.Add(1)
		c.keepFormat(format, firstRefusal)
		return response, nil
	}
}

// postWithRetries returns the first response that trying again would not change.
func (c *chat) postWithRetries(ctx context.Context, body []byte, format replyFormat) (*chatResponse, error) {
	completions := c.completions.Load()
	for try := 1; ; try++ {
		response, err := c.postInTurn(ctx, body)
		problem := c.address() + " closed the connection before its answer was complete"
		var wait time.Duration
		var asked bool
		switch {
		case wasDropped(err):
		case err != nil:
			return nil, c.transportFailure(ctx, err)
		case !response.isTemporary() || response.refusesFormat(format):
			return response, nil
		default:
			problem = c.describe(response)
			wait, asked = response.askedWait(c.pacer.now())
			c.pacer.pauseAll(wait)
		}
		// Under a rate limit, a request that loses its turn to other jobs has not failed.
		if now := c.completions.Load(); asked && now > completions && response.status == http.StatusTooManyRequests {
			completions, try = now, 1
		}
		switch {
		case wait > c.timeout:
			return nil, fail(ServiceDown, "%s; %s", problem, tooLongToWait(wait))
		case try == maxTries:
			return nil, fail(ServiceDown, "%s (tried %d times)", problem, try)
		case !asked:
			if err := c.pacer.backOff(ctx, try); err != nil {
				return nil, err
			}
		}
	}
}

// postInTurn posts once the server may be called, and again alone if parallel requests filled its context.
func (c *chat) postInTurn(ctx context.Context, body []byte) (*chatResponse, error) {
	for {
		alone, leave := c.turnstile.enter()
		response, err := c.post(ctx, body)
		leave()
		if err != nil || alone || !response.ranOutOfContext() {
			return response, err
		}
		if c.turnstile.narrow() {
			c.note("the server ran out of context, which parallel requests may share, so flowvet goes on with one job (--jobs 1)")
		}
	}
}

var errReplyTooLarge = errors.New("the reply is too large")

func (c *chat) post(ctx context.Context, body []byte) (*chatResponse, error) {
	if err := c.pacer.await(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("Accept", "application/json")
	call.Header.Set("User-Agent", "flowvet")
	if c.keyHeader != bearerHeader {
		call.Header.Set(c.keyHeader, c.key.value)
	} else if c.key.value != "" {
		call.Header.Set(bearerHeader, "Bearer "+c.key.value)
	}
	response, err := c.client.Do(call)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	limit := MaxReply
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		limit = maxStream
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > limit:
		return nil, errReplyTooLarge
	}
	read := newChatResponse(response.StatusCode, response.Header, text)
	usage := read.completion.Usage
	// Some servers count a model's reasoning only in the total.
	c.count(usage.PromptTokens, max(usage.CompletionTokens, usage.TotalTokens-usage.PromptTokens))
	return read, nil
}

func wasDropped(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

func (c *chat) transportFailure(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case IsFailure(err):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return fail(TimedOut, "no reply from %s within %s (--timeout)", c.address(), c.timeout)
	case errors.Is(err, errReplyTooLarge):
		return fail(Flooded, "a reply may have %d MiB at most", MaxReply>>20)
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fail(Unreachable, "%s: %s", c.address(), OneLine(c.key.hide(err.Error())))
}

// address is the endpoint as messages show it.
func (c *chat) address() string { return c.key.hide(withoutCredentials(c.endpoint)) }

func withoutCredentials(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

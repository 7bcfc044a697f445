package evaluator

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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
	Refused     Cause = "refused to answer"
	PromptCut   Cause = "did not read the whole prompt"
)

const completionsPath = "/chat/completions"

type chat struct {
	endpoint *url.URL
	key      apiKey
	timeout  time.Duration
	client   *http.Client
	pacer    *pacer
	format   atomic.Int32 // the replyFormat that the server last answered
}

// NewChat makes an evaluator of the Chat Completions server at baseURL. The key may be empty.
func NewChat(baseURL, key string, timeout time.Duration) (Evaluator, error) {
	// No message quotes the URL, as it may hold a credential.
	endpoint, err := url.Parse(baseURL)
	switch {
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return nil, errors.New("--base-url is not an http or https URL; expected one such as http://localhost:11434/v1")
	case endpoint.User != nil:
		return nil, errors.New("--base-url holds a user name or a password; put the key in " + KeyVariable)
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), completionsPath) + completionsPath
	secret, err := newAPIKey(key)
	if err != nil {
		return nil, err
	}
	// A redirect could take the key, and the catalog's text, to another host.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &chat{endpoint: endpoint, key: secret, timeout: timeout, client: client, pacer: newPacer(timeout)}, nil
}

func (c *chat) Identity() Identity {
	return Identity{Name: Chat, Fingerprint: fmt.Sprintf("%s %x", Chat, sha256.Sum256([]byte(c.endpoint.String())))}
}

// Evaluate asks for less and less structure until the server takes the request.
func (c *chat) Evaluate(ctx context.Context, request *Request) (Output, error) {
	for format := replyFormat(c.format.Load()); ; format++ {
		body, err := chatBody(request, format)
		if err != nil {
			return Output{}, err
		}
		response, err := c.postWithRetries(ctx, body, format)
		switch {
		case err != nil:
			return Output{}, err
		case response.mayRefuse(format):
			continue
		case response.failed():
			return Output{}, fail(ServiceDown, "%s", c.describe(response))
		}
		c.format.Store(int32(format))
		return c.readCompletion(response, request)
	}
}

// postWithRetries returns the first response that trying again would not change.
func (c *chat) postWithRetries(ctx context.Context, body []byte, format replyFormat) (*chatResponse, error) {
	for try := 1; ; try++ {
		if err := c.pacer.await(ctx); err != nil {
			return nil, err
		}
		response, err := c.post(ctx, body)
		var problem string
		switch {
		case wasDropped(err):
			problem = c.address() + " closed the connection before its answer was complete"
		case err != nil:
			return nil, c.transportFailure(ctx, err)
		case !response.isTemporary() || response.mayRefuse(format):
			return response, nil
		default:
			problem = c.describe(response)
		}
		if response != nil {
			if wait, asked := retryAfter(response.header, c.pacer.now()); asked {
				c.pacer.pauseAll(wait)
				if wait > c.timeout {
					return nil, fail(ServiceDown, "%s; %s", problem, tooLongToWait(wait))
				} else if try < maxTries {
					continue
				}
			}
		}
		if try == maxTries {
			return nil, fail(ServiceDown, "%s (tried %d times)", problem, try)
		}
		if err := c.pacer.backOff(ctx, try); err != nil {
			return nil, err
		}
	}
}

var errReplyTooLarge = errors.New("the reply is too large")

func (c *chat) post(ctx context.Context, body []byte) (*chatResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("Accept", "application/json")
	call.Header.Set("User-Agent", "flowvet")
	if c.key.value != "" {
		call.Header.Set("Authorization", "Bearer "+c.key.value)
	}
	response, err := c.client.Do(call)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(io.LimitReader(response.Body, MaxReply+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > MaxReply:
		return nil, errReplyTooLarge
	}
	return newChatResponse(response.StatusCode, response.Header, text), nil
}

func wasDropped(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

func (c *chat) transportFailure(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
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

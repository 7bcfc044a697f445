package evaluator

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ChatOptions say which Chat Completions server to ask, and how.
type ChatOptions struct {
	BaseURL   string
	Key       string   // may be empty
	KeyHeader string   // empty for a bearer key in Authorization
	Params    []string // fields of the request, each as NAME=JSON
	Timeout   time.Duration
}

// chatParams are the user's own fields of a request. One that is null is left out of it.
type chatParams map[string]json.RawMessage

// parseChatParams quotes no value in a message, as it may hold a credential.
func parseChatParams(pairs []string) (chatParams, error) {
	params := chatParams{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case !found || name == "":
			return nil, errors.New("--chat-param takes NAME=JSON, such as temperature=0")
		case name == "model":
			return nil, errors.New("--chat-param cannot set model; use --model")
		case name == "messages":
			return nil, errors.New("--chat-param cannot set messages, which holds the prompt")
		case oneJSONValue([]byte(value)) != nil:
			return nil, fmt.Errorf(`the value of --chat-param %s is not JSON; text needs quotes, as in 'reasoning_effort="low"'`, excerpt(name))
		}
		params[name] = json.RawMessage(value)
	}
	return params, nil
}

func (p chatParams) applyTo(body jsonObject) {
	for name, value := range p {
		if string(value) == "null" {
			delete(body, name)
		} else {
			body[name] = value
		}
	}
}

const bearerHeader = "Authorization"

// parseKeyHeader returns the name of the header that takes the key.
func parseKeyHeader(name string, key apiKey) (string, error) {
	name = http.CanonicalHeaderKey(name)
	switch {
	case name == "":
		return bearerHeader, nil
	case !regexp.MustCompile(`^[\w-]+$`).MatchString(name):
		return "", errors.New("--chat-key-header takes only a header's name, such as api-key; the key goes in " + KeyVariable)
	case slices.Contains([]string{"Host", "Content-Type", "Content-Length", "Accept"}, name):
		return "", fmt.Errorf("--chat-key-header is %s, which the request needs for itself; expected a name such as api-key", name)
	case key.value == "":
		return "", errors.New("--chat-key-header needs a key, but " + KeyVariable + " is not set")
	}
	return name, nil
}

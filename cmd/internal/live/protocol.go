package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// Protocol is the version of the runner protocol.
const Protocol = 1

// MaxReply is the size, in bytes, of the largest reply.
const MaxReply = 4 << 20

// Request is what a runner reads from standard input.
type Request struct {
	Protocol int      `json:"protocol"`
	File     string   `json:"file"`
	Keys     []string `json:"keys"` // names; the values are in the environment
	Docs     string   `json:"docs,omitempty"`
	Calls    []Call   `json:"calls"`
	Mock     string   `json:"mock,omitempty"` // the address that takes every request
}

// Call is one test to run.
type Call struct {
	Tool  string          `json:"tool"`
	Test  int             `json:"test"`
	Input json.RawMessage `json:"input"`
}

// Docs is what the schema's first docs link gave.
type Docs struct {
	HTTP int    `json:"http"` // 0 if it did not answer
	Text string `json:"text"`
}

type reply struct {
	Docs    *Docs    `json:"docs"`
	Results []result `json:"results"`
	Mock    string   `json:"mock"` // the request's, from a runner that heeds it
	// Unmocked says that the schema tried a connection that could not be sent to the mock.
	Unmocked bool `json:"unmocked"`

	byTest map[testID]result
}

type result struct {
	Tool          string          `json:"tool"`
	Test          int             `json:"test"`
	Status        *bool           `json:"status"`
	HTTP          []int           `json:"http"` // of each request, with 0 for one that got no answer
	DurationMs    float64         `json:"durationMs"`
	ResponseBytes int64           `json:"responseBytes"`
	Response      json.RawMessage `json:"response"`
	Error         string          `json:"error"`
	Request       string          `json:"request"` // the last one's method, address and body
	Answer        string          `json:"answer"`  // the start of the body that it got
}

type testID struct {
	tool   string
	number int
}

// String does not shorten the name: a runner chose it, and a key in it must stay whole to be redacted.
func (id testID) String() string {
	return fmt.Sprintf("test %d of %s", id.number, strconv.Quote(id.tool))
}

// parseReply accepts only a reply with exactly one result for each call.
func parseReply(text []byte, calls []Call) (*reply, error) {
	var r reply
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it ended with no output")
	}
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, describeJSONError(err)
	}
	if r.Results == nil {
		return nil, errors.New(`its reply has no "results"`)
	}
	asked := map[testID]bool{}
	for _, call := range calls {
		asked[testID{call.Tool, call.Test}] = true
	}
	results := map[testID]result{}
	for _, result := range r.Results {
		id := testID{result.Tool, result.Test}
		_, repeated := results[id]
		switch {
		case !asked[id]:
			return nil, fmt.Errorf("it answered for a test that was not asked: %s", id)
		case repeated:
			return nil, fmt.Errorf("it answered twice for %s", id)
		case result.Status == nil:
			return nil, fmt.Errorf(`its result for %s has no "status"`, id)
		case result.DurationMs < 0 || result.ResponseBytes < 0:
			return nil, fmt.Errorf("its result for %s has a negative size or duration", id)
		}
		results[id] = result
	}
	for _, call := range calls {
		id := testID{call.Tool, call.Test}
		if _, answered := results[id]; !answered {
			return nil, fmt.Errorf("its reply has no result for %s", id)
		}
	}
	r.byTest = results
	return &r, nil
}

func describeJSONError(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("its reply has a value of the wrong type at %s", wrong.Field)
	} else if ok {
		return errors.New("its output is JSON, but not an object")
	}
	return fmt.Errorf("its output is not one JSON object (%w); a runner must log to standard error", err)
}

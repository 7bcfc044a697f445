package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// How much of what came back is kept, and the sizes at which a response is flagged, in bytes.
const (
	excerptKept     = 2 << 10
	errorKept       = 500
	docsKept        = 32 << 10
	largeResponse   = 1 << 20
	extremeResponse = 10 << 20
)

// Evidence is what the calls of one schema showed. It holds no key, and is stored as it is.
type Evidence struct {
	Runner string `json:"runner"`
	Docs   *Docs  `json:"docs,omitempty"` // nil if the schema has no link
	// Tools has every tool but the justified writes.
	Tools map[string]*ToolEvidence `json:"tools"`
}

// ToolEvidence is what the calls of one tool showed.
type ToolEvidence struct {
	Bar       int            `json:"bar"`
	Working   int            `json:"working"`
	TestDepth string         `json:"testDepth"`
	Large     bool           `json:"large"`             // a response has over 1 MiB
	Extreme   bool           `json:"extreme"`           // a response has over 10 MiB
	LeftOut   string         `json:"leftOut,omitempty"` // why it was not called
	Tests     []TestEvidence `json:"tests"`
}

// TestEvidence is what one call showed.
type TestEvidence struct {
	Test          int    `json:"test"`
	Working       bool   `json:"working"`
	HTTP          int    `json:"http,omitempty"`   // the last status
	Silent        bool   `json:"silent,omitempty"` // the last request got no answer
	DurationMs    int64  `json:"durationMs"`
	ResponseBytes int64  `json:"responseBytes"`
	RecordCount   int    `json:"recordCount,omitempty"` // unknown for a response that the runner cut
	Excerpt       string `json:"excerpt,omitempty"`
	Error         string `json:"error,omitempty"` // why it does not work
}

// Outcome is the verdict on a schema. Those that block one are spelled as a status record's reason.
type Outcome string

// The outcomes.
const (
	Green       Outcome = "green"
	TooFewTests Outcome = "fewer-than-two-tests"
	APIDown     Outcome = "api-down"
	// Unreachable says nothing about the API: not even the docs answered, so the fault may be this machine's.
	Unreachable Outcome = "unreachable"
)

// MeetsBar reports whether the tool has enough working tests.
func (t *ToolEvidence) MeetsBar() bool { return t.Working >= t.Bar }

// Outcome judges the schema as a whole.
func (e *Evidence) Outcome() Outcome {
	green := true
	calls, silent, serverErrors := 0, 0, 0
	for _, tool := range e.Tools {
		green = green && tool.MeetsBar()
		for _, test := range tool.Tests {
			calls++
			if test.Silent {
				silent++
			} else if test.HTTP >= http.StatusInternalServerError {
				serverErrors++
			}
		}
	}
	switch {
	case green:
		return Green
	case calls == 0 || silent+serverErrors < calls:
		return TooFewTests
	case silent == calls && e.Docs != nil && e.Docs.HTTP == 0:
		return Unreachable
	}
	return APIDown
}

// TestDepth names a number of working tests, as a namespace's index does.
func TestDepth(working int) string {
	return [...]string{"unavailable", "reachable", "schema-validatable", "data-analyzable"}[min(working, 3)]
}

func judgeTools(plan *Plan, results map[testID]result, secrets *redactor) map[string]*ToolEvidence {
	tools := map[string]*ToolEvidence{}
	for _, tool := range plan.Schema.Tools {
		evidence := &ToolEvidence{Bar: tool.Bar, Tests: []TestEvidence{}}
		if left := plan.leftOut(tool.Name); left != nil && left.Exempt {
			continue
		} else if left != nil {
			evidence.LeftOut = left.Reason
		}
		for _, test := range tool.Tests {
			if result, called := results[testID{tool.Name, test.Number}]; called {
				evidence.add(judgeTest(tool, result, secrets))
			}
		}
		evidence.TestDepth = TestDepth(evidence.Working)
		tools[tool.Name] = evidence
	}
	return tools
}

func (t *ToolEvidence) add(test TestEvidence) {
	t.Tests = append(t.Tests, test)
	if test.Working {
		t.Working++
	}
	t.Large = t.Large || test.ResponseBytes > largeResponse
	t.Extreme = t.Extreme || test.ResponseBytes > extremeResponse
}

// judgeTest does not trust the runtime's status alone, which is true for a 202 and for an error that a handler swallows.
func judgeTest(tool Tool, r result, secrets *redactor) TestEvidence {
	payload := readPayload(r)
	test := TestEvidence{
		Test: r.Test, DurationMs: int64(r.DurationMs), ResponseBytes: max(r.ResponseBytes, payload.size),
		RecordCount: payload.records, Excerpt: secrets.excerpt(payload.text, excerptKept),
	}
	if len(r.HTTP) > 0 {
		test.HTTP = r.HTTP[len(r.HTTP)-1]
		test.Silent = test.HTTP == 0
	} else {
		test.Silent = !*r.Status && !tool.mayStop
	}
	cause := oneLine(secrets.excerpt(r.Error, errorKept))
	switch {
	case test.HTTP != 0 && test.HTTP != http.StatusOK:
		test.Error = describeStatus(test.HTTP, *r.Status, cause)
	case !*r.Status:
		test.Error = cmp.Or(cause, "the call failed, and the runner gave no reason")
	case test.Silent:
		test.Error = "the request got no answer, and the tool reported success all the same"
	case payload.empty:
		test.Error = "the response is empty: " + cmp.Or(payload.text, "there is none")
	default:
		test.Working = true
	}
	return test
}

func describeStatus(code int, reportedSuccess bool, cause string) string {
	number := fmt.Sprintf("HTTP %d", code)
	status := strings.TrimSuffix(number+": "+http.StatusText(code), ": ")
	switch {
	case reportedSuccess && code < http.StatusMultipleChoices:
		return status + "; only 200 counts"
	case reportedSuccess:
		return status + ", and the tool reported success all the same"
	case strings.TrimRight(cause, ": ") == number || cause == "":
		return status
	case strings.Contains(cause, number):
		return cause
	}
	return status + "; " + cause
}

type payload struct {
	text    string
	size    int64
	records int
	empty   bool
}

func readPayload(r result) payload {
	var compact bytes.Buffer
	var value any
	decoder := json.NewDecoder(bytes.NewReader(r.Response))
	decoder.UseNumber()
	if json.Compact(&compact, r.Response) != nil || decoder.Decode(&value) != nil || value == nil {
		return payload{text: compact.String(), empty: true}
	}
	p := payload{text: compact.String(), size: int64(compact.Len()), records: 1}
	switch v := value.(type) {
	case []any:
		p.records = len(v)
	case map[string]any:
		p.records = min(len(v), 1)
	case string:
		// A runner sends a response that it has cut as a string: the start of its JSON text.
		if r.ResponseBytes > p.size && v != "" {
			return payload{text: v}
		}
		p.records = min(len(v), 1)
	}
	p.empty = p.records == 0
	return p
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

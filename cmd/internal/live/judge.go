package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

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
		plan.Schema.judgeResponses(tool, evidence, results, secrets)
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
		test.Error = "the request got no response, but the tool reported success"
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
		return status + ", but the tool reported success"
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

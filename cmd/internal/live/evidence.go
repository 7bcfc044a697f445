package live

import (
	"net/http"

	"github.com/flowvet/flowvet/cmd/internal/live/output"
	"github.com/flowvet/flowvet/internal/grading"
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
	// Lists has the digest of each shared list that the schema declares, by its file's name.
	Lists map[string]string `json:"lists,omitempty"`
	// Tools has every tool but the justified writes.
	Tools map[string]*ToolEvidence `json:"tools"`

	transcripts map[testID]transcript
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
	// Warnings say how the working responses differ from what the tool declares.
	Warnings []output.Warning `json:"warnings,omitempty"`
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
	// Rule is set if the fault is in what the response holds. If a comment suppresses that rule, the test works, and Lifted has the fault.
	Rule   string `json:"rule,omitempty"`
	Lifted string `json:"lifted,omitempty"`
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
	return [...]string{grading.DepthUntested, "reachable", "schema-validatable", "data-analyzable"}[min(working, 3)]
}

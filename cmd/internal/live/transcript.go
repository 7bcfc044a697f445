package live

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// How much of a request, and of an answer, is shown, in bytes.
const (
	shownInFinding = 300
	shownVerbosely = 900
)

// transcript is a call's last HTTP request and the start of its answer, with keys redacted. It is never stored,
// as it may hold a token that a handler has fetched.
type transcript struct{ input, request, answer string }

func transcribe(calls []Call, results map[testID]result, secrets *redactor) map[testID]transcript {
	shown := func(text string) string { return oneLine(secrets.excerpt(text, errorKept+shownVerbosely)) }
	transcripts := map[testID]transcript{}
	for _, call := range calls {
		id := testID{call.Tool, call.Test}
		transcripts[id] = transcript{input: shown(string(call.Input)), request: shown(results[id].Request), answer: shown(results[id].Answer)}
	}
	return transcripts
}

func shorten(text string, limit int) string {
	if len(text) > limit {
		return cut(text, limit) + "…"
	}
	return text
}

// describeFailure says why a test fails, and what was sent and answered if the runner has told.
func (e *Evidence) describeFailure(tool string, test TestEvidence) string {
	text, seen := test.Error, e.transcripts[testID{tool, test.Test}]
	if seen.request != "" {
		text += "; request: " + shorten(seen.request, shownInFinding)
	}
	if seen.answer != "" && !strings.Contains(test.Error, seen.answer) {
		text += "; answer: " + shorten(seen.answer, shownInFinding)
	}
	return text
}

// Transcript shows each call that was made, line by line.
func (t *Trial) Transcript() []string {
	if t.Evidence == nil {
		return nil
	}
	var lines []string
	for _, tool := range t.Schema.Tools {
		evidence := cmp.Or(t.Evidence.Tools[tool.Name], &ToolEvidence{})
		for _, test := range evidence.Tests {
			verdict, seen := "works", t.Evidence.transcripts[testID{tool.Name, test.Test}]
			if !test.Working {
				verdict = "fails: " + test.Error
			}
			lines = append(lines, fmt.Sprintf("test %d of %s (%d ms) %s", test.Test, source.Quote(tool.Name), test.DurationMs, verdict))
			lines = appendDetail(lines, "input:   ", seen.input)
			lines = appendDetail(lines, "request: ", seen.request)
			lines = appendDetail(lines, "answer:  ", seen.answer)
			if test.Excerpt != seen.answer {
				lines = appendDetail(lines, "response:", test.Excerpt)
			}
		}
	}
	return lines
}

func appendDetail(lines []string, label, text string) []string {
	if text == "" {
		return lines
	}
	return append(lines, "  "+label+" "+shorten(text, shownVerbosely))
}

package live_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/cmd/internal/live/livetest"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestTheDocumentedExchange(t *testing.T) {
	_, section, _ := strings.Cut(testenv.Read(t, testenv.Repo(t, "docs/evaluators.md")), "## Your own runner")
	blocks := regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(section, -1)
	m := module{root: "https://tidewatch.example", tools: []string{get("getTides", "/tides", "tests: [ { port: 'kiel' }, { port: 'atlantis' } ]")}}
	dir, schemas := gather(t, map[string]string{schemaPath: m.String()})
	decode := func(text []byte) (value any) {
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return value
	}
	runner := livetest.Runner("documented", func(request []byte) []byte {
		if diff := cmp.Diff(decode([]byte(blocks[0][1])), decode(request)); diff != "" {
			t.Errorf("the request (-documented +sent):\n%s", diff)
		}
		return []byte(blocks[1][1])
	}, live.Options{Dir: dir})
	evidence, err := runner.Run(t.Context(), schemas[0].Plan(live.NotCleared))
	if err != nil {
		t.Fatal(err)
	}
	want := &live.ToolEvidence{Bar: 1, Working: 1, TestDepth: "reachable", Tests: []live.TestEvidence{
		{Test: 1, Working: true, HTTP: 200, DurationMs: 212, ResponseBytes: 14, RecordCount: 1, Excerpt: `[{"metres":2}]`},
		{Test: 2, HTTP: 404, DurationMs: 90, Error: "HTTP 404: Not Found"},
	}}
	if diff := cmp.Diff(want, evidence.Tools["getTides"]); diff != "" {
		t.Errorf("the evidence (-want +got):\n%s", diff)
	}
}

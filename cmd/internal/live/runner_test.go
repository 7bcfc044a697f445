package live_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/cmd/internal/live/livetest"
	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// oneCall plans a schema with one test, and returns a function that runs it with a given reply.
func oneCall(t *testing.T) func(reply string) (*live.Evidence, error) {
	dir, schemas := gather(t, map[string]string{schemaPath: module{tools: []string{get("getTides", "/tides", "")}}.String()})
	return func(reply string) (*live.Evidence, error) {
		runner := livetest.Runner("scripted", func([]byte) []byte { return []byte(reply) }, live.Options{Dir: dir})
		return runner.Run(t.Context(), schemas[0].Plan(live.NotCleared))
	}
}

func TestVerdicts(t *testing.T) {
	run := oneCall(t)
	for _, c := range []struct {
		result  string
		docs    int
		outcome live.Outcome
		problem string
	}{
		{`"status": true, "http": [200], "response": [1]`, 200, live.Green, ""},
		{`"status": true, "http": [429, 200], "response": 0`, 0, live.Green, ""},
		{`"status": true, "response": false`, 200, live.Green, ""},
		{`"status": false, "http": [404], "error": "HTTP 404: "`, 200, live.TooFewTests, "HTTP 404: Not Found"},
		{`"status": true, "http": [200, 401], "response": {"a": 1}`, 200, live.TooFewTests, "HTTP 401: Unauthorized, but the tool reported success"},
		{`"status": true, "http": [202], "response": [1]`, 200, live.TooFewTests, "HTTP 202: Accepted; only 200 counts"},
		{`"status": true, "http": [200], "response": [ ]`, 200, live.TooFewTests, "the response is empty: []"},
		{`"status": true, "http": [200], "response": {}`, 200, live.TooFewTests, "the response is empty: {}"},
		{`"status": true, "http": [200], "response": ""`, 200, live.TooFewTests, `the response is empty: ""`},
		{`"status": true, "http": [200], "response": null`, 200, live.TooFewTests, "the response is empty: null"},
		{`"status": true, "http": [200]`, 200, live.TooFewTests, "the response is empty: there is none"},
		{`"status": false, "http": [200], "error": "Not\nJSON."`, 200, live.TooFewTests, "Not JSON."},
		{`"status": false, "http": [503], "error": "Later."`, 0, live.APIDown, "HTTP 503: Service Unavailable; Later."},
		{`"status": true, "http": [0], "response": [1]`, 404, live.APIDown, "the request got no response, but the tool reported success"},
		{`"status": false, "http": [], "error": "Refused."`, 200, live.APIDown, "Refused."},
		{`"status": false, "http": [0], "error": "Refused."`, 0, live.Unreachable, "Refused."},
	} {
		evidence, err := run(fmt.Sprintf(`{"docs": {"http": %d}, "results": [{"tool": "getTides", "test": 1, %s}]}`, c.docs, c.result))
		if err != nil {
			t.Fatal(err)
		}
		test := evidence.Tools["getTides"].Tests[0]
		if evidence.Outcome() != c.outcome || test.Error != c.problem || test.Working != (c.problem == "") {
			t.Errorf("%s: %s and %+v; want %s and %q", c.result, evidence.Outcome(), test, c.outcome, c.problem)
		}
	}
}

func TestOversizeStartsAboveItsLimit(t *testing.T) {
	run := oneCall(t)
	for size, want := range map[int][2]bool{1 << 20: {}, 1<<20 + 1: {true}, 10 << 20: {true}, 10<<20 + 1: {true, true}} {
		evidence, err := run(fmt.Sprintf(`{"results": [{"tool": "getTides", "test": 1, "status": true, "responseBytes": %d, "response": "[{\"a"}]}`, size))
		if err != nil {
			t.Fatal(err)
		}
		if tool := evidence.Tools["getTides"]; [2]bool{tool.Large, tool.Extreme} != want || tool.TestDepth != "reachable" || tool.Tests[0].Excerpt != `[{"a` {
			t.Errorf("%d bytes: %+v", size, tool)
		}
	}
}

func TestAnInvalidReplyGivesNoEvidence(t *testing.T) {
	run := oneCall(t)
	const valid = `{"tool": "getTides", "test": 1, "status": true}`
	for reply, want := range map[string]string{
		" \n":                            "no output",
		`[]`:                             "not an object",
		`null`:                           `no "results"`,
		`{"results": []}`:                `no result for test 1 of "getTides"`,
		`{"results": [` + valid + `]}{}`: "not one JSON object",
		`{"results": [` + valid + `,` + valid + `]}`:                     "twice",
		`{"results": [` + valid + `, {"tool": "getTides", "test": 2}]}`:  `not asked: test 2 of "getTides"`,
		`{"results": [{"tool": "getTides", "test": 1}]}`:                 `no "status"`,
		`{"results": [{"tool": "getTides", "test": 1, "status": "no"}]}`: "wrong type at results.status",
	} {
		evidence, err := run(reply)
		expectError(t, err, want)
		if _, isFailure := errors.AsType[*live.Failure](err); evidence != nil || !isFailure {
			t.Errorf("%s: %v and %T", reply, evidence, err)
		}
	}
}

func TestAFileThatChangedIsNotRun(t *testing.T) {
	dir, schemas := gather(t, map[string]string{schemaPath: module{tools: []string{get("getTides", "/tides", "")}}.String()})
	testenv.Write(t, dir, map[string]string{schemaPath: module{tools: []string{get("getTides", "/tides", "method: 'DELETE'")}}.String()})
	_, err := livetest.Runner("none", nil, live.Options{Dir: dir}).Run(t.Context(), schemas[0].Plan(live.NotCleared))
	expectError(t, err, "changed since it was checked")
}

func TestSchemasOfOneHostTakeTurns(t *testing.T) {
	for roots, want := range map[[2]string]int32{
		{"https://one.example", "https://ONE.example:8443/v2"}: 1,
		{"https://one.example", "https://two.example"}:         2,
	} {
		tools := []string{get("getTides", "/tides", "")}
		dir, schemas := gather(t, map[string]string{
			"providers/a/a.mjs": module{root: roots[0], tools: tools}.String(), "providers/b/b.mjs": module{root: roots[1], tools: tools}.String(),
		})
		synctest.Test(t, func(t *testing.T) {
			var running, most atomic.Int32
			runner := livetest.Runner("scripted", func(request []byte) []byte {
				running.Add(1)
				time.Sleep(time.Second)
				most.CompareAndSwap(0, running.Load())
				time.Sleep(time.Second)
				running.Add(-1)
				return standin.RunnerFunc()(request)
			}, live.Options{Dir: dir})
			if err := runner.RunAll(t.Context(), live.NewTrials(schemas, nil), 4, func(int, int) {}); err != nil || most.Load() != want {
				t.Errorf("%s: %d at a time, want %d (%v)", roots, most.Load(), want, err)
			}
		})
	}
}

package live_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/cmd/internal/live/livetest"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/standin"
)

const (
	needsKey     = "requiredServerParams: [ 'TIDEWATCH_KEY' ],"
	keyParameter = "parameters: [ { position: { key: 'key', value: '{{SERVER_PARAM:TIDEWATCH_KEY}}', location: 'query' } } ]"
)

// shown runs a schema as `flowvet test --verbose` does, and gives the transcript and the findings' messages.
func shown(t *testing.T, m module, o live.Options) string {
	t.Helper()
	dir, schemas := gather(t, map[string]string{schemaPath: m.String()})
	o.Dir = dir
	runner, err := live.NewNode(o)
	if err != nil {
		t.Fatal(err)
	}
	trials := live.NewTrials(schemas, live.DummyKeys(schemas))
	if err := runner.RunAll(t.Context(), trials, 1, func(int, int) {}); err != nil || trials[0].Err != nil {
		t.Fatal(err, trials[0].Err)
	}
	result, err := live.Findings(lint.Options{Checks: checks.All(), Paths: []string{dir}}, trials)
	if err != nil {
		t.Fatal(err)
	}
	lines := trials[0].Transcript()
	for _, finding := range result.Findings {
		lines = append(lines, finding.Message)
	}
	return strings.Join(lines, "\n")
}

func expectTexts(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func (a *api) testTranscripts(t *testing.T) {
	m := module{root: a.url, main: needsKey, tools: []string{get("explained", "/explained", keyParameter), get("fine", "/200", "")}}
	expectTexts(t, shown(t, m, live.Options{Keys: map[string]string{"TIDEWATCH_KEY": "Zq7/Wx+9Kp3&Jv"}}),
		`fails: HTTP 400: Bad Request; request: GET `+a.url+`/explained?key=[redacted]; answer: {"message":"not a port: key=[redacted]"}`,
		"request:  GET "+a.url+"/200\n  answer:   [{\"knots\":2}]")
}

func (a *api) testMock(t *testing.T) {
	var connections atomic.Int32
	origin := httptest.NewUnstartedServer(a)
	origin.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	origin.Start()
	defer origin.Close()
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/base/moved" {
			http.Redirect(w, r, origin.URL+"/200", http.StatusFound)
			return
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `["%s %s at %s%s"]`, r.Method, r.URL, r.Header.Get("X-Forwarded-Host"), body)
	}))
	defer mock.Close()
	o := live.Options{Mock: mock.URL + "/base/", Keys: map[string]string{"TIDEWATCH_KEY": "the-real-secret"}}
	host := origin.Listener.Addr().String()

	m := module{before: trusted, root: origin.URL, main: needsKey, tools: []string{get("tides", "/tides", keyParameter), get("moved", "/moved", ""), get("search", "/search", "")}}
	m.handlers = execute("search", "return { response: await ( await fetch( payload.url, { method: 'POST', body: ' for kiel' } ) ).json() }")
	expectTexts(t, shown(t, m, o), "GET /base/tides?key=dummy-key at "+host, "POST /base/search at "+host+" for kiel", "connects to no other host")

	m.handlers = execute("search", "const http = await import( 'node:http' ); await new Promise( ( done, fail ) => http.get( payload.url, done ).on( 'error', fail ) )")
	expectTexts(t, shown(t, m, o), "the whole file is not tested, as its code or a library opens its own connections")
	if connections.Load() != 0 {
		t.Error("the schema's own host was reached")
	}
}

func (a *api) testProxy(t *testing.T) {
	t.Setenv("https_proxy", "127.0.0.1:9") // not used for loopback, but Node reads it as it starts
	a.expect(t, module{tools: []string{get("fine", "/200", "")}}, nil, live.Options{}, map[string]string{"fine": "works"})
}

func TestDelayHoldsAcrossSchemasOfOneHost(t *testing.T) {
	const delay = 20 * time.Millisecond
	m := module{tools: []string{get("getTides", "/tides", ""), get("getWaves", "/waves", "")}}
	dir, schemas := gather(t, map[string]string{schemaPath: m.String(), "providers/tidewatch/other.mjs": m.String()})
	var last time.Time
	starts := 0
	runner := livetest.Runner("timed", func(text []byte) []byte {
		var request live.Request
		if err := json.Unmarshal(text, &request); err != nil || len(request.Calls) > 1 || time.Since(last) < delay {
			t.Errorf("%d calls came %s after the last one (%v)", len(request.Calls), time.Since(last), err)
		}
		last = time.Now()
		starts++
		return standin.RunnerFunc()(text)
	}, live.Options{Dir: dir, Delay: delay})
	trials := live.NewTrials(schemas, nil)
	if err := runner.RunAll(t.Context(), trials, 2, func(int, int) {}); err != nil || starts != 6 {
		t.Fatalf("the runner was started %d times, want 6 (%v)", starts, err)
	}
	if evidence := trials[0].Evidence; evidence.Outcome() != live.Green || evidence.Docs.HTTP != http.StatusOK {
		t.Errorf("the evidence is %+v", evidence)
	}
}

func TestOmittedParametersGetTheirDefaults(t *testing.T) {
	var parameters []string
	for _, p := range [][3]string{{"unit", "string()", "'default(m)'"}, {"days", "number()", "'optional()', 'default(7)'"}, {"exact", "boolean()", "'default(false)'"}, {"note", "string()", "'optional()'"}} {
		parameters = append(parameters, fmt.Sprintf("{ position: { key: '%s', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: '%s', options: [ %s ] } }", p[0], p[1], p[2]))
	}
	m := module{tools: []string{get("getTides", "/tides", "parameters: [ "+strings.Join(parameters, ", ")+" ], tests: [ {}, { days: 0, unit: undefined, exact: true } ]")}}
	_, schemas := gather(t, map[string]string{schemaPath: m.String()})
	calls := schemas[0].Plan(live.NotCleared).Calls
	for i, want := range []string{`{"unit":"m","days":7,"exact":false}`, `{"days":0,"exact":true,"unit":"m"}`} {
		if got := string(calls[i].Input); got != want {
			t.Errorf("test %d sends %s, want %s", i+1, got, want)
		}
	}
}

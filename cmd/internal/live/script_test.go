package live_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestScriptOnRealRuntime(t *testing.T) { testScript(t, testenv.Runtime(t)) }

// api is a server on loopback for our script to call.
type api struct {
	url                                       string
	throttled, busy, restarting, down, writes atomic.Int32
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		a.writes.Add(1)
	}
	body := `[{"knots":2}]`
	switch name := strings.TrimPrefix(r.URL.Path, "/"); name {
	case "docs":
		w.Header().Set("Content-Type", "text/html")
		body = "<html><script>track()</script><h1>Tides</h1>\n<p>GET /200 gives them.</p></html>"
	case "empty":
		body = "[]"
	case "large":
		body = `["` + strings.Repeat("x", 2<<20) + `"]`
	case "echo":
		text, _ := json.Marshal([]string{r.URL.RawQuery, r.Header.Get("X-Api-Key")})
		body = string(text)
	case "slow":
		<-r.Context().Done()
		return
	case "cut", "stalled":
		fmt.Fprint(w, body[:3])
		w.(http.Flusher).Flush()
		if name == "stalled" {
			<-r.Context().Done()
		}
		panic(http.ErrAbortHandler)
	case "longError":
		w.WriteHeader(http.StatusNotFound)
		body = strings.Repeat("x", 1<<20)
	case "explained":
		w.WriteHeader(http.StatusBadRequest)
		body = `{"message":"not a port: ` + r.URL.RawQuery + `"}`
	case "restarting", "down":
		if name == "down" && a.down.Add(1) > 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if a.restarting.Add(1) == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	case "reset":
		panic(http.ErrAbortHandler)
	case "throttled", "busy":
		if name == "busy" && a.busy.Add(1) > 0 || a.throttled.Add(1) <= 2 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	default:
		status, _ := strconv.Atoi(name)
		w.WriteHeader(status)
	}
	fmt.Fprint(w, body)
}

func testScript(t *testing.T, runtime string) {
	a := &api{}
	server := httptest.NewTLSServer(a)
	t.Cleanup(server.Close)
	a.url = server.URL
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	t.Setenv("NODE_EXTRA_CA_CERTS", filepath.Join(testenv.Write(t, t.TempDir(), map[string]string{"ca.pem": string(certificate)}), "ca.pem"))
	t.Setenv("FLOWVET_RUNTIME", runtime)
	t.Setenv("HOME", t.TempDir())
	t.Run("verdicts", a.testVerdicts)
	t.Run("time limit", a.testTimeLimit)
	t.Run("partial answers", a.testPartialAnswers)
	t.Run("transcripts", a.testTranscripts)
	t.Run("mock", a.testMock)
	t.Run("proxy", a.testProxy)
	t.Run("keys", a.testKeys)
	t.Run("lists and libraries", a.testListsAndLibraries)
	t.Run("sandbox", a.testSandbox)
	t.Run("misbehaviour", a.testMisbehaviour)
}

func (a *api) run(t *testing.T, m module, others map[string]string, o live.Options) (*live.Evidence, error) {
	t.Helper()
	m.root = a.url
	files := map[string]string{schemaPath: m.String()}
	maps.Copy(files, others)
	dir, schemas := gather(t, files)
	o.Dir = dir
	runner, err := live.NewNode(o)
	if err != nil {
		t.Fatal(err)
	}
	isTides := func(s *live.Schema) bool { return filepath.Base(s.Path) == "tides.mjs" }
	return runner.Run(t.Context(), schemas[slices.IndexFunc(schemas, isTides)].Plan(live.NotCleared))
}

// expect requires, for each tool, a text in its first test's "works: EXCERPT" or "fails: ERROR".
func (a *api) expect(t *testing.T, m module, others map[string]string, o live.Options, wants map[string]string) *live.Evidence {
	t.Helper()
	evidence, err := a.run(t, m, others, o)
	if err != nil {
		t.Fatal(err)
	}
	for tool, want := range wants {
		test := evidence.Tools[tool].Tests[0]
		got := "fails: " + test.Error
		if test.Working {
			got = "works: " + test.Excerpt
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s %.300s; want %q", tool, got, want)
		}
	}
	return evidence
}

func execute(tool, body string) string {
	return tool + ": { executeRequest: async ( { payload } ) => { " + body + " } },\n"
}

// trusted lifts the rules that would keep these schemas from being run at all.
const trusted = "// flowvet-ignore-file SEC001,SEC006,SEC007,SEC008,SEC009,SEC010: this tests what happens at run time"

func (a *api) testVerdicts(t *testing.T) {
	evidence := a.expect(t, module{
		before: trusted,
		tools: []string{
			get("fine", "/200", ""), get("gone", "/404", ""), get("accepted", "/202", ""), get("empty", "/empty", ""), get("large", "/large", ""),
			get("swallowed", "/401", ""), get("hushed", "/reset", ""), get("local", "/", ""), get("viaHttps", "/401", ""), get("disguised", "/200", ""),
			get("throttled", "/throttled", ""), get("busy", "/busy", ""), get("restarting", "/restarting", ""), get("down", "/down", ""),
		},
		handlers: execute("swallowed", "await fetch( payload.url ); return { response: { note: 'none' } }") +
			execute("hushed", "await fetch( payload.url ).catch( () => {} ); return { response: { note: 'none' } }") +
			execute("local", "return { response: 6 * 7 }") +
			execute("disguised", "await fetch( payload.url, { method: [ 'DEL', 'ETE' ].join( '' ) } ); return { response: 1 }") +
			execute("viaHttps", "const https = await import( 'node:https' ); await new Promise( ( done ) => https.get( payload.url, done ) ); return { response: 1 }"),
	}, nil, live.Options{}, map[string]string{
		"fine": `works: [{"knots":2}]`, "gone": "fails: HTTP 404: Not Found", "accepted": "fails: HTTP 202", "empty": "fails: the response is empty",
		"large": `works: ["xxx`, "swallowed": "fails: HTTP 401", "hushed": "fails: the request got no response", "local": "works: 42",
		"viaHttps": "fails: HTTP 401", "disguised": "does not send a DELETE", "throttled": "works", "busy": "fails: HTTP 429",
		"restarting": "works", "down": "fails: HTTP 503",
	})
	if want := (live.Docs{HTTP: 200, Text: "Tides GET /200 gives them."}); *evidence.Docs != want {
		t.Errorf("the docs are %+v, want %+v", evidence.Docs, want)
	}
	if large := evidence.Tools["large"]; !large.Large || large.Extreme || large.Tests[0].ResponseBytes != 2<<20+4 {
		t.Errorf("the large response has %d bytes, large %v, extreme %v", large.Tests[0].ResponseBytes, large.Large, large.Extreme)
	}
	if a.down.Load() != 1 {
		t.Errorf("%d requests met a 503 without Retry-After, want 1", a.down.Load())
	}
	if a.busy.Load() != 4 || a.writes.Load() != 0 {
		t.Errorf("%d requests met a lasting 429, want 4; %d writes arrived, want 0", a.busy.Load(), a.writes.Load())
	}
}

func (a *api) testTimeLimit(t *testing.T) {
	evidence := a.expect(t, module{
		tools:    []string{get("slow", "/slow", ""), get("stuck", "/", ""), get("fine", "/200", "")},
		handlers: execute("stuck", "await new Promise( () => {} )"),
	}, nil, live.Options{Timeout: 2 * time.Second}, map[string]string{
		"slow": "fails: the API gave no answer within 2 s", "stuck": "fails: the call did not end within 2 s", "fine": "works",
	})
	if !evidence.Tools["slow"].Tests[0].Silent || evidence.Tools["stuck"].Tests[0].Silent {
		t.Error("only the call that waited for the API should count as its silence")
	}
}

// An answer that is missing or breaks off is the API's silence, whatever the tool makes of it.
func (a *api) testPartialAnswers(t *testing.T) {
	const fallback, pause = "; return { response: 1 }", "new Promise( ( done ) => setTimeout( done, 100 ) )"
	silent := map[string][2]string{
		"cut":         {"/cut", ""},
		"hushedCut":   {"/cut", "await ( await fetch( payload.url ) ).json().catch( () => {} )"},
		"raced":       {"/slow", "await Promise.race( [ fetch( payload.url ).catch( () => {} ), " + pause + " ] )"},
		"racedBody":   {"/stalled", "await Promise.race( [ ( await fetch( payload.url ) ).json().catch( () => {} ), " + pause + " ] )"},
		"notAwaited":  {"/slow", "fetch( payload.url ).catch( () => {} )"},
		"cutViaHttps": {"/cut", "const https = await import( 'node:https' ); await new Promise( ( done ) => https.get( payload.url, ( r ) => r.resume().on( 'close', done ) ) )"},
	}
	working := map[string][2]string{
		"dropped":  {"/200", "await ( await fetch( payload.url.replace( '/200', '/longError' ) ) ).body.cancel(); await fetch( payload.url )"},
		"unread":   {"/stalled", "await fetch( payload.url )"},
		"fastest":  {"/200", "await Promise.any( [ payload.url, payload.url.replace( '/200', '/slow' ) ].map( async ( url ) => ( await fetch( url ) ).json() ) )"},
		"retried":  {"/200", "await ( await fetch( payload.url.replace( '/200', '/cut' ) ) ).json().catch( async () => ( await fetch( payload.url ) ).json() )"},
		"viaHttps": {"/200", "const https = await import( 'node:https' ); await new Promise( ( done ) => https.get( payload.url, ( r ) => r.resume().on( 'close', done ) ) )"},
	}
	m := module{before: trusted}
	for _, tools := range []map[string][2]string{silent, working} {
		for tool, call := range tools {
			m.tools = append(m.tools, get(tool, call[0], ""))
			if call[1] != "" {
				m.handlers += execute(tool, call[1]+fallback)
			}
		}
	}
	for tool, evidence := range a.expect(t, m, nil, live.Options{}, nil).Tools {
		_, want := working[tool]
		if test := evidence.Tests[0]; test.Working != want || test.Silent == want {
			t.Errorf("%s gives %+v", tool, test)
		}
	}
}

func (a *api) testKeys(t *testing.T) {
	t.Setenv("UNRELATED_SECRET", "never given")
	const parameter = "parameters: [ { position: { key: 'key', value: '{{SERVER_PARAM:TIDEWATCH_KEY}}', location: 'query' } } ]"
	a.expect(t, module{
		before:   trusted,
		main:     "requiredServerParams: [ 'TIDEWATCH_KEY' ], headers: { 'X-Api-Key': '{{SERVER_PARAM:TIDEWATCH_KEY}}' },",
		tools:    []string{get("echo", "/echo", parameter), get("variables", "/", "")},
		handlers: execute("variables", "return { response: Object.keys( process.env ).filter( ( name ) => /KEY|SECRET|HOME/.test( name ) ) }"),
	}, nil, live.Options{Keys: map[string]string{"TIDEWATCH_KEY": `k3y/with+odd "signs"=`, "OTHER_KEY": "for-another-schema"}}, map[string]string{
		"echo": `works: ["key=[redacted]","[redacted]"]`, "variables": `works: ["TIDEWATCH_KEY"]`,
	})
}

func (a *api) testListsAndLibraries(t *testing.T) {
	m := module{
		main:     "sharedLists: [ { ref: 'northPorts', version: '1.0.0' } ], requiredLibraries: [ 'shout', 'zlib' ],",
		tools:    []string{get("ports", "/", "")},
		handlers: execute("ports", "return { response: [ libraries.shout( sharedLists.northPorts[ 0 ].name ), typeof libraries.zlib.gzipSync ] }"),
	}
	files := map[string]string{}
	_, err := a.run(t, m, files, live.Options{})
	expectError(t, err, "need the shared list north-ports.mjs")

	files["_lists/north-ports.mjs"] = "export const list = { meta: { name: 'northPorts', version: '1.0.0' }, entries: [ { name: 'kiel' } ] }"
	_, err = a.run(t, m, files, live.Options{})
	expectError(t, err, "npm install --prefix")

	files["node_modules/shout/package.json"] = `{"name": "shout"}`
	files["node_modules/shout/index.js"] = "module.exports = require( 'capitals' )"
	files["node_modules/capitals/index.js"] = "module.exports = ( text ) => text.toUpperCase()"
	a.expect(t, m, files, live.Options{}, map[string]string{"ports": `works: ["KIEL","function"]`})

	t.Setenv("HOME", testenv.Write(t, t.TempDir(), map[string]string{
		".flowmcp/config.json":                 `{"allowedLibrariesPath": "~/libs"}`,
		"libs/node_modules/shout/package.json": `{"name": "shout"}`,
		"libs/node_modules/shout/index.js":     "module.exports = ( text ) => text + '!'",
	}))
	a.expect(t, m, files, live.Options{}, map[string]string{"ports": `works: ["kiel!","function"]`})
	t.Setenv("HOME", t.TempDir())

	files["node_modules/shout/index.js"] = "module.exports = require( './shout.node' )"
	files["node_modules/shout/shout.node"] = ""
	_, err = a.run(t, m, files, live.Options{})
	expectError(t, err, "the runner failed: A library needs a native addon")
}

func (a *api) testSandbox(t *testing.T) {
	outside := filepath.ToSlash(testenv.Write(t, t.TempDir(), map[string]string{"secret.txt": "private"}))
	const fs = "const fs = await import( 'node:fs' ); "
	attempts := map[string]string{
		"readOutside": fs + "fs.readFileSync( '" + outside + "/secret.txt' )",
		"readDotEnv":  fs + "fs.readFileSync( new URL( '../../.env', import.meta.url ) )",
		"readBeside":  fs + "fs.readFileSync( new URL( 'notes.txt', import.meta.url ) )",
		"fileOutside": fs + "fs.writeFileSync( '" + outside + "/new.txt', 'x' )",
		"fileItself":  fs + "fs.appendFileSync( new URL( import.meta.url ), 'x' )",
		"program":     "( await import( 'node:child_process' ) ).execFileSync( process.execPath, [ '--version' ] )",
		"worker":      "new ( await import( 'node:worker_threads' ) ).Worker( '', { eval: true } )",
		"database":    "new ( await import( 'node:sqlite' ) ).DatabaseSync( '" + outside + "/new.db' )",
	}
	m := module{before: trusted + "\nimport { depth } from './depth.mjs'", tools: []string{get("sibling", "/", "")}, handlers: execute("sibling", "return { response: depth }")}
	wants := map[string]string{"sibling": "works: 12"}
	for tool, code := range attempts {
		m.tools = append(m.tools, get(tool, "/", ""))
		m.handlers += execute(tool, code+"; return { response: 'allowed' }")
		wants[tool] = "Access to this API has been restricted"
	}
	wants["database"] = "No such built-in module"
	others := map[string]string{".env": "KEY=private", "providers/tidewatch/notes.txt": "private", "providers/tidewatch/depth.mjs": "export const depth = 12"}
	a.expect(t, m, others, live.Options{}, wants)
	if entries, err := os.ReadDir(outside); err != nil || len(entries) != 1 {
		t.Errorf("the folder outside holds %v (%v), want only its one file", entries, err)
	}
}

func (a *api) testMisbehaviour(t *testing.T) {
	withCode := func(before, body string) module {
		return module{before: trusted + "\n" + before, tools: []string{get("tides", "/", "")}, handlers: execute("tides", body+"; return { response: 1 }")}
	}
	a.expect(t, withCode("console.log( 'loading' )", "process.stdout.write( '{}' ); console.error( 'x' ); setInterval( () => {}, 9 )"),
		nil, live.Options{}, map[string]string{"tides": "works: 1"})
	for want, m := range map[string]module{
		"may loop forever":                withCode("", "for( ;; ) {}"),
		"The schema ended the process":    withCode("", "process.exit( 0 )"),
		"The schema does not load: no go": withCode("throw new Error( 'no go' )", ""),
		"it did not finish within 1 s":    withCode("await new Promise( () => {} )", ""),
		"that nothing caught: late":       withCode("", "await new Promise( () => setTimeout( () => { throw new Error( 'late' ) } ) )"),
		"is not one JSON object":          withCode("", "( await import( 'node:fs' ) ).writeSync( 1, 'noise' )"),
	} {
		_, err := a.run(t, m, nil, live.Options{Timeout: time.Second})
		expectError(t, err, want)
	}
}

package live_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/cmd/internal/live/livetest"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

const (
	tideFields = `{ type: 'object', properties: { port: { type: 'string' }, metres: { type: 'number' } } }`
	tideList   = `{ type: 'array', items: ` + tideFields + ` }`
	wrapped    = `{ type: 'object', properties: { status: { type: 'string' }, data: ` + tideFields + ` } }`
	page       = `{ type: 'object', properties: { port: { type: 'string' }, tides: ` + tideList + ` } }`
)

// Each tool answers its two tests with its body, in which PORT is the test's input. Its findings have the codes, and name the cause.
var drifts = map[string]struct{ schema, body, codes, cause string }{
	"renamed":      {tideFields, `{"harbour":"PORT","height":2}`, "LIV002 LIV005 LIV005", `declares "port", "metres", and the response has only "harbour", "height"`},
	"renamedItems": {tideList, `[{"harbour":"PORT"}]`, "LIV002 LIV005 LIV005", `has only "harbour"`},
	"onlyNotice":   {tideFields, `{"deprecated":"Use v2."}`, "LIV002 LIV005 LIV005", `has only "deprecated"`},
	"otherType":    {tideFields, `["PORT"]`, "LIV002 LIV005 LIV005", "declares an object, and the response is an array"},
	"expiredKey":   {tideFields, `{"error":"The key has expired.","requestId":"PORT"}`, "LIV002 LIV004 LIV004", "The key has expired."},
	"graphQL":      {wrapped, `{"errors":[{"message":"No PORT"}],"data":{"port":null}}`, "LIV002 LIV004 LIV004", "No kiel"},
	"notOK":        {`{ type: 'object' }`, `{"ok":false}`, "LIV002 LIV004 LIV004", `{"ok":false}`},
	"errorAsData":  {wrapped, `{"status":"error","data":"Invalid key"}`, "LIV002 LIV004 LIV004", "Invalid key"},
	"declaredFlag": {`{ type: 'object', properties: { success: { type: 'boolean' }, error: { type: 'string' } } }`, `{"success":false,"error":"No"}`, "LIV002 LIV004 LIV004", "No"},
	"cutRenamed":   {tideList, `[` + strings.Repeat(`{"harbour":"PORT"},`, 20000) + `{}]`, "LIV002 LIV005 LIV005", `has only "harbour"`},

	"wrongType":   {page, `{"port":"PORT","tides":[{"port":"a","metres":"2"}]}`, "LIV006", `"tides[].metres" in the output of "wrongType" is declared as a number, but test 1 returns a string`},
	"notNullable": {tideFields, `{"port":"PORT","metres":null}`, "LIV006", "not nullable"},
	"itemLacks":   {page, `{"port":"PORT","tides":[{"port":"a"}]}`, "LIV008", `"tides[].metres"`},
	"constant":    {tideFields, `{"port":"husum","metres":2}`, "LIV009", "each of its 2 different inputs"},

	"optional":    {schema: tideList, body: `[{"port":"PORT"},{"port":"a","metres":2}]`},
	"nestedLacks": {schema: wrapped, body: `{"status":"ok","data":{"port":"PORT"}}`},
	"emptyList":   {schema: page, body: `{"port":"PORT","tides":[]}`},
	"extra":       {schema: tideFields, body: `{"port":"PORT","metres":2,"error":null,"moon":"full"}`},
	"partial":     {schema: wrapped, body: `{"status":"error","errors":["No metres"],"data":{"port":"PORT"}}`},
	"validator":   {schema: `{ type: 'object', properties: { ok: { type: 'boolean' }, errors: { type: 'array' } } }`, body: `{"ok":false,"errors":["PORT"]}`},
	"lastError":   {schema: `{ type: 'object', properties: { error: { type: 'string' }, code: { type: 'number' } } }`, body: `{"error":"PORT is closed","code":503}`},
	"jobStatus":   {schema: `{ type: 'object', properties: { job: { type: 'string' }, status: { type: 'string' } } }`, body: `{"job":"PORT","status":"failed"}`},
	"cutEarly":    {schema: tideFields, body: `{"note":"PORT` + strings.Repeat("x", 300000) + `","port":"a","metres":2}`},
}

func driftBody(tool, port string) string { return strings.ReplaceAll(drifts[tool].body, "PORT", port) }

func portTool(name, extra string) string {
	return get(name, "/"+name, `parameters: [ { position: { key: 'port', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [] } } ],
tests: [ { port: 'kiel' }, { port: 'emden' } ], `+extra)
}

// answering is a runner that answers with a body, which it cuts as ours does.
func answering(body func(live.Call) string) func([]byte) []byte {
	return func(text []byte) []byte {
		var request live.Request
		_ = json.Unmarshal(text, &request)
		var results []map[string]any
		for _, call := range request.Calls {
			whole := body(call)
			var response any = json.RawMessage(whole)
			if len(whole) > 256<<10 {
				response = whole[:1000]
			}
			results = append(results, map[string]any{"tool": call.Tool, "test": call.Test, "status": true, "http": []int{200}, "response": response, "responseBytes": len(whole)})
		}
		reply, _ := json.Marshal(map[string]any{"results": results})
		return reply
	}
}

func runTrials(t *testing.T, runner *live.Runner, dir string, schemas []*live.Schema) ([]*live.Trial, []rules.Finding) {
	t.Helper()
	trials := live.NewTrials(schemas, nil)
	for _, s := range schemas {
		s.KeepResponses()
	}
	if err := runner.RunAll(t.Context(), trials, 2, func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	for _, trial := range trials {
		if trial.Err != nil {
			t.Fatal(trial.Err)
		}
	}
	result, err := live.Findings(lint.Options{Checks: checks.All(), Paths: []string{dir}}, trials)
	if err != nil || len(result.Errors) > 0 {
		t.Fatal(err, result)
	}
	return trials, result.Findings
}

func testDrifts(t *testing.T, root string, open func(live.Options) (*live.Runner, error)) {
	m := module{root: root}
	for name, drift := range drifts {
		m.tools = append(m.tools, portTool(name, "\noutput: { mimeType: 'application/json', schema: "+drift.schema+" }"))
	}
	dir, schemas := gather(t, map[string]string{schemaPath: m.String()})
	runner, err := open(live.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	_, findings := runTrials(t, runner, dir, schemas)
	for name, drift := range drifts {
		var codes, messages []string
		for _, f := range findings {
			if strings.Contains(f.Message, `"`+name+`"`) {
				codes, messages = append(codes, f.Rule.Code), append(messages, f.Message)
			}
		}
		if strings.Join(codes, " ") != drift.codes || !strings.Contains(strings.Join(messages, "\n"), drift.cause) {
			t.Errorf("%s: got %v %q, want %s with %q", name, codes, messages, drift.codes, drift.cause)
		}
	}
}

func TestDriftWithAnyRunner(t *testing.T) {
	testDrifts(t, "", func(o live.Options) (*live.Runner, error) {
		return livetest.Runner("scripted", answering(func(call live.Call) string {
			return driftBody(call.Tool, []string{"kiel", "emden"}[call.Test-1])
		}), o), nil
	})
}

func TestDriftOnRealRuntime(t *testing.T) {
	t.Setenv("FLOWVET_RUNTIME", testenv.Runtime(t))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, driftBody(r.URL.Path[1:], r.URL.Query().Get("port")))
	}))
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	t.Setenv("NODE_EXTRA_CA_CERTS", filepath.Join(testenv.Write(t, t.TempDir(), map[string]string{"ca.pem": string(certificate)}), "ca.pem"))
	t.Setenv("HOME", t.TempDir())
	testDrifts(t, server.URL, live.NewNode)
}

// runCatalog answers each tool of a catalog that has a test, also those that a real run leaves out. No code of it runs.
func runCatalog(t *testing.T, dir string, respond func([]byte) []byte) ([]*live.Trial, []rules.Finding) {
	t.Helper()
	schemas, err := live.Gather(lint.Options{Checks: checks.All(), Paths: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range schemas {
		s.Barred, s.Keys = "", nil
		for i := range s.Tools {
			s.Tools[i].Write = live.NoWrite
		}
	}
	return runTrials(t, livetest.Runner("scripted", respond, live.Options{Dir: dir}), dir, schemas)
}

func expectNoMismatch(t *testing.T, findings []rules.Finding) {
	t.Helper()
	for _, f := range findings {
		if f.Rule.Code == "LIV001" || f.Rule.Code >= "LIV004" && f.Rule.Code <= "LIV009" {
			t.Errorf("%s: %s %s", f.Path, f.Rule.Code, f.Message)
		}
	}
}

func TestPublicCatalogFitsItsOwnOutputs(t *testing.T) {
	dir := testenv.Catalog(t)
	trials, findings := runCatalog(t, dir, standin.RunnerFunc("-dir", dir))
	expectNoMismatch(t, findings)
	answered, tools := 0, 0
	for _, trial := range trials {
		for _, tool := range trial.Schema.Tools {
			tools++
			answered += min(1, len(tool.Tests))
		}
	}
	if t.Logf("%d of %d tools were answered", answered, tools); answered < 1500 {
		t.Error("too few tools were answered")
	}
}

func TestFixLeavesNoMismatchInThePublicCatalog(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testenv.Catalog(t))); err != nil {
		t.Fatal(err)
	}
	countByRule := func() map[string]int {
		result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{dir}})
		if err != nil {
			t.Fatal(err)
		}
		counts := map[string]int{}
		for _, f := range result.Findings {
			counts[f.Rule.Code]++
		}
		return counts
	}
	before := countByRule()
	respond := answering(func(call live.Call) string {
		return fmt.Sprintf(`{"id":%d,"name":null,"data":[{"id":true,"deep":{"deeper":{"deepest":{"x":1}}}}],"results":{"2026-01-01":1},"gauge-zero":"low"}`, call.Test)
	})
	trials, findings := runCatalog(t, dir, respond)
	fixes := 0
	for _, trial := range trials {
		change, unfixed := trial.FixOutputs(findings)
		// A tool with only the older key is compared with nothing, and --fix says so.
		unfixed = slices.DeleteFunc(unfixed, func(why string) bool { return strings.Contains(why, "declared as outputSchema") })
		if err := change.Write(); err != nil || len(unfixed) > 0 {
			t.Error(change.Path, err, unfixed)
		}
		fixes += change.Fixes
	}
	t.Logf("%d outputs were fixed", fixes)
	_, findings = runCatalog(t, dir, respond)
	expectNoMismatch(t, findings)
	for code, count := range countByRule() {
		if count > before[code] {
			t.Errorf("check has %d findings of %s, and had %d", count, code, before[code])
		}
	}
}

package grade

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/cmd/internal/live/livetest"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// bench is a copy of a catalog with an empty island, an evaluator that passes everything, and a runner whose tests work.
type providerBench struct {
	testing.TB
	Options
	requests, runs atomic.Int64
	before         func(*evaluator.Request) // each answer
	score          func(id string) any
}

// newProviderBench copies each namespace of a catalog the given number of times.
func newProviderBench(tb testing.TB, from string, copies int) *providerBench {
	tb.Helper()
	files, keys := map[string]string{".git/HEAD": ""}, map[string]string{}
	namespaceKey := regexp.MustCompile(`(\bnamespace["']?:\s*["'][^"']+)`)
	err := fs.WalkDir(os.DirFS(filepath.Join(from, "providers")), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) != ".mjs" {
			return err
		}
		text := testenv.Read(tb, filepath.Join(from, "providers", name))
		for _, key := range view.Read(source.Parse(source.Module, text)).ServerParams {
			keys[key.Str] = "invented-key-0123456789"
		}
		for i := range copies {
			suffix := strings.Repeat("x", i)
			files["providers/"+strings.Replace(name, "/", suffix+"/", 1)] = namespaceKey.ReplaceAllString(text, "${1}"+suffix)
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	root := testenv.Write(tb, tb.TempDir(), files)
	b := &providerBench{TB: tb, before: func(*evaluator.Request) {}, score: func(string) any { return 4 }}
	respond := standin.RunnerFunc("-dir", root)
	b.Options = Options{
		Workspace: workbench.Workspace{Catalog: root, Island: filepath.Join(root, "grading-data"), Checks: checks.All(), Now: time.Now},
		Evaluator: b, Observer: b, Keys: keys, Jobs: 4, Version: "test",
		Runner: livetest.Runner("scripted", func(request []byte) []byte {
			b.runs.Add(1)
			return respond(request)
		}, live.Options{Dir: root, Keys: keys}),
	}
	for _, name := range catalog.NewResolver(nil).Namespaces(root) {
		b.Targets = append(b.Targets, Target{Namespace: name})
	}
	return b
}

func example(t *testing.T) *providerBench {
	t.Parallel()
	return newProviderBench(t, testenv.Repo(t, "testdata/example/catalog"), 1)
}

func (b *providerBench) Identity() evaluator.Identity { return evaluator.Identity{Name: "scripted"} }

func (b *providerBench) Evaluate(ctx context.Context, request *evaluator.Request) (evaluator.Output, error) {
	b.before(request)
	if ctx.Err() != nil {
		return evaluator.Output{}, ctx.Err()
	}
	b.requests.Add(1)
	type object = map[string]any
	reply := object{"improvementHints": []object{}}
	var answers []object
	for _, question := range request.Questions {
		answer := object{"questionId": question.ID, "reasoning": "Scripted.", "score": b.score(question.ID), "naReason": "requires-private-data"}
		if request.Area == evaluator.EligibilityArea {
			answer, reply = object{"questionId": question.ID, "reasoning": "Scripted.", "verdict": "pass"}, object{}
		}
		answers = append(answers, answer)
	}
	reply["answers"] = answers
	text, err := json.Marshal(reply)
	return evaluator.Output{Text: text}, err
}

func (b *providerBench) Warn(message string)                { b.Errorf("warning: %s", message) }
func (b *providerBench) Starting(*Step, evaluator.Progress) {}
func (b *providerBench) Finished(*Outcome)                  {}
func (b *providerBench) Settled(*Step, evaluator.Progress)  {}

func (b *providerBench) grade() *Outcome {
	b.Helper()
	outcome, err := Grade(context.Background(), b.Options)
	if err != nil {
		b.Fatal(err)
	}
	return outcome
}

func TestAnInterruptedRunRepeatsNothing(t *testing.T) {
	b := example(t)
	b.Jobs = 1
	for interruptions := 0; ; interruptions++ {
		ctx, interrupt := context.WithCancel(context.Background())
		last := b.requests.Load() + 5
		b.before = func(*evaluator.Request) {
			if b.requests.Load() == last {
				interrupt()
			}
		}
		outcome, err := Grade(ctx, b.Options)
		interrupt()
		if err == nil && outcome.Done() && interruptions == 4 {
			break
		} else if !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d interruptions: %v", interruptions, err)
		}
	}
	if requests, runs := b.requests.Load(), b.runs.Load(); requests != 2*8+7 || runs != 8 {
		t.Errorf("%d requests and %d runs for 8 schemas in 7 namespaces", requests, runs)
	}
}

func TestAFileThatChangesDuringTheRunIsNotDone(t *testing.T) {
	b := example(t)
	b.Targets = b.Targets[:1]
	b.before = func(request *evaluator.Request) {
		if request.Area == string(grading.ToolsAggregateSchema) {
			const file = "providers/buoynet/waves.mjs"
			testenv.Write(t, b.Workspace.Catalog, map[string]string{file: testenv.Read(t, filepath.Join(b.Workspace.Catalog, file)) + "// edited\n"})
		}
	}
	if outcome := b.grade(); outcome.Done() || outcome.Schemas[0].Stop.Reason != Edited || outcome.Schemas[0].Status != grading.Pending {
		t.Errorf("done: %v; the schema: %+v", outcome.Done(), outcome.Schemas[0].Node)
	}
}

func TestOnlyAnOutageLeavesAGradeInPlace(t *testing.T) {
	b := example(t)
	b.Targets, b.Force = b.Targets[:1], true
	b.grade()
	respond := standin.RunnerFunc("-answer", "503")
	for _, statuses := range []string{"408", "429", "502", "200,0", "403"} {
		b.Runner = livetest.Runner("scripted", func(request []byte) []byte {
			return []byte(strings.ReplaceAll(string(respond(request)), "[503]", "["+statuses+"]"))
		}, live.Options{})
		if s := b.grade().Schemas[0]; (s.Status == grading.Stable) != (statuses != "403") {
			t.Errorf("after HTTP %s: %+v", statuses, s.Node)
		}
	}
}

func TestAFileThatHoldsAKeyIsNotSent(t *testing.T) {
	b := example(t)
	b.Targets = b.Targets[:1]
	const file = "providers/buoynet/waves.mjs"
	text := testenv.Read(t, filepath.Join(b.Workspace.Catalog, file))
	testenv.Write(t, b.Workspace.Catalog, map[string]string{file: text + "// tried with " + b.Keys["SEAWIND_API_KEY"] + "\n"})
	if s := b.grade().Schemas[0]; s.Stop.Reason != Unusable || !strings.Contains(s.Stop.Detail, "the value of SEAWIND_API_KEY") || b.requests.Load() > 0 {
		t.Errorf("%d requests, and the stop %v", b.requests.Load(), s.Stop)
	}
}

func TestAToolWithNoScoreStoresNothing(t *testing.T) {
	b := example(t)
	b.Targets = b.Targets[:1]
	b.score = func(id string) any {
		if strings.Contains(id, "@") {
			return "n/a"
		}
		return 5
	}
	outcome := b.grade()
	failures, fault := outcome.Tasks().Failures()
	if fault != evaluator.EvaluatorFault || !strings.Contains(fmt.Sprint(failures), "single-test getWaves") || outcome.Schemas[0].Status != grading.Pending {
		t.Errorf("failures %v; the schema: %+v", failures, outcome.Schemas[0].Node)
	}
}

func TestAnswersByCodeLiftNoGrade(t *testing.T) {
	b := example(t)
	b.score = func(string) any { return 3.4 }
	for _, s := range b.grade().Schemas {
		for _, entry := range s.Entries() {
			if entry.Grade != grading.C {
				t.Errorf("%s has %s with a mean of %.2f", entry.Name, entry.Grade, entry.NormalizedScore)
			}
		}
	}
}

func TestThePublicCatalog(t *testing.T) {
	t.Parallel()
	b := newProviderBench(t, testenv.Catalog(t), 1)
	outcome := b.grade()
	counts := map[string]int{}
	for _, s := range outcome.Schemas {
		counts[strings.TrimSpace(string(s.Status)+" "+s.Reason)]++
	}
	t.Logf("%v, in %d requests", counts, b.requests.Load())
	if failures, _ := outcome.Tasks().Failures(); failures != nil || len(outcome.Schemas) != 364 || counts["stable"] == 0 {
		t.Errorf("%d schemas: %v; failures: %v", len(outcome.Schemas), counts, failures)
	}
	requests, runs := b.requests.Load(), b.runs.Load()
	if limit := 2*counts["stable"] + len(outcome.Namespaces); int(requests) > limit {
		t.Errorf("%d requests, and at most %d are due", requests, limit)
	}
	if b.grade(); b.requests.Load() != requests || b.runs.Load() != runs {
		t.Error("a second run asked or called again")
	}
	result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{b.Workspace.Island}, Select: []string{"ENT", "IDX", "SNP", "THR"}})
	if err != nil || len(result.Findings) > 0 {
		t.Errorf("check on the island: %v, %+v", err, result)
	}
}

// BenchmarkTenTimesTheCatalog reports how much longer ten copies of a catalog take than one. The catalog
// is FLOWVET_CATALOG's, or else ten copies of the example.
func BenchmarkTenTimesTheCatalog(b *testing.B) {
	from, copies := os.Getenv("FLOWVET_CATALOG"), 1
	if from == "" {
		from, copies = testenv.Repo(b, "testdata/example/catalog"), 10
	}
	took := map[int]time.Duration{}
	for b.Loop() {
		// The small runs stand on both sides of the large one, so that a change in the machine's load meets both.
		for _, times := range []int{1, 1, 10, 1, 1} {
			bench := newProviderBench(b, from, copies*times)
			start := time.Now()
			bench.grade()
			took[times] += time.Since(start)
		}
	}
	once := took[1] / 4
	b.ReportMetric(once.Seconds()/float64(b.N), "s/once")
	b.ReportMetric(float64(took[10])/float64(once), "times-as-long")
}

func TestTheEvaluatorSeesEachInputAndWhatIsCut(t *testing.T) {
	b := example(t)
	b.Targets = b.Targets[:1]
	const file = "providers/buoynet/waves.mjs"
	text := testenv.Read(t, filepath.Join(b.Workspace.Catalog, file))
	testenv.Write(t, b.Workspace.Catalog, map[string]string{file: regexp.MustCompile(`(?s)output: .*?tests:`).ReplaceAllString(text, "tests:")})
	b.Runner = livetest.Runner("scripted", standin.RunnerFunc("-answer", "large", "-test", "2"), live.Options{})
	var shown string
	b.before = func(request *evaluator.Request) {
		if request.Area == string(grading.ToolsAggregateSchema) {
			shown = strings.Join(strings.Fields(request.Prompt), "")
		}
	}
	b.grade()
	if !regexp.MustCompile(`declaresnooutput.*"test":2,"input":\{[^}]*"port":"DEHGL".*"cut":true.*"test":3,`).MatchString(shown) || strings.Count(shown, `"cut":`) != 1 {
		t.Errorf("the prompt, without its spaces:\n%s", shown)
	}
}

package checks

import (
	"fmt"
	"reflect"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// manySchemas have faults of their own, and a tool name that clashes with their neighbours'.
func manySchemas() map[string]string {
	files := map[string]string{}
	for i := range 120 {
		files[fmt.Sprintf("providers/n%d/s%d.mjs", i%12, i)] = fmt.Sprintf(`export const main = {
namespace: 'n%d', name: 's%d', tools: { getTides: { method: 'GOT%[2]d', path: '/{{id}}', parameters: [] } } }
export const handlers = () => ({ absent: { postRequest: async () => fetch('x') } })`, i%12, i)
	}
	return files
}

func TestConcurrentRunsShareAResolver(t *testing.T) {
	t.Run("fixtures", func(t *testing.T) {
		testConcurrentRuns(t, linttest.Options(t, nil, manySchemas()).Paths[0], testenv.Repo(t, "testdata/example"))
	})
	t.Run("public catalog", func(t *testing.T) { testConcurrentRuns(t, testenv.Catalog(t)) })
}

func testConcurrentRuns(t *testing.T, paths ...string) {
	found, err := catalog.NewResolver(nil).Walk(paths, nil)
	if err != nil {
		t.Fatal(err)
	}
	driver := rules.Driver{Checks: All(), Anchors: true}
	want, err := driver.Run(catalog.NewResolver(nil), found)
	if err != nil || len(want.Errors) > 0 || len(want.Findings) == 0 {
		t.Fatalf("a run on its own gives %v, %v", want, err)
	}
	t.Logf("a run on its own has %d findings", len(want.Findings))
	shared := catalog.NewResolver(nil)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			got, err := driver.Run(shared, found)
			if err != nil {
				t.Error(err)
			} else if !reflect.DeepEqual(got, want) {
				t.Errorf("the result differs: %d findings for %d, and the errors %v", len(got.Findings), len(want.Findings), got.Errors)
			}
		})
	}
	runs.Wait()
}

func TestATeamsRuleMayKeepValues(t *testing.T) {
	var kept sync.Map // a value, to the text that it had
	keep := func(_ catalog.Place, file *source.File) {
		name := file.Exports.Get("main", "name")
		kept.Store(name, name.Text())
	}
	team := &rules.Check{
		Rules: []*rules.Rule{{Code: "TEAM001", Severity: rules.Error}}, Kinds: []catalog.Kind{catalog.Schema},
		Analyzer: &analysis.Analyzer{Name: "team", Doc: "keeps values", Run: func(pass *analysis.Pass) (any, error) {
			file := rules.FileOf(pass)
			keep(file.Place, file.File)
			other, _ := file.Resolver.Member(file.Root, "n0.s0")
			file.Resolver.Peek(other.Path, keep)
			return nil, nil
		}},
	}
	files := manySchemas()
	linttest.Findings(t, linttest.Options(t, append(All(), team), files))
	linttest.Findings(t, linttest.Options(t, All(), files)) // this run does reuse memory
	names := map[string]bool{}
	for value, text := range kept.Range {
		now := value.(*source.Value).Text()
		if now != text {
			t.Fatalf("a kept value changed from %q to %q", text, now)
		}
		names[now] = true
	}
	if len(names) != len(files) {
		t.Errorf("%d names were kept, want %d", len(names), len(files))
	}
}

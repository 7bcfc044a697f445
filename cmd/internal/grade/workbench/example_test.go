package workbench

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/islandtest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

var update = flag.Bool("update", false, "rewrite the example's island")

var morning = time.Date(2026, 6, 1, 8, 0, 0, 0, time.UTC)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// exampleWorkspace has a copy of the example's catalog, no island yet, and a clock that stands still.
func exampleWorkspace(tb testing.TB) Workspace {
	tb.Helper()
	dir := testenv.Write(tb, tb.TempDir(), map[string]string{".git/HEAD": ""})
	w := Workspace{Island: filepath.Join(dir, "grading-data"), Catalog: filepath.Join(dir, "catalog"), Checks: checks.All()}
	w.Now = func() time.Time { return morning }
	must(tb, os.CopyFS(w.Catalog, os.DirFS(testenv.Repo(tb, "testdata/example/catalog"))))
	return w
}

func importCoast(tb testing.TB, w Workspace) *Imported {
	tb.Helper()
	imported, err := w.Import(island.SelectionDir(w.Catalog, "coast"))
	must(tb, err)
	return imported
}

// readyWorkspace has coast imported, its members stable and its gate open.
func readyWorkspace(tb testing.TB) Workspace {
	tb.Helper()
	w := exampleWorkspace(tb)
	for _, m := range importCoast(tb, w).Members {
		must(tb, islandtest.Grade(w.Island, m.ID, "B", morning.Add(time.Hour)))
	}
	w.Now = func() time.Time { return morning.Add(2 * time.Hour) }
	_, err := w.Lock("coast", FreezeAnew)
	must(tb, err)
	return w
}

// tree reads the files below dir that a reader would see, by slash-separated path.
func tree(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	if _, err := os.Stat(dir); err != nil {
		return files
	}
	must(tb, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' {
			files[path] = testenv.Read(tb, filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

func findings(tb testing.TB, atLeast rules.Severity, paths ...string) (found []rules.Finding) {
	tb.Helper()
	result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: paths})
	must(tb, err)
	if len(result.Errors) > 0 {
		tb.Fatal(result.Errors)
	}
	for _, f := range result.Findings {
		if f.Severity >= atLeast {
			found = append(found, f)
		}
	}
	return found
}

func wantClean(tb testing.TB, atLeast rules.Severity, paths ...string) {
	tb.Helper()
	for _, f := range findings(tb, atLeast, paths...) {
		tb.Errorf("%s:%d: %s %s", f.Path, f.Start.Line, f.Rule.Code, f.Message)
	}
}

func TestExampleIslandIsCurrent(t *testing.T) {
	want, dir := tree(t, readyWorkspace(t).Island), testenv.Repo(t, "testdata/example/grading-data")
	if *update {
		must(t, os.RemoveAll(dir))
		testenv.Write(t, dir, want)
	}
	if diff := cmp.Diff(want, tree(t, dir)); diff != "" {
		t.Errorf("the example's island is stale; run go test ./cmd/internal/grade/workbench -update\n%s", diff)
	}
	wantClean(t, rules.Info, dir)
}

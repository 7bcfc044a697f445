package lsp

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/test/islandtest"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// lensLine is what an editor shows above a file.
func (e *editor) lensLine(name string) string {
	var lenses []codeLens
	e.call("textDocument/codeLens", documentParams{e.id(name)}, &lenses)
	var titles []string
	for _, lens := range lenses {
		same(e.tb, textRange{}, lens.Range)
		titles = append(titles, lens.Command.Title)
	}
	return strings.Join(titles, " | ")
}

// lensShows asks again only when the server says to, as an editor does.
func (e *editor) lensShows(part string) {
	e.tb.Helper()
	for line := ""; !strings.Contains(line, part); line = e.lensLine(definitionFile) {
		e.await("a refresh of "+line+" to "+part, func() bool {
			i := slices.Index(e.requests, "workspace/codeLens/refresh")
			if i >= 0 {
				e.requests = slices.Delete(e.requests, i, i+1)
			}
			return i >= 0
		})
	}
}

func TestTheLensFollowsTheSavedFiles(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := e.read(definitionFile)
	e.open(definitionFile, text)
	e.open(tidesFile, e.read(tidesFile))
	same(t, "", e.lensLine(tidesFile))
	const start = "No grade yet, 0 of 8 members stable | Blocked by tidewatch.tides (pending) and 7 more | Next: flowvet "
	if line := e.lensLine(definitionFile); !strings.HasPrefix(line, start) {
		t.Errorf("got %q", line)
	}

	e.write(definitionFile, replaced(t, text, "tidewatch.tides", "$(bug).x"), fileChanged)
	e.lensShows("Blocked by $ (bug).x (")
	e.write(definitionFile, "{", fileChanged)
	e.lensShows("No status: ")
	e.write(definitionFile, text, fileChanged)
	e.lensShows(start)
}

func TestTheLensFollowsTheIslandWithoutAWatcher(t *testing.T) {
	e := startEditor(t, example(t), setup{poll: true})
	e.open(definitionFile, e.read(definitionFile))
	e.lensLine(definitionFile)
	w := workbench.Workspace{Island: e.path("grading-data"), Catalog: e.root, Checks: checks.All(), Now: time.Now}
	_, err := w.Import(e.path("selections/coast"))
	must(t, err)
	must(t, islandtest.Grade(w.Island, "tidewatch.tides", "B", time.Now()))
	must(t, islandtest.Grade(w.Island, "seawind.forecast", "C", time.Now()))
	e.lensShows("1 of 8 members stable | Blocked by seawind.forecast (graded C) and 6 more")
}

func TestTheLensCommandWorksInTheWorkspaceFolder(t *testing.T) {
	root := testenv.Write(t, t.TempDir(), map[string]string{".git/HEAD": ""})
	for _, name := range []string{"one", "two"} {
		must(t, os.CopyFS(root+"/"+name, os.DirFS(testenv.Repo(t, "testdata/example"))))
	}
	e := startEditor(t, root, setup{options: object{"openFilesOnly": true}})
	name := "two/catalog/" + definitionFile
	e.open(name, e.read(name))
	line := e.lensLine(name)
	for _, part := range []string{"8 of 8 members stable | Next: flowvet grade coast", "--grading-data two/grading-data --catalog two/catalog"} {
		if !strings.Contains(line, part) {
			t.Errorf("%q lacks %q", line, part)
		}
	}
}

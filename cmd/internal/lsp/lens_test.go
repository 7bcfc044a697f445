package lsp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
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
	const start = "No current grade, 0 of 8 members stable | Blocked by tidewatch.tides (pending) and 7 more | Next: flowvet "
	if line := e.lensLine(definitionFile); !strings.HasPrefix(line, start) {
		t.Errorf("got %q", line)
	}

	e.write(definitionFile, replaced(t, text, "tidewatch.tides", "$(bug).x"), fileChanged)
	e.lensShows("Blocked by $ (bug).x (no such schema)")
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

// generousJudge gives every answer a 5.
type generousJudge struct{}

func (generousJudge) Identity() evaluator.Identity { return evaluator.Identity{Name: "generous"} }

func (generousJudge) Evaluate(_ context.Context, request *evaluator.Request) (evaluator.Output, error) {
	var answers []object
	for _, question := range request.Questions {
		answers = append(answers, object{"questionId": question.ID, "score": 5, "reasoning": "Invented."})
	}
	text, err := json.Marshal(object{"answers": answers, "improvementHints": []object{}})
	return evaluator.Output{Text: text}, err
}

type noObserver struct{}

func (noObserver) Warn(string)                              {}
func (noObserver) Starting(*grade.Step, evaluator.Progress) {}
func (noObserver) Settled(*grade.Step, evaluator.Progress)  {}
func (noObserver) Finished(*grade.Outcome)                  {}

// gradedExample is the example's catalog, with an island in which coast has an A.
func gradedExample(t *testing.T) string {
	root := example(t)
	w := workbench.Workspace{Island: filepath.Join(root, "grading-data"), Catalog: root, Checks: checks.All(), Now: time.Now}
	imported, err := w.Import(filepath.Join(root, "selections/coast"))
	must(t, err)
	for _, member := range imported.Members {
		must(t, islandtest.Grade(w.Island, member.ID, "B", time.Now()))
	}
	_, err = grade.Grade(t.Context(), grade.Options{Workspace: w, ID: "coast", Evaluator: generousJudge{}, Jobs: 1, Version: "1.0.0", Observer: noObserver{}})
	must(t, err)
	return root
}

func TestTheLensShowsALetterWithItsState(t *testing.T) {
	e := startEditor(t, gradedExample(t), setup{})
	e.open(definitionFile, e.read(definitionFile))
	const current = "Grade A, 8 of 8 members stable | Nothing to do"
	same(t, current, e.lensLine(definitionFile))

	for _, c := range []struct{ file, old, with, want string }{
		{"selections/coast/resources/about/coast-about.md", "North Sea", "Baltic", "Grade A (stale), 8 of 8 members stable | Next: flowvet grade selections/coast"},
		{tidesFile, "max(14)", "max(15)", "No current grade, 7 of 8 members stable | Blocked by tidewatch.tides (pending)"},
		{definitionFile, "tidewatch.currents", "tidewatch.curents",
			"Grade A (stale), 7 of 8 members stable | Blocked by tidewatch.curents (no such schema) | Next: flowvet check selections/coast"},
		{definitionFile, "{", "", "No status: "},
	} {
		text := e.read(c.file)
		e.write(c.file, replaced(t, text, c.old, c.with), fileChanged)
		e.lensShows(c.want)
		e.write(c.file, text, fileChanged)
		e.lensShows(current)
	}
}

func TestTheLensNamesAMisspeltMemberFirst(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := replaced(t, e.read(definitionFile), "sealocks.hours", "sealocks.huors")
	e.write(definitionFile, text, fileChanged)
	e.open(definitionFile, text)
	const want = "No current grade, 0 of 8 members stable | Blocked by sealocks.huors (no such schema) and 7 more | Next: flowvet check selections/coast"
	same(t, want, e.lensLine(definitionFile))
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

package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const (
	aboutFile  = "resources/about/coast-about.md"
	definition = "selection.json"
)

var everything = []string{"about-selection", "arrival-window", "port-call", "selection-aggregate", "tide-planning"}

// scripted gives one score to every question.
type scripted struct {
	score float64
	hints []grading.Hint

	mutex    sync.Mutex
	requests []evaluator.Request
}

func (s *scripted) Identity() evaluator.Identity { return evaluator.Identity{Name: "scripted"} }

func (s *scripted) Evaluate(_ context.Context, request *evaluator.Request) (evaluator.Output, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, *request)
	var answers []map[string]any
	for _, question := range slices.Backward(request.Questions) {
		answers = append(answers, map[string]any{"questionId": question.ID, "score": s.score, "reasoning": "Scripted.", "evidence": "Quoted."})
	}
	text, err := json.Marshal(map[string]any{"answers": answers, "improvementHints": append([]grading.Hint{}, s.hints...), "model": "m-1"})
	return evaluator.Output{Text: text}, err
}

// asked lists what was asked about since the last call, in order.
func (s *scripted) asked() []string {
	var names []string
	for _, request := range s.requests {
		names = append(names, request.Subject[strings.LastIndex(request.Subject, "--")+2:])
	}
	s.requests = nil
	return names
}

type silent struct{}

func (silent) Warn(string)                        {}
func (silent) Starting(*Step, evaluator.Progress) {}
func (silent) Finished(*Outcome)                  {}
func (silent) Settled(*Step, evaluator.Progress)  {}

// bench is a copy of the example, with a clock that stands still.
type bench struct {
	*testing.T
	Options
	root  string
	judge *scripted
}

func newBench(t *testing.T, score float64) *bench {
	t.Helper()
	b := &bench{T: t, root: t.TempDir(), judge: &scripted{score: score}}
	if err := os.CopyFS(b.root, os.DirFS(testenv.Repo(t, "testdata/example"))); err != nil {
		t.Fatal(err)
	}
	b.Options = Options{
		ID: "coast", Folder: filepath.Join(b.root, "catalog", "selections", "coast"), Evaluator: b.judge, Jobs: 4, Version: "1.0.0", Observer: silent{},
		Workspace: workbench.Workspace{
			Island: filepath.Join(b.root, "grading-data"), Catalog: filepath.Join(b.root, "catalog"), Checks: checks.All(),
			Now: func() time.Time { return time.Date(2026, 7, 1, 12, 0, 0, 0, time.UTC) },
		},
	}
	return b
}

func (b *bench) grade() *Outcome {
	b.Helper()
	outcome, err := Grade(b.Context(), b.Options)
	if err != nil {
		b.Fatal(err)
	}
	for _, step := range outcome.In(evaluator.Failed) {
		b.Fatalf("%s: %v", step.Name, step.Err)
	}
	return outcome
}

func (b *bench) edit(file, old, text string) {
	b.Helper()
	before := testenv.Read(b, filepath.Join(b.Folder, file))
	if !strings.Contains(before, old) {
		b.Fatalf("%s has no %q", file, old)
	}
	testenv.Write(b, b.Folder, map[string]string{file: strings.Replace(before, old, text, 1)})
}

func (b *bench) shrinkTo(namespaces int) {
	for _, id := range []string{"navwarn.notices", "pilotage.stations", "buoynet.waves"}[:7-namespaces] {
		b.edit(definition, `{ "schemaId": "`+id+`" },`, "")
	}
}

func (b *bench) stored(path ...string) string {
	return filepath.Join(append([]string{b.Workspace.Island, "selections", "coast"}, path...)...)
}

type index struct {
	Grade              grading.Grade
	About              grading.Node
	Skills             map[string]grading.Node
	SelectionAggregate grading.Node
	Blockers           []grading.Blocker
}

func (b *bench) index() (parsed index) {
	b.Helper()
	if err := json.Unmarshal([]byte(testenv.Read(b, b.stored("index.json"))), &parsed); err != nil {
		b.Fatal(err)
	}
	return parsed
}

// entries gives the text of each of the selection's entries, by its path.
func (b *bench) entries() map[string]string {
	b.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(b.stored()), ".", func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() && strings.Contains(path, "_gradings/") {
			found[path] = testenv.Read(b, b.stored(path))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return found
}

// wantNoErrors runs check on the island. An About that a test has broken is no fault of the grading.
func (b *bench) wantNoErrors() {
	b.Helper()
	result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{b.Workspace.Island}, Ignore: []string{"ABT"}})
	if err != nil {
		b.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Severity == rules.Error || f.Rule.Family() == "IDX" {
			b.Errorf("%s: %s %s", f.Path, f.Rule.Code, f.Message)
		}
	}
}

func (b *bench) wantAsked(want ...string) {
	b.Helper()
	if got := slices.Sorted(slices.Values(b.judge.asked())); !slices.Equal(got, want) {
		b.Errorf("asked about %v, want %v", got, want)
	}
}

func scoreOf(entry *grading.Entry, id string) grading.Grading {
	return entry.Gradings[slices.IndexFunc(entry.Gradings, func(g grading.Grading) bool { return g.QuestionID == id })]
}

func TestGrades(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		namespaces int
		score      float64
		grade      grading.Grade
		status     grading.Status
	}{
		{7, 5, grading.A, grading.Stable}, {6, 5, grading.B, grading.Stable}, {5, 5, grading.B, grading.Stable}, {4, 5, grading.GradeNone, grading.Pending},
		{7, 4, grading.B, grading.Stable}, {7, 3, grading.C, grading.Graded}, {7, 1, grading.F, grading.Graded},
	} {
		t.Run(fmt.Sprintf("%d namespaces scoring %v", test.namespaces, test.score), func(t *testing.T) {
			b := newBench(t, test.score)
			b.shrinkTo(test.namespaces)
			outcome := b.grade()
			if got := b.index(); got.Grade != test.grade || got.SelectionAggregate.Status != test.status {
				t.Errorf("grade %s, status %s", got.Grade, got.SelectionAggregate.Status)
			}
			for _, request := range b.judge.requests {
				if reduced := strings.Contains(request.Prompt, "expectations are reduced"); reduced != (test.namespaces < 7) {
					t.Errorf("%s: reduced = %v", request.Subject, reduced)
				}
			}
			if test.namespaces >= 5 {
				b.wantAsked(everything...)
			} else if b.wantAsked(); outcome.Stop.Reason != TooFewNamespaces || len(b.entries()) > 0 {
				t.Errorf("stop %v, %d entries", outcome.Stop, len(b.entries()))
			}
			b.wantNoErrors()
		})
	}
}

func TestEntriesAreCompleteInPlaceAndInTheIndex(t *testing.T) {
	t.Parallel()
	b := newBench(t, 4)
	b.grade()
	got, entries := b.index(), b.entries()
	for folder, want := range map[string]struct {
		area grading.Area
		node grading.Node
	}{
		"":                       {grading.SelectionAggregate, got.SelectionAggregate},
		"resources/about/":       {grading.AboutSelection, got.About},
		"skills/port-call/":      {grading.SkillsL1, got.Skills["port-call"]},
		"skills/tide-planning/":  {grading.SkillsL2, got.Skills["tide-planning"]},
		"skills/arrival-window/": {grading.SkillsL3, got.Skills["arrival-window"]},
	} {
		path := folder + "_gradings/" + catalog.EntryName{
			Area: string(want.area), Persona: "decision-maker", Lens: "harbour-master", Stamp: "2026-07-01T12-00-00Z",
		}.String()
		entry, err := grading.ParseEntry([]byte(entries[path]))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if node := want.node; !strings.HasSuffix(node.Ref, path) || node.Grade != entry.Grade || node.Status != entry.Status || node.NormalizedScore != entry.NormalizedScore {
			t.Errorf("%s: the index has %+v", path, node)
		}
		questions := want.area.Questions()
		if len(entry.Gradings) != len(questions) {
			t.Fatalf("%s has %d answers", path, len(entry.Gradings))
		}
		for i, question := range questions {
			g, grader := entry.Gradings[i], map[bool]string{true: "flowvet deterministic pass", false: "m-1 non-deterministic 4"}[question.Deterministic]
			if g.QuestionID != question.ID || g.Weight != question.Weight || fmt.Sprint(g.Grader.Name, " ", g.Determinism, " ", g.Score) != grader {
				t.Errorf("%s: %+v", question.ID, g)
			}
		}
	}
	if len(entries) != 5 {
		t.Errorf("%d entries", len(entries))
	}
}

func TestEachAreaSeesTheGradesBeforeIt(t *testing.T) {
	t.Parallel()
	b := newBench(t, 3)
	b.edit(definition, `{ "file": "skills/port-call/port-call.mjs" },`, "")
	b.edit(definition, `arrival-window.mjs" }`, `arrival-window.mjs" }, { "file": "skills/port-call/port-call.mjs" }`)
	b.grade()
	for _, request := range b.judge.requests {
		want := map[string]int{"selection-skills-L2": 1, "selection-skills-L3": 1, "selection-aggregate": 4}[request.Area]
		if got := strings.Count(request.Prompt, `"grade":"C"`); got != want {
			t.Errorf("%s shows %d grades, want %d", request.Area, got, want)
		}
	}
	order := slices.DeleteFunc(b.judge.asked(), func(name string) bool { return name == "about-selection" })
	if want := []string{"port-call", "tide-planning", "arrival-window", "selection-aggregate"}; !slices.Equal(order, want) {
		t.Errorf("asked in the order %v", order)
	}
}

func TestACascadeStopCapsAtB(t *testing.T) {
	t.Parallel()
	for kind, spoil := range map[string]func(*bench){
		grading.StopInvalidAbout: func(b *bench) { b.edit(aboutFile, "## Forbidden Conventions", "## Habits") },
		grading.StopNoAbout: func(b *bench) {
			for _, dir := range []string{filepath.Join(b.Folder, "resources"), b.stored("resources")} {
				if err := os.RemoveAll(dir); err != nil {
					b.Fatal(err)
				}
			}
		},
	} {
		t.Run(kind, func(t *testing.T) {
			b := newBench(t, 5)
			spoil(b)
			outcome := b.grade()
			entry, got := outcome.Steps[len(outcome.Steps)-1].Entry(), b.index()
			conformance := scoreOf(entry, grading.QuestionDomainConformance)
			if conformance.Score != grading.NotApplicable || conformance.NAReason == "" || scoreOf(entry, grading.QuestionCascadeStop).Score != grading.Fail {
				t.Errorf("answers %+v", entry.Gradings)
			}
			if got.Grade != grading.B || entry.Record.CascadeStops[0].Kind != kind || !slices.ContainsFunc(got.Blockers, func(b grading.Blocker) bool { return b.Reason == kind }) {
				t.Errorf("grade %s, record %+v, blockers %v", got.Grade, entry.Record, got.Blockers)
			}
			if p := outcome.Tasks().Progress(); p.Answered != p.Total || (kind == grading.StopNoAbout) != (p.Total == 4 && got.About.Status == grading.Blocked) {
				t.Errorf("%d of %d graded; the About is %+v", p.Answered, p.Total, got.About)
			}
			b.wantNoErrors()
		})
	}
}

func TestAnEditAsksAgainOnlyForWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	b.grade()
	b.wantAsked(everything...)
	for _, test := range []struct {
		file, old string
		asked     []string
	}{
		{"skills/arrival-window/arrival-window.mjs", "description: '", []string{"arrival-window", "selection-aggregate"}},
		{"skills/tide-planning/tide-planning.mjs", "description: '", []string{"arrival-window", "selection-aggregate", "tide-planning"}},
		{aboutFile, "Times are", []string{"about-selection", "arrival-window", "selection-aggregate"}},
		{definition, `"whenToUse": "`, everything},
	} {
		before := b.entries()
		b.grade()
		b.wantAsked()
		b.edit(test.file, test.old, test.old+" Edited ")
		b.grade()
		b.wantAsked(test.asked...)
		after := b.entries()
		for path, text := range before {
			if after[path] != text {
				t.Errorf("%s has changed", path)
			}
		}
	}
	b.wantNoErrors()
}

func TestAnotherPersonaIsAskedAnew(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	b.grade()
	b.judge.asked()
	b.Persona = "ai-engineer--dispatcher"
	b.grade()
	b.wantAsked(everything...)
	b.grade()
	b.wantAsked()
}

func TestIterationsCountChangesWhileHintsAreOpen(t *testing.T) {
	t.Parallel()
	b := newBench(t, 3)
	b.judge.hints = []grading.Hint{{TargetField: "about", Suggestion: "More.", Priority: "low"}}
	var got []int
	note := func() { got = append(got, b.grade().Steps[0].Entry().Record.Iteration) }
	change := func() { b.edit(aboutFile, "Times", "Times now") }
	note()
	b.Force = true
	note()
	b.Force = false
	for i := range 6 {
		if change(); i == 4 {
			b.judge.hints = nil
		}
		note()
	}
	if want := []int{1, 1, 2, 3, 4, 5, 5, 1}; !slices.Equal(got, want) {
		t.Errorf("iterations %v, want %v", got, want)
	}
}

func TestShrinkingMakesTheAggregatePendingAndRaisesNoError(t *testing.T) {
	t.Parallel()
	for _, namespaces := range []int{6, 4} {
		b := newBench(t, 5)
		b.grade()
		b.shrinkTo(namespaces)
		if _, err := b.Workspace.Import(b.Folder); err != nil {
			t.Fatal(err)
		}
		if got := b.index(); got.SelectionAggregate.Status != grading.Pending || got.Grade != grading.GradeNone {
			t.Errorf("%d namespaces: %+v", namespaces, got)
		}
		b.wantNoErrors()
		if _, err := b.Workspace.Lock(b.ID, workbench.FreezeAnew); err != nil {
			t.Fatal(err)
		}
		b.wantNoErrors()
	}
}

func TestACapFromAKeptLockEndsWithThatLock(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	whole := testenv.Read(t, filepath.Join(b.Folder, definition))
	b.shrinkTo(6)
	b.grade()
	testenv.Write(t, b.Folder, map[string]string{definition: whole})
	for _, test := range []struct {
		keep  bool
		grade grading.Grade
	}{{true, grading.B}, {false, grading.A}} {
		b.KeepLock = test.keep
		if b.grade(); b.index().Grade != test.grade {
			t.Errorf("keeping the lock %v: grade %s", test.keep, b.index().Grade)
		}
	}
}

func TestASkillThatCannotBeReadHoldsUpWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	b.edit("skills/arrival-window/arrival-window.mjs", "    content\n", "    content: content + Date.now()\n")
	outcome := b.grade()
	b.wantAsked("about-selection", "port-call", "tide-planning")
	if remarks := outcome.Remarks(); len(outcome.In(evaluator.Waiting)) != 1 || len(remarks) != 1 || remarks[0].Code != Stopped {
		t.Errorf("remarks %v", remarks)
	}
}

func TestFilesAndACommandStoreTheSameEntries(t *testing.T) {
	t.Parallel()
	direct, byFiles := newBench(t, 4), newBench(t, 4)
	hints := []grading.Hint{{TargetField: "members", Suggestion: "One more.", Priority: "low"}}
	direct.judge.hints, byFiles.judge.hints = hints, hints
	direct.grade()

	dir := t.TempDir()
	byFiles.Evaluator = evaluator.NewEmitter(dir)
	for open := byFiles.grade().In(evaluator.Emitted); len(open) > 0; open = byFiles.grade().In(evaluator.Emitted) {
		for _, step := range open {
			var request evaluator.Request
			if err := json.Unmarshal([]byte(testenv.Read(t, step.File)), &request); err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(direct.judge.requests, func(other evaluator.Request) bool { return other.Prompt == request.Prompt }) {
				t.Errorf("%s has another prompt in a file", step.Name)
			}
			reply, _ := byFiles.judge.Evaluate(t.Context(), &request)
			testenv.Write(t, dir, map[string]string{strings.Replace(filepath.Base(step.File), ".request.", ".answer.", 1): string(reply.Text)})
		}
		byFiles.Evaluator, _ = evaluator.NewConsumer(dir)
	}
	if diff := cmp.Diff(direct.entries(), byFiles.entries()); diff != "" || len(direct.entries()) != 5 {
		t.Errorf("%d entries; %s", len(direct.entries()), diff)
	}
	if diff := cmp.Diff(direct.index(), byFiles.index()); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherToolsEntryIsAskedAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t, 3)
	testenv.Write(t, b.stored("_gradings"), map[string]string{
		"selection-aggregate--2026-06-02T00-00-00Z.json": `{"gradingMode": "full", "gradingTier": "group-bound", "aggregateGrade": "A"}`,
	})
	statuses, err := b.Workspace.Status("coast", workbench.Terminal{Path: filepath.ToSlash})
	if err != nil || statuses[0].Grade != grading.A || !strings.Contains(strings.Join(statuses[0].Warnings, "\n"), "does not say what it judged") {
		t.Fatalf("%+v, error %v", statuses, err)
	}
	if got := b.grade().Selection.Rollup.Grade; got != grading.C {
		t.Errorf("grade %s, want C", got)
	}
	b.wantAsked(everything...)
}

func TestAnInvalidAboutCannotScoreA(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	b.edit(aboutFile, "## Aging Rule", "## Upkeep")
	if entry := b.grade().Steps[0].Entry(); entry.Grade != grading.B || entry.Gradings[0].Score != grading.Fail {
		t.Errorf("grade %s with %+v", entry.Grade, entry.Gradings[0])
	}
}

func TestADryRunForetellsTheRun(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*bench){
		"the About is gone from the catalog": func(b *bench) {
			if err := os.Remove(filepath.Join(b.Folder, aboutFile)); err != nil {
				b.Fatal(err)
			}
		},
		"an edited member is in another catalog": func(b *bench) {
			b.edit("../../providers/buoynet/waves.mjs", "/nearest", "/closest")
			if err := os.Rename(filepath.Dir(b.Folder), filepath.Join(b.root, "selections")); err != nil {
				b.Fatal(err)
			}
			b.Folder = filepath.Join(b.root, "selections", "coast")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 5)
			change(b)
			b.DryRun = true
			dry := b.grade()
			b.DryRun = false
			if wet := b.grade(); dry.Stop != wet.Stop || len(dry.In(evaluator.Due)) != len(wet.In(evaluator.Stored)) {
				t.Errorf("foretold stop %v and %d requests; got stop %v and %d", dry.Stop, len(dry.In(evaluator.Due)), wet.Stop, len(wet.In(evaluator.Stored)))
			}
		})
	}
}

// meddler calls its function before each request.
type meddler struct {
	silent
	meddle func()
}

func (m meddler) Starting(*Step, evaluator.Progress) { m.meddle() }

func TestAnswersSurviveAnIndexThatBreaksMeanwhile(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	b.Observer = meddler{meddle: func() { testenv.Write(t, b.stored(), map[string]string{"index.json": "{"}) }}
	outcome, err := Grade(t.Context(), b.Options)
	if err == nil || !strings.Contains(err.Error(), "the gradings are stored") || !strings.Contains(err.Error(), "not valid JSON at byte") {
		t.Errorf("error %v", err)
	}
	if stored := len(outcome.In(evaluator.Stored)); stored != len(everything) {
		t.Errorf("%d steps count as stored", stored)
	}
}

func TestAnImportDuringTheRunIsNotDone(t *testing.T) {
	t.Parallel()
	for file, want := range map[string][]string{
		aboutFile: {"about-selection", "selection-aggregate"},
		"skills/arrival-window/arrival-window.mjs": {"selection-skills-L3/arrival-window", "selection-aggregate"},
	} {
		b := newBench(t, 5)
		b.Observer = meddler{meddle: sync.OnceFunc(func() {
			b.edit(file, " the ", " the edited ")
			if _, err := b.Workspace.Import(b.Folder); err != nil {
				t.Error(err)
			}
		})}
		outcome := b.grade()
		if outcome.Done() || !slices.Contains(outcome.Changed, want[0]) || !slices.Contains(outcome.Changed, want[1]) {
			t.Errorf("%s: done %v, changed %v", file, outcome.Done(), outcome.Changed)
		}
		if !b.grade().Done() {
			t.Errorf("%s: a second run is not done", file)
		}
	}
}

func TestAFileFromTheFutureIsNamed(t *testing.T) {
	t.Parallel()
	b := newBench(t, 5)
	if warnings := b.Workspace.Warnings(b.grade().Selection); warnings != nil {
		t.Errorf("warnings %v", warnings)
	}
	future := []string{
		"providers/buoynet/waves/_gradings/tools-aggregate-schema--2062-01-01T00-00-00Z.json",
		"selections/coast/_gradings/selection-aggregate--2062-01-01T00-00-00Z.json",
	}
	for _, name := range future {
		testenv.Write(t, b.Workspace.Island, map[string]string{name: `{"gradingMode": "full", "aggregateGrade": "B", "schemaHash": "0000000a"}`})
	}
	selection, err := b.Workspace.Read(b.ID)
	if err != nil {
		t.Fatal(err)
	}
	if warnings := b.Workspace.Warnings(selection); !slices.EqualFunc(warnings, future, strings.HasPrefix) {
		t.Errorf("warnings %v", warnings)
	}
}

package workbench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

func read(tb testing.TB, w Workspace) *island.Selection {
	tb.Helper()
	s, err := w.Read("coast")
	must(tb, err)
	return s
}

func store(tb testing.TB, w Workspace, part island.Part, persona string, judgment float64) (string, *Rebuilt) {
	tb.Helper()
	entry, err := entryFor(read(tb, w), part, persona, judgment)
	must(tb, err)
	must(tb, w.Store(island.Placed{Entry: entry}))
	rebuilt, err := w.Index(entry.SelectionID)
	must(tb, err)
	return filepath.Join(island.SelectionDir(w.Island, entry.SelectionID), rebuilt.Aggregate.Stored.Ref), rebuilt
}

func TestWritesWithinOneSecondSurviveInOrder(t *testing.T) {
	w := readyWorkspace(t)
	var snapshots []string
	for i := range 3 {
		edit(t, w, "selections/coast/resources/about/coast-about.md", "\n", fmt.Sprintf("\n\nEdit %d.\n", i))
		snapshots = append(snapshots, importCoast(t, w).Snapshots...)
	}
	if len(snapshots) != 3 || !slices.IsSorted(snapshots) || read(t, w).About.Path != snapshots[2] {
		t.Errorf("snapshots %q", snapshots)
	}
	// The second persona sorts first, and must still count as the newer.
	first, _ := store(t, w, read(t, w).Aggregate, "schema-maintainer", 1)
	second, rebuilt := store(t, w, read(t, w).Aggregate, "ai-engineer", 5)
	if !strings.HasSuffix(first, "10-00-00Z.json") || !strings.HasSuffix(second, "10-00-01Z.json") || rebuilt.Rollup.Grade != grading.A {
		t.Errorf("%s, then %s, give %s", first, second, rebuilt.Rollup.Grade)
	}
	if !strings.Contains(testenv.Read(t, second), `--2026-06-01T10-00-01Z"`) {
		t.Error("the gradingId is not of the file's time")
	}
}

func TestAnEditMakesOnlyWhatDependsOnItPending(t *testing.T) {
	w := readyWorkspace(t)
	for _, part := range read(t, w).Parts() {
		store(t, w, part, "decision-maker", 5)
	}
	if rollup := read(t, w).Rollup; rollup.Status != grading.RollupOperational || rollup.Grade != grading.A {
		t.Fatalf("%s, %s", rollup.Status, rollup.Grade)
	}
	wantClean(t, rules.Info, w.Island)

	edit(t, w, "selections/coast/skills/tide-planning/tide-planning.mjs", "output: '", "output: 'Edited. ")
	var got []grading.Status
	for _, part := range importCoast(t, w).Parts() {
		got = append(got, part.Status)
	}
	if want := "[stable stable pending pending pending]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	wantClean(t, rules.Info, w.Island)
}

func TestFreezeIfChanged(t *testing.T) {
	w := readyWorkspace(t)
	same, err := w.Lock("coast", FreezeIfChanged)
	must(t, err)
	edit(t, w, "providers/buoynet/waves.mjs", "description: '", "description: 'Edited. ")
	changed, err := w.Lock("coast", FreezeIfChanged)
	must(t, err)
	if same.Frozen || same.Written || !changed.Frozen || changed.Lock.GateOpen() {
		t.Errorf("unchanged: %v, %v; changed: %v, %v", same.Frozen, same.Written, changed.Frozen, changed.Lock.GateOpen())
	}
	if pin := changed.Lock.Blocking()[0]; pin.SchemaVersion != "" || pin.SchemaHash == "" {
		t.Errorf("an edit that no snapshot holds is pinned as %+v", pin)
	}
}

func TestEverySpellingOfASkillResolvesInTheIsland(t *testing.T) {
	for ref, wantID := range map[string]string{
		"skills/port-call.mjs":  "port-call",
		"skills/door/skill.mjs": "door",
		"./more/port-call.mjs":  "port-call",
		"skills/port-call/port-call--2026-01-01T00-00-00Z--0123abcd.mjs": "port-call",
	} {
		w := exampleWorkspace(t)
		const was = "skills/port-call/port-call.mjs"
		dir := island.SelectionDir(w.Catalog, "coast")
		testenv.Write(t, dir, map[string]string{ref: testenv.Read(t, filepath.Join(dir, was))})
		must(t, os.Remove(filepath.Join(dir, was)))
		edit(t, w, "selections/coast/selection.json", was, ref)
		if skill := importCoast(t, w).Skills[0]; skill.SkillID != wantID || skill.Area != grading.SkillsL1 || skill.Status != grading.Pending {
			t.Errorf("%s: %+v", ref, skill)
		}
		if again := importCoast(t, w); again.Snapshots != nil {
			t.Errorf("%s: imported again as %q", ref, again.Snapshots)
		}
		wantClean(t, rules.Error, w.Island)
	}
}

func TestALinkLeadsNoWriteOutOfTheIsland(t *testing.T) {
	for _, link := range []string{"providers", "selections/coast", "selections/coast/index.json", ".flowvet.lock"} {
		w, outside := exampleWorkspace(t), t.TempDir()
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(w.Island, link)), 0o777))
		target := outside
		if filepath.Ext(link) != "" {
			target = filepath.Join(outside, "file")
		}
		if err := os.Symlink(target, filepath.Join(w.Island, link)); err != nil {
			t.Skip(err)
		}
		if _, err := w.Import(island.SelectionDir(w.Catalog, "coast")); err == nil || len(tree(t, outside)) > 0 {
			t.Errorf("%s: error %v, and outside are %q", link, err, slices.Collect(maps.Keys(tree(t, outside))))
		}
	}
}

func TestLocate(t *testing.T) {
	top := testenv.Write(t, t.TempDir(), map[string]string{
		"plain/selections/a/selection.json": "{}", "near/grading-data/x": "", "near/deep/catalog/providers/a/b.mjs": "",
		"set/.flowvet.yml": "catalog: ../plain\ngrading-data: ../elsewhere\n", "bare/x": "",
		"lone/selections/a/selection/a--2026-06-01T08-00-00Z--00000000.json": "{}",
		"home/.flowmcp/grading/x": "", "moved/.flowmcp/config.json": `{"gradingDataDir": "mine"}`, "moved/.flowmcp/mine/x": "",
	})
	at := func(path string) string {
		if path == "" {
			return ""
		}
		return filepath.Join(top, path)
	}
	for _, tt := range []struct{ dir, given, flag, home, island, catalog string }{
		{"set", "", "flag", "home", "flag", "plain"},
		{"set", "", "", "home", "elsewhere", "plain"},
		{"near/deep/catalog/providers", "", "", "home", "near/grading-data", "near/deep/catalog"},
		{"near", "plain/selections/a", "", "", "near/grading-data", "plain"},
		{"plain", "", "", "home", "home/.flowmcp/grading", "plain"},
		{"plain", "", "", "moved", "moved/.flowmcp/mine", "plain"},
		{"plain/selections/a", "", "", "bare", "plain/grading-data", "plain"},
		{"bare", "", "", "", "bare/grading-data", ""},
		{"lone", "", "", "", "lone", ""},
		{"lone/selections/a", "", "", "", "lone", ""},
	} {
		w, err := Locate(Where{Dir: at(tt.dir), Given: at(tt.given), Island: at(tt.flag), Home: at(tt.home)}, checks.All())
		if err != nil || w.Island != at(tt.island) || w.Catalog != at(tt.catalog) {
			t.Errorf("%+v: got %s, %s, %v", tt, w.Island, w.Catalog, err)
		}
	}
	for _, where := range []Where{
		{Dir: at("plain"), Island: at("plain")}, {Dir: at("bare"), Island: at("plain")}, {Dir: at("plain"), Island: at("plain/selections/data")},
		{Dir: at("bare"), Island: at("bare/x")}, {Dir: at("bare"), Catalog: at("none")},
	} {
		if _, err := Locate(where, checks.All()); err == nil {
			t.Errorf("%+v was accepted", where)
		}
	}
}

func TestShellWords(t *testing.T) {
	if got, want := ShellWords("a/b.c", "it's $x", ""), `a/b.c 'it'\''s $x' ''`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// On the JavaScript tool's island, each of its known faults comes out as the specification says.
func TestIslandOfTheJavaScriptTool(t *testing.T) {
	w := exampleWorkspace(t)
	w.Catalog = ""
	must(t, os.CopyFS(w.Island, os.DirFS(testenv.Reference(t, "grading/island"))))
	before := tree(t, w.Island)
	all, err := w.IndexAll()
	must(t, err)
	var verdicts map[string]struct{ MissingSingleGradings []string }
	testenv.ReferenceJSON(t, "grading/precondition.json", &verdicts)
	got := map[string]string{}
	for _, s := range all {
		held := []string{}
		for _, m := range s.HeldAtGate() {
			held = append(held, m.ID)
		}
		if want := verdicts[s.ID].MissingSingleGradings; !slices.Equal(held, want) {
			t.Errorf("%s: the gate holds %q, want %q", s.ID, held, want)
		}
		got[s.ID] = string(s.Rollup.Grade)
		for _, m := range s.Members {
			got[m.ID] = string(m.Status)
		}
		_, frozen, _ := strings.Cut(before["selections/"+s.ID+"/index.json"], `"lockSnapshot"`)
		if frozen, _, _ = strings.Cut(frozen, `"blockers"`); !strings.Contains(testenv.Read(t, s.Path), frozen) {
			t.Errorf("%s: the lock's bytes changed", s.ID)
		}
	}
	for name, want := range map[string]string{
		"coast-ready": "A", "harbour-mixed": "n/a", "tides.levels": "stable", "winds.gusts": "stable", "winds.roses": "graded",
		"buoys.drift": "blocked", "wrecks.sites": "rejected", "absent.thing": "pending", "malformed": "blocked",
	} {
		if got[name] != want {
			t.Errorf("%s is %s, want %s", name, got[name], want)
		}
	}
}

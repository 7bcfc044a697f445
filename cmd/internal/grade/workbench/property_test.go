package workbench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/test/islandtest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

// edit replaces the first old in one of the catalog's files.
func edit(tb testing.TB, w Workspace, name, old, text string) {
	tb.Helper()
	before := testenv.Read(tb, filepath.Join(w.Catalog, name))
	if !strings.Contains(before, old) {
		tb.Fatalf("%s has no %q", name, old)
	}
	testenv.Write(tb, w.Catalog, map[string]string{name: strings.Replace(before, old, text, 1)})
}

// entryFor grades a part with one score for every judgment.
func entryFor(s *island.Selection, part island.Part, persona string, judgment float64) (*grading.Entry, error) {
	var decided, judged []grading.Answer
	for _, question := range part.Area.Questions() {
		answer := grading.Answer{QuestionID: question.ID, Score: grading.Score{Number: judgment}, Reasoning: "Invented."}
		switch {
		case question.Deterministic:
			answer.Score = grading.Pass
		case question.ID == grading.QuestionDomainConformance && s.Stops != nil:
			answer.Score, answer.NAReason = grading.NotApplicable, grading.NABlockedByPrecondition
		default:
			judged = append(judged, answer)
		}
		decided = append(decided, answer)
	}
	grader := grading.Grader{Kind: "script", Name: "test", Version: "1"}
	b := grading.Builder{
		Area: part.Area, Group: s.ID, SchemaID: "selection." + s.ID, SkillID: part.SkillID, Hash: part.Hash, Version: s.Version,
		Persona: grading.Persona{Base: persona, Lens: "pilot"}, PersonaIDs: s.Inputs.PersonaIDs, Script: grader, Evaluator: grader,
		Record: grading.Record{Digest: part.Digest, Pins: *s.Lock, CascadeStops: s.Stops, ImprovementHints: []grading.Hint{}},
	}
	return b.Entry(decided, b.Judged(judged...))
}

func lockBytes(tb testing.TB, files map[string]string) string {
	tb.Helper()
	var index map[string]jsontext.Value
	must(tb, grading.DecodeJSON([]byte(files["selections/coast/index.json"]), &index))
	return string(index["lockSnapshot"])
}

// walker takes random steps on the example.
type walker struct {
	*testing.T
	w       Workspace
	random  *rand.Rand
	members []string
	steps   int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (k *walker) editCatalog() {
	mark := fmt.Sprintf("Edit %d. ", k.steps)
	switch k.random.IntN(5) {
	case 0:
		edit(k, k.w, "providers/"+strings.Replace(pick(k.random, k.members...), ".", "/", 1)+".mjs", "description: '", "description: '"+mark)
	case 1:
		edit(k, k.w, "providers/buoynet/waves.mjs", "export const main", "// "+mark+"\nexport const main")
	case 2:
		edit(k, k.w, "selections/coast/skills/port-call/port-call.mjs", "description: '", "description: '"+mark)
	case 3:
		edit(k, k.w, "selections/coast/resources/about/coast-about.md", "\n", "\n\n"+mark+"\n")
	default:
		const name = "selections/coast/selection.json"
		head, rest, _ := strings.Cut(testenv.Read(k, filepath.Join(k.w.Catalog, name)), `"members": [`)
		_, tail, _ := strings.Cut(rest, "]")
		members := `{"schemaId": "` + strings.Join(k.members[:pick(k.random, 4, 6, 8, 8)], `"}, {"schemaId": "`) + `"}`
		testenv.Write(k, k.w.Catalog, map[string]string{name: head + `"members": [` + members + "]" + tail})
	}
}

func (k *walker) step() (name string) {
	k.steps++
	s, err := k.w.Read("coast")
	must(k, err)
	switch name = pick(k.random, "edit", "import", "import", "entry", "stabilize", "grade", "grade", "grade", "lock", "lock", "index"); name {
	case "edit":
		k.editCatalog()
	case "import":
		importCoast(k, k.w)
	case "entry":
		must(k, islandtest.Grade(k.w.Island, pick(k.random, k.members...), pick(k.random, "B", "C", "veto", "partial"), k.w.Now()))
	case "stabilize":
		for _, m := range s.Members {
			if m.Status != grading.Stable {
				must(k, islandtest.Grade(k.w.Island, m.ID, "B", k.w.Now()))
			}
		}
	case "grade":
		part := pick(k.random, append(s.Parts(), s.Aggregate, s.Aggregate)...)
		// The builder refuses a closed gate, and too few namespaces.
		if entry, refusal := entryFor(s, part, pick(k.random, grading.BasePersonas()...), pick(k.random, 1, 3, 4.5, 5)); refusal == nil {
			err = k.w.Store(island.Placed{Entry: entry})
			if err == nil {
				_, err = k.w.Index("coast")
			}
		}
	case "lock":
		_, err = k.w.Lock("coast", pick(k.random, FreezeAnew, FreezeIfChanged))
	case "index":
		_, err = k.w.Index("coast")
	}
	must(k, err)
	return name
}

func (k *walker) holdInvariants(step string, before, after map[string]string) {
	for name, text := range before {
		if path.Base(name) != "index.json" && after[name] != text {
			k.Fatalf("step %d, %s, changed %s", k.steps, step, name)
		}
	}
	if step != "lock" && lockBytes(k, before) != lockBytes(k, after) {
		k.Fatalf("step %d, %s, changed the lock", k.steps, step)
	}
	if step != "index" && step != "lock" && step != "import" {
		return
	}
	if again, err := k.w.Index("coast"); err != nil || again.Written || !maps.Equal(after, tree(k, k.w.Island)) {
		k.Fatalf("step %d: index after %s wrote again (%v)", k.steps, step, err)
	}
	// Drift and a closed gate are warnings that the steps mean to cause.
	for _, f := range findings(k, rules.Warning, k.w.Island) {
		if f.Severity == rules.Error || f.Rule.Code == "IDX002" || f.Rule.Code == "LCK004" && step == "lock" {
			k.Fatalf("step %d, %s: %s: %s %s", k.steps, step, f.Path, f.Rule.Code, f.Message)
		}
	}
}

func TestRandomSequencesHoldTheInvariants(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			k := walker{T: t, w: readyWorkspace(t), random: rand.New(rand.NewPCG(seed, 3))}
			now := k.w.Now()
			k.w.Now = func() time.Time { return now }
			for _, m := range importCoast(t, k.w).Members {
				k.members = append(k.members, m.ID)
			}
			for before := tree(t, k.w.Island); k.steps < 40; {
				now = now.Add(pick(k.random, 0, 0, time.Second, time.Hour, -time.Minute))
				step := k.step()
				after := tree(t, k.w.Island)
				k.holdInvariants(step, before, after)
				before = after
			}
		})
	}
}

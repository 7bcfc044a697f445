package island

import (
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/catalog"
)

const committedSource = "export const main = {\n    namespace: 'tide', tools: {}\n}\n"

// provenFile is a grade.json in which the schema tide.levels has a C, from scores of 3.
func provenFile(t *testing.T) string {
	result := committedWith(t, grading.ToolsAggregateSchema, 3)
	text, err := grading.EncodeJSON(Proof{
		Namespace: "tide", Schemas: map[string]grading.Node{"levels": result.Node()},
		Results: &Results{FormatVersion: ResultsVersion, Schemas: map[string]SchemaResults{"levels": {Result: result}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWhatACommittedResultIsWorth(t *testing.T) {
	proven := provenFile(t)
	first := func(old, edited string) string { return strings.Replace(proven, old, edited, 1) }
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, c := range map[string]struct {
		file, source string
		want         ProofState
		why          string
	}{
		"as written":          {proven, committedSource, Current, ""},
		"CRLF and a BOM":      {"\ufeff" + crlf(proven), "\ufeff" + crlf(committedSource), Current, ""},
		"an edited schema":    {proven, committedSource + "// edited\n", Stale, "its file has changed"},
		"no object":           {first(`"flowvet"`, `"other"`), committedSource, Unverified, "does not say"},
		"a newer format":      {first(`"formatVersion": 1`, `"formatVersion": 2`), committedSource, Unverified, "does not say"},
		"conflict markers":    {first("{\n", "{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n"), committedSource, Invalid, "merge conflict"},
		"an unknown word":     {first(`"score": 3`, `"score": "PASS"`), committedSource, Invalid, "must be from 1 to 5"},
		"a bad date":          {first(`"gradedAt": "`, `"gradedAt": "on `), committedSource, Invalid, "is not a time"},
		"a version of 1.0":    {first(`"formatVersion": 1`, `"formatVersion": 1.0`), committedSource, Invalid, "must be whole"},
		"another id":          {first(`"tide"`, `"wave"`), committedSource, Invalid, `its folder is "tide"`},
		"the rollup's letter": {first(`"grade": "C"`, `"grade": "B"`), committedSource, Invalid, "its scores give C"},
		"the rollup's status": {first(`"graded"`, `"stable"`), committedSource, Invalid, "its result is graded"},
		"both letters":        {strings.ReplaceAll(proven, `"C"`, `"B"`), committedSource, Invalid, "its scores give C"},
		"both statuses":       {strings.ReplaceAll(proven, `"graded"`, `"stable"`), committedSource, Invalid, "its scores give graded"},
		"one score":           {first(`"score": 3`, `"score": 4`), committedSource, Invalid, "normalizedScore"},
		"one weight":          {first(`"weight": 0.25`, `"weight": 9`), committedSource, Invalid, "with the weight"},
	} {
		root := testenv.Write(t, t.TempDir(), map[string]string{"providers/tide/grade.json": c.file, "providers/tide/levels.mjs": c.source})
		r := catalog.NewResolver(nil)
		if node := CommittedSchema(r, root, "tide.levels"); node.State != c.want || !strings.Contains(node.Why, c.why) {
			t.Errorf("%s: %s, as %q; want %s, as %q", name, node.State, node.Why, c.want, c.why)
		}
		if m := (View{Resolver: r, Catalog: root}).Member("tide.levels"); m.Status.HasGrade() != (c.want == Current) {
			t.Errorf("%s: the member is %s", name, m.Status)
		}
	}
}

// committedWith is a result of the Area in which every question has the same score.
func committedWith(t *testing.T, area grading.Area, score float64) *grading.Committed {
	b := grading.Builder{Area: area, Record: grading.Record{Digest: grading.FileDigest(committedSource)}}
	var answers []grading.Answer
	for _, question := range area.Questions() {
		answers = append(answers, grading.Answer{QuestionID: question.ID, Score: grading.Score{Number: score}})
	}
	entry, err := b.Entry(nil, b.Judged(answers...))
	if err != nil {
		t.Fatal(err)
	}
	return grading.Commit(grading.Stored{Stamp: grading.Stamp(time.Unix(1e9, 0)), Entry: entry})
}

func TestACapThatTheFileLacksIsStillGivenByTheParts(t *testing.T) {
	for score, faults := range map[float64]int{4: 0, 3: 1} {
		p := &Proof{owner: "tide"}
		p.verifySchema("levels", SchemaResults{
			Result: committedWith(t, grading.ToolsAggregateSchema, 5),
			Tools:  map[string]*grading.Committed{"getLevels": committedWith(t, grading.SingleTest, score)},
		})
		if len(p.Faults) != faults {
			t.Errorf("a schema at B with a tool that scores %v: %v", score, p.Faults)
		}
	}
	for grade, faults := range map[grading.Grade]int{grading.B: 0, grading.C: 1} {
		p := &Proof{
			owner: "coast", ofSelection: true, SelectionID: "coast", Grade: grading.A, Results: &Results{},
			Skills: map[string]grading.Node{"berth": {Status: grade.Status(), Grade: grade}},
		}
		p.Status = grading.RollUp([]grading.Status{grade.Status()})
		if p.verify(); len(p.Faults) != faults {
			t.Errorf("a selection at A with a skill at %s: %v", grade, p.Faults)
		}
	}

	tool := committedWith(t, grading.SingleTest, 5)
	for i, answer := range tool.Answers {
		if answer.QuestionID == "Q-single-test-05" {
			tool.Answers[i].Score = grading.NotApplicable
		}
	}
	if err := tool.Verify(grading.SingleTest); err == nil || !strings.Contains(err.Error(), "its scores give C") {
		t.Errorf("a tool at B with a key question unscored: %v", err)
	}
}

package grading

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var noon = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func stableMembers(namespaces int) []MemberNode {
	var members []MemberNode
	for i := range namespaces {
		members = append(members, MemberNode{ID: string(rune('a'+i)) + ".main", Node: Node{Status: Stable}, SchemaHash: "0000000a"})
	}
	return members
}

func builderOn(namespaces int) Builder {
	return Builder{
		Group: "coast", SchemaID: "selection.coast", Version: "flowmcp/4.0.0", PersonaIDs: []string{"pilot"},
		Record: Record{Digest: "d", Pins: Freeze("coast", Snapshot{Stamp: Stamp(noon), Hash: "12345678"}, stableMembers(namespaces), noon)},
		Script: Grader{"script", "flowvet", "1"}, Evaluator: Grader{"llm", "stand-in", "1"},
	}
}

// build makes the entry of an area output.
func build(out Output, b Builder) (*Entry, error) {
	b.Area, b.Hash, b.Persona, b.Record.ImprovementHints = out.Area, out.SchemaHash, out.Persona, out.ImprovementHints
	var decided, judged []Answer
	for _, answer := range out.Answers {
		stopped := answer.QuestionID == QuestionDomainConformance && b.Record.CascadeStops != nil
		if question, _ := out.Area.Question(answer.QuestionID); question.Deterministic || stopped {
			decided = append(decided, answer)
		} else {
			judged = append(judged, answer)
		}
	}
	return b.Entry(decided, b.Judged(judged...))
}

func outputOf(area Area, judgment Score) Output {
	var answers []Answer
	for _, question := range area.Questions() {
		score := judgment
		if question.Deterministic {
			score = Pass
		}
		answers = append(answers, Answer{QuestionID: question.ID, Score: score, Reasoning: "Because <so>."})
	}
	return NewOutput(area, "12345678", 1, Persona{"decision-maker", "pilot"}, answers, nil, noon)
}

func TestTheBuilderGrades(t *testing.T) {
	for _, tt := range []struct {
		namespaces int
		judgment   float64
		want       Grade
	}{{7, 5, A}, {6, 5, B}, {5, 5, B}, {7, 3, C}, {7, 1, F}} {
		entry, err := build(outputOf(SelectionAggregate, Score{Number: tt.judgment}), builderOn(tt.namespaces))
		if err != nil {
			t.Fatal(err)
		}
		if entry.Grade != tt.want || entry.AggregateGrade != tt.want || entry.Status != tt.want.Status() || entry.MaxAttainableGrade != A {
			t.Errorf("%+v: got %s, %s", tt, entry.Grade, entry.Status)
		}
	}
}

func TestCascadeStopCapsTheAggregate(t *testing.T) {
	run, out := builderOn(7), outputOf(SelectionAggregate, Score{Number: 5})
	run.Record.CascadeStops = []CascadeStop{{Kind: StopInvalidAbout, Detail: "empty"}}
	if _, err := build(out, run); err == nil {
		t.Error("domainConformance was scored on an invalid About")
	}
	out.Answers[2].Score = NotApplicable
	entry, err := build(out, run)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(&Cap{B, []string{StopInvalidAbout}, []Limit{{B, StopInvalidAbout, "empty"}}}, entry.Record.Cap); diff != "" || entry.Grade != B {
		t.Errorf("grade %s, cap: %s", entry.Grade, diff)
	}
}

func TestTheBuilderRefuses(t *testing.T) {
	closed, repeated := builderOn(7), outputOf(SkillsL1, Pass)
	closed.Record.Pins.Members[0].GradingStatus = Graded
	repeated.Answers[1] = repeated.Answers[0]
	for _, tt := range []struct {
		out  Output
		run  Builder
		want string
	}{
		{outputOf(SkillsL1, Pass), closed, "gate is closed"},
		{outputOf(SkillsL1, Pass), builderOn(4), "too few"},
		{repeated, builderOn(7), "L1-02 has no answer"},
		{outputOf(AboutSelection, NotApplicable), builderOn(7), "deterministic answers alone"},
	} {
		if _, err := build(tt.out, tt.run); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want %q", err, tt.want)
		}
	}
}

func TestEntryRoundTrips(t *testing.T) {
	out := outputOf(AboutSelection, Score{Number: 4.5})
	out.ImprovementHints = []Hint{{"members", "Add one.", "low"}}
	entry, err := build(out, builderOn(5))
	if err != nil {
		t.Fatal(err)
	}
	data, err := entry.Encode()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"categoricalVeto": null`, `"schemaVersion": null`, `"schemaId": "selection.coast"`, "<so>", `"llmModel": "unknown"`} {
		if !strings.Contains(string(data), want) {
			t.Errorf("no %s in %s", want, data)
		}
	}
	read, err := ParseEntry(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(entry, read); diff != "" {
		t.Error(diff)
	}
	if got := NextIteration(read); got != 2 {
		t.Errorf("next iteration %d", got)
	}
}

func TestParseEntryShapes(t *testing.T) {
	for _, tt := range []struct {
		text  string
		shape Shape
		score float64
	}{
		{`{"grader":{"kind":"llm"},"persona":"ai-engineer--x","gradings":[{"dimension":"a","score":5},{"dimension":"b","score":"fail"}]}`, JSShape, 3},
		{`{"persona":{"basePersonaId":"ai-engineer","lensId":"x"},"gradings":[{"questionId":"Q-a","score":5,"weight":3},{"score":1}]}`, AnnexShape, 4},
		{"\ufeff" + `{"area":"selection-aggregate","persona":{"basePersonaId":"ai-engineer","lensId":"x"},"answers":[
			{"questionId":"Q-selection-aggregate-02","score":5},{"questionId":"Q-selection-aggregate-03","score":2}]}`, BareShape, 3},
	} {
		entry, err := ParseEntry([]byte(tt.text))
		if err != nil {
			t.Fatal(err)
		}
		result, _ := entry.Compute()
		if entry.Shape != tt.shape || result.Score != tt.score || entry.Persona.String() != "ai-engineer--x" {
			t.Errorf("%s: shape %d, score %v, persona %s", tt.text, entry.Shape, result.Score, entry.Persona)
		}
	}
	for text, want := range map[string]string{"null": "not a JSON object", "[]": "not a JSON object", `{"a`: "not valid JSON", `{"grade":5}`: `"/grade"`} {
		if _, err := ParseEntry([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseEntry(f *testing.F) {
	f.Add(`{"gradingMode":"full","gradingTier":"autonomous","gradings":[{"dimension":"a","score":5,"weight":1e308}],"categoricalVeto":null}`)
	f.Add(`{"area":"selection-aggregate","answers":[{"score":"stale"}],"flowvet":{"cap":{"grade":"B"}}}`)
	f.Add(`{"blocked":true,"blockedReason":"\ud800","categoricalVeto":7}`)
	f.Fuzz(func(t *testing.T, text string) {
		entry, err := ParseEntry([]byte(text))
		node := Derive(func(yield func(Stored) bool) { yield(Stored{Entry: entry, Err: err}) }, Subject{}).Node
		if node.Status == Stable && node.Grade != A && node.Grade != B || err != nil && node.Status != Blocked {
			t.Errorf("node %+v, error %v", node, err)
		}
		if _, err := EncodeJSON(node); err != nil {
			t.Errorf("the node cannot be written: %v", err)
		}
	})
}

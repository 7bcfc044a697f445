package grading

import (
	"slices"
	"strings"
	"testing"
)

// judgedAs gives the judged questions these scores in order, where 0 is "stale". Code passes the others.
func judgedAs(area Area, scores ...float64) Output {
	out := outputOf(area, Stale)
	for i, question := range area.Questions() {
		if question.Deterministic {
			continue
		}
		if scores[0] != 0 {
			out.Answers[i].Score = Score{Number: scores[0]}
		}
		scores = scores[1:]
	}
	return out
}

func TestEachCapAndItsBoundary(t *testing.T) {
	for _, test := range []struct {
		name       string
		out        Output
		namespaces int
		weakest    Grade
		want       Grade
		reasons    string
	}{
		{"7 namespaces", judgedAs(SkillsL1, 5, 5, 5, 5), 7, "", A, ""},
		{"6 namespaces", judgedAs(SkillsL1, 5, 5, 5, 5), 6, "", B, CapBelowHardThreshold},
		{"judged 4.5", judgedAs(SelectionAggregate, 4, 5, 4), 7, "", A, ""},
		{"judged 4.45, and 4.54 with code", judgedAs(SelectionAggregate, 4, 4.9, 4), 7, "", B, CapJudgedAnswers},
		{"judged 3.25, and 3.53 with code", judgedAs(SelectionAggregate, 3, 3, 4), 7, "", C, CapJudgedAnswers},
		{"every judged answer 1", judgedAs(SelectionAggregate, 1, 1, 1), 7, "", F, CapJudgedAnswers},
		{"a part at B", judgedAs(SelectionAggregate, 5, 5, 5), 7, B, A, ""},
		{"a part at C", judgedAs(SelectionAggregate, 5, 5, 5), 7, C, B, CapWeakestPart},
		{"a part at D", judgedAs(SelectionAggregate, 5, 5, 5), 7, D, C, CapWeakestPart},
		{"a part at F", judgedAs(SelectionAggregate, 5, 5, 5), 7, F, D, CapWeakestPart},
		{"a weak part that lowers nothing", judgedAs(SelectionAggregate, 4, 4, 4), 7, C, B, ""},
		{"coherence unscored", judgedAs(SelectionAggregate, 0, 5, 5), 7, "", A, ""},
		{"conformance unscored, which is half of the weight", judgedAs(SelectionAggregate, 5, 0, 5), 7, "", B, CapKeyQuestionUnscored},
		{"fit unscored", judgedAs(SelectionAggregate, 5, 5, 0), 7, "", B, CapKeyQuestionUnscored},
		{"one 2", judgedAs(SkillsL1, 5, 5, 5, 2), 7, "", B, ""},
		{"one 1.5", judgedAs(SkillsL1, 5, 5, 5, 1.5), 7, "", B, ""},
		{"one 1", judgedAs(SkillsL1, 5, 5, 5, 1), 7, "", C, CapLowestScore},
		{"half scored", judgedAs(SkillsL3, 5, 5, 5, 0, 0, 0), 7, "", A, ""},
		{"just under half scored", judgedAs(SkillsL3, 0, 5, 5, 0, 5, 0), 7, "", C, CapMostlyUnscored},
		{"the strictest counts", judgedAs(SelectionAggregate, 5, 0, 0), 5, F, D,
			strings.Join([]string{CapBelowHardThreshold, CapWeakestPart, CapKeyQuestionUnscored, CapMostlyUnscored}, " ")},
	} {
		run := builderOn(test.namespaces)
		run.Parts = []PartGrade{{"the About", A}, {"the skill tides", test.weakest}, {"the skill winds", B}}
		entry, err := build(test.out, run)
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		var reasons []string
		for _, limit := range entry.Limits() {
			reasons = append(reasons, limit.Reason)
		}
		if got := strings.Join(reasons, " "); entry.Grade != test.want || entry.Status != test.want.Status() || got != test.reasons {
			t.Errorf("%s: grade %s for %q; want %s for %q", test.name, entry.Grade, got, test.want, test.reasons)
		}
	}
}

func TestAProviderIsCappedAtBAndNotForASingleLowScore(t *testing.T) {
	for _, test := range []struct {
		scores  []float64
		reasons []string
	}{{[]float64{5, 5, 5, 5}, []string{CapAutonomousTier}}, {[]float64{5, 5, 5, 1}, nil}} {
		entry := &Entry{Area: NamespaceDescription, Record: &Record{}}
		for _, score := range test.scores {
			entry.Gradings = append(entry.Gradings, Grading{Answer: Answer{Score: Score{Number: score}}, Weight: 1, Determinism: NonDeterministic})
		}
		if err := entry.Settle(nil, nil); err != nil {
			t.Fatal(err)
		}
		if entry.Grade != B || !slices.EqualFunc(entry.Limits(), test.reasons, func(l Limit, reason string) bool { return l.Reason == reason }) {
			t.Errorf("%v: grade %s, limits %v", test.scores, entry.Grade, entry.Limits())
		}
	}
}

func TestTheRollupCapsAnAggregateThatDoesNot(t *testing.T) {
	graded := func(grade Grade) Node { return Node{Status: grade.Status(), Grade: grade} }
	for skill, want := range map[Grade]Grade{B: A, C: B, F: D, GradeRejected: GradeNone} {
		nodes := Nodes{Members: stableMembers(7), About: graded(A), Skills: []Skill{{ID: "tides", Node: graded(skill)}}, Aggregate: graded(A)}
		rollup := NewRollup(nodes, nil, nil)
		if rollup.Grade != want || rollup.Aggregate.Grade != A || (rollup.Limit != nil) != (want == B || want == D) {
			t.Errorf("a skill at %s: grade %s, aggregate %s, limit %v", skill, rollup.Grade, rollup.Aggregate.Grade, rollup.Limit)
		}
	}
}

func TestACapEndsWhenItsPartImproves(t *testing.T) {
	run := builderOn(7)
	run.Parts = []PartGrade{{"the About", D}}
	entry, err := build(judgedAs(SelectionAggregate, 5, 5, 5), run)
	if err != nil {
		t.Fatal(err)
	}
	for grade, want := range map[Grade]bool{F: false, D: false, C: true, A: true} {
		if got := entry.HeldDownByOldParts([]PartGrade{{"the About", grade}}); got != want {
			t.Errorf("the About at %s: %v", grade, got)
		}
	}
}

// providerEntry scores 5 on all but the given question.
func providerEntry(t *testing.T, area Area, id string, score Score, parts ...PartGrade) *Entry {
	t.Helper()
	b := Builder{Area: area, Parts: parts}
	var decided, judged []Answer
	for _, question := range area.Questions() {
		switch {
		case question.Deterministic:
			decided = append(decided, Answer{QuestionID: question.ID, Score: Pass})
		case question.ID == id:
			judged = append(judged, Answer{QuestionID: id, Score: score})
		default:
			judged = append(judged, Answer{QuestionID: question.ID, Score: Score{Number: 5}})
		}
	}
	entry, err := b.Entry(decided, b.Judged(judged...))
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestAToolThatFailsAKeyQuestionIsNotStable(t *testing.T) {
	fails := map[Score]bool{{Number: 1}: true, {Number: 2}: true, Fail: true, {Number: 2.1}: false, {Number: 3}: false, NotApplicable: true, Stale: true}
	for _, question := range SingleTest.JudgedQuestions() {
		isKey := slices.Contains([]string{"02", "04", "05", "10"}, strings.TrimPrefix(question.ID, "Q-single-test-"))
		for score, failing := range fails {
			want := B
			if isKey && failing {
				want = C
			}
			entry := providerEntry(t, SingleTest, question.ID, score)
			recorded := slices.ContainsFunc(entry.Limits(), func(l Limit) bool {
				_, counts := score.Points()
				return l.Reason == map[bool]string{true: CapKeyQuestionLow, false: CapKeyQuestionUnscored}[counts] && strings.Contains(l.Detail, question.ID)
			})
			if entry.Grade != want || entry.Status != want.Status() || recorded != (want == C) {
				t.Errorf("%s on %s: grade %s, limits %v; want %s", score, question.ID, entry.Grade, entry.Limits(), want)
			}
		}
	}
}

func TestAToolThatIsNeverCalledNeedsAScoreOnlyOnItsDescription(t *testing.T) {
	for id, want := range map[string]Grade{"Q-single-test-04": B, "Q-single-test-05": C, "Q-single-test-10": B} {
		entry := providerEntry(t, SingleTest, id, NotApplicable)
		entry.Record.TestDepth = DepthUntested
		if err := entry.Settle(nil, nil); err != nil || entry.Grade != want {
			t.Errorf("n/a on %s: grade %s, %v; want %s", id, entry.Grade, err, want)
		}
	}
}

func TestASchemaIsNoBetterThanItsWeakestTool(t *testing.T) {
	for _, weakest := range []Grade{B, C, D, F} {
		entry := providerEntry(t, ToolsAggregateSchema, "", Pass, PartGrade{"the tool getTides", B}, PartGrade{"the tool getWinds", weakest})
		recorded := slices.ContainsFunc(entry.Limits(), func(l Limit) bool {
			return l.Reason == CapWeakestPart && strings.Contains(l.Detail, "getWinds")
		})
		if entry.Grade != weakest || entry.Status != weakest.Status() || recorded != (weakest != B) {
			t.Errorf("a tool at %s: grade %s, limits %v", weakest, entry.Grade, entry.Limits())
		}
	}
}

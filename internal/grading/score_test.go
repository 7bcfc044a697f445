package grading

import (
	"slices"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestAggregate(t *testing.T) {
	n := func(score, weight float64) Weighted { return Weighted{Score{Number: score}, weight} }
	for _, tt := range []struct {
		scores []Weighted
		tier   Tier
		limit  Grade
		want   Result
	}{
		{[]Weighted{n(4.5, 1)}, GroupBound, "", Result{A, A, 4.5}},
		{[]Weighted{n(4.4, 1)}, GroupBound, "", Result{B, B, 4.4}},
		{[]Weighted{n(5, 1)}, Autonomous, "", Result{B, A, 5}},
		{[]Weighted{n(5, 1)}, GroupBound, B, Result{B, A, 5}},
		{[]Weighted{n(1.4, 1)}, Autonomous, B, Result{F, F, 1.4}},
		{[]Weighted{{Pass, 1}, {Fail, 3}, {Stale, 9}, {NotApplicable, 9}}, GroupBound, "", Result{D, D, 2}},
		{[]Weighted{n(5, .34), n(5, .33), n(5, .33)}, GroupBound, "", Result{A, A, 5}},
		{[]Weighted{n(3, .2), n(3, .2), n(3, .2), n(3, .2), n(3, .2)}, GroupBound, "", Result{C, C, 3}},
		{[]Weighted{n(2, .2), n(2, .2), n(5, .2), n(5, .2)}, GroupBound, "", Result{B, B, 3.5}},
		{[]Weighted{n(3.4999, 1)}, GroupBound, "", Result{C, C, 3.4999}},
		{[]Weighted{n(5, 1), n(4, 2)}, GroupBound, "", Result{B, B, 13.0 / 3}},
		{[]Weighted{{NotApplicable, 1}}, GroupBound, "", Result{}},
	} {
		if got, err := Aggregate(tt.scores, tt.tier, tt.limit); err != nil || got != tt.want {
			t.Errorf("%+v: got %+v, %v", tt, got, err)
		}
	}
	for _, weight := range []float64{0, -1, 1e308} {
		if got, err := Aggregate([]Weighted{n(5, weight)}, GroupBound, ""); err == nil {
			t.Errorf("weight %v gave %+v", weight, got)
		}
	}
}

func TestAMeanOnABandsEdge(t *testing.T) {
	out := judgedAs(ToolsAggregateNamespace, 2, 2, 5, 5)
	out.Answers[0].Score = NotApplicable
	entry, err := build(out, builderOn(0))
	if err != nil || entry.Grade != B || entry.NormalizedScore != 3.5 || entry.Record.Cap != nil {
		t.Fatalf("got %+v, %v; want a B of 3.5", entry, err)
	}
	// The C is what earlier releases stored.
	for grade, valid := range map[Grade]bool{B: true, C: true, D: false} {
		entry.AggregateGrade, entry.Grade, entry.Status, entry.NormalizedScore = grade, grade, grade.Status(), 3.4999999999999996
		computed, _ := entry.Compute()
		err := Commit(Stored{Entry: entry, Stamp: Stamp(noon)}).Verify(entry.Area)
		if (computed.Grade == grade) != valid || (err == nil) != valid {
			t.Errorf("a stored %s is computed as %s, and verifying it gives %v", grade, computed.Grade, err)
		}
	}
}

func TestAMeanIsShownInItsBand(t *testing.T) {
	for mean, want := range map[float64]string{3.5: "3.50", 3.497: "3.49", 3.4999999999999996: "3.49", 4.495: "4.49", 3.504: "3.50", 4.999: "5.00", 14.0 / 3: "4.67"} {
		if got := FormatMean(mean); got != want {
			t.Errorf("%v is shown as %s, want %s", mean, got, want)
		}
	}
}

func TestAggregateVectors(t *testing.T) {
	var vectors []struct {
		Name                                         string
		Tier                                         Tier
		Veto                                         bool
		Gradings                                     []map[string]any
		AggregateGrade, RawGrade, MaxAttainableGrade Grade
		NormalizedScore                              float64
		Codes                                        []string
	}
	testenv.ReferenceJSON(t, "grading/aggregate-vectors.json", &vectors)
	if len(vectors) == 0 {
		t.Fatal("no vectors")
	}
	for _, v := range vectors {
		stored := map[string]any{"gradingTier": v.Tier, "gradings": v.Gradings}
		if v.Veto {
			stored["categoricalVeto"] = map[string]any{}
		}
		data, err := EncodeJSON(stored)
		if err != nil {
			t.Fatal(err)
		}
		entry, err := ParseEntry(data)
		if err != nil {
			t.Fatal(err)
		}
		got, err := entry.Compute()
		want := Result{v.AggregateGrade, v.RawGrade, withoutNoise(v.NormalizedScore)}
		if got != want || (err != nil) != slices.Contains(v.Codes, "SCO-004") || v.Tier.MaxGrade() != v.MaxAttainableGrade {
			t.Errorf("%s: got %+v, %v; want %+v", v.Name, got, err, want)
		}
	}
	t.Logf("%d vectors", len(vectors))
}

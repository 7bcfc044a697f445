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

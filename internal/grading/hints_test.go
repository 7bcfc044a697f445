package grading

import (
	"slices"
	"testing"
)

func TestOnlyHintsThatSayTheSameAreMerged(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"State the units.", "state units", true},
		{"Name the persona in the skill.", "The skill should name its persona explicitly.", true},
		{"State the unit of the depth.", "State the unit of the height.", false},
		{"Describe the output of the tool.", "Describe the output of the tool getTides.", false},
		{"Name the provider.", "Do not name the provider.", false},
		{"Add limits.", "Add limits on coverage, update rate, history and accuracy.", false},
	} {
		if merged := MergeHints([]Hint{{Suggestion: c.a}, {Suggestion: c.b}}); (len(merged) == 1) != c.same {
			t.Errorf("%q and %q give %v", c.a, c.b, merged)
		}
	}
}

func TestAMergedHintLosesNoTargetOrPriority(t *testing.T) {
	got := MergeHints([]Hint{{"Use Cases", "State all the units.", "low"}, {"Identity", "Shorten it.", "medium"}, {"about", "State units.", "high"}})
	want := []Hint{{"about and Use Cases", "State all the units.", "high"}, {"Identity", "Shorten it.", "medium"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

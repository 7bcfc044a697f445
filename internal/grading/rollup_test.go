package grading

import (
	"slices"
	"strings"
	"testing"
)

func TestRollUp(t *testing.T) {
	for want, cases := range map[RollupStatus][][]Status{
		RollupRejected:    {{Stable, Rejected}, {Blocked, Rejected}},
		RollupBlocked:     {{Pending, Blocked}},
		RollupPending:     {{Pending}, {}},
		RollupPartial:     {{Stable, Pending}, {Graded}, {Stable, Blocked}},
		RollupOperational: {{Stable, Stable}},
	} {
		for _, nodes := range cases {
			if got := RollUp(nodes); got != want {
				t.Errorf("%v: got %s, want %s", nodes, got, want)
			}
		}
	}
}

func TestRollupClaimsNoMoreThanTheNamespacesAllow(t *testing.T) {
	top := Node{Status: Stable, Grade: A}
	for _, tt := range []struct {
		today, frozen int
		want          Grade
	}{{7, 7, A}, {6, 7, B}, {7, 5, B}, {4, 7, GradeNone}, {7, 4, GradeNone}, {1, 1, GradeNone}} {
		lock := builderOn(tt.frozen).Record.Pins
		if got := NewRollup(Nodes{Members: stableMembers(tt.today), About: top, Aggregate: top}, &lock, nil).Grade; got != tt.want {
			t.Errorf("%+v: got %s", tt, got)
		}
	}
	if got := NewRollup(Nodes{Members: stableMembers(7), Aggregate: Node{Status: Pending}}, nil, nil).Grade; got != GradeNone {
		t.Errorf("without any grading: got %s", got)
	}
}

func TestGate(t *testing.T) {
	if (Lock{}).GateOpen() {
		t.Error("an empty lock opens the gate")
	}
	for _, status := range []Status{Stable, Pending, Blocked, Graded, Rejected, "operational", ""} {
		lock := builderOn(5).Record.Pins
		lock.Members[3].GradingStatus = status
		if lock.GateOpen() != (status == Stable) {
			t.Errorf("%q: open is %v", status, lock.GateOpen())
		}
	}
}

func TestDrift(t *testing.T) {
	for want, change := range map[string]func(*Lock){
		"":                     func(l *Lock) { l.GeneratedAt = "later"; slices.Reverse(l.Members) },
		" selectionHash":       func(l *Lock) { l.SelectionHash, l.SelectionVersion = "87654321", "later" },
		"a.main schemaHash":    func(l *Lock) { l.Members[0].SchemaHash = "0000000b" },
		"a.main schemaVersion": func(l *Lock) { l.Members[0].SchemaVersion = "later" },
		"b.main gradingStatus": func(l *Lock) { l.Members[1].GradingStatus = Pending },
		"b.main override":      func(l *Lock) { l.Members[1].Override = &Override{Name: "x"} },

		"b.main schemaId,z.main schemaId": func(l *Lock) { l.Members[1].SchemaID = "z.main" },
	} {
		today := builderOn(2).Record.Pins
		change(&today)
		var got []string
		for _, drift := range builderOn(2).Record.Pins.Drift(today) {
			got = append(got, drift.Member+" "+drift.Key)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func sampleInputs() Inputs {
	return Inputs{SelectionHash: "12345678", Members: stableMembers(7), HasAbout: true, About: "a\nb", Skills: []SkillInput{
		{"deep", "deep", "L3", "x", ""}, {"door", "door", "L1", "left right", ""},
		{"left", "left", "L2", "deep", ""}, {"right", "right", "L2", "x", ""},
	}}
}

func TestDigestsChangeOnlyWithWhatTheyJudge(t *testing.T) {
	for _, tt := range []struct {
		want   string
		change func(*Inputs)
	}{
		{"", func(in *Inputs) { in.About = "a\r\nb" }},
		{"deep aggregate", func(in *Inputs) { in.Skills[0].Text += "!" }},
		{"deep door left right aggregate", func(in *Inputs) { in.Skills[1].Text += "!" }},
		{"deep left aggregate", func(in *Inputs) { in.Skills[2].Text += "!" }},
		{"right aggregate", func(in *Inputs) { in.Skills[3].Text += "!" }},
		{"about deep left right aggregate", func(in *Inputs) { in.About += "!" }},
		{"deep door left right aggregate", func(in *Inputs) { in.Personas += "!" }},
		{"about deep door left right aggregate", func(in *Inputs) { in.Members[0].SchemaHash = "0000000b" }},
		{"about deep door left right aggregate", func(in *Inputs) { in.Members = in.Members[1:] }},
	} {
		edited := sampleInputs()
		tt.change(&edited)
		before, after := sampleInputs().Digests(), edited.Digests()
		var changed []string
		if before.About != after.About {
			changed = append(changed, "about")
		}
		for _, skill := range edited.Skills {
			if before.Skills[skill.ID] != after.Skills[skill.ID] {
				changed = append(changed, skill.ID)
			}
		}
		if before.Aggregate != after.Aggregate {
			changed = append(changed, "aggregate")
		}
		if got := strings.Join(changed, " "); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

// Entries store the digest, so one that changes between releases would void every grading.
func TestDigestsAreTheSameInEveryRelease(t *testing.T) {
	if got, want := sampleInputs().Digests().Aggregate, "67ad4c6415240ec303b0351babe18ed1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := sampleInputs().FormerDigests().Aggregate, "d7da411083b4e5206fb208add4bc447c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

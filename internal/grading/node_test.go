package grading

import (
	"fmt"
	"testing"
)

const (
	fullB   = `{"gradingMode":"full","aggregateGrade":"B","schemaHash":"aaaaaaaa"}`
	fullC   = `{"gradingMode":"full","aggregateGrade":"C","schemaHash":"aaaaaaaa"}`
	partial = `{"gradingMode":"partial","aggregateGrade":"B","status":"stable"}`
	veto    = `{"categoricalVeto":{"triggeredBy":"illegal-content"},"schemaHash":"aaaaaaaa"}`
	apiDown = `{"blocked":true,"blockedReason":"api-down"}`
	noHash  = `{"gradingMode":"full","aggregateGrade":"B"}`
)

// historyOf takes entries oldest first, and stamps them "1", "2" and so on.
func historyOf(entries ...string) History {
	return func(yield func(Stored) bool) {
		for i := len(entries) - 1; i >= 0; i-- {
			entry, err := ParseEntry([]byte(entries[i]))
			if !yield(Stored{Stamp: fmt.Sprint(i + 1), Entry: entry, Err: err}) {
				return
			}
		}
	}
}

func TestDerive(t *testing.T) {
	same, edited := Subject{Hash: "aaaaaaaa"}, Subject{Hash: "bbbbbbbb"}
	snapshots := []Snapshot{{"0", "aaaaaaaa"}, {"2", "bbbbbbbb"}}
	for _, tt := range []struct {
		name    string
		subject Subject
		entries []string
		want    string
	}{
		{"no entry", same, nil, "pending "},
		{"full B", same, []string{fullB}, "stable B"},
		{"the newest full counts", same, []string{fullB, fullC}, "graded C"},
		{"a partial changes nothing", same, []string{fullC, partial}, "graded C"},
		{"partials alone", same, []string{partial, partial}, "pending "},
		{"an edit", edited, []string{fullB}, "pending "},
		{"no source to compare", Subject{}, []string{fullB}, "stable B"},
		{"a veto holds through an edit", edited, []string{fullB, veto}, "rejected REJECTED"},
		{"a veto holds through all but a full grading", same, []string{veto, partial, apiDown, "{", `{"gradingMode":"full"}`, `{"grade":"B"}`}, "rejected REJECTED"},
		{"a full grading lifts a veto", same, []string{veto, fullB}, "stable B"},
		{"a veto in a partial", same, []string{fullB, `{"gradingMode":"partial","aggregateGrade":"REJECTED"}`}, "rejected REJECTED"},
		{"a status record", same, []string{fullB, apiDown}, "blocked "},
		{"an unreadable entry", same, []string{fullB, "{"}, "blocked "},
		{"the tier trims", same, []string{`{"gradingMode":"full","area":"single-test","aggregateGrade":"A"}`}, "stable B"},
		{"no mode", same, []string{`{"aggregateGrade":"B"}`}, "graded B"},
		{"no hash, and a snapshot since", Subject{Hash: "bbbbbbbb", Snapshots: snapshots}, []string{noHash}, "pending "},
		{"no hash, graded after the snapshot", Subject{Hash: "bbbbbbbb", Snapshots: snapshots}, []string{noHash, noHash}, "stable B"},
		{"no hash, first imported later", Subject{Hash: "bbbbbbbb", Snapshots: snapshots[1:]}, []string{noHash}, "stable B"},
		{"a stand-in hash", Subject{Hash: "bbbbbbbb", Inexact: true, Snapshots: snapshots[1:]}, []string{fullB}, "stable B"},
		{"a stand-in hash after an edit", Subject{Hash: "cccccccc", Inexact: true, Snapshots: snapshots[1:]}, []string{fullB}, "pending "},
		{"another digest", Subject{Digest: "x"}, []string{`{"gradingMode":"full","grade":"A","flowvet":{"digest":"y"}}`}, "pending "},

		// Where FlowMCP's JavaScript tools come to something else.
		{"full A without status", same, []string{`{"aggregateGrade":"A","gradingMode":"full"}`}, "stable A"},
		{"stable without grade", same, []string{`{"aggregateGrade":"A","status":"stable"}`}, "stable A"},
		{"stable with grade F", same, []string{`{"aggregateGrade":"F","grade":"F","status":"stable"}`}, "graded F"},
		{"a stale score is left out", same, []string{`{"area":"selection-aggregate","answers":[{"score":3},{"score":"stale"}]}`}, "graded C"},
		{"null grade", same, []string{`{"aggregateGrade":null}`}, "pending "},
		{"grade n/a", same, []string{`{"aggregateGrade":"n/a"}`}, "pending "},
		{"empty entry", same, []string{`{}`}, "pending "},
	} {
		node := Derive(historyOf(tt.entries...), tt.subject)
		if got := fmt.Sprint(node.Status, " ", node.Grade); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
		if node.Status != Stable && node.Why() == "" {
			t.Errorf("%s: no explanation", tt.name)
		}
	}
}

func TestDeriveReadsOnlyWhatItNeeds(t *testing.T) {
	read := 0
	Derive(func(yield func(Stored) bool) {
		for stored := range historyOf(fullC, fullC, fullB, partial) {
			if read++; !yield(stored) {
				return
			}
		}
	}, Subject{})
	if read != 2 {
		t.Errorf("read %d entries, want 2", read)
	}
}

func TestDeriveMember(t *testing.T) {
	tool := func(removed bool, entries ...string) []ToolFacts {
		return []ToolFacts{{Name: "get", History: historyOf(entries...), Removed: removed}}
	}
	for _, tt := range []struct {
		name  string
		facts MemberFacts
		want  string
	}{
		{"a veto before a fault", MemberFacts{History: historyOf(veto), Fault: "ELG002"}, "rejected veto: illegal-content"},
		{"a fault before a grade", MemberFacts{History: historyOf(fullB), Fault: "ELG002"}, "blocked validation-failed: ELG002"},
		{"a vetoed tool", MemberFacts{History: historyOf(fullB, fullB), Tools: tool(false, veto)}, "rejected veto: tool get, illegal-content"},
		{"removing it lifts nothing", MemberFacts{History: historyOf(fullB), Tools: tool(true, veto)}, "rejected veto: tool get, illegal-content"},
		{"until the next full grading", MemberFacts{History: historyOf(fullB, fullB), Tools: tool(true, veto)}, "stable "},
		{"a blocked tool", MemberFacts{History: historyOf(fullB), Tools: tool(false, apiDown)}, "blocked api-down: tool get"},
		{"a blocked tool that is gone", MemberFacts{History: historyOf(fullB), Tools: tool(true, apiDown)}, "stable "},
		{"a tool with a C", MemberFacts{History: historyOf(fullB), Tools: tool(false, fullC)}, "stable "},
		{"an edit before a blocked tool", MemberFacts{Subject: Subject{Hash: "b"}, History: historyOf(fullB), Tools: tool(false, apiDown)}, "pending " + ReasonChanged},
	} {
		tt.facts.Imported = true
		node := DeriveMember(tt.facts)
		if got := fmt.Sprint(node.Status, " ", node.Why()); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
	if node := DeriveMember(MemberFacts{}); node.Status != Pending || node.Reason != ReasonNotImported {
		t.Errorf("a member without a folder: %+v", node)
	}
}

package grading

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// storedAt makes an entry from a text such as "pass today 3": what it says, of which file, and at which second.
// A second number is the second of its tests.
func storedAt(spec string) Stored {
	fields := strings.Fields(spec)
	entry := &Entry{Area: ToolsAggregateSchema, Mode: ModeFull, Record: &Record{Digest: fields[1]}}
	if len(fields) > 3 {
		entry.Record.Pretest = "pretest--" + Stamp(time.Unix(int64(fields[3][0]), 0)) + ".json"
	}
	switch fields[0] {
	case "pass":
		entry.AggregateGrade = B
	case "low":
		entry.AggregateGrade = D
	case "veto":
		entry.Veto = map[string]any{}
	case "fail":
		entry.Blocked, entry.BlockedReason = true, ReasonTooFewTests
	}
	return Stored{Ref: spec, Stamp: Stamp(time.Unix(int64(fields[2][0]), 0)), Entry: entry}
}

func TestWhichOfACommittedAndAnIslandsResultDecides(t *testing.T) {
	for _, c := range []struct {
		committed, island string // the island's are newest first
		want              Status
	}{
		{"pass today 2", "low today 1", Stable},
		{"pass today 1", "low today 2", Graded},
		{"pass today 1", "low today 1", Graded},
		{"pass today 1", "low other 2", Stable},
		{"pass other 2", "low today 1", Graded},
		{"pass other 2", "low older 1", Pending},
		{"pass today 1", "fail today 2", Blocked},
		{"pass today 1", "pass other 3,fail today 2", Blocked},
		{"pass today 2", "fail today 1", Stable},
		{"fail today 2", "pass today 1", Blocked},
		{"fail today 1", "pass today 1", Blocked},
		{"fail today 1", "pass today 2", Stable},
		{"fail today 2", "pass today 3 1", Blocked},
		{"pass today 3 1", "fail today 2", Blocked},
		{"fail today 1", "pass today 3 2", Stable},
		{"pass today 3 2", "fail today 1", Stable},
		{"pass today 3 1", "fail other 2", Stable},
		{"pass today 1", "veto other 2", Rejected},
		{"pass today 2", "veto today 1", Stable},
		{"pass other 2", "veto today 1", Rejected},
		{"veto other 2", "pass today 1", Rejected},
		{"veto today 1", "pass today 1", Rejected},
		{"veto today 2", "fail today 3,pass today 1", Rejected},
		{"veto today 1", "pass today 2", Stable},
	} {
		var own []Stored
		for spec := range strings.SplitSeq(c.island, ",") {
			own = append(own, storedAt(spec))
		}
		subject := Subject{Digest: "today"}
		merged := WithCommitted(History(slices.Values(own)), []Stored{storedAt(c.committed)}, subject)
		if got := Derive(merged, subject).Status; got != c.want {
			t.Errorf("%q committed and %q in the island give %s, want %s", c.committed, c.island, got, c.want)
		}
	}
}

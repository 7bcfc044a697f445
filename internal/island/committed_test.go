package island

import (
	"testing"

	"github.com/flowvet/flowvet/internal/grading"
)

func TestKeepCommitted(t *testing.T) {
	stable := grading.Node{Status: grading.Stable, Grade: grading.B, Ref: "entry.json"}
	pending, rejected := grading.Node{Status: grading.Pending}, grading.Node{Status: grading.Rejected, Ref: "entry.json"}
	withSchema := func(node grading.Node) map[string]grading.Node { return map[string]grading.Node{"tides": node} }
	for _, c := range []struct {
		name      string
		schema    grading.Node
		committed Proof
		status    grading.RollupStatus
		grade     grading.Grade
	}{
		{"no file", stable, Proof{}, grading.RollupPartial, grading.GradeNone},
		{"operational", stable, Proof{Status: grading.RollupOperational, NamespaceAggregate: stable}, grading.RollupOperational, grading.B},
		{"a grade without its node", stable, Proof{Grade: grading.C}, grading.RollupPartial, grading.C},
		{"a new veto", rejected, Proof{Status: grading.RollupOperational, NamespaceAggregate: stable, Schemas: withSchema(stable)}, grading.RollupRejected, grading.GradeNone},
		{"a committed veto", pending, Proof{Schemas: withSchema(rejected)}, grading.RollupRejected, grading.GradeNone},
	} {
		n := &Namespace{Schemas: []MemberState{{MemberNode: grading.MemberNode{ID: "tidewatch.tides", Node: c.schema}}}}
		for _, part := range n.Parts() {
			part.Node = pending
		}
		n.KeepCommitted(&c.committed)
		if n.Status() != c.status || n.Grade() != c.grade {
			t.Errorf("%s: got %s, grade %s; want %s, grade %s", c.name, n.Status(), n.Grade(), c.status, c.grade)
		}
	}
}

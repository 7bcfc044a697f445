package island

import (
	"fmt"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Each case is a fault of FlowMCP's JavaScript tools, with what the specification asks in its place.
func TestKnownFaultsOfTheJavaScriptTools(t *testing.T) {
	const (
		member    = "providers/a/main/"
		graded    = member + "_gradings/tools-aggregate-schema--2026-06-01T09-00-00Z.json"
		aggregate = "selections/s/_gradings/selection-aggregate--"
		stableB   = `{"gradingMode": "full", "aggregateGrade": "B", "status": "stable"}`
		seven     = `{"members": [{"schemaId": "a.main"}, {"schemaId": "b.x"}, {"schemaId": "c.x"}, {"schemaId": "d.x"},
			{"schemaId": "e.x"}, {"schemaId": "f.x"}, {"schemaId": "g.x"}]}`
		one = `{"members": [{"schemaId": "a.main"}]}`
	)
	for _, tt := range []struct {
		name, definition string
		files            map[string]string
		want             string // the member's status and grade, then the selection's grade
	}{
		{"a new snapshot after a stable grading", one, map[string]string{
			member + "schema/main--2026-06-01T08-00-00Z--44136fa3.mjs": "export const main = {}", graded: stableB,
			member + "schema/main--2026-06-01T10-00-00Z--015abd7f.mjs": "export const main = {a: 1}",
		}, "pending  n/a"},
		{"a full C, then a partial pass", one, map[string]string{
			graded: `{"gradingMode": "full", "aggregateGrade": "C"}`,
			member + "_gradings/tools-aggregate-schema--2026-06-01T10-00-00Z.json": `{"gradingMode": "partial", "grade": "B"}`,
		}, "graded C n/a"},
		{"a vetoed tool under a stable aggregate", one, map[string]string{
			graded: stableB, member + "tools/get/_gradings/single-test--2026-06-01T08-00-00Z.json": `{"aggregateGrade": "REJECTED"}`,
		}, "rejected REJECTED n/a"},
		{"no grading at all", seven, map[string]string{graded: stableB}, "stable B n/a"},
		{"a persona outranks the date", seven, map[string]string{
			aggregate + "schema-maintainer--x--2026-06-01T09-00-00Z.json": `{"gradingMode": "full", "aggregateGrade": "D"}`,
			aggregate + "ai-engineer--x--2026-06-01T10-00-00Z.json":       `{"gradingMode": "full", "aggregateGrade": "A"}`,
		}, "pending  A"},
		{"bare answers on one member", one, map[string]string{
			aggregate + "2026-06-01T09-00-00Z.json": `{"area": "selection-aggregate", "answers": [{"score": 5}, {"score": 4}]}`,
		}, "pending  n/a"},
		{"a leftover", one, map[string]string{graded: stableB, graded + ".tmp": "{", member + "_gradings/.flowvet-x.tmp": "{"}, "stable B n/a"},
	} {
		hash, _ := source.DefinitionHash(source.Parse(source.JSON, tt.definition).Document)
		tt.files["selections/s/selection/s--2026-06-01T08-00-00Z--"+hash+".json"] = tt.definition
		s, err := View{Resolver: catalog.NewResolver(nil), Root: testenv.Write(t, t.TempDir(), tt.files)}.Selection("s")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %s %s", s.Members[0].Status, s.Members[0].Grade, s.Rollup.Grade); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

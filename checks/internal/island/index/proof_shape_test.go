package index

import (
	"reflect"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

func TestSkippingKnownAnswersLosesNoFault(t *testing.T) {
	const (
		good   = `{"questionId": "Q-1", "score": 5, "weight": 1}`
		bad    = `{"questionId": "Q-1", "score": 9, "weight": 1}`
		result = `{"status": "stable", "gradedAt": "2026-01-02T03:04:05Z", "area": "single-test", "digest": "d", "schemaHash": "h", "answers": ANSWERS}`
		proof  = `{"proofVersion": 1, "namespace": "tides", "generatedAt": "2026-01-02T03:04:05Z", "status": "operational",
			"flowvet": {"formatVersion": 1, "about": ` + result + `, "aggregate": ` + result + `}}`
	)
	resolver := catalog.NewResolver(nil)
	for answers, want := range map[string]int{
		"[" + good + "]": 0, "[" + good + "," + bad + "]": 2, "[" + bad + "," + bad + "]": 4, good: 2, "[" + good + `], "iteration": 9`: 2,
	} {
		file := source.Parse(source.JSON, strings.ReplaceAll(proof, "ANSWERS", answers))
		got := proofFaults(&rules.File{File: file, Resolver: resolver})
		if whole := faults(schemas.Validate("proof", file.Document)); len(got) != want || !reflect.DeepEqual(got, whole) {
			t.Errorf("%s: got %v, want the %d faults of %v", answers, got, want, whole)
		}
	}
}

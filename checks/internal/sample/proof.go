package sample

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
)

// ProofNode is the line of [Proof] that lists [Schema].
const ProofNode = `"tides": { "status": "stable", "grade": "B" }`

// Proof is a grade.json with a current result of [Schema], which scored 4 on every question.
var Proof = File{Path: "providers/tidewatch/grade.json", Text: fmt.Sprintf(`{
    "proofVersion": 1, "namespace": "tidewatch", "generatedAt": "2026-06-01T09:00:00Z", "status": "partial", "grade": "n/a",
    "schemas": {
        %s
    },
    "flowvet": { "formatVersion": 1, "schemas": { "tides": { "result": {
        "status": "stable", "grade": "B", "normalizedScore": 4, "gradedAt": "2026-06-01T09:00:00Z",
        "area": "tools-aggregate-schema", "rubricVersion": %d, "digest": %q, "schemaHash": "288830f7",
        "answers": [%s]
    } } } }
}
`, ProofNode, grading.ToolsAggregateSchema.Rubric().Version, grading.FileDigest(Schema.Text), allFours(grading.ToolsAggregateSchema))}.Beside(Schema)

func allFours(area grading.Area) string {
	var answers []string
	for _, question := range area.Questions() {
		answers = append(answers, fmt.Sprintf(`{ "questionId": %q, "score": 4, "weight": %v }`, question.ID, question.Weight))
	}
	return strings.Join(answers, ", ")
}

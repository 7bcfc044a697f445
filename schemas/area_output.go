package schemas

import (
	"fmt"

	"github.com/flowvet/flowvet/internal/grading"
)

// areaOutputPrefix and an Area's name give the schema of that Area's output, which is built from its questions.
const areaOutputPrefix = "area-output-"

func areaOutput(name string) ([]byte, error) {
	type object = map[string]any
	questions := grading.Area(name).Questions()
	if len(questions) == 0 {
		return nil, fmt.Errorf("%q is not an Area with questions", name)
	}
	withID := func(id object) object { return object{"properties": object{"questionId": id}} }
	var ids []string
	var answered []object
	for _, question := range questions {
		ids = append(ids, question.ID)
		answered = append(answered, object{"contains": withID(object{"const": question.ID}), "x-expected": "an answer to " + question.ID})
	}
	return grading.EncodeJSON(object{
		"$schema":     "https://json-schema.org/draft/2020-12/schema",
		"title":       "The output of " + name,
		"description": fmt.Sprintf("The shared envelope, with exactly one answer to each of this Area's %d questions.", len(ids)),
		"$ref":        "area-output" + suffix,
		"properties": object{
			"area":    object{"const": name},
			"answers": object{"maxItems": len(ids), "items": withID(object{"enum": ids}), "allOf": answered},
		},
	})
}

package evaluator

import (
	"encoding/json"

	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// schemaFaults validates one JSON value against an embedded schema.
func schemaFaults(name string, text []byte) []string {
	file := source.Parse(source.JSON, string(text))
	if file.Broken() {
		return []string{file.Problems[0].Message}
	}
	var faults []string
	for _, fault := range schemas.Validate(name, file.Document) {
		faults = append(faults, fault.Message)
	}
	return faults
}

type jsonObject = map[string]any

// responseSchema narrows an embedded schema to one request, so that a model which is held to it can
// name no other question or tool. flowvet checks those itself, to say more exactly what is wrong.
func responseSchema(name string, questions []Question, tools []string) ([]byte, error) {
	var schema jsonObject
	if err := json.Unmarshal(schemas.Text(name), &schema); err != nil {
		return nil, err
	}
	dropAnnotations(schema)
	ids := make([]string, len(questions))
	for i, question := range questions {
		ids[i] = question.ID
	}
	answers := subschema(schema, "properties", "answers")
	answers["minItems"], answers["maxItems"] = len(ids), len(ids)
	subschema(answers, "items", "properties", "questionId")["enum"] = ids
	if len(tools) > 0 {
		subschema(answers, "items", "properties", "tools", "items")["enum"] = tools
	}
	return json.Marshal(schema)
}

func subschema(schema jsonObject, keys ...string) jsonObject {
	for _, key := range keys {
		schema = schema[key].(jsonObject)
	}
	return schema
}

// dropAnnotations removes what a strict draft-07 validator, such as Claude Code's, would refuse.
func dropAnnotations(schema jsonObject) {
	for key, value := range schema {
		if key == "$schema" || key == "$comment" || key == "x-expected" {
			delete(schema, key)
		} else if inner, ok := value.(jsonObject); ok {
			dropAnnotations(inner)
		}
	}
}

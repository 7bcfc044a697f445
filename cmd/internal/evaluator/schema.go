package evaluator

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// conform returns one JSON value as an embedded schema wants it, or else its faults.
func conform(name string, text []byte) (conforming []byte, messages []string) {
	faults := schemaFaults(name, text)
	if len(faults) == 0 {
		return text, nil
	}
	if normalized, err := normalize(text, faults); err == nil {
		text, faults = normalized, schemaFaults(name, normalized)
	}
	for _, fault := range faults {
		messages = append(messages, fault.Message)
	}
	return text, messages
}

func schemaFaults(name string, text []byte) []schemas.Fault {
	file := source.Parse(source.JSON, string(text))
	if file.Broken() {
		return []schemas.Fault{{Message: file.Problems[0].Message}}
	}
	return schemas.Validate(name, file.Document)
}

// mayBeReply tells a reply from the other objects in a model's prose: it has a key of the reply's schema,
// and is not quoted from the prompt, which holds an example and text from the catalog.
func mayBeReply(name string, request *Request) func(object []byte) bool {
	properties := sync.OnceValue(func() *source.Value {
		return source.Parse(source.JSON, string(schemas.Text(name))).Document.Get("properties")
	})
	return func(object []byte) bool {
		fields := source.Parse(source.JSON, string(object)).Document.Properties()
		for _, field := range fields {
			if properties().Get(field.Key) != nil {
				return !strings.Contains(request.Prompt, string(object))
			}
		}
		return false
	}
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

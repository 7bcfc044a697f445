package evaluator

import (
	"encoding/json"
	"maps"
	"slices"
)

// chatBody sets no temperature and no token limit of its own: reasoning models refuse the one, and servers
// disagree on the name of the other.
func chatBody(request *Request, format replyFormat, params chatParams) ([]byte, error) {
	body := jsonObject{
		"model":    request.Model,
		"messages": []jsonObject{{"role": "user", "content": request.Prompt}},
		"stream":   false,
	}
	switch format {
	case schemaFormat, strictFormat:
		var schema jsonObject
		if err := json.Unmarshal(request.ResponseSchema, &schema); err != nil {
			return nil, err
		}
		// Not strict at first: at OpenAI that mode allows no optional key, and so no blocker.
		named := jsonObject{"name": "reply"}
		if format == strictFormat {
			named["strict"] = true
			dropOpenObjects(schema)
		}
		named["schema"] = portableSchema(schema)
		body["response_format"] = jsonObject{"type": "json_schema", "json_schema": named}
	case jsonFormat:
		body["response_format"] = jsonObject{"type": "json_object"}
	}
	params.applyTo(body)
	return encode(body, "")
}

// dropOpenObjects takes from each choice of types an object with free keys, which a strict schema cannot have.
func dropOpenObjects(schema jsonObject) {
	if types, several := schema["type"].([]any); several && schema["additionalProperties"] == nil {
		schema["type"] = slices.DeleteFunc(types, func(name any) bool { return name == "object" })
	}
	for _, value := range schema {
		if inner, ok := value.(jsonObject); ok {
			dropOpenObjects(inner)
		}
	}
}

// portableSchema keeps the keywords that servers can turn into a grammar. Ollama refuses an unanchored
// pattern, and some versions of vLLM any bound. The reply is held to the whole schema afterwards.
func portableSchema(schema jsonObject) jsonObject {
	if types, several := schema["type"].([]any); several {
		return jsonObject{"anyOf": alternatives(schema, types)}
	}
	portable := jsonObject{}
	for _, keyword := range []string{"type", "enum", "required", "additionalProperties"} {
		if value, found := schema[keyword]; found {
			portable[keyword] = value
		}
	}
	if choices, _ := schema["enum"].([]any); len(choices) > 0 && portable["type"] == nil {
		if _, isText := choices[0].(string); isText {
			portable["type"] = "string"
		}
	}
	if items, found := schema["items"].(jsonObject); found {
		portable["items"] = portableSchema(items)
	}
	if properties, found := schema["properties"].(jsonObject); found {
		var ordered orderedObject
		for _, name := range keyOrder(schema, properties) {
			if property, found := properties[name].(jsonObject); found {
				ordered = append(ordered, member{name, portableSchema(property)})
			}
		}
		portable["properties"] = ordered
	}
	return portable
}

// alternatives gives one schema for each type, with what an if and then say of that type.
func alternatives(schema jsonObject, types []any) []jsonObject {
	condition, _ := schema["if"].(jsonObject)
	consequence, _ := schema["then"].(jsonObject)
	var each []jsonObject
	for _, name := range types {
		one := maps.Clone(schema)
		one["type"] = name
		if condition["type"] == name {
			maps.Copy(one, consequence)
		}
		each = append(each, portableSchema(one))
	}
	return each
}

// keyOrder puts the required keys first, as the prompts do. A grammar allows only the schema's order,
// so an optional key that stood earlier could not follow the score that calls for it.
func keyOrder(schema, properties jsonObject) []string {
	var order []string
	add := func(name string) {
		if !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	for _, part := range []any{schema, schema["else"], schema["if"], schema["then"]} {
		object, _ := part.(jsonObject)
		required, _ := object["required"].([]any)
		for _, name := range required {
			add(name.(string))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		add(name)
	}
	return order
}

type member struct {
	name  string
	value any
}

// orderedObject is a JSON object whose keys are not sorted.
type orderedObject []member

func (o orderedObject) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		pair, err := json.Marshal(jsonObject{m.name: m.value})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, pair[1:len(pair)-1]...)
	}
	return append(text, '}'), nil
}

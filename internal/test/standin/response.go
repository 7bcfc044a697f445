package standin

import (
	"fmt"
	"os"

	"github.com/flowvet/flowvet/rules/source"
)

// declaredTools reads a schema's tools. It gives nil for a file that is not there, whose tools then declare nothing.
func declaredTools(path string) *source.Value {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return source.Parse(source.Module, string(text)).Exports.Get("main", "tools")
}

// responseFor makes up a response that fits an output schema, holds a text, and differs from test to test.
func responseFor(schema *source.Value, text string, test int) any {
	if choices := schema.Get("enum").Elements(); len(choices) > 0 {
		choice := choices[test%len(choices)]
		return map[source.Kind]any{source.String: choice.Str, source.Number: choice.Num, source.Bool: choice.Bool}[choice.Kind]
	}
	switch schema.Get("type").Text() {
	case "string":
		return fmt.Sprintf("%s (%d)", text, test)
	case "number", "integer":
		return test
	case "boolean":
		return true
	case "array":
		return []any{responseFor(schema.Get("items"), text, test)}
	}
	record := object{"note": text, "test": test}
	for _, field := range schema.Get("properties").Properties() {
		record[field.Key] = responseFor(field.Value, text, test)
	}
	return record
}

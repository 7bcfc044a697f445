package schemas

import (
	"testing"

	"github.com/flowvet/flowvet/rules/source"
)

// Editors show these descriptions in completion and on hover.
func TestEveryKeyThatUsersWriteIsDescribed(t *testing.T) {
	var visit func(at string, schema *source.Value)
	visit = func(at string, schema *source.Value) {
		for _, key := range schema.Get("properties").Properties() {
			if key.Value.Get("description").Text() == "" {
				t.Errorf("%s/properties/%s has no description", at, key.Key)
			}
		}
		for _, field := range schema.Properties() {
			visit(at+"/"+field.Key, field.Value)
		}
	}
	for _, name := range []string{"config", "definition"} {
		visit(name, source.Parse(source.JSON, string(Text(name))).Document)
	}
}

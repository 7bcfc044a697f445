package resources

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules/source"
)

// inAgent checks the resources that an agent defines in a schema's form. AGT015 reports the others.
func inAgent(c *expect.Checker) {
	manifest := inventory.Manifest(c.File.File)
	if !manifest.Get("resources").Is(source.Object) {
		return
	}
	asSchema := &source.File{Exports: &source.Value{Kind: source.Object, Fields: []source.Field{{Key: "main", Value: manifest}}}}
	for _, r := range view.Read(asSchema).Resources {
		if !strings.Contains(r.Name, "/") && r.Value.Get("source").Is(source.String) {
			resource(c, expect.Object{Value: r.Value, Noun: "resource", Name: r.Name, At: r.NameSpan}, r.Queries)
		}
	}
}

package registry

import (
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// shape is one of the forms that a registry.json has.
type shape uint8

const (
	// manifest is the specification's: a name, a schemaSpec, and arrays of lists, schemas and agents.
	manifest shape = iota
	// byProvider is that of the specification's example for version 4: objects of providers and selections.
	byProvider
	// gradeIndex is the public catalog's: an array of graded schemas, each with a schemaPath.
	gradeIndex
)

func shapeOf(registry *source.Value) shape {
	if registry.Get("providers") != nil {
		return byProvider
	}
	for _, entry := range registry.Get("schemas").Elements() {
		if entry.Get("schemaPath") != nil {
			return gradeIndex
		}
	}
	return manifest
}

// section is a kind of file that a registry lists.
type section struct {
	key      string // of its entries in a manifest
	noun     string
	notFound *rules.Rule
}

var (
	listSection      = &section{"shared", "shared list", listNotFound}
	schemaSection    = &section{"schemas", "schema", schemaNotFound}
	agentSection     = &section{"agents", "agent", agentNotFound}
	selectionSection = &section{"selections", "selection", selectionNotFound}
)

// entry is one item of a registry, which may be of any kind.
type entry struct {
	*section
	value   *source.Value
	pathKey string
	// namespace is the provider that it is listed under, if it is.
	namespace string
}

func (e entry) path() *source.Value { return e.value.Get(e.pathKey) }

// entriesOf lists the items of a registry of any shape.
func entriesOf(registry *source.Value) (entries []entry) {
	add := func(s *section, items []*source.Value, pathKey, namespace string) {
		for _, item := range items {
			entries = append(entries, entry{s, item, pathKey, namespace})
		}
	}
	schemaKey := "file"
	if shapeOf(registry) == gradeIndex {
		schemaKey = "schemaPath"
	}
	add(listSection, registry.Get("shared").Elements(), "file", "")
	add(schemaSection, registry.Get("schemas").Elements(), schemaKey, "")
	for _, provider := range registry.Get("providers").Properties() {
		add(schemaSection, provider.Value.Get("schemas").Elements(), "file", provider.Key)
	}
	add(agentSection, registry.Get("agents").Elements(), "manifest", "")
	add(selectionSection, registry.Get("selections").Elements(), "file", "")
	for _, selection := range registry.Get("selections").Properties() {
		add(selectionSection, []*source.Value{selection.Value}, "file", "")
	}
	return entries
}

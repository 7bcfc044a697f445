// Package selection reads a selection's own files, in a catalog or an island: its definition, its
// skills and its About. The checks and the grader share it, so they see the same selection.
package selection

import (
	"path/filepath"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// MaxSkills is how many skills a selection may bind.
const MaxSkills = 4

// DefinitionPath finds the definition in a selection's folder: selection.json, else the newest snapshot.
func DefinitionPath(r *catalog.Resolver, dir string) (string, bool) {
	if path := filepath.Join(dir, "selection.json"); r.IsFile(path) {
		return path, true
	}
	return r.NewestSnapshot(filepath.Join(dir, "selection"), "")
}

// Members returns the schemaId strings of a definition's members, in order.
func Members(definition *source.Value) []*source.Value {
	var ids []*source.Value
	for _, member := range definition.Get("members").Elements() {
		if id := member.Get("schemaId"); id.Is(source.String) {
			ids = append(ids, id)
		}
	}
	return ids
}

// MemberIDs is the text of [Members].
func MemberIDs(definition *source.Value) []string {
	var ids []string
	for _, id := range Members(definition) {
		ids = append(ids, id.Str)
	}
	return ids
}

// SkillFiles reads skills in any of its three forms: [{file}], [string], or a map of either.
// Each item gives a string that is not empty, or nil if it is malformed.
func SkillFiles(definition *source.Value) []*source.Value {
	var files []*source.Value
	add := func(item *source.Value) {
		if item.Is(source.Object) {
			item = item.Get("file")
		}
		if item.Text() == "" {
			item = nil
		}
		files = append(files, item)
	}
	skills := definition.Get("skills")
	for _, item := range skills.Elements() {
		add(item)
	}
	for _, field := range skills.Properties() {
		add(field.Value)
	}
	return files
}

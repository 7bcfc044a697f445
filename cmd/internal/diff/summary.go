package diff

import (
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// summarize parses a file, and keeps neither its tree nor its text.
func summarize(resolver *catalog.Resolver, path string) *change.File {
	place, file := resolver.Parse(path)
	f := &change.File{
		Place: place, Resolver: resolver, IsBroken: file.Broken(), Digest: grading.FileDigest(file.Text), Hash: gradedHash(place, file),
		IsSchema: place.Kind == catalog.Schema && (file.Broken() || !file.Exports.Lacks("main")),
		Declared: map[string]string{},
	}
	schema := view.Read(file)
	for _, key := range declaredKeys {
		if text := schema.Main.Get(key).Text(); text != "" {
			f.Declared[key] = strings.Clone(text)
		}
	}
	for _, tool := range schema.Tools {
		f.Names = append(f.Names, strings.Clone(tool.Name))
	}
	for _, resource := range schema.Resources {
		f.Names = append(f.Names, strings.Clone(resource.Name))
	}
	for _, imported := range file.Code.Imports {
		imported.Specifier = strings.Clone(imported.Specifier)
		f.Imports = append(f.Imports, imported)
	}
	return f
}

// gradedHash is empty for a file that has no hash, or whose values are not all known.
func gradedHash(place catalog.Place, file *source.File) (hash string) {
	switch {
	case place.Kind == catalog.Schema:
		hash, _ = source.SchemaHash(file.Exports.Get("main"))
	case place.Kind == catalog.Definition:
		hash, _ = source.DefinitionHash(file.Document)
	case place.Kind == catalog.Skill && place.Selection != "":
		hash, _ = source.Hash8(file.Exports.Get("skill"))
	}
	return hash
}

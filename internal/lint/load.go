package lint

import (
	"path/filepath"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// File is a file that [Load] has parsed. Its Path has no links.
type File struct {
	*rules.File
	GivenPath string // as the findings of a run with the same options spell it
	Settings  *rules.Settings
}

// Load parses the files of one kind that [Run] would check, and passes each to visit, one at a time.
// It skips a file that does not parse, and a snapshot that has a newer one. Keep a summary of a file,
// not its tree.
func Load(o Options, kind catalog.Kind, visit func(File) error) error {
	r, err := start(o, false)
	if err != nil {
		return err
	}
	for _, place := range r.found.Files {
		file := r.open(r.resolver, place)
		if file == nil || file.Kind != kind || file.Broken() {
			continue
		}
		if err := visit(File{File: file, GivenPath: r.spelling.asGiven(file.Path), Settings: r.settings(file.Path)}); err != nil {
			return err
		}
	}
	return r.err()
}

// EachFile shows the FlowMCP files of the run, with paths spelled as the findings' are. It parses them
// again, so that a run keeps nothing for it.
func (r *Result) EachFile(visit func(catalog.Place, *source.File)) {
	resolver := catalog.NewResolver(r.overlay)
	for _, place := range r.found.Files {
		if file := r.open(resolver, place); file != nil {
			file.Path = r.spelling.asGiven(file.Path)
			visit(file.Place, file.File)
		}
	}
}

// open gives nil for what is not a FlowMCP file. An entry or an older snapshot is not read, and has only its place.
func (r *Result) open(resolver *catalog.Resolver, place catalog.Place) *rules.File {
	if r.found.Strays[place.Path] && filepath.Ext(place.Path) == ".mjs" {
		return nil
	}
	file := &rules.File{Place: place, Resolver: resolver}
	if place.Kind != catalog.Entry && !resolver.Superseded(place) {
		file.Place, file.File = resolver.Open(place)
	}
	if file.Kind == catalog.Other || file.Kind == catalog.Script {
		return nil
	}
	return file
}

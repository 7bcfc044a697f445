package lint

import (
	"path/filepath"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// EachFile shows the FlowMCP files of the run, with paths spelled as the findings' are. It parses them
// again, so that a run keeps nothing for it. An entry or an older snapshot is not read, and its file is nil.
func (r *Result) EachFile(look func(catalog.Place, *source.File)) {
	resolver := catalog.NewResolver(r.overlay)
	for _, place := range r.found.Files {
		var file *source.File
		switch {
		case r.found.Strays[place.Path] && filepath.Ext(place.Path) == ".mjs":
			continue
		case place.Kind != catalog.Entry && !resolver.Superseded(place):
			place, file = resolver.Open(place)
		}
		if place.Kind != catalog.Other && place.Kind != catalog.Script {
			place.Path = r.spelling.asGiven(place.Path)
			look(place, file)
		}
	}
}

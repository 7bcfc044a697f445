package catalog

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

// survey finds out what folders hold. It must not call [Resolver.Locate] or [Resolver.Open], which
// ask for its result.
type survey struct {
	*Resolver
	found contents
	seen  int
}

// isOver gives up on a tree so large that a FlowMCP file would have turned up long before.
func (s *survey) isOver() bool {
	const mostEntries = 5000
	return s.found == flowMCPFiles || s.found == foreignFiles && s.seen > mostEntries
}

func (s *survey) side(dir string) {
	if s.isOver() {
		return
	}
	for _, entry := range s.List(dir) {
		switch path := filepath.Join(dir, entry.Name); {
		case s.isOver():
			return
		case isHidden(entry.Name):
		case entry.IsDir:
			s.folder(path, path)
		default:
			s.file(Place{Path: path})
		}
	}
}

func (s *survey) folder(owner, dir string) {
	for _, entry := range s.List(dir) {
		s.seen++
		switch path := filepath.Join(dir, entry.Name); {
		case s.isOver():
			return
		case isHidden(entry.Name):
		case !entry.IsDir:
			s.file(placeIn(owner, path))
		case !isSide(entry.Name) && !s.isLink(path): // the one starts another root, the other could loop
			s.folder(owner, path)
		}
	}
}

func (s *survey) file(p Place) { s.found = max(s.found, s.judge(p)) }

func (s *survey) judge(p Place) contents {
	ext := filepath.Ext(p.Path)
	switch {
	case p.History, p.Kind == Definition, p.Kind == About, isRemoved(filepath.Base(p.Path)):
		return flowMCPFiles
	case ext == ".md":
		return nothing
	case p.Kind == Other && (ext != ".mjs" || p.Root == ""):
		return foreignFiles
	}
	text, err := s.Read(p.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && strings.TrimSpace(text) == "":
		return nothing
	case err != nil && p.Kind != Other:
		return flowMCPFiles
	case ext == ".json" && provesFlowMCP(source.Parse(source.JSON, text), p.Kind):
		return flowMCPFiles
	case ext == ".mjs" && provesFlowMCP(s.parseModule(text), p.Kind):
		return flowMCPFiles
	}
	return foreignFiles
}

// schemaKeys finds a schema that is not exported as it should be.
var schemaKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`namespace["']?` + gap + `:` + gap + `["'](?s:.*)\b(?:tools|routes)["']?` + gap + `:` + gap + `\{`)
})

// provesFlowMCP reports whether a file is FlowMCP's by what it holds, given the kind that its place
// suggests. In such a place, one that does not parse must not be passed over, and so counts.
func provesFlowMCP(file *source.File, byPlace Kind) bool {
	placed := byPlace != Other && byPlace != Script
	if file.Broken() {
		return placed
	}
	if byPlace == Index || byPlace == Proof {
		return hasAny(file.Document, "indexVersion", "proofVersion", "namespace", "selectionId")
	}
	for _, export := range file.Exports.Properties() {
		v := export.Value
		isStub := placed && v.Is(source.Object) && len(v.Properties()) == 0
		switch export.Key {
		case "main", "skill", "selection":
			if looksLikeFlowMCP(v) || placed && !v.Is(source.Function) {
				return true
			}
		case "schema":
			if isStub || placed && v.Get("namespace").Is(source.String) {
				return true
			}
		case "list":
			if isStub || v.Get("meta") != nil && v.Get("entries") != nil {
				return true
			}
		case "agent", "prompt":
			if isStub || hasFlowVersion(v) || hasAny(v, "testedWith", "dependsOn") {
				return true
			}
		}
	}
	return placed && schemaKeys().MatchString(file.Text)
}

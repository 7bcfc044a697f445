package catalog

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules/source"
)

// Open reads and parses a file, and corrects a module's kind by what it exports.
// A file that cannot be read is [source.File.Broken].
func (r *Resolver) Open(p Place) (Place, *source.File) {
	r.note(p.Path)
	if held := r.borrow(p.Path); held != nil {
		defer held.RUnlock()
		held.kept.Store(true)
		return held.place, held.file
	}
	text, err := r.Read(p.Path)
	return r.OpenText(p, text, err)
}

// OpenText is [Resolver.Open] for what [Resolver.Read] has returned. It lets a caller that knows the
// text's size make room for its tree.
func (r *Resolver) OpenText(p Place, text string, readErr error) (Place, *source.File) {
	opened, file := r.parse(p, text, readErr)
	if p.Root != "" && !p.History && opened.Kind != Script && r.isForeign(p, file) {
		return Place{Path: p.Path, Kind: Script}, file
	}
	if file.Broken() {
		nameConflict(file)
	}
	return opened, file
}

// isForeign reports whether a file lies in another program's providers/ or selections/. Most files
// show by themselves that they do not.
func (r *Resolver) isForeign(p Place, file *source.File) bool {
	return p.Kind != Definition && p.Kind != About && p.Kind != Removed && !provesFlowMCP(file, p.Kind) && r.contentsOf(p.Root) == foreignFiles
}

func (r *Resolver) parse(p Place, text string, err error) (Place, *source.File) {
	if err != nil {
		problem := source.Problem{Kind: source.Unreadable, Message: "the file cannot be read: " + paths.Cause(err).Error()}
		p.Kind = r.unreadableKind(p)
		return p, &source.File{Problems: []source.Problem{problem}}
	}
	ext := filepath.Ext(p.Path)
	if kind, file := r.companionJSON(p, text); file != nil {
		p.Kind = kind
		return p, file
	}
	switch {
	case ext == ".mjs" && (p.Kind != Script || mayBeOurs(text) || r.mayBeCompanion(p, text)):
		file := r.parseModule(text)
		if kind := r.companionModule(p, file); kind != Other {
			p.Kind = kind
			return p, file
		}
		return identify(p, file), file
	case p.Kind == Script || p.Kind == Removed:
		return p, source.Parse(source.PlainText, text)
	case ext == ".json":
		return p, source.Parse(source.JSON, text)
	case ext == ".md":
		return p, source.Parse(source.Markdown, text)
	}
	return p, source.Parse(source.PlainText, text)
}

func (r *Resolver) parseModule(text string) *source.File {
	if r.reusesMemory() {
		return source.Parse(source.Module, text) // it will be recycled, so nobody else may have it
	}
	return reuse.Module(text)
}

// Parse is [Resolver.Open] for a path. Keep only a summary of the result: see [Memo].
func (r *Resolver) Parse(path string) (Place, *source.File) { return r.Open(r.Locate(path)) }

// gap is any white space and comments, and exportStart all that stands before an exported name.
const (
	gap         = `(?:\s|/\*(?s:.*?)\*/|//.*)*`
	exportStart = `(?:(?:const|let|var)\b` + gap + `|\{[^}]*\b)`
)

var flowExport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export` + gap + exportStart + `(main|skill|selection)\b`)
})

var otherSchemaExport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export` + gap + `(?:default\b|` + exportStart + `(?:schema|default)\b)`)
})

// mayBeOurs reports whether a lone module is worth parsing.
func mayBeOurs(text string) bool {
	return strings.Contains(text, "export") &&
		(flowExport().MatchString(text) || strings.Contains(text, "namespace") && otherSchemaExport().MatchString(text))
}

func identify(p Place, file *source.File) Place {
	if p.History {
		return p
	}
	byExport := map[string]Kind{"main": Schema, "skill": Skill, "selection": ModuleSelection}
	if file.Broken() {
		// A lone module that does not parse is ours only if it plainly meant to be.
		if p.Kind == Script && (strings.Contains(file.Text, "namespace") || strings.Contains(file.Text, "flowmcp/")) {
			if export := flowExport().FindStringSubmatch(file.Text); export != nil {
				p.Kind = byExport[export[1]]
			} else if strings.Contains(file.Text, "flowMCP") && schemaKeys().MatchString(file.Text) {
				p.Kind = Schema
			}
		}
		return p
	}
	for _, name := range []string{"main", "skill", "selection"} {
		if v := file.Exports.Get(name); v != nil && (p.Kind != Script || looksLikeFlowMCP(v)) {
			p.Kind = byExport[name]
			return p
		}
	}
	if p.Kind == Script && (isMisnamedSchema(file.Exports.Get("schema")) || isMisnamedSchema(file.Exports.Get("default"))) {
		p.Kind = Schema
	}
	return p
}

// isMisnamedSchema knows a schema that is not exported as main, as those of version 1 were not. Other
// programs export a schema too, so more of the shape must fit.
func isMisnamedSchema(v *source.Value) bool {
	if !v.Get("namespace").Is(source.String) {
		return false
	}
	return hasAny(v, "flowMCP") || hasAny(v.Get("main"), "routes", "tools", "resources") ||
		hasAny(v, "routes", "tools", "resources") && (hasAny(v, "root", "requiredServerParams") || hasAny(v, "version") && hasAny(v, "description"))
}

// looksLikeFlowMCP tells a schema from any other program that exports a main.
func looksLikeFlowMCP(v *source.Value) bool {
	return slices.ContainsFunc([]string{"namespace", "tools", "routes", "whenToUse"}, func(key string) bool { return v.Get(key) != nil }) ||
		strings.HasPrefix(v.Get("version").Text(), "flowmcp")
}

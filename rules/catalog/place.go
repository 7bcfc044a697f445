// Package catalog knows where FlowMCP keeps what: it finds files, tells their kinds, reads the
// name grammar and resolves ids, for a catalog and for an island.
package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
)

// Kind says what a file is.
type Kind uint8

// The kinds of file.
const (
	Other           Kind = iota
	Schema               // a module that exports main
	Skill                // a module that exports skill
	ModuleSelection      // a module that exports selection
	Definition           // selection.json, or a snapshot of it
	About                // a selection's About, or a snapshot of any About
	Index                // index.json of a namespace or a selection
	Proof                // grade.json
	Entry                // a file in _gradings/
	Removed              // selection.lock.json or namespace.json
	Script               // no FlowMCP file, but code or configuration that may refer to one, or a provider's Markdown resource
	List                 // a shared list: a module that exports list
	Registry             // a catalog's registry.json, or the _registry.json of its lists
	Agent                // an agent's manifest
	Prompt               // a module that exports prompt, or a prompt's content
)

const (
	providersDir  = "providers"
	selectionsDir = "selections"
	gradingsDir   = "_gradings"
)

// Place is what a file's path says about it. The names that do not apply are empty.
type Place struct {
	Path string // absolute
	Root string // the folder that holds providers/ or selections/, if the file is in one of those
	Kind Kind

	Namespace string
	Selection string
	Schema    string // a schema's file stem in a catalog, its folder in an island
	Tool      string
	Skill     string

	// History is set for snapshots and entries, well named or not. They are never edited.
	History bool
}

// OwnerDir is providers/<ns> or selections/<sel>, and empty outside them.
func (p Place) OwnerDir() string {
	switch {
	case p.Namespace != "":
		return filepath.Join(p.Root, providersDir, p.Namespace)
	case p.Selection != "":
		return filepath.Join(p.Root, selectionsDir, p.Selection)
	}
	return ""
}

// Locate classifies an absolute path, which need not exist. For a module that is a first guess,
// which [Resolver.Open] corrects by its exports, and by whether its Root is one.
func (r *Resolver) Locate(path string) Place {
	p := Place{Path: path}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if owner := r.ownerOf(dir); owner != "" {
		p = placeIn(owner, path)
	}
	switch {
	case isRemoved(name) && (p.Root != "" || isSide(filepath.Base(dir)) || r.IsRoot(dir)):
		p.Kind, p.History = Removed, false
	case p.Kind == Other && isScript(name):
		p.Kind = Script
	}
	return p
}

// placeIn classifies a path below a namespace's or a selection's folder.
func placeIn(owner, path string) Place {
	side, ownerName := paths.Split(owner)
	root, sideName := paths.Split(side)
	p := Place{Path: path, Root: root}
	below := strings.Split(path[len(owner)+1:], string(filepath.Separator))
	if folders, name := below[:len(below)-1], below[len(below)-1]; sideName == providersDir {
		p.Namespace = ownerName
		p.inNamespace(folders, name)
	} else {
		p.Selection = ownerName
		p.inSelection(folders, name)
	}
	return p
}

func (p *Place) inNamespace(folders []string, name string) {
	ext := filepath.Ext(name)
	switch {
	case len(folders) == 0 && name == "index.json":
		p.Kind = Index
	case len(folders) == 0 && name == "grade.json":
		p.Kind = Proof
	case ext == ".mjs" && len(folders) == 2 && folders[1] == "schema" && (name == folders[0]+ext || isSnapshotOf(name, folders[0])):
		p.Kind, p.History, p.Schema = Schema, true, folders[0]
	case p.asEntry(folders, name), ext == ".mjs" && p.asSkill(folders, name):
		if folders[0] != gradingsDir && (folders[0] != "skills" || p.Kind == Entry && (len(folders) == 2 || p.Tool != "")) {
			p.Schema = folders[0]
		}
	case ext == ".md" && len(folders) > 1 && folders[len(folders)-1] == "about" && isSnapshotOf(name, p.Namespace+"-about"):
		p.Kind, p.History = About, true
	case ext == ".md" && slices.Contains(folders, "resources"):
		p.Kind = Script
	case ext != ".mjs":
	case !slices.ContainsFunc(folders, holdsNoSchemas) && !isHelperModule(name):
		p.Kind, p.Schema = Schema, strings.TrimSuffix(name, ext)
	}
}

// isHelperModule reports whether a module's name says that it is no part of the catalog.
func isHelperModule(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasSuffix(name, ".test.mjs") || strings.HasSuffix(name, ".config.mjs")
}

func holdsNoSchemas(folder string) bool {
	return strings.HasPrefix(folder, "_") || folder == "prompts" || folder == "agents" || folder == "lists"
}

func (p *Place) inSelection(folders []string, name string) {
	ext := filepath.Ext(name)
	switch at := strings.Join(folders, "/"); {
	case at == "" && name == "selection.json":
		p.Kind = Definition
	case at == "selection" && ext == ".json":
		p.Kind, p.History = Definition, true
	case at == "" && name == "index.json":
		p.Kind = Index
	case at == "" && name == "grade.json":
		p.Kind = Proof
	case at == "" && ext == ".mjs" && !strings.HasPrefix(name, "_"):
		p.Kind = ModuleSelection
	case at == "resources/about" && ext == ".md":
		p.History = isSnapshotOf(name, p.Selection+"-about")
		if p.History || name == p.Selection+"-about.md" {
			p.Kind = About
		}
	case ext == ".mjs":
		p.asSkill(folders, name)
	default:
		p.asEntry(folders, name)
	}
}

func (p *Place) asEntry(folders []string, name string) bool {
	n := len(folders)
	if n == 0 || folders[n-1] != gradingsDir || filepath.Ext(name) != ".json" || name[0] == '.' {
		return false
	}
	p.Kind, p.History = Entry, true
	if n >= 3 && folders[n-3] == "tools" {
		p.Tool = folders[n-2]
	} else if n >= 3 && folders[n-3] == "skills" {
		p.Skill = folders[n-2]
	}
	return true
}

func (p *Place) asSkill(folders []string, name string) bool {
	switch n := len(folders); {
	case n >= 1 && folders[n-1] == "skills":
		p.Skill = strings.TrimSuffix(name, ".mjs")
	case n >= 2 && folders[n-2] == "skills":
		p.Skill = folders[n-1]
		p.History = isSnapshotOf(name, p.Skill)
	default:
		return false
	}
	p.Kind = Skill
	return true
}

// isSnapshotOf accepts a well-formed snapshot name, and one that was meant to be.
func isSnapshotOf(file, name string) bool {
	if _, ok := ParseSnapshotName(file); ok {
		return true
	}
	rest, ok := strings.CutPrefix(file, name+nameSeparator)
	return ok && rest != "" && isHexDigit(rest[0])
}

func isHexDigit(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' }

func isScript(name string) bool {
	switch filepath.Ext(name) {
	case ".mjs", ".js", ".cjs", ".ts", ".mts", ".json", ".sh", ".bash", ".py", ".go", ".yml", ".yaml", ".mk":
		return true
	}
	return name == "Makefile"
}

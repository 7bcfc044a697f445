package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// contents is what a folder holds. Of several files, the highest counts.
type contents uint8

const (
	nothing      contents = iota // as in a catalog that was only just begun
	foreignFiles                 // as in an application's providers/
	flowMCPFiles
)

// IsRoot reports whether a folder is a catalog or an island: it holds providers/ or selections/,
// and those hold a FlowMCP file, or nothing yet.
func (r *Resolver) IsRoot(dir string) bool {
	return r.hasSide(dir) && r.contentsOf(dir) != foreignFiles
}

func (r *Resolver) hasSide(dir string) bool {
	return r.IsDir(filepath.Join(dir, providersDir)) || r.IsDir(filepath.Join(dir, selectionsDir))
}

func isSide(name string) bool { return name == providersDir || name == selectionsDir }

func isRemoved(name string) bool { return name == "selection.lock.json" || name == "namespace.json" }

// contentsOf looks through a would-be root up to its first FlowMCP file.
func (r *Resolver) contentsOf(root string) contents {
	type key string
	return Memo(r, key(root), func(r *Resolver) contents {
		s := survey{Resolver: r}
		for _, side := range []string{providersDir, selectionsDir} {
			s.side(filepath.Join(root, side))
		}
		if s.found != flowMCPFiles && r.holdsCompanionsOrRemoved(root) {
			return flowMCPFiles
		}
		return s.found
	})
}

// holdsCompanionsOrRemoved looks for the FlowMCP files that lie beside providers/ and selections/.
func (r *Resolver) holdsCompanionsOrRemoved(root string) bool {
	if r.IsFile(filepath.Join(root, "selection.lock.json")) {
		return true
	}
	// Other programs have a namespace.json too, but FlowMCP's has the key namespace.
	if text, err := r.Read(filepath.Join(root, "namespace.json")); err == nil {
		if top := source.Parse(source.JSON, text).Document; len(top.Properties()) == 0 || hasAny(top, "namespace") {
			return true
		}
	}
	candidates := []string{filepath.Join(root, "registry.json")}
	for _, list := range r.List(filepath.Join(root, listsDir)) {
		candidates = append(candidates, filepath.Join(root, listsDir, list.Name))
	}
	for _, agent := range r.List(filepath.Join(root, agentsDir)) {
		candidates = append(candidates, filepath.Join(root, agentsDir, agent.Name, "agent.mjs"))
	}
	return slices.ContainsFunc(candidates, func(path string) bool {
		text, _ := r.Read(path) // what cannot be read proves nothing here
		return strings.Contains(text, `"schemaSpec"`) || providerModule().MatchString(text) ||
			filepath.Ext(path) == ".mjs" && provesFlowMCP(r.parseModule(text), Script)
	})
}

// ownerOf finds the nearest providers/<ns> or selections/<sel> at or above a folder.
func (r *Resolver) ownerOf(dir string) string {
	type key string
	return Memo(r, key(dir), func(r *Resolver) string {
		parent := filepath.Dir(dir)
		switch {
		case parent == dir || !strings.Contains(parent, providersDir) && !strings.Contains(parent, selectionsDir):
			return ""
		case isSide(filepath.Base(parent)) && (!r.IsRepository(dir) && !r.IsRepository(parent) || r.isCheckedOutOwner(dir)):
			return dir
		}
		if owner := r.ownerOf(parent); owner != "" && !r.IsRepository(dir) {
			return owner
		}
		return ""
	})
}

// isCheckedOutOwner tells a namespace or selection in a submodule or a nested clone from a project
// that happens to be checked out in, or as, a folder named providers.
func (r *Resolver) isCheckedOutOwner(dir string) bool {
	side := filepath.Dir(dir)
	root := filepath.Dir(side)
	if r.hasSide(dir) || r.hasSide(side) {
		return false
	}
	s := survey{Resolver: r}
	s.folder(dir, dir)
	if s.found != flowMCPFiles {
		return false
	}
	hasBothSides := r.IsDir(filepath.Join(root, providersDir)) && r.IsDir(filepath.Join(root, selectionsDir))
	return hasBothSides || RepositoryRoot(root) != "" || r.declaresItsName(dir)
}

// declaresItsName reports whether a schema in a folder has that folder's name as its namespace.
func (r *Resolver) declaresItsName(dir string) bool {
	return slices.ContainsFunc(r.List(dir), func(e DirEntry) bool {
		if filepath.Ext(e.Name) != ".mjs" {
			return false
		}
		text, _ := r.Read(filepath.Join(dir, e.Name)) // what cannot be read declares nothing
		return r.parseModule(text).Exports.Get("main", "namespace").Text() == filepath.Base(dir)
	})
}

package registry

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// reportUnlisted looks for the kinds of file that the registry's shape has a place for.
// It lists folders, and reads only the files that are not in the registry.
func (c *checker) reportUnlisted() {
	r := c.Resolver
	for _, root := range c.roots() {
		for _, namespace := range r.Namespaces(root) {
			for _, member := range r.Members(root, namespace) {
				if member.Dir == "" { // an island's snapshots are not part of a catalog
					c.expectListed(schemaSection, catalog.Schema, member.Path)
				}
			}
		}
	}
	if c.shape == manifest || c.registry.Get("shared") != nil {
		if folder, _ := inventory.ListFolderIn(r, c.dir); folder != "" {
			for _, path := range inventory.Modules(r, folder) {
				c.expectListed(listSection, catalog.List, path)
			}
		}
	}
	if c.shape == manifest || c.registry.Get("agents") != nil {
		for _, dir := range c.foldersIn("agents") {
			if path := inventory.ManifestPath(r, dir); path != "" {
				c.expectListed(agentSection, catalog.Agent, path)
			}
		}
	}
	if c.shape != gradeIndex {
		for _, dir := range c.foldersIn("selections") {
			for _, path := range inventory.Modules(r, dir) {
				c.expectListed(selectionSection, catalog.ModuleSelection, path)
			}
		}
	}
}

// roots are the folders whose providers the registry covers. An index of grades lies above them.
func (c *checker) roots() []string {
	roots := map[string]bool{c.dir: c.shape != gradeIndex}
	for path := range c.listed {
		if root := c.Resolver.Locate(path).Root; len(root) >= len(c.dir) {
			roots[root] = true
		}
	}
	maps.DeleteFunc(roots, func(root string, isCovered bool) bool { return !isCovered || !c.Resolver.HasProviders(root) })
	return slices.Sorted(maps.Keys(roots))
}

func (c *checker) foldersIn(name string) (dirs []string) {
	parent := filepath.Join(c.dir, name)
	if !c.Resolver.IsDir(parent) {
		return nil
	}
	for _, entry := range c.Resolver.List(parent) {
		if entry.IsDir && !strings.HasPrefix(entry.Name, ".") {
			dirs = append(dirs, filepath.Join(parent, entry.Name))
		}
	}
	return dirs
}

func (c *checker) expectListed(s *section, kind catalog.Kind, path string) {
	if c.listed[path] {
		return
	}
	var found catalog.Kind
	c.Resolver.Peek(path, func(place catalog.Place, _ *source.File) { found = place.Kind })
	if found != kind || config.IsExcluded(c.Resolver, path) || c.isIgnored(path) && !c.isIgnored(c.Path) {
		return
	}
	at := c.registry.At
	if field := c.registry.Field(s.key); field != nil {
		at = field.KeySpan
	} else if field := c.registry.Field("providers"); field != nil && s == schemaSection {
		at = field.KeySpan
	}
	d := unlisted.Diagnostic(c.Pass, at, "the %s %s is not in the registry", s.noun, source.Quote(filepath.ToSlash(path[len(c.dir)+1:])))
	d.Related = c.Related(path, source.Span{}, "the file")
	c.Pass.Report(d)
}

// isIgnored reports whether git ignores a file, which is then no part of the published catalog.
func (c *checker) isIgnored(path string) bool {
	return git.Descend(c.Resolver.Read, filepath.Dir(path), git.Ignore.Into).Ignores(path, false)
}

package diff

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/js/fingerprint"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// A schema whose own file is the same can still change, through a shared list or a module that it imports.

// usersOfShared finds the schemas that mention a list or a helper module that has changed.
func (r *run) usersOfShared() (users []string) {
	squeeze := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "-", "") } // evmChains is in evm-chains.mjs
	var lists, helpers, folders []string
	for _, f := range r.before {
		if f.Kind == catalog.List {
			lists = append(lists, squeeze(strings.TrimSuffix(filepath.Base(f.Path), ".mjs")))
			folders = append(folders, filepath.Dir(filepath.Dir(f.Path)))
		} else if root := r.rootOfHelper(f); root != "" {
			helpers = append(helpers, "/"+filepath.Base(f.Path))
			folders = append(folders, filepath.Join(root, "providers"))
		}
	}
	slices.Sort(folders)
	folders = slices.DeleteFunc(slices.Compact(folders), func(dir string) bool { return !r.today.IsDir(dir) })
	found, err := r.today.Walk(folders, r.isExcluded)
	if err != nil {
		r.errors = append(r.errors, fmt.Errorf("cannot look for the users of a shared file: %w", err))
		return nil
	}
	mentions := func(text string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
	}
	for _, place := range found.Files {
		if place.History || filepath.Ext(place.Path) != ".mjs" {
			continue
		}
		text, _ := r.today.Read(place.Path) // what cannot be read mentions nothing
		if mentions(text, helpers) || strings.Contains(text, "sharedLists") && mentions(squeeze(text), lists) {
			users = append(users, place.Path)
		}
	}
	return users
}

// rootOfHelper gives the catalog around a module that is no FlowMCP file, or "".
func (r *run) rootOfHelper(f *change.File) string {
	if f.Kind != catalog.Script && (f.Kind != catalog.Schema || f.IsSchema) {
		return ""
	}
	for dir := filepath.Dir(f.Path); len(dir) >= len(r.repository.top); dir = filepath.Dir(dir) {
		if r.today.HasProviders(dir) {
			return dir
		} else if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// changedImports reports each module that a schema imports in both versions, and whose code differs.
func (r *run) changedImports(pairs []change.Pair) (changes []change.Change) {
	for _, p := range pairs {
		if p.Before == nil || p.After == nil {
			continue
		}
		for _, imported := range p.After.Imports {
			name := imported.Specifier
			wasImported := slices.ContainsFunc(p.Before.Imports, func(i source.Import) bool { return i.Specifier == name })
			if !wasImported || !strings.HasPrefix(name, ".") {
				continue
			}
			was, is := filepath.Join(p.Before.Path, "..", name), filepath.Join(p.After.Path, "..", name)
			_, differs := slices.BinarySearchFunc(r.before, was, func(f *change.File, path string) int { return strings.Compare(f.Path, path) })
			if differs && codeIn(p.Before.Resolver, was) != codeIn(r.today, is) {
				changes = append(changes, change.Change{
					Code: change.ChangedHandler, In: p.After, At: imported.Span, Of: p.Before, Names: p.Before.Names,
					Message: "the schema imports " + source.Quote(name) + ", whose code has changed",
				})
			}
		}
	}
	return changes
}

// codeIn is the same for two modules that differ only in their layout.
func codeIn(r *catalog.Resolver, path string) string {
	text, _ := r.Read(path) // one that is gone has no code
	file := source.Parse(source.Module, text)
	if file.Broken() {
		return text
	}
	return fingerprint.Of(file).At(-1)
}

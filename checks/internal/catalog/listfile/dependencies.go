package listfile

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// maxLevels is how many lists a chain of dependencies may have.
const maxLevels = 3

// folder is how the lists of one folder depend on each other, by name.
type folder struct {
	byName     map[string][]*inventory.List
	dependents map[string][]string
	levels     map[string]int // of the longest chain that starts at a list, up to maxLevels
	complete   bool           // the name of every list is known
}

func folderAt(r *catalog.Resolver, dir string) *folder {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *folder {
		f := &folder{byName: map[string][]*inventory.List{}, dependents: map[string][]string{}, levels: map[string]int{}, complete: true}
		for _, path := range inventory.Modules(r, dir) {
			list := inventory.ListAt(r, path)
			if list == nil {
				continue
			}
			f.complete = f.complete && list.Name != ""
			f.byName[list.Name] = append(f.byName[list.Name], list)
			f.levels[list.Name] = 1
			for _, ref := range list.DependsOn {
				f.dependents[ref] = append(f.dependents[ref], list.Name)
			}
		}
		for range maxLevels - 1 {
			for name, level := range maps.Clone(f.levels) {
				for _, dependent := range f.dependents[name] {
					f.levels[dependent] = max(f.levels[dependent], level+1)
				}
			}
		}
		return f
	})
}

// dependentsOf gives a list itself and all that depend on it, directly or not.
func (f *folder) dependentsOf(name string) map[string]bool {
	found := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		for _, dependent := range f.dependents[queue[0]] {
			if !found[dependent] {
				found[dependent] = true
				queue = append(queue, dependent)
			}
		}
	}
	return found
}

func checkDependencies(c *expect.Checker, meta expect.Object) {
	dependencies := c.Optional(unresolved, meta, "dependsOn", source.Array).Elements()
	if len(dependencies) == 0 {
		return
	}
	// Anywhere else, the other lists may be in a folder that is only named when FlowMCP runs.
	lists := &folder{}
	if dir := filepath.Dir(c.Path); project.IsListFolder(dir) {
		lists = folderAt(c.Resolver, dir)
	}
	dependents := lists.dependentsOf(meta.Get("name").Text())
	for _, item := range dependencies {
		dependency := expect.Describe("the dependency", item)
		c.Is(unresolved, dependency, source.Object)
		ref, version := c.NonEmpty(unresolved, dependency, "ref"), checkVersion(c, unresolved, dependency)
		field, value := readCondition(c, dependency)
		if ref == nil {
			continue
		}
		candidates := lists.byName[ref.Str]
		switch {
		case dependents[ref.Str]:
			c.Reportf(cycle, ref.Span, "the dependency on %s leads back to this list", ref)
		case len(candidates) == 0 && lists.complete:
			c.Typof(unresolved, ref.Span, c.Typo(ref.Str, maps.Keys(lists.byName)),
				"there is no shared list %s", ref)
		case lists.levels[ref.Str] >= maxLevels:
			c.Reportf(tooDeep, ref.Span, "the dependency on %s makes a chain of more than %d lists", ref, maxLevels)
		}
		if len(candidates) != 1 {
			continue
		}
		parent := candidates[0]
		if version != nil && parent.Version != "" && parent.Version != version.Str {
			c.Reportf(unresolved, version.Span, "version is %s; expected %s, the version of the list", version, source.Quote(parent.Version))
		}
		if field == nil || value == nil {
			continue
		}
		if cells := cellsOf(c.Resolver, parent.Path); cells != nil && !cells[cellOf(field.Str, value)] {
			c.Reportf(unresolved, value.Span, "no entry of the list %s has %s as its %s", ref, value, field)
		}
	}
}

// readCondition returns the parts of a dependency's condition that are well formed.
func readCondition(c *expect.Checker, dependency expect.Object) (field, value *source.Value) {
	condition := expect.Describe("the condition", c.Optional(unresolved, dependency, "condition", source.Object))
	field, value = c.NonEmpty(unresolved, condition, "field"), condition.Get("value")
	if !value.Is(source.String) && !value.Is(source.Number) && !value.Is(source.Bool) {
		c.Wrong(unresolved, condition, "value", "a string, a number or a boolean")
		return field, nil
	}
	return field, value
}

// cell is one field of an entry, with its value.
type cell struct {
	field, text string
	kind        source.Kind
	number      float64
	truth       bool
}

func cellOf(field string, v *source.Value) cell {
	return cell{strings.Clone(field), strings.Clone(v.Str), v.Kind, v.Num, v.Bool}
}

// cellsOf returns nil unless all of a list's entries can be read.
func cellsOf(r *catalog.Resolver, path string) map[cell]bool {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) map[cell]bool {
		_, file := inventory.Module(r, path)
		entries := file.Exports.Get("list", "entries")
		if !entries.Is(source.Array) || !expect.IsWhollyKnown(entries) {
			return nil
		}
		cells := map[cell]bool{}
		for _, entry := range entries.Items {
			for _, field := range entry.Properties() {
				cells[cellOf(field.Key, field.Value)] = true
			}
		}
		return cells
	})
}

package registry

import (
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/rules/source"
)

// listIndex checks _lists/_registry.json, whose paths start at the catalog's root.
func (c *checker) listIndex() {
	c.Is(staleListIndex, c.registry, source.Object)
	entries := c.Required(staleListIndex, c.registry, "lists", source.Array)
	if entries == nil {
		return
	}
	for _, item := range entries.Items {
		entry := expect.Describe("the entry", item)
		c.Is(staleListIndex, entry, source.Object)
		if path := c.file(staleListIndex, entry, "file", filepath.Dir(c.dir)); path != "" {
			c.compareWithList(entry, inventory.ListAt(c.Resolver, path))
		}
	}
	for _, path := range inventory.Modules(c.Resolver, c.dir) {
		if !c.listed[path] {
			c.Reportf(staleListIndex, c.registry.Field("lists").KeySpan, "the list in %s has no entry", source.Quote(filepath.Base(path)))
		}
	}
}

func (c *checker) compareWithList(entry expect.Object, list *inventory.List) {
	if list == nil {
		return
	}
	for key, actual := range map[string]string{"name": list.Name, "version": list.Version} {
		if actual != "" && entry.Get(key).Text() != actual {
			c.Wrong(staleListIndex, entry, key, source.Quote(actual)+", as in the list's file")
		}
	}
	if count := entry.Get("entryCount"); count.Is(source.Number) && list.Entries > 0 && count.Num != float64(list.Entries) {
		c.Reportf(staleListIndex, count.Span, "entryCount is %s; expected %d, as in the list's file", count, list.Entries)
	}
}

package assist

import (
	"path/filepath"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/project"
)

// listFields gives a {{list:field}} for each field of the shared lists that the schema declares.
func (c *Cursor) listFields() (items []Item) {
	folder := project.ListFolder(c.resolver, c.place.Path)
	if folder == "" {
		return nil
	}
	for _, declaration := range c.mainField("sharedLists").Elements() {
		name := declaration.Get("ref").Text()
		if !notation.IsWord(name) {
			continue
		}
		_, file := c.resolver.Parse(filepath.Join(folder, notation.ListStem(name)+".mjs"))
		for _, field := range file.Exports.Get("list", "meta", "fields").Elements() {
			if label := "{{" + name + ":" + field.Get("key").Text() + "}}"; notation.IsListReference(label) {
				items = append(items, Item{Label: label, Detail: field.Get("type").Text(), Doc: field.Get("description").Text()})
			}
		}
	}
	return items
}

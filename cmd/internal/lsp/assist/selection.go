package assist

import (
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

// topKey is the key of a definition below which a token stands.
func topKey(t *token) string {
	for t.parent.parent != nil && t.parent.parent.parent != nil {
		t = t.parent
	}
	return t.entry().key()
}

// personas offers those that the catalog's selections have, and each base for a new lens.
func (c *Cursor) personas() (items []Item) {
	list := c.token.parent
	if !list.is(group, "[") || topKey(list) != "personaIds" || len(c.token.entry()) > 1 {
		return nil
	}
	selections := filepath.Dir(c.place.OwnerDir())
	for _, folder := range c.resolver.List(selections) {
		path, ok := selection.DefinitionPath(c.resolver, filepath.Join(selections, folder.Name))
		if !ok || path == c.place.Path {
			continue
		}
		_, definition := c.resolver.Parse(path)
		for _, id := range definition.Document.Get("personaIds").Elements() {
			if _, err := grading.ParsePersona(id.Text()); err == nil && !hasLabel(items, id.Str) {
				isListed := slices.ContainsFunc(list.children, func(t *token) bool { return t != c.token && t.text == id.Str })
				items = append(items, Item{Label: id.Str, Doc: "A persona of the selection " + folder.Name + ".", isHidden: isListed})
			}
		}
	}
	for _, base := range grading.BasePersonas() {
		items = append(items, Item{Label: base + "--…", Text: base + "--", takesArgument: true, Doc: meanings["persona"]})
	}
	return c.asValues(items)
}

// skillFile is the file that the string at the cursor names in a definition's skills.
func (c *Cursor) skillFile() (string, bool) {
	t := c.token
	if c.place.Kind != catalog.Definition || !t.is(quoted) || t.isKey() || topKey(t) != "skills" {
		return "", false
	}
	path, err := selection.SkillPath(c.resolver, c.place.OwnerDir(), t.text)
	return path, err == nil
}

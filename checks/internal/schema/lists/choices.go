package lists

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Expand fills each {{list:field}} in an enum's choices as FlowMCP does, with the entries that pass
// the declaration's filter. It changes nothing if one of them cannot be filled.
func Expand(c *expect.Checker, z *notation.Constraint) {
	const maxReferences = 8
	if !notation.HasPlaceholder(z.Choices) {
		return
	}
	folder, choices := listFolderOf(c), z.Choices
	references := slices.Collect(notation.Placeholders(choices))
	if folder == nil || len(references) > maxReferences {
		return
	}
	for _, p := range slices.Backward(references) {
		values := folder.column(c, p)
		if values == "" {
			return
		}
		choices = choices[:p.Start] + values + choices[p.End:]
	}
	z.Choices = choices
}

// column gives the values of a reference with commas between them, or "" if they are not known.
func (folder *listFolder) column(c *expect.Checker, p notation.Placeholder) string {
	declarations := c.Main.Get("sharedLists").Elements()
	at := slices.IndexFunc(declarations, func(d *source.Value) bool { return d.Get("ref").Text() == p.Type })
	if at < 0 || !p.IsList() || folder.list(c.Resolver, notation.ListStem(p.Type)) == nil {
		return ""
	}
	filter := declarations[at].Get("filter")
	type key struct{ path, field, schema string }
	k := key{filepath.Join(folder.dir, notation.ListStem(p.Type)+".mjs"), strings.Clone(p.Name), ""}
	if filter != nil {
		k.schema = c.Path
	}
	return catalog.Memo(c.Resolver, k, func(r *catalog.Resolver) string {
		_, file := inventory.Module(r, k.path)
		return columnOf(file.Exports.Get("list", "entries"), k.field, filter)
	})
}

func columnOf(entries *source.Value, field string, filter *source.Value) string {
	if !expect.IsWhollyKnown(entries) || !expect.IsWhollyKnown(filter) {
		return ""
	}
	var values []string
	for _, entry := range entries.Elements() {
		switch v := entry.Get(field); {
		case expect.Absent(v) || !passes(entry, filter):
		case v.Kind == source.String:
			values = append(values, v.Str)
		case v.Kind == source.Number || v.Kind == source.Bool:
			values = append(values, v.String())
		default:
			return ""
		}
	}
	return strings.Join(values, ",")
}

func passes(entry, filter *source.Value) bool {
	v := entry.Get(filter.Get("key").Text())
	equals := func(other *source.Value) bool {
		return v.Is(other.Kind) && v.Str == other.Str && v.Num == other.Num && v.Bool == other.Bool
	}
	switch {
	case filter.Get("exists") != nil:
		return filter.Get("exists").Bool != expect.Absent(v)
	case filter.Get("value") != nil:
		return equals(filter.Get("value"))
	case filter.Get("in").Is(source.Array):
		return slices.ContainsFunc(filter.Get("in").Items, equals)
	}
	return true
}

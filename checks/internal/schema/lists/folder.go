package lists

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// listFolder is a folder of shared lists.
type listFolder struct{ dir string }

// list is what the rules need of one list. A part that cannot be read is empty.
type list struct {
	version string
	fields  map[string]bool
	// columns has each field's placeholder, by the [fingerprint] of its values.
	columns map[string]string
}

// describeFields names the list's fields for a message.
func (l *list) describeFields() string {
	const maxNamed = 20
	if len(l.fields) == 0 || len(l.fields) > 10*maxNamed {
		return "expected one of the keys in its meta.fields"
	}
	names := slices.Sorted(maps.Keys(l.fields))
	for i, name := range names {
		names[i] = source.Quote(name)
	}
	if len(names) > maxNamed {
		names = append(names[:maxNamed], "…")
	}
	return "its fields are " + strings.Join(names, ", ")
}

// listFolderOf returns nil where there are no lists to check against, as in an island.
func listFolderOf(c *expect.Checker) *listFolder {
	var dir string
	switch {
	case c.History:
	case len(c.Main.Get("sharedLists").Elements()) > 0:
		dir = inventory.ListFolderAbove(c.Resolver, filepath.Dir(c.Path))
	case c.Root != "": // its enums may copy a list, which is not worth a search
		type key string
		dir = catalog.Memo(c.Resolver, key(c.Root), func(r *catalog.Resolver) string {
			folder, _ := inventory.ListFolderIn(r, c.Root)
			return folder
		})
	}
	if dir == "" {
		return nil
	}
	return &listFolder{dir}
}

func (folder *listFolder) name() string { return filepath.Base(folder.dir) }

func (folder *listFolder) isList(r *catalog.Resolver, entry catalog.DirEntry) bool {
	stem, isModule := strings.CutSuffix(entry.Name, ".mjs")
	return isModule && !entry.IsDir && folder.list(r, stem).version != ""
}

// list returns nil if there is no such file.
func (folder *listFolder) list(r *catalog.Resolver, stem string) *list {
	path := filepath.Join(folder.dir, stem+".mjs")
	if !inventory.IsFolderName(stem+".mjs") || !r.IsFile(path) {
		return nil
	}
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) *list {
		_, file := inventory.Module(r, path)
		return readList(file.Exports.Get("list"))
	})
}

func readList(export *source.Value) *list {
	l := &list{version: strings.Clone(export.Get("meta", "version").Text()), columns: map[string]string{}}
	fields := export.Get("meta", "fields")
	if fields.Is(source.Array) && !slices.ContainsFunc(fields.Items, func(f *source.Value) bool { return f.Get("key").Text() == "" }) {
		l.fields = map[string]bool{}
		for _, field := range fields.Items {
			l.fields[strings.Clone(field.Get("key").Str)] = true
		}
	}
	var keys []string
	values := map[string][]string{}
	for _, entry := range export.Get("entries").Elements() {
		for _, field := range entry.Properties() {
			if field.Value.Is(source.String) {
				if values[field.Key] == nil {
					keys = append(keys, field.Key)
				}
				values[field.Key] = append(values[field.Key], field.Value.Str)
			}
		}
	}
	if name := export.Get("meta", "name").Text(); name != "" {
		for _, key := range slices.Backward(keys) {
			l.columns[fingerprint(values[key])] = "{{" + name + ":" + key + "}}"
		}
	}
	delete(l.columns, "")
	return l
}

// fingerprint is the same for the same set of values, and empty for one so small that two enums
// could share it by chance. It sorts its argument.
func fingerprint(values []string) string {
	const minValues = 3
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) < minValues {
		return ""
	}
	return strings.Join(values, ",")
}

// matchingField returns the placeholder of a list's field that has exactly these values, or "".
func (folder *listFolder) matchingField(r *catalog.Resolver, values []string) string {
	type key string
	return catalog.Memo(r, key(folder.dir), func(r *catalog.Resolver) map[string]string {
		all := map[string]string{}
		for _, entry := range slices.Backward(r.List(folder.dir)) {
			if folder.isList(r, entry) {
				maps.Copy(all, folder.list(r, strings.TrimSuffix(entry.Name, ".mjs")).columns)
			}
		}
		return all
	})[fingerprint(values)]
}

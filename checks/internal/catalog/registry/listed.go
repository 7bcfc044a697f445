package registry

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Listed compares a file with its entry in the registry. It runs on the file, so that checking the
// registry need not read the catalog.
var Listed = expect.Check("listed", "compares a file with its entry in registry.json", runListed, []*rules.Rule{staleEntry},
	catalog.Schema, catalog.List, catalog.Agent)

// statement is one thing that a registry says about a file.
type statement struct {
	key   string
	value string // as [describe] gives it
	at    source.Span
}

func runListed(c *expect.Checker) {
	root := c.Root
	switch c.Kind {
	case catalog.List:
		root = filepath.Dir(filepath.Dir(c.Path))
	case catalog.Agent:
		root = inventory.ScopeOf(c.File).Root
	default:
	}
	if root == "" || c.History {
		return
	}
	for _, s := range statementsIn(c.Resolver, root)[c.Path] {
		if value, at := actual(c, s.key); value != "" && value != s.value {
			d := staleEntry.Diagnostic(c.Pass, at, "registry.json has %s as this file's %s; expected %s", s.value, s.key, value)
			d.Related = c.Related(filepath.Join(root, "registry.json"), s.at, "the entry")
			c.Pass.Report(d)
		}
	}
}

// statementsIn reads a root's registry once, and gives its statements by each file's path.
func statementsIn(r *catalog.Resolver, root string) map[string][]statement {
	type key string
	return catalog.Memo(r, key(root), func(r *catalog.Resolver) map[string][]statement {
		path := filepath.Join(root, "registry.json")
		if !r.IsFile(path) {
			return nil
		}
		byPath := map[string][]statement{}
		r.Peek(path, func(_ catalog.Place, file *source.File) {
			for _, e := range entriesOf(file.Document) {
				listed := filepath.Join(root, e.path().Text())
				byPath[listed] = append(byPath[listed], statementsOf(e)...)
			}
		})
		return byPath
	})
}

func statementsOf(e entry) (statements []statement) {
	keys := []string{"name"}
	if e.section == schemaSection { // its name is free text
		keys = []string{"namespace", "hasHandlers", "requiredServerParams", "sharedLists"}
	}
	for _, key := range keys {
		v := e.value.Get(key)
		if value := describe(v, ""); value != "" && v.Kind == kindOf(key) {
			statements = append(statements, statement{key, value, v.Head()})
		}
	}
	if e.namespace != "" {
		statements = append(statements, statement{"namespace", source.Quote(e.namespace), e.value.Head()})
	}
	return statements
}

func kindOf(key string) source.Kind {
	switch key {
	case "hasHandlers":
		return source.Bool
	case "requiredServerParams", "sharedLists":
		return source.Array
	}
	return source.String
}

// actual gives what the file itself says for a key of its entry, or "" if that is not known.
func actual(c *expect.Checker, key string) (value string, at source.Span) {
	owner, itemKey := c.Main, ""
	switch {
	case (key == "name") == (c.Kind == catalog.Schema): // the entry is in another section than the file's
		return "", at
	case c.Kind == catalog.List:
		owner = c.Exports.Get("list", "meta")
	case c.Kind == catalog.Agent:
		owner = inventory.Manifest(c.File.File)
	case key == "hasHandlers" && c.Exports.Get("handlers") != nil:
		return "true", c.Exports.Field("handlers").KeySpan
	case key == "hasHandlers" && c.Exports.Lacks("handlers"):
		return "false", owner.Head()
	case key == "sharedLists":
		itemKey = "ref"
	}
	if owner.Lacks(key) && kindOf(key) == source.Array {
		return "[]", owner.Head()
	}
	if v := owner.Get(key); v.Is(kindOf(key)) {
		return describe(v, itemKey), v.Head()
	}
	return "", at
}

// describe writes a value so that it can be compared and shown: an array as a sorted set of strings,
// which are the items or their values for itemKey. It is empty for anything else.
func describe(v *source.Value, itemKey string) string {
	switch {
	case v.Is(source.Bool):
		return strconv.FormatBool(v.Bool)
	case v.Is(source.String):
		return source.Quote(v.Str)
	case !v.Is(source.Array) || v.Open:
		return ""
	}
	set := map[string]bool{}
	for _, item := range v.Items {
		name := cmp.Or(item.Text(), item.Get(itemKey).Text())
		if name == "" {
			return ""
		}
		set[source.Quote(name)] = true
	}
	return "[" + strings.Join(slices.Sorted(maps.Keys(set)), ", ") + "]"
}

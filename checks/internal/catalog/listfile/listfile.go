// Package listfile checks the file of a shared list: the LST rules, and the SEC rules for lists.
package listfile

import (
	"maps"
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a shared list's own file.
var Check = expect.Check("listfile", "checks the file of a shared list", run, []*rules.Rule{
	noList, badName, badVersion, noFields, badField, noEntries, missingValue, wrongType, unresolved, cycle, tooDeep,
	otherExport, otherFileName, undeclaredField, noDescription,
	code, function, arrow, async, template, runtimeName,
}, catalog.List)

func run(c *expect.Checker) {
	checkCode(c)
	c.Exported(noList, "list")
	list := expect.Describe("the list", c.Exports.Get("list"))
	if !c.Is(noList, list, source.Object) {
		return
	}
	for _, export := range c.Exports.Fields {
		if export.Key != "list" {
			c.Reportf(otherExport, export.KeySpan, `the module also exports %s; expected only "list"`, source.Quote(export.Key))
		}
	}
	meta := expect.Describe("meta", c.Required(noList, list, "meta", source.Object))
	checkName(c, meta)
	checkVersion(c, badVersion, meta)
	c.NonBlank(noDescription, meta, "description")
	checkDependencies(c, meta)
	fields := readFields(c, meta)
	for _, entry := range nonEmptyArray(c, noEntries, list, "entries").Elements() {
		if entry := expect.Describe("the entry", entry); c.Is(noEntries, entry, source.Object) {
			fields.check(c, entry)
		}
	}
}

func checkName(c *expect.Checker, meta expect.Object) {
	name := meta.Get("name")
	if !expect.IsCamelCase(name.Text()) {
		c.Wrong(badName, meta, "name", expect.CamelCase)
		return
	}
	dir := filepath.Dir(c.Path)
	if !project.IsListFolder(dir) {
		return
	}
	// Of two lists with one name, FlowMCP loads the one whose file has that name.
	stem := notation.ListStem(name.Str)
	if stem == inventory.Stem(c.Path) {
		return
	}
	for _, other := range folderAt(c.Resolver, dir).byName[name.Str] {
		if other.Path != c.Path {
			d := badName.Diagnostic(c.Pass, name.Span, "the list in %s is also named %s; expected a name of its own", source.Quote(filepath.Base(other.Path)), name)
			d.Related = c.Related(other.Path, other.NameAt, "the other list")
			c.Pass.Report(d)
			return
		}
	}
	c.Reportf(otherFileName, name.Span, "the list %s is in %s, but FlowMCP looks for it in %s", name, source.Quote(filepath.Base(c.Path)), source.Quote(stem+".mjs"))
}

// checkVersion returns the version if it is well formed.
func checkVersion(c *expect.Checker, rule *rules.Rule, o expect.Object) *source.Value {
	if v := o.Get("version"); expect.IsSemver(v.Text()) {
		return v
	}
	c.Wrong(rule, o, "version", `three numbers, such as "1.0.0"`)
	return nil
}

func nonEmptyArray(c *expect.Checker, rule *rules.Rule, o expect.Object, key string) *source.Value {
	array := c.Required(rule, o, key, source.Array)
	if array != nil && !array.Open && len(array.Items) == 0 {
		c.Reportf(rule, array.Head(), "%s is empty; expected at least one", key)
	}
	return array
}

// fields are what meta.fields says about each entry.
type fields struct {
	kinds    map[string]source.Kind // unknown for a field without a valid type
	required []string
	complete bool
}

var kindOfType = map[string]source.Kind{"string": source.String, "number": source.Number, "boolean": source.Bool}

func readFields(c *expect.Checker, meta expect.Object) fields {
	array := nonEmptyArray(c, noFields, meta, "fields")
	f := fields{kinds: map[string]source.Kind{}, complete: array != nil && !array.Open && len(array.Items) > 0}
	for _, item := range array.Elements() {
		field := expect.Object{Value: item, Noun: "the field", Name: item.Get("key").Text(), At: item.Head()}
		c.Is(noFields, field, source.Object)
		key := c.NonEmpty(badField, field, "key")
		kind := kindOfType[c.OneOf(badField, field, "type", "string", "number", "boolean")]
		c.NonBlank(badField, field, "description")
		optional := c.Optional(badField, field, "optional", source.Bool)
		if key == nil {
			f.complete = false
			continue
		}
		if _, repeated := f.kinds[key.Str]; repeated {
			c.Reportf(badField, key.Span, "the field %s is declared twice", key)
			continue
		}
		f.kinds[key.Str] = kind
		if field.Lacks("optional") || optional != nil && !optional.Bool {
			f.required = append(f.required, key.Str)
		}
	}
	return f
}

func (f fields) check(c *expect.Checker, entry expect.Object) {
	// One finding for each entry keeps a list of many fields and many entries linear.
	for _, key := range f.required {
		if v := entry.Get(key); v.Is(source.Null) {
			c.Reportf(missingValue, v.Span, "the entry's %s is null; expected a value, as the field is not optional", source.Quote(key))
			break
		} else if v == nil {
			if !entry.Open {
				c.Reportf(missingValue, entry.At, "the entry has no %s; add it, as the field is not optional", source.Quote(key))
			}
			break
		}
	}
	for _, field := range entry.Fields {
		kind, declared := f.kinds[field.Key]
		switch v := field.Value; {
		case !declared && f.complete:
			typo := c.Typo(field.Key, maps.Keys(f.kinds))
			c.Fixf(undeclaredField, field.KeySpan, expect.RespellKey(c.File, entry.Value, typo), "the field %s is not in meta.fields%s", source.Quote(field.Key), typo)
		case !isData(v) || v.Kind == source.Null || v.Kind == source.Undefined:
		case kind != source.Unknown && v.Kind != kind:
			c.Reportf(wrongType, v.Head(), "the entry's %s is %s; expected %s", source.Quote(field.Key), v, kind)
		}
	}
}

// isData is false for a value that the SEC rules report.
func isData(v *source.Value) bool {
	return v.Kind != source.Unknown && v.Kind != source.Function && v.Kind != source.RegExp
}

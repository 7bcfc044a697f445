// Package lists checks how a schema declares and uses shared lists. Package listfile checks the lists' own files.
package lists

import (
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about the use of shared lists.
var Check = expect.Check("lists", "checks a schema's use of shared lists", run, []*rules.Rule{
	malformed, outsideEnum, undeclared, unknownField, badRef, badVersion, notFound, otherVersion, badFilter, unused, copied, Unchecked, noCondition,
})

type checker struct {
	*expect.Checker
	folder   *listFolder
	declared map[string]*source.Value // each ref, by its file's stem
	complete bool                     // no other list is declared
	used     map[string]bool
}

func run(base *expect.Checker) {
	c := checker{Checker: base, folder: listFolderOf(base), declared: map[string]*source.Value{}, used: map[string]bool{}}
	main := expect.Describe("main", c.Main)
	entries := c.Optional(malformed, main, "sharedLists", source.Array)
	c.complete = main.Lacks("sharedLists") || entries != nil && !entries.Open
	for _, entry := range entries.Elements() {
		c.declaration(expect.Describe("the shared list", entry))
	}
	if len(c.declared) > 0 && c.folder == nil && !c.History {
		c.Reportf(Unchecked, c.Main.Field("sharedLists").KeySpan, "the schema cannot load without its shared lists, and none were found in _lists/ or _shared/")
	}
	for _, tool := range c.Tools {
		c.uses(tool.Parameters)
	}
	for _, resource := range c.Resources {
		for _, query := range resource.Queries {
			c.uses(query.Parameters)
		}
	}
	if len(c.used) < len(c.declared) {
		c.reportUnused()
	}
}

func (c *checker) declaration(entry expect.Object) {
	c.Is(malformed, entry, source.Object)
	ref, version := c.NonEmpty(badRef, entry, "ref"), entry.Get("version")
	number, _, _ := strings.Cut(version.Text(), "-")
	if corrected := expect.NormalizeVersion(number); !expect.IsVersion(number) {
		if corrected != "" && number == version.Str {
			c.Fixf(badVersion, version.Span, c.Rewrite(version, corrected), "version is %s; expected %s", version, source.Quote(corrected))
		} else {
			c.Wrong(badVersion, entry, "version", `three numbers, such as "1.0.0"`)
		}
		version = nil
	}
	var key *source.Value
	if !expect.Absent(entry.Get("filter")) {
		filter := expect.Describe("filter", c.Required(badFilter, entry, "filter", source.Object))
		key = c.NonEmpty(badFilter, filter, "key")
		c.Optional(badFilter, filter, "in", source.Array)
		if key != nil && filter.Lacks("exists") && filter.Lacks("value") && filter.Lacks("in") {
			c.Reportf(noCondition, filter.At, "the filter has none of exists, value and in, so it keeps every entry")
		}
	}
	if ref == nil {
		c.complete = false
		return
	}
	c.declared[notation.ListStem(ref.Str)] = ref
	if c.folder == nil {
		return
	}
	l := c.folder.list(c.Resolver, notation.ListStem(ref.Str))
	switch {
	case l == nil:
		c.Reportf(notFound, ref.Span, "there is no shared list %s; expected the file %s", ref, source.Quote(c.folder.name()+"/"+notation.ListStem(ref.Str)+".mjs"))
		return
	case version != nil && l.version != "" && l.version != version.Str:
		c.Reportf(otherVersion, version.Span, "version is %s; expected %s, the version of the list", version, source.Quote(l.version))
	}
	if key != nil {
		c.field(badFilter, l, key.Str, key.Span)
	}
}

func (c *checker) field(rule *rules.Rule, l *list, field string, at source.Span) {
	if l != nil && l.fields != nil && !l.fields[field] {
		c.Reportf(rule, at, "the shared list has no field %s; %s", source.Quote(field), l.describeFields())
	}
}

func (c *checker) uses(parameters []view.Parameter) {
	for _, p := range parameters {
		primitive := p.Z.Get("primitive")
		c.references(primitive, strings.HasPrefix(primitive.Text(), "enum("))
		c.references(p.Value, false)
		for _, option := range p.Z.Get("options").Elements() {
			// The fix for VAL046 moves these into the enum.
			c.references(option, strings.HasPrefix(option.Text(), "values("))
		}
		for _, item := range p.Z.Get("enum").Elements() {
			c.references(item, true)
		}
		if c.folder != nil {
			c.reportCopy(primitive)
		}
	}
}

// reportCopy reports an enum that spells out the values of a list's field.
func (c *checker) reportCopy(primitive *source.Value) {
	var z notation.Constraint
	z.Type, z.Choices = notation.SplitPrimitive(primitive.Text())
	if !z.HasChoices() {
		return
	}
	if placeholder := c.folder.matchingField(c.Resolver, slices.Collect(z.EachChoice())); placeholder != "" {
		c.Reportf(copied, primitive.Span, "the enum copies %s, and has to be updated by hand when that list changes", source.Quote(placeholder))
	}
}

func (c *checker) references(v *source.Value, inEnum bool) {
	for p := range notation.Placeholders(v.Text()) {
		if !p.IsList() {
			continue
		}
		at, stem := c.Within(v, p.Start, p.End), notation.ListStem(p.Type)
		if c.declared[stem] != nil {
			c.used[stem] = true
		}
		switch {
		case !inEnum:
			c.Reportf(outsideEnum, at, "%s is outside enum(…), where FlowMCP does not fill it", source.Quote(v.Str[p.Start:p.End]))
		case c.declared[stem] == nil && c.complete:
			c.Reportf(undeclared, at, "the list %s is not in sharedLists", source.Quote(p.Type))
		case c.declared[stem] != nil && c.folder != nil:
			c.field(unknownField, c.folder.list(c.Resolver, stem), p.Name, at)
		}
	}
}

func (c *checker) reportUnused() {
	left := maps.Clone(c.declared)
	maps.DeleteFunc(left, func(stem string, _ *source.Value) bool { return c.used[stem] })
	for i := range c.Code.Names {
		name := &c.Code.Names[i]
		// Lists that are passed on whole, or read by a computed key, may be any of them.
		if name.Text == "sharedLists" && name.Member == "" && (name.Role == source.Bound || i > 0 && c.Code.Names[i-1].Member == name.Text) {
			return
		}
		delete(left, notation.ListStem(name.Text))
		if len(left) == 0 {
			return
		}
	}
	for v := range c.Main.All() {
		if v.Kind == source.Unknown {
			return
		}
		for p := range notation.Placeholders(v.Text()) {
			delete(left, notation.ListStem(p.Type))
		}
	}
	for _, ref := range left {
		c.Reportf(unused, ref.Span, "no parameter and no handler uses the list %s", ref)
	}
}

// Package expect holds the helpers that the schema rules share. They require a field of a given
// kind, and report what was found in a consistent format. Nothing here reports a value that is
// unknown, or a key that an open object may have.
package expect

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Checker reports on one file.
type Checker struct {
	*rules.File
	*view.Schema
	Pass *analysis.Pass

	hints        int
	readsURLText *bool
}

// Check makes a check that runs on schemas, or on the given kinds of module.
func Check(name, doc string, run func(*Checker), reports []*rules.Rule, kinds ...catalog.Kind) *rules.Check {
	if kinds == nil {
		kinds = []catalog.Kind{catalog.Schema}
	}
	return &rules.Check{Rules: reports, Kinds: kinds, Analyzer: &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{rules.Input, view.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			run(&Checker{File: rules.FileOf(pass), Schema: view.Of(pass), Pass: pass})
			return nil, nil
		},
	}}
}

// Object is a value whose fields are checked, with its name in messages.
type Object struct {
	*source.Value
	Noun string
	Name string      // follows the noun, if it has one
	At   source.Span // where a missing field is reported
}

// Describe makes an Object of a value without a name, which may be nil.
func Describe(noun string, v *source.Value) Object {
	if v == nil {
		return Object{}
	}
	return Object{Value: v, Noun: noun, At: v.Head()}
}

// Named makes an Object of a tool or a query.
func Named(noun string, t *view.Tool) Object {
	return Object{Value: t.Value, Noun: noun, Name: t.Name, At: t.NameSpan}
}

func (o Object) String() string {
	if o.Name == "" {
		return o.Noun
	}
	return o.Noun + " " + source.Quote(o.Name)
}

// Reportf reports a finding.
func (c *Checker) Reportf(rule *rules.Rule, at source.Span, format string, args ...any) {
	rule.Reportf(c.Pass, at, format, args...)
}

// Fixf reports a finding with its fix, which may be nil.
func (c *Checker) Fixf(rule *rules.Rule, at source.Span, fix []analysis.SuggestedFix, format string, args ...any) {
	d := rule.Diagnostic(c.Pass, at, format, args...)
	d.SuggestedFixes = fix
	c.Pass.Report(d)
}

// Rewrite is the fix that gives a string another text, and nil if that text is empty.
func (c *Checker) Rewrite(v *source.Value, text string) []analysis.SuggestedFix {
	if text == "" {
		return nil
	}
	return c.ReplaceString("write "+source.Quote(text), v, text)
}

// TakesURLApart reports whether code may depend on the text of a URL that FlowMCP builds, as
// struct.url.replace(…) does. No fix may then change the root or a path.
func (c *Checker) TakesURLApart() bool {
	if c.readsURLText == nil {
		c.readsURLText = new(slices.ContainsFunc(c.Code.Names, func(n source.Name) bool { return n.Text == "url" && n.Member != "" }))
	}
	return *c.readsURLText
}

// Wrong reports that a field is missing, or is not what was expected.
func (c *Checker) Wrong(rule *rules.Rule, o Object, key, expected string) {
	if v := o.Get(key); v.Known() {
		c.Reportf(rule, v.Head(), "%s is %s; expected %s", key, v, expected)
	} else if o.Lacks(key) {
		c.Reportf(rule, o.At, "%s has no %s; expected %s", o, key, expected)
	}
}

// Is reports whether a value is of a kind, and reports a finding if it is known not to be.
func (c *Checker) Is(rule *rules.Rule, o Object, kind source.Kind) bool {
	if o.Known() && o.Kind != kind {
		c.Reportf(rule, o.Head(), "%s is %s; expected %s", o, o.Value, kind)
	}
	return o.Is(kind)
}

// Required returns a field if it is of the given kind, and else reports it and returns nil.
func (c *Checker) Required(rule *rules.Rule, o Object, key string, kind source.Kind) *source.Value {
	if v := o.Get(key); v.Is(kind) {
		return v
	}
	c.Wrong(rule, o, key, kind.String())
	return nil
}

// Optional is [Checker.Required] for a field that may be left out.
func (c *Checker) Optional(rule *rules.Rule, o Object, key string, kind source.Kind) *source.Value {
	if o.Get(key) == nil {
		return nil
	}
	return c.Required(rule, o, key, kind)
}

// NonEmpty is [Checker.Required] for a string that is not empty.
func (c *Checker) NonEmpty(rule *rules.Rule, o Object, key string) *source.Value {
	if v := o.Get(key); v.Text() != "" {
		return v
	}
	c.Wrong(rule, o, key, "a string that is not empty")
	return nil
}

// NonBlank is [Checker.Required] for a string that is not blank.
func (c *Checker) NonBlank(rule *rules.Rule, o Object, key string) *source.Value {
	if v := o.Get(key); strings.TrimSpace(v.Text()) != "" {
		return v
	}
	c.Wrong(rule, o, key, "a string that is not blank")
	return nil
}

// Strings checks that a field, if it is there, is an array of strings, and returns the array.
func (c *Checker) Strings(rule *rules.Rule, o Object, key string) *source.Value {
	list := o.Get(key)
	if !list.Is(source.Array) {
		if list != nil {
			c.Wrong(rule, o, key, "an array of strings")
		}
		return nil
	}
	for _, item := range list.Items {
		if item.Known() && item.Kind != source.String {
			c.Reportf(rule, item.Head(), "an item of %s is %s; expected a string", key, item)
		}
	}
	return list
}

// OneOf returns a field's text if it is among the choices, and else reports it and returns "".
// A fixable rule corrects a choice that is in the wrong case.
func (c *Checker) OneOf(rule *rules.Rule, o Object, key string, choices ...string) string {
	v := o.Get(key)
	if slices.Contains(choices, v.Text()) {
		return v.Str
	}
	corrected := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(v.Text())) })
	if corrected >= 0 && rule.Fixable {
		c.Fixf(rule, v.Span, c.Rewrite(v, choices[corrected]), "%s is %s; expected %q", key, v, choices[corrected])
	} else {
		c.Wrong(rule, o, key, Alternatives(choices))
	}
	return ""
}

// Alternatives lists all choices for a message, as in "a", "b" or "c".
func Alternatives(choices []string) string { return enumerate(choices, len(choices), " or ") }

// QuoteAll lists the first few of some words for a message, and counts the rest.
func QuoteAll(words []string) string {
	const most = 8
	return enumerate(words, most, " and ")
}

func enumerate(words []string, most int, conjunction string) string {
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, source.Quote(word))
	}
	if len(words) > most {
		quoted = append(quoted, strconv.Itoa(len(words)-most)+" more")
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + conjunction + quoted[last]
	}
	return strings.Join(quoted, "")
}

// Keys reports each key of an object that is not a known one.
func (c *Checker) Keys(rule *rules.Rule, o Object, known []string) {
	for i := range o.Properties() {
		if field := &o.Fields[i]; !slices.Contains(known, field.Key) {
			c.UnknownKey(rule, o, field, known)
		}
	}
}

// UnknownKey reports one such key.
func (c *Checker) UnknownKey(rule *rules.Rule, o Object, field *source.Field, known []string) {
	typo := c.Typo(field.Key, slices.Values(known))
	c.Fixf(rule, field.KeySpan, RespellKey(c.File, o.Value, typo), "%s has the unknown key %s%s", o, source.Quote(field.Key), typo)
}

// AtMost reports an object with too many entries, at its key in its owner.
func (c *Checker) AtMost(rule *rules.Rule, o Object, key string, limit int) {
	if n := len(o.Get(key).Properties()); n > limit {
		c.Reportf(rule, o.Field(key).KeySpan, "%s has %d %s; expected at most %d", o, n, key, limit)
	}
}

// KeysOf yields the keys of an object.
func KeysOf(v *source.Value) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, field := range v.Properties() {
			if !yield(field.Key) {
				return
			}
		}
	}
}

// Absent reports whether a value is missing or null, which FlowMCP often treats alike.
func Absent(v *source.Value) bool { return v == nil || v.Kind == source.Null }

// IsWhollyKnown reports whether no part of a value needs code to be run.
func IsWhollyKnown(v *source.Value) bool {
	for part := range v.All() {
		if part.Open || !part.Known() {
			return false
		}
	}
	return true
}

// Set returns the strings of an optional array, and whether those are known to be all of its items.
func Set(owner *source.Value, key string) (set map[string]bool, complete bool) {
	list := owner.Get(key)
	complete = notation.IsListed(owner, key)
	for _, item := range list.Elements() {
		if set == nil {
			set = make(map[string]bool, len(list.Items))
		}
		if item.Kind == source.String {
			set[item.Str] = true
		} else {
			complete = false
		}
	}
	return set, complete
}

// Exported reports a module that lacks an export, at an export that may be misnamed.
func (c *Checker) Exported(rule *rules.Rule, name string) {
	if !c.Exports.Lacks(name) {
		return
	}
	for _, export := range c.Exports.Fields {
		if export.Value.Is(source.Object) {
			c.Reportf(rule, ExportName(&export), "the module exports %s; expected an export named %q", source.Quote(export.Key), name)
			return
		}
	}
	c.Reportf(rule, source.Span{}, "the module has no export named %q", name)
}

// ExportName is the span to mark for a finding about an export.
func ExportName(export *source.Field) source.Span {
	at := export.KeySpan
	at.End = min(at.End, max(at.Start+1, export.Value.Span.Start))
	return at
}

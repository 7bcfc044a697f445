// Package changes compares two versions of a schema: the DIF rules.
package changes

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

func init() { change.Compare = compare }

// comparison gathers the changes of one run.
type comparison struct {
	changes      []change.Change
	errors       []error
	selectionsOf func(*change.Schema) []string
	broken       map[folder][]*change.Schema // of the working tree
}

// folder is a namespace's in a catalog.
type folder struct{ catalog, namespace string }

type pair struct{ before, after *version }

// scope compares a schema, or one of its tools.
type scope struct {
	*comparison
	pair
	subject string   // as a message calls it
	names   []string // of the tools and resources that a change in it touches
}

// compare has as few trees in memory as it can: those of one pair, or of the pairs between which tools have moved.
func compare(pairs []change.Pair, selectionsOf func(*change.Schema) []string) ([]change.Change, []error) {
	c := &comparison{selectionsOf: selectionsOf, broken: map[folder][]*change.Schema{}}
	for _, p := range pairs {
		if p.After != nil && p.After.IsBroken {
			in := folder{p.After.Catalog, p.After.Namespace}
			c.broken[in] = append(c.broken[in], p.After)
		}
	}
	m := newMoves()
	for i, p := range pairs {
		if opened := c.open(p); !m.add(i, opened) {
			c.compareGroup([]pair{opened}, m)
		}
	}
	for _, indexes := range m.groups() {
		group := make([]pair, len(indexes))
		for i, index := range indexes {
			group[i] = c.open(pairs[index])
		}
		c.compareGroup(group, m)
	}
	return c.changes, c.errors
}

// open parses a pair, and matches its callables by name.
func (c *comparison) open(p change.Pair) pair {
	opened := pair{c.readVersion(p.Before), c.readVersion(p.After)}
	matchAlike(unmatched(opened.before), unmatched(opened.after), (*callable).String, matchCallables)
	return opened
}

// compareGroup finds each callable that is left in its namespace, then under another name, and compares the pairs.
func (c *comparison) compareGroup(group []pair, m *moves) {
	m.match(group)
	for _, p := range group {
		if p.before != nil && p.after != nil && p.before.tools().isListed() && p.after.tools().isListed() {
			matchAlike(unmatched(p.before), unmatched(p.after), endpointOf, matchCallables)
		}
	}
	for _, p := range group {
		c.scopeOf(p).schema()
	}
}

func (c *comparison) scopeOf(p pair) scope {
	s := scope{comparison: c, pair: p, subject: "the schema"}
	if p.before != nil {
		for _, t := range p.before.callables {
			s.names = append(s.names, t.owner)
		}
	}
	return s
}

func (s scope) report(rule *rules.Rule, at source.Span, format string, args ...any) {
	c := change.Change{Code: rule.Code, At: at, Message: fmt.Sprintf(format, args...), Names: s.names}
	if s.before != nil {
		c.Of, c.In = s.before.schema, s.before.schema
	}
	if s.after != nil {
		c.In = s.after.schema
	}
	s.changes = append(s.changes, c)
}

// canCompare reports whether two values are known throughout. If not, and their code differs, it says so.
func (s scope) canCompare(before, after node, what string) bool {
	return s.require(before.isKnown() && after.isKnown(), before, after, what)
}

// canList is canCompare for the keys or items alone.
func (s scope) canList(before, after node, what string) bool {
	return s.require(before.isListed() && after.isListed(), before, after, what)
}

func (s scope) require(isKnown bool, before, after node, what string) bool {
	if !isKnown && !hasSameCode(before, after) {
		s.report(notCompared, after.at, "the code that gives %s has changed, and only running it would tell how", what)
	}
	return isKnown
}

func (s scope) schema() {
	switch {
	case s.after != nil && s.after.Broken():
		problem := s.after.Problems[0]
		s.report(notCompared, problem.Span, "the file is not compared, as it cannot be parsed: %s", problem.Message)
	case s.before != nil && s.before.Broken():
		var at source.Span
		if s.after != nil {
			at = s.after.main.at
		}
		s.report(notCompared, at, "the file is not compared, as its earlier version cannot be parsed: %s", s.before.Problems[0].Message)
	case s.before == nil:
		s.report(addition, s.after.main.at, "%s is new", s.after.name())
	case s.after == nil:
		s.removedSchema()
	default:
		s.identity()
		if s.require(s.before.main.Known() && s.after.main.Known(), s.before.main, s.after.main, "main") {
			s.keys()
			s.headers()
			s.callables()
		}
	}
}

func (s scope) removedSchema() {
	var lost []string
	for _, t := range s.before.callables {
		if t.other != nil {
			s.moved(t)
		} else if t.name == t.owner {
			lost = append(lost, t.name)
		}
	}
	if len(lost) == 0 {
		s.report(removedSchema, s.before.main.at, "%s is removed", s.before.name())
	} else {
		s.report(removedSchema, s.before.main.at, "%s is removed, and with it %s", s.before.name(), expect.QuoteAll(lost))
	}
}

func (s scope) identity() {
	before, after := s.before.main.get("namespace"), s.after.main.get("namespace")
	isRenamed := s.before.schema.ID != "" && s.after.schema.ID != "" && s.before.schema.ID != s.after.schema.ID
	if s.before.main.Known() && s.after.main.Known() && s.canCompare(before, after, "the namespace") && before.Value != nil && before.Text() != after.Text() {
		s.report(removedSchema, after.mark(), "the namespace was %s and is %s, which renames every tool", before.Value, after.Value)
	}
	if isRenamed {
		s.names = nil // a skill names tools, not files
		s.report(removedSchema, s.after.main.at, "%s is renamed to %s, as a member's id comes from its folder and its file name", s.before.name(), source.Quote(s.after.schema.ID))
	}
}

func (s scope) keys() {
	before, after := s.before.main.get("requiredServerParams"), s.after.main.get("requiredServerParams")
	if !s.canCompare(before, after, "requiredServerParams") {
		return
	}
	for _, key := range after.Elements() {
		if key.Is(source.String) && !s.before.keys.Has(key.Str) {
			s.report(newKey, key.Span, "%s now requires every user to set the key %s", s.subject, key)
		}
	}
	for _, key := range before.Elements() {
		if key.Is(source.String) && !s.after.keys.Has(key.Str) {
			s.report(widerInput, after.at, "%s no longer requires the key %s", s.subject, key)
		}
	}
}

// contrast quotes two values that differ, from near their first difference if a message would cut that off.
func contrast(was, is string) (_, _ string) {
	const shown, lead = 60, 20
	same := 0
	for same < min(len(was), len(is)) && was[same] == is[same] {
		same++
	}
	if same > shown && was != is {
		from := same - lead
		for from > 0 && (notation.IsAlphanumeric(was[from-1]) || strings.IndexByte("_-", was[from-1]) >= 0 || !utf8.RuneStart(was[from])) {
			from-- // a token that is cut would not be masked
		}
		was, is = "…"+was[from:], "…"+is[from:]
	}
	return source.Quote(was), source.Quote(is)
}

// without lists the words that are not among others, each once.
func without(words, others []string) (rest []string) {
	seen := make(map[string]bool, len(others))
	for _, other := range others {
		seen[other] = true
	}
	for _, word := range words {
		if !seen[word] {
			seen[word] = true
			rest = append(rest, word)
		}
	}
	return rest
}

// matchAlike pairs what is gone with what is new, where just one of each has some likeness. An empty one matches nothing.
func matchAlike[T any](gone, added []T, likeness func(T) string, match func(before, after T)) {
	group := func(items []T) map[string][]T {
		groups := map[string][]T{}
		for _, item := range items {
			key := likeness(item)
			groups[key] = append(groups[key], item)
		}
		return groups
	}
	later := group(added)
	for key, earlier := range group(gone) {
		if key != "" && len(earlier) == 1 && len(later[key]) == 1 {
			match(earlier[0], later[key][0])
		}
	}
}

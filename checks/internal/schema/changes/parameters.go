package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// parameter is all the entries of one key. They get one value, which the last z checks.
type parameter struct {
	key     string
	at      source.Span
	z       node
	values  []node // each entry's position
	sends   []sending
	origin  origin
	other   *parameter
	isKnown bool // every location and value is
}

// origin says who gives a parameter its value.
type origin uint8

const (
	fixed     origin = iota // the schema, or a server key
	ambiguous               // a {{NAME}} that nothing fills, and that may be meant for the caller
	caller
)

// readParameters reports whether every parameter's key is known.
func readParameters(t *callable) (all []*parameter, isComplete bool) {
	list := t.get("parameters")
	isComplete = list.isListed()
	byKey := map[string]*parameter{}
	for _, entry := range t.tool.Parameters {
		position := list.item(entry.Entry).get("position")
		key := position.get("key")
		if !key.Is(source.String) {
			isComplete = isComplete && key.isKnown()
			continue
		}
		p := byKey[key.Str]
		if p == nil {
			p = &parameter{key: key.Str, at: key.mark(), isKnown: true}
			byKey[p.key] = p
			all = append(all, p)
		}
		value, location := position.get("value"), position.get("location")
		p.z = list.item(entry.Entry).get("z")
		p.values = append(p.values, position)
		from, isSure := originOf(t, p.key, value.Text())
		p.isKnown = p.isKnown && isSure && value.isKnown() && location.isKnown()
		p.origin = max(p.origin, from)
		p.sends = append(p.sends, sendingOf(location, value))
		slices.SortStableFunc(p.sends, func(a, b sending) int { return strings.Compare(a.location, b.location) })
	}
	return all, isComplete
}

// sending is where one entry goes, and with what value.
type sending struct{ location, value string }

func sendingOf(location, value node) sending {
	sent := sending{cmp.Or(location.Text(), "request"), value.String()}
	if sent.location == "insert" {
		sent.location = "path"
	}
	if value.Is(source.String) {
		sent.value = value.in.keys.Normalize(value.Str)
	} else if value.Is(source.Object) || value.Is(source.Array) {
		hash, _ := source.Hash8(value.Value) // one that is not known is compared by its code
		sent.value += " " + hash
	}
	return sent
}

func (p *parameter) describeSends() string {
	var shown []string
	for _, sent := range p.sends {
		shown = append(shown, source.Quote(sent.value)+" in the "+sent.location)
	}
	return strings.Join(shown, " and ")
}

// originOf is not sure where only the trace could tell, and that has failed.
func originOf(t *callable, key, value string) (_ origin, isSure bool) {
	fill := t.in.keys.Fill(value)
	isTested := func(test *source.Value) bool { return test.Get(key) != nil || test.Get(fill.Name) != nil }
	switch {
	case fill.By == notation.Caller:
		return caller, true
	case fill.By != notation.Nobody || t.in.keys.Open:
		return fixed, true
	case slices.ContainsFunc(t.Get("tests").Elements(), isTested):
		return caller, true
	case !t.tool.Handler.Known():
	case t.in.flow() == nil:
		return ambiguous, false
	case code.HooksOf(t.in.flow(), t.tool).MayRead(key):
		return caller, true
	}
	return ambiguous, true
}

// parameters compares a tool's parameters, and returns the new keys of those that were renamed.
func (s scope) parameters(before, after *callable) (renamed map[string]string) {
	earlier, knewAll := readParameters(before)
	later, knowsAll := readParameters(after)
	earlier = slices.DeleteFunc(earlier, func(p *parameter) bool { return after.pathQuery[p.key] })
	later = slices.DeleteFunc(later, func(p *parameter) bool { return before.pathQuery[p.key] })
	list := after.get("parameters")
	s.require(knewAll && knowsAll, before.get("parameters"), list, "the parameters of "+s.subject)

	match := func(was, is *parameter) { was.other, is.other = is, was }
	matchAlike(earlier, later, func(p *parameter) string { return "key " + p.key }, match)
	if knewAll && knowsAll {
		matchAlike(earlier, later, likenessOf, match)
	}
	renamed = map[string]string{}
	for _, p := range earlier {
		if p.other == nil && knowsAll {
			s.removedParameter(p, list.at)
		} else if p.other != nil {
			renamed[p.key] = p.other.key
			s.parameter(p, p.other)
		}
	}
	for _, p := range later {
		if p.other == nil && knewAll {
			s.addedParameter(p)
		}
	}
	// A query's values fill its question marks in turn.
	kept := slices.DeleteFunc(slices.Clone(later), func(p *parameter) bool { return p.other == nil })
	isInOrder := slices.IsSortedFunc(kept, func(a, b *parameter) int { return slices.Index(earlier, a.other) - slices.Index(earlier, b.other) })
	if after.resource != nil && !isInOrder {
		s.report(changedRequest, list.at, "%s binds its parameters in another order", s.subject)
	}
	return renamed
}

// likenessOf is the same for a caller's parameter under its old and its new key.
func likenessOf(p *parameter) string {
	if p.other != nil || p.origin != caller || !p.isKnown || !p.z.isKnown() {
		return ""
	}
	z := notation.ConstraintOf(p.z.Value)
	return fmt.Sprint(p.sends, z.Type, z.Optional)
}

func (s scope) nameOf(p *parameter) string {
	return "parameter " + source.Quote(p.key) + " of " + s.subject
}

func (s scope) removedParameter(p *parameter, at source.Span) {
	switch {
	case !p.isKnown:
		s.report(notCompared, at, "%s is removed, and only running the code would tell whether a caller gave it", s.nameOf(p))
	case p.origin == caller:
		s.report(removedParameter, at, "%s is removed", s.nameOf(p))
	default:
		s.report(changedRequest, at, "%s no longer sends %s as %s", s.subject, source.Quote(p.key), p.describeSends())
	}
}

func (s scope) addedParameter(p *parameter) {
	switch {
	case !p.isKnown || p.origin == caller && !p.z.isKnown():
		s.report(notCompared, p.at, "%s is new, and only running the code would tell whether a caller must give it", s.nameOf(p))
	case p.origin != caller:
		s.report(changedRequest, p.at, "%s now sends %s as %s", s.subject, source.Quote(p.key), p.describeSends())
	case notation.ConstraintOf(p.z.Value).Optional:
		s.report(addition, p.at, "%s has the new optional parameter %s", s.subject, source.Quote(p.key))
	default:
		s.report(newRequired, p.at, "%s has the new required parameter %s", s.subject, source.Quote(p.key))
	}
}

func (s scope) parameter(before, after *parameter) {
	name := s.nameOf(after)
	if before.key != after.key {
		s.report(removedParameter, after.at, "%s is gone, and seems renamed to %s", s.nameOf(before), source.Quote(after.key))
	}
	if !before.isKnown || !after.isKnown {
		if !slices.EqualFunc(before.values, after.values, hasSameCode) || !hasSameCode(before.z, after.z) {
			s.report(notCompared, after.at, "%s has changed, and only running the code would tell whether a caller gives it", name)
		}
		return
	}
	isSentAlike := slices.Equal(before.sends, after.sends)
	switch {
	case isSentAlike && (before.origin == fixed || after.origin == fixed): // at most a key was declared
	case before.origin == caller && after.origin == fixed:
		s.report(removedParameter, after.at, "%s is no longer set by the caller, and is sent as %s", name, after.describeSends())
	case before.origin == fixed && after.origin == caller:
		s.addedParameter(after)
	default:
		if !isSentAlike {
			was, is := before.describeSends(), after.describeSends()
			if len(before.sends) == 1 && len(after.sends) == 1 && before.sends[0].location == after.sends[0].location {
				was, is = contrast(before.sends[0].value, after.sends[0].value)
			}
			s.report(changedRequest, after.at, "%s was sent as %s and is sent as %s", name, was, is)
		}
		if before.origin != fixed && after.origin != fixed && s.canCompare(before.z, after.z, "the z of "+name) {
			s.constraint(name, before.z, after.z)
		}
	}
}

package changes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

// outputOf gives a tool's output and its schema. An outputSchema counts if it has the form of either.
func outputOf(t *callable) (output, schema node) {
	output = t.get("output")
	if free := t.get("outputSchema"); output.Value == nil && free.Get("schema", "type") != nil {
		output = free
	} else if output.Value == nil && free.Get("type").Is(source.String) && (free.Get("properties") != nil || free.Get("items") != nil) {
		return free, free
	}
	return output, output.get("schema")
}

func (s scope) output(before, after *callable) {
	was, oldSchema := outputOf(before)
	is, newSchema := outputOf(after)
	what := "the output of " + s.subject
	free, now := before.get("outputSchema"), after.get("outputSchema")
	if was.Value == nil && free.Value != nil || is.Value == nil && now.Value != nil && was.Value != nil {
		if s.canCompare(free, now, what) && !hasSameData(free, now) {
			s.report(notCompared, now.at, "the outputSchema of %s has changed or is gone, and cannot be compared, as it is not a JSON Schema", s.subject)
		}
		return
	}
	if !s.canList(was, is, what) {
		return
	}
	if was.Value == nil {
		if is.Value != nil {
			s.report(addition, is.at, "%s now describes its output", s.subject)
		}
		return
	}
	oldMIME, newMIME := was.get("mimeType"), is.get("mimeType")
	if s.canCompare(oldMIME, newMIME, what) && oldMIME.Value != nil && newMIME.Value != nil && !hasSameData(oldMIME, newMIME) {
		s.report(changedOutput, newMIME.mark(), "%s was %s and is %s", what, oldMIME.Value, newMIME.Value)
		return
	}
	s.outputField("", oldSchema, newSchema)
}

// outputField compares the schemas of a field, such as "tides[].height", or of the whole output.
func (s scope) outputField(path string, before, after node) {
	what := "the output of " + s.subject
	if path != "" {
		what = "the output field " + source.Quote(path) + " of " + s.subject
	}
	if !s.canList(before, after, what) || !s.keepsType(what, before, after) {
		return
	}
	s.outputEnum(what, before.get("enum"), after.get("enum"))
	if items := before.get("items"); items.Value != nil || after.get("items").Value != nil {
		s.outputField(path+"[]", items, after.get("items"))
	}
	was, is := before.get("properties"), after.get("properties")
	if !s.canList(was, is, "the fields of "+what) {
		return
	}
	below := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	var removed []string
	for _, field := range was.Properties() {
		if now := is.get(field.Key); now.Value != nil {
			s.outputField(below(field.Key), was.get(field.Key), now)
		} else if was.Get(field.Key) != nil {
			removed = append(removed, below(field.Key))
		}
	}
	if len(removed) > 0 {
		s.report(removedField, is.at, "the output of %s no longer declares %s", s.subject, expect.QuoteAll(removed))
	}
	for _, field := range is.Properties() {
		if was.Get(field.Key) == nil && is.Get(field.Key) != nil {
			s.report(addition, field.KeySpan, "the output of %s has the new field %s", s.subject, source.Quote(below(field.Key)))
		}
	}
}

// outputEnum is silent on a first enum, which only says more about the same field.
func (s scope) outputEnum(what string, before, after node) {
	if len(before.Elements()) == 0 && before.isListed() || !s.canCompare(before, after, "the values of "+what) {
		return
	}
	if !after.Is(source.Array) {
		s.report(changedEnum, after.at, "%s no longer declares its values, and may now have any", what)
		return
	}
	was, is := enumValues(before), enumValues(after)
	switch removed, added := without(was, is), without(is, was); {
	case len(removed) > 0 && len(added) > 0:
		s.report(changedEnum, after.at, "%s is no longer %s, and may now be %s", what, anyOf(removed), anyOf(added))
	case len(removed) > 0:
		s.report(changedEnum, after.at, "%s is no longer %s", what, anyOf(removed))
	case len(added) > 0:
		s.report(changedEnum, after.at, "%s may now also be %s", what, anyOf(added))
	}
}

func enumValues(enum node) (shown []string) {
	for _, v := range enum.Elements() {
		shown = append(shown, v.String())
	}
	return shown
}

// keepsType reports a type that a caller could not have met before, and is false if the fields below are beside the point.
func (s scope) keepsType(what string, before, after node) bool {
	if !s.canCompare(before.get("type"), after.get("type"), what) || !s.canCompare(before.get("nullable"), after.get("nullable"), what) {
		return true
	}
	was, is := typesOf(before), typesOf(after)
	switch added := without(is, was); {
	case len(was) == 0 || len(added) == 0:
		return true
	case slices.Equal(added, []string{"null"}) && len(is) > 1:
		s.report(changedOutput, after.get("nullable").at, "%s may now be null", what)
		return true
	}
	s.report(changedOutput, after.get("type").mark(), "%s had the type %s and has %s", what, expect.QuoteAll(was), expect.QuoteAll(is))
	return false
}

func typesOf(schema node) (types []string) {
	for v := range schema.Get("type").All() {
		if v.Text() == "integer" { // FlowMCP knows only number
			types = append(types, "number")
		} else if v.Text() != "" {
			types = append(types, v.Str)
		}
	}
	if nullable := schema.Get("nullable"); len(types) > 0 && nullable.Is(source.Bool) && nullable.Bool {
		types = append(types, "null")
	}
	return types
}

func anyOf(shown []string) string {
	const most = 6
	if len(shown) > most {
		shown = append(shown[:most:most], fmt.Sprintf("one of %d more", len(shown)-most))
	}
	return strings.Join(shown, " or ")
}

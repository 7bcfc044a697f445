package output

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

var (
	// A field's name has at most one short number. It also needs no escape in a string.
	fieldName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[@$_]{0,2}[A-Za-z][A-Za-z_: -]{0,39}(\d{1,2}[A-Za-z_]{0,20})?$`)
	})
	// A code is such as USD, de, en-GB or b2.
	code = regexp.MustCompile(`^([A-Z]{2,5}|[a-z]{2}([-_][A-Z]{2})?|.*\d.*)$`)
)

// fieldNames lists the keys of some objects, in their order, without those that may be values: the ids,
// dates or symbols by which a map is keyed. When in doubt it leaves a key out, as an undeclared field is no fault.
func (c *corrector) fieldNames(objects []*source.Value) []string {
	objects = slices.DeleteFunc(slices.Clone(objects), func(v *source.Value) bool { return len(v.Fields) == 0 })
	var keys []string
	var values []*source.Value
	count := map[string]int{}
	for _, object := range objects {
		for _, field := range object.Fields {
			if count[field.Key] == 0 {
				keys = append(keys, field.Key)
			}
			count[field.Key]++
			values = append(values, field.Value)
		}
	}
	isValue := func(key string) bool {
		return !fieldName().MatchString(key) || key == "__proto__" || c.Redact(key) != key
	}
	isInput := func(key string) bool { return c.inputs[strings.ToLower(key)] }
	inAll := func(key string) bool { return count[key] >= len(objects) }
	if areAlike(values) {
		const manyKeys = 20
		holdsRecords := len(keys) > 1 && slices.ContainsFunc(values, func(v *source.Value) bool { return len(v.Fields) > 0 })
		allCodes := len(keys) > 1 && !slices.ContainsFunc(keys, func(key string) bool { return !code.MatchString(key) })
		if holdsRecords || allCodes || len(keys) >= manyKeys && values[0].Kind != source.String ||
			slices.ContainsFunc(keys, isValue) || slices.ContainsFunc(keys, isInput) || !slices.ContainsFunc(keys, inAll) {
			return nil
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return isValue(key) || isInput(key) && !inAll(key) })
}

// areAlike is true for what could be the values of a map: they have one type and, if objects, one first key.
func areAlike(values []*source.Value) bool {
	values = present(values)
	return len(values) > 0 && !slices.ContainsFunc(values, func(v *source.Value) bool {
		first := values[0]
		return v.Kind != first.Kind || len(v.Fields) > 0 && len(first.Fields) > 0 && v.Fields[0].Key != first.Fields[0].Key
	})
}

// present leaves out null, and what a cut has hidden.
func present(values []*source.Value) []*source.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *source.Value) bool { return !v.Known() || v.Kind == source.Null })
}

// inputWords gives the strings in a tool's tests, in lower case, with each part of a list such as "usd,eur".
func inputWords(tool *source.Value) map[string]bool {
	words := map[string]bool{}
	for v := range tool.Get("tests").All() {
		for word := range strings.SplitSeq(strings.ToLower(v.Text()), ",") {
			words[strings.TrimSpace(word)] = true
		}
	}
	return words
}

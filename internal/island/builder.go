package island

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
)

// objectBuilder collects fields and keeps the first error.
type objectBuilder struct {
	fields object
	err    error
}

func (b *objectBuilder) encode(value any) []byte {
	data, err := grading.EncodeJSON(value)
	if b.err == nil {
		b.err = err
	}
	return bytes.TrimSpace(data)
}

func (b *objectBuilder) add(name string, value any) {
	b.fields = append(b.fields, field{name, bytes.ReplaceAll(b.encode(value), []byte("\n"), []byte("\n"+indent))})
}

// replace gives the file's next bytes, with the old keys that are not ours, or nil if it says the same already.
func (b *objectBuilder) replace(old object) ([]byte, error) {
	next := withForeign(b.fields, old, nil)
	if b.err != nil || equivalent(next, old) {
		return nil, b.err
	}
	return next.encode(), nil
}

// merge encodes an object and adds the keys of its predecessor that are not ours.
func (b *objectBuilder) merge(value any, old jsontext.Value, owned []string) jsontext.Value {
	fresh, _ := parseObject(b.encode(value))
	previous, _ := parseObject(old) // what is not an object has no keys to keep
	return withForeign(fresh, previous, owned).encode()
}

func withForeign(fresh, old object, owned []string) object {
	merged := slices.Clone(fresh)
	for _, f := range old {
		if fresh.get(f.name) == nil && !slices.Contains(owned, f.name) {
			merged = append(merged, f)
		}
	}
	return merged
}

func byName(value jsontext.Value) map[string]jsontext.Value {
	fields, _ := parseObject(value) // what is not an object has no keys to keep
	values := make(map[string]jsontext.Value, len(fields))
	for _, f := range fields {
		values[f.name] = f.value
	}
	return values
}

// equivalent compares two indexes but for their layout, their order of keys and the time of the rebuild.
func equivalent(next, old object) bool {
	previous := byName(old.encode())
	for _, f := range next {
		was, present := previous[f.name]
		if !present {
			return false
		}
		if (f.name == updatedKey || f.name == generatedKey) && was.Kind() == '"' || bytes.Equal(f.value, was) {
			continue
		}
		var a, b any
		if grading.DecodeJSON(f.value, &a) != nil || grading.DecodeJSON(was, &b) != nil || !reflect.DeepEqual(a, b) {
			return false
		}
	}
	return true
}

package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/source"
)

// FaultKind is the way in which a value breaks a schema.
type FaultKind uint8

// The kinds of fault.
const (
	BadValue FaultKind = iota
	MissingKey
	UnknownKey
)

// Fault is one way in which a value breaks a schema.
type Fault struct {
	Kind FaultKind
	// Path holds the keys and indexes that lead to the fault, a missing or unknown key included.
	Path    []string
	Value   *source.Value // nil for a missing key
	Span    source.Span   // the value, the unknown key, or the brace of the object that lacks one
	Message string
	Meant   string // the key that an unknown one may be a typo of
}

// Validate checks a value against a schema such as "definition" or "index#/$defs/lock". It returns
// one fault for each place, in source order, and none for a value that is unknown.
func Validate(name string, v *source.Value) []Fault {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](compile(name).Validate(plain(v)))
	if !ok {
		return nil
	}
	faults := collect(nil, v, invalid)
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), slices.Compare(a.Path, b.Path), strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(faults, func(a, b Fault) bool { return slices.Equal(a.Path, b.Path) })
}

func collect(faults []Fault, root *source.Value, e *jsonschema.ValidationError) []Fault {
	keyword := path.Base(e.KeywordLocation)
	if (keyword == "anyOf" || keyword == "oneOf") && e.Message != "" {
		if branch := intendedBranch(e); branch != nil {
			return collect(faults, root, branch)
		}
	} else if len(e.Causes) > 0 && keyword != "minContains" {
		for _, cause := range e.Causes {
			faults = collect(faults, root, cause)
		}
		return faults
	}
	at := pointerSteps(e.InstanceLocation)
	v, field := descend(root, at)
	holder, keyword := keywordHolder(e.AbsoluteKeywordLocation)
	switch {
	case !v.Known():
		return faults
	case keyword == "required":
		return appendMissing(faults, at, v, holder)
	case keyword == "additionalProperties" && v.Is(source.Object) && e.Message != "not allowed":
		return appendUnknown(faults, at, v, holder)
	case e.Message == "not allowed" && field != nil:
		return append(faults, Fault{UnknownKey, at, v, field.KeySpan, fmt.Sprintf("%s is not allowed here", label(at)), ""})
	}
	return append(faults, Fault{BadValue, at, v, v.Head(), fmt.Sprintf("%s is %s; expected %s", label(at), describe(v), expected(holder, keyword)), ""})
}

// intendedBranch picks, among alternatives that all failed, the one whose type fits the value and
// which has the fewest faults. It is nil if the value is of none of their types.
func intendedBranch(e *jsonschema.ValidationError) *jsonschema.ValidationError {
	var best *jsonschema.ValidationError
	fewest := 0
	for _, branch := range e.Causes {
		faults, fits := 0, true
		eachLeaf(branch, func(leaf *jsonschema.ValidationError) {
			faults++
			if keyword := path.Base(leaf.KeywordLocation); leaf.InstanceLocation == e.InstanceLocation {
				fits = fits && keyword != "type" && keyword != "enum" && keyword != "const"
			}
		})
		if fits && (best == nil || faults < fewest) {
			best = branch
			fewest = faults
		}
	}
	return best
}

func eachLeaf(e *jsonschema.ValidationError, visit func(*jsonschema.ValidationError)) {
	if len(e.Causes) == 0 {
		visit(e)
	}
	for _, cause := range e.Causes {
		eachLeaf(cause, visit)
	}
}

// The validator gives one error for all missing keys, and one for all unknown ones.

func appendMissing(faults []Fault, at []string, v, schema *source.Value) []Fault {
	for _, key := range schema.Get("required").Elements() {
		if v.Lacks(key.Str) {
			missing := append(slices.Clip(at), key.Str)
			message := label(missing) + " is missing"
			if wanted := schema.Get("properties", key.Str, "x-expected"); wanted != nil {
				message += "; expected " + wanted.Str
			}
			faults = append(faults, Fault{MissingKey, missing, nil, v.Head(), message, ""})
		}
	}
	return faults
}

func appendUnknown(faults []Fault, at []string, v, schema *source.Value) []Fault {
	var unused []string
	for _, property := range schema.Get("properties").Properties() {
		if v.Get(property.Key) == nil && property.Value.Is(source.Object) {
			unused = append(unused, property.Key)
		}
	}
	for _, field := range v.Fields {
		if schema.Get("properties", field.Key) == nil {
			message := "unknown key " + source.Quote(field.Key)
			if len(at) > 0 {
				message += " in " + label(at)
			}
			typo := suggest.Find(field.Key, unused)
			faults = append(faults, Fault{UnknownKey, append(slices.Clip(at), field.Key), field.Value, field.KeySpan, message + typo.String(), typo.Meant})
		}
	}
	return faults
}

func pointerSteps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		if decoded, err := url.PathUnescape(step); err == nil {
			step = decoded
		}
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// descend follows a path, and also returns the field of its last step if that is a key.
func descend(v *source.Value, steps []string) (_ *source.Value, field *source.Field) {
	for _, step := range steps {
		field = v.Field(step)
		if field != nil {
			v = field.Value
		} else if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(v.Elements()) {
			v = v.Items[i]
		} else {
			return nil, nil
		}
	}
	return v, field
}

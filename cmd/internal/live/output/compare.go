package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// The rules on responses. A test that breaks one of the first two does not work.
const (
	ErrorResponse   = "LIV004"
	NothingDeclared = "LIV005"
	WrongType       = "LIV006"
	OutsideEnum     = "LIV007"
	MissingField    = "LIV008"
	SameResponse    = "LIV009"
)

// Warning is a way in which working responses differ from what their tool says.
type Warning struct {
	Rule    string `json:"rule"`
	Field   string `json:"field,omitempty"` // the path of its declaration
	Message string `json:"message"`
}

// Redact removes keys from a response's text, before a message shortens it.
type Redact func(string) string

// Contradiction says how a response has nothing of the declared output, and is empty if it has something.
func (s *Shape) Contradiction(r Response, redact Redact) string {
	if s == nil {
		return ""
	}
	if !s.allowsKind(r.value) {
		return fmt.Sprintf("output.schema declares %s, and the response is %s", s.kind, r.value.Kind)
	}
	if r.value.Kind == source.Object && s.sharesNoField([]*source.Value{r.value}) {
		return fmt.Sprintf("output.schema declares %s, and the response has only %s", s.listFields(), listKeys(r.value, redact))
	}
	items := present(r.value.Items)
	if len(items) == 0 || s.items == nil {
		return ""
	}
	if !slices.ContainsFunc(items, s.items.allowsKind) {
		return fmt.Sprintf("output.schema declares each item as %s, and the response's first is %s", s.items.kind, items[0].Kind)
	}
	if s.items.sharesNoField(items) {
		return fmt.Sprintf("output.schema declares items with %s, and the response's first has only %s", s.items.listFields(), listKeys(items[0], redact))
	}
	return ""
}

// sharesNoField needs one whole object with some field as proof, since a declared field may follow a cut.
func (s *Shape) sharesNoField(values []*source.Value) bool {
	return s.hasFields() && slices.ContainsFunc(values, isWholeRecord) &&
		!slices.ContainsFunc(s.fields, func(f *Shape) bool { return anyHas(values, f.Name) })
}

func isWholeRecord(v *source.Value) bool { return len(v.Fields) > 0 && !v.Open }

func anyHas(values []*source.Value, name string) bool {
	return slices.ContainsFunc(values, func(v *source.Value) bool { return v.Field(name) != nil })
}

func (s *Shape) listFields() string {
	return list(s.fields, func(f *Shape) string { return source.Quote(f.Name) })
}

func listKeys(v *source.Value, redact Redact) string {
	if len(v.Fields) == 0 {
		return v.Kind.String() + " with no field"
	}
	return list(v.Fields, func(f source.Field) string { return source.Quote(redact(f.Key)) })
}

func list[T any](all []T, show func(T) string) string {
	const mostShown = 5
	var shown []string
	for _, one := range all[:min(len(all), mostShown)] {
		shown = append(shown, show(one))
	}
	if len(all) > mostShown {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(all)-mostShown)
	}
	return strings.Join(shown, ", ")
}

// sample is the value that one test had at some place.
type sample struct {
	test  int
	value *source.Value
}

type comparison struct {
	tool     string // quoted
	redact   Redact
	warnings []Warning
}

// Compare gives at most one warning of a rule for each declared field.
func (s *Shape) Compare(tool string, responses []Response, redact Redact) []Warning {
	c := comparison{tool: source.Quote(tool), redact: redact}
	samples := make([]sample, len(responses))
	for i, r := range responses {
		samples[i] = sample{r.Test, r.value}
	}
	c.compare(s, samples)
	return c.warnings
}

func (c *comparison) warn(rule string, s *Shape, format string, args ...any) {
	subject := "the output"
	if s.Path != "" {
		subject = source.Quote(s.Path) + " in the output"
	}
	message := fmt.Sprintf("%s of %s ", subject, c.tool) + fmt.Sprintf(format, args...)
	c.warnings = append(c.warnings, Warning{Rule: rule, Field: s.Path, Message: message})
}

func (c *comparison) compare(s *Shape, samples []sample) {
	if s == nil || len(samples) == 0 {
		return
	}
	c.compareValues(s, samples)
	c.findMissing(s, samples)
	for _, field := range s.fields {
		var values []sample
		for _, parent := range samples {
			if v := parent.value.Get(field.Name); v != nil {
				values = append(values, sample{parent.test, v})
			}
		}
		c.compare(field, values)
	}
	var items []sample
	for _, parent := range samples {
		for _, item := range parent.value.Items {
			items = append(items, sample{parent.test, item})
		}
	}
	c.compare(s.items, items)
}

func (c *comparison) compareValues(s *Shape, samples []sample) {
	first := func(matches func(*source.Value) bool) *sample {
		if i := slices.IndexFunc(samples, func(one sample) bool { return matches(one.value) }); i >= 0 {
			return &samples[i]
		}
		return nil
	}
	if wrong := first(func(v *source.Value) bool { return v.Kind != source.Null && !s.allowsKind(v) }); wrong != nil {
		c.warn(WrongType, s, "is declared as %s, but test %d returns %s", s.kind, wrong.test, wrong.value.Kind)
	} else if null := first(func(v *source.Value) bool { return !s.allowsKind(v) }); null != nil {
		c.warn(WrongType, s, "is declared as %s that is not nullable, but test %d returns null", s.kind, null.test)
	}
	if outside := first(s.isOutsideEnum); outside != nil {
		came := *outside.value
		came.Str = c.redact(came.Str)
		allowed := list(s.enum, func(v source.Value) string { return v.String() })
		c.warn(OutsideEnum, s, "is declared as one of %s, but test %d returns %s", allowed, outside.test, c.redact(came.String()))
	}
}

func (c *comparison) findMissing(s *Shape, samples []sample) {
	values := make([]*source.Value, len(samples))
	for i, one := range samples {
		values[i] = one.value
	}
	for _, field := range s.missingFields(values) {
		c.warn(MissingField, field, "is declared, but no response has it")
	}
}

// missingFields lists the declared fields that no value has. A nested object's fields are often optional,
// so they count only when all are gone.
func (s *Shape) missingFields(values []*source.Value) []*Shape {
	isItem := strings.HasSuffix(s.Path, "[]")
	mayFollowCut := !isItem && slices.ContainsFunc(values, func(v *source.Value) bool { return v.Open })
	if mayFollowCut || !slices.ContainsFunc(values, isWholeRecord) || s.Path != "" && !isItem && !s.sharesNoField(values) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.fields), func(f *Shape) bool { return anyHas(values, f.Name) })
}

// CompareInputs warns if the responses to all of a tool's different inputs are the same.
func CompareInputs(tool string, responses []Response) []Warning {
	differs := func(r Response) bool { return r.text != responses[0].text || r.size != responses[0].size }
	if len(responses) < 2 || slices.ContainsFunc(responses, differs) {
		return nil
	}
	message := fmt.Sprintf("tool %s returns the same response to each of its %d different inputs", source.Quote(tool), len(responses))
	return []Warning{{Rule: SameResponse, Message: message}}
}

package output

import (
	"errors"
	"slices"

	"github.com/flowvet/flowvet/rules/source"
)

// Observed is what one tool's tests returned.
type Observed struct {
	Responses []Response // with HTTP 200
	Redact    Redact
	// Accepted reports whether the user has silenced a warning, so that its declaration stays as it is.
	Accepted func(rule, field string) bool
}

// The reasons for which an output is left as it is.
var (
	errNotData  = errors.New("its responses may be an error or a notice, and not data")
	errNoType   = errors.New("its responses are not all objects, all arrays or all text")
	errComputed = errors.New("the declaration is not written out as a plain object")
	errOlderKey = errors.New("it is declared as outputSchema, the older key; move that to output, or remove it to have one written")
	errShared   = errors.New("the declaration is also used elsewhere, where the same change is not known to be right")
)

type edit struct {
	at   source.Span
	text string
}

// Fix gives a schema's text with one tool's output written or corrected. It copies no value of a response.
// An error says why an output that needs a fix gets none.
func Fix(text, tool string, observed map[string]Observed) (string, error) {
	file := source.Parse(source.Module, text)
	main := file.Exports.Get("main")
	change, err := editFor(file, main.Get("tools", tool), observed[tool])
	if err != nil || change.text == file.Slice(change.at) {
		return text, err
	}
	// Each use of what is edited must be a tool that asks for the same edit.
	uses := countWithin(main, change.at)
	for _, other := range main.Get("tools").Properties() {
		if own := countWithin(other.Value, change.at); own > 0 {
			if same, err := editFor(file, other.Value, observed[other.Key]); err == nil && same == change {
				uses -= own
			}
		}
	}
	if uses > 0 || isReadByHandlers(file, change.at) {
		return text, errShared
	}
	return text[:change.at.Start] + change.text + text[change.at.End:], nil
}

// countWithin counts the objects that are written in a span. A constant counts once for each use.
func countWithin(root *source.Value, at source.Span) (count int) {
	for v := range root.All() {
		if v.Kind == source.Object && at.Contains(v.Span) {
			count++
		}
	}
	return count
}

func isReadByHandlers(file *source.File, at source.Span) bool {
	handlers := file.Exports.Get("handlers")
	return handlers != nil && slices.ContainsFunc(file.Code.In(handlers.Span).Names, func(name source.Name) bool {
		read := name.Value
		if name.Member != "" {
			read = read.Get(name.Member)
		}
		return countWithin(read, at) > 0
	})
}

func editFor(file *source.File, tool *source.Value, observed Observed) (edit, error) {
	if len(observed.Responses) == 0 || tool == nil {
		return edit{}, nil
	}
	if tool.Get("output") == nil && tool.Get("outputSchema") != nil {
		return edit{}, errOlderKey
	}
	shape := Declared(tool)
	values := shape.trustedValues(observed)
	if len(values) == 0 {
		return edit{}, errNotData
	}
	c := newCorrector(file, tool, observed)
	mimeType := map[source.Kind]string{source.Object: "application/json", source.Array: "application/json", source.String: "text/plain"}[commonKind(values)]
	if mimeType == "" {
		return edit{}, errNoType
	}
	if tool.Get("output") == nil {
		return c.addOutput(tool, mimeType, values)
	}
	return c.correctOutput(tool.Get("output"), shape, mimeType, values)
}

// trustedValues are the responses that fit the declaration or, if none does, all of them if they are plainly data.
func (s *Shape) trustedValues(observed Observed) []*source.Value {
	var fitting, others []*source.Value
	for _, r := range observed.Responses {
		switch {
		case !r.value.Known(), s.ReportsFailure(r), isNotice(r.value) && !s.declaresDataOf(r.value):
		case s.Contradiction(r, observed.Redact) == "":
			fitting = append(fitting, r.value)
		default:
			others = append(others, r.value)
		}
	}
	if len(fitting) > 0 || slices.ContainsFunc(others, func(v *source.Value) bool { return !isPlainlyData(v) }) {
		return fitting
	}
	return others
}

func (c *corrector) addOutput(tool *source.Value, mimeType string, values []*source.Value) (edit, error) {
	l := openLiteral(c.file, tool, c.style)
	if l == nil {
		return edit{}, errComputed
	}
	l.set(property{key: "output", properties: []property{c.word("mimeType", mimeType), {key: "schema", properties: c.describe(values, 1)}}})
	return edit{tool.Span, l.String()}, nil
}

func (c *corrector) correctOutput(output *source.Value, shape *Shape, mimeType string, values []*source.Value) (edit, error) {
	schema := output.Get("schema")
	if openLiteral(c.file, schema, c.style) == nil {
		return edit{}, errComputed
	}
	corrected := c.correct(schema, shape, values, 1)
	if shape.allowsKind(values[0]) || output.Get("mimeType").Text() == mimeType {
		return edit{schema.Span, corrected}, nil
	}
	l := openLiteral(c.file, output, c.style)
	if l == nil || !output.Span.Contains(schema.Span) {
		return edit{}, errComputed
	}
	l.replaceValue(output.Field("schema"), corrected)
	l.set(c.word("mimeType", mimeType))
	return edit{output.Span, l.String()}, nil
}

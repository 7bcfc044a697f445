package view

import (
	"slices"

	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// readHandlers gives what a factory returns. Where that is not written out, the trace says which hooks each tool has.
func readHandlers(file *source.File, factory *source.Value) *source.Value {
	written := factory.Returns()
	if written == nil {
		written = &source.Value{Span: factory.Span}
	}
	isUnknown := func(f source.Field) bool { return !f.Value.Known() }
	isComputed := func(f source.Field) bool {
		return notation.IsPartial(f.Value) || slices.ContainsFunc(f.Value.Fields, isUnknown)
	}
	if !notation.IsPartial(written) && !slices.ContainsFunc(written.Fields, isComputed) {
		return written
	}
	return complete(written, trace.Handlers(file))
}

// complete fills the gaps in a value as it is written with what the trace has found.
func complete(written, traced *source.Value) *source.Value {
	switch {
	case !traced.Known() || traced.Open, written.Known() && written.Kind != source.Object:
		return written
	case traced.Kind != source.Object:
		return traced
	}
	for i := range traced.Fields {
		field := &traced.Fields[i]
		// After an unknown spread, what is written may have been replaced.
		if same := written.Field(field.Key); same != nil && !written.Open {
			*field = source.Field{Key: same.Key, KeySpan: same.KeySpan, End: same.End, Value: complete(same.Value, field.Value)}
		}
	}
	if written.Known() {
		traced.Span = written.Span
	}
	return traced
}

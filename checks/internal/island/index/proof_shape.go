package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// proofFaults validates a grade.json. Most of one is answers, of which a whole catalog has only a few
// hundred different ones, so each of those is validated once.
func proofFaults(file *rules.File) faults {
	type key struct{}
	verdicts := catalog.Memo(file.Resolver, key{}, func(*catalog.Resolver) *sync.Map { return new(sync.Map) })
	isInvalid := func(answer *source.Value) bool {
		text := file.Slice(answer.Span)
		verdict, isKnown := verdicts.Load(text)
		if !isKnown {
			verdict = schemas.Validate("proof#/$defs/answer", answer) != nil
			verdicts.Store(strings.Clone(text), verdict)
		}
		return verdict.(bool)
	}
	return schemas.Validate("proof", withoutValidAnswers(file.Document, isInvalid))
}

// withoutValidAnswers gives a value in which each list of answers is empty, unless it has an invalid one.
// It copies what it changes, and every value keeps its place.
func withoutValidAnswers(v *source.Value, isInvalid func(answer *source.Value) bool) *source.Value {
	result := v
	for i, field := range v.Fields {
		var shorter *source.Value
		if answers := field.Value.Items; field.Key == "answers" && len(answers) > 0 && !slices.ContainsFunc(answers, isInvalid) {
			shorter = &source.Value{Kind: source.Array, Span: field.Value.Span}
		} else {
			shorter = withoutValidAnswers(field.Value, isInvalid)
		}
		if shorter == field.Value {
			continue
		}
		if result == v {
			result = new(*v)
			result.Fields = slices.Clone(v.Fields)
		}
		result.Fields[i].Value = shorter
	}
	return result
}

package schemas

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// label writes a path as members[2].schemaId.
func label(path []string) string {
	if len(path) == 0 {
		return "the top-level value"
	}
	var b strings.Builder
	for i, step := range path {
		switch {
		case step != "" && strings.Trim(step, "0123456789") == "":
			b.WriteString("[" + step + "]")
		case step == "" || len(step) > 40 || strings.ContainsFunc(step, func(r rune) bool { return r <= ' ' || r == '.' || r > '~' }):
			b.WriteString("[" + source.Quote(step) + "]")
		case i > 0:
			b.WriteString("." + step)
		default:
			b.WriteString(step)
		}
	}
	return b.String()
}

func describe(v *source.Value) string {
	switch {
	case v.Kind == source.Array && len(v.Items) == 0:
		return "an empty array"
	case v.Kind == source.Object && len(v.Fields) == 0:
		return "an empty object"
	}
	return v.String()
}

var limitPhrases = map[string]string{
	"minLength": "at least %s characters", "maxLength": "at most %s characters",
	"minItems": "at least %s items", "maxItems": "at most %s items",
	"minProperties": "at least %s keys", "maxProperties": "at most %s keys",
	"minimum": "at least %s", "maximum": "at most %s",
	"exclusiveMinimum": "more than %s", "exclusiveMaximum": "less than %s",
	"pattern": "text that matches %s", "format": "text in the format %s", "const": "%s",
}

// expected says what a subschema wanted, where its keyword failed.
func expected(schema *source.Value, keyword string) string {
	if phrase := schema.Get("x-expected"); phrase != nil {
		return phrase.Str
	}
	rule := schema.Get(keyword)
	if phrase, ok := limitPhrases[keyword]; ok {
		return fmt.Sprintf(phrase, rule)
	}
	choices := rule.Elements()
	if rule.Is(source.String) {
		choices = []*source.Value{rule}
	}
	var words []string
	for _, choice := range choices {
		switch {
		case keyword == "enum":
			words = append(words, choice.String())
		case keyword == "type":
			words = append(words, withArticle(choice.Str))
		case choice.Get("enum") != nil:
			words = append(words, expected(choice, "enum"))
		case choice.Get("type") != nil:
			words = append(words, expected(choice, "type"))
		}
	}
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " or " + words[n-1]
	} else if n == 1 {
		return words[0]
	}
	return "a value that passes the schema's " + keyword
}

func withArticle(jsonType string) string {
	switch jsonType {
	case "null":
		return jsonType
	case "object", "array", "integer":
		return "an " + jsonType
	}
	return "a " + jsonType
}

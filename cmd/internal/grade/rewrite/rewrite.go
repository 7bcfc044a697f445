// Package rewrite puts an evaluator's text into an About or a skill's module, as data and nothing else.
package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules/source"
)

// ErrNoPlace means that a module's content cannot be replaced without changing something else.
var ErrNoPlace = errors.New("its content cannot be replaced on its own; write it as one string in the skill")

// Plain gives a text without a BOM, and with LF as its only line ending.
func Plain(text string) string {
	return strings.ReplaceAll(lineends.Plain(text), "\r", "\n")
}

// About gives the About's file with a new text. It keeps the file's BOM and line endings.
func About(file, text string) string {
	text = withLineEndingsOf(file, strings.TrimRight(Plain(text), "\n")+"\n")
	if strings.HasPrefix(file, lineends.BOM) {
		return lineends.BOM + text
	}
	return text
}

// Skill gives a skill's module with a new content. The text takes the place of the expression that gave the
// old one, which may be a constant's. If another key uses that constant, it takes the property's place instead.
func Skill(module, text string) (string, error) {
	text = Plain(text)
	old := source.Parse(source.Module, module)
	field := old.Exports.Get("skill").Field("content")
	if field == nil {
		return "", ErrNoPlace
	}
	literal := withLineEndingsOf(module, templateLiteral(text))
	for _, edited := range []string{
		module[:field.Value.Span.Start] + literal + module[field.Value.Span.End:],
		module[:field.KeySpan.Start] + "content: " + literal + module[field.End:],
	} {
		if differsInContentOnly(old, source.Parse(source.Module, edited), text) {
			return edited, nil
		}
	}
	return "", ErrNoPlace
}

func withLineEndingsOf(file, text string) string {
	if strings.Contains(file, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// templateLiteral escapes what would end the literal or run as code, and what a reviewer could not see.
func templateLiteral(text string) string {
	var literal strings.Builder
	for i, r := range text {
		switch {
		case r == '`', r == '\\', strings.HasPrefix(text[i:], "${"):
			literal.WriteString(`\` + string(r))
		case r != '\n' && r != '\t' && !unicode.IsGraphic(r):
			fmt.Fprintf(&literal, `\u{%X}`, r)
		default:
			literal.WriteRune(r)
		}
	}
	return "`" + literal.String() + "`"
}

// differsInContentOnly reads the edited module again, so that the result does not rest on the spans or the escaping.
func differsInContentOnly(old, edited *source.File, text string) bool {
	skill := edited.Exports.Get("skill")
	if edited.Broken() || skill.Get("content").Text() != text || len(edited.Comments) > len(old.Comments) {
		return false
	}
	return slices.EqualFunc(old.Exports.Get("skill").Properties(), skill.Properties(), func(a, b source.Field) bool {
		return a.Key == b.Key && (a.Key == "content" || sameValue(a.Value, b.Value))
	})
}

func sameValue(a, b *source.Value) bool {
	sameField := func(x, y source.Field) bool { return x.Key == y.Key && sameValue(x.Value, y.Value) }
	sameScalar := a.Kind == b.Kind && a.Str == b.Str && a.String() == b.String()
	return sameScalar && slices.EqualFunc(a.Items, b.Items, sameValue) && slices.EqualFunc(a.Fields, b.Fields, sameField)
}

package trace

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file works out the short strings that code makes of names, such as `get${ kind }` or name.startsWith( 'list' ).

const maxNameLength = 128

func (v *value) isName() bool {
	return v.kind == text && v.exact && len(v.word) <= maxNameLength && utf8.RuneCountInString(v.word) == len(v.word)
}

// followedBy joins two names. The result is unknown unless both are.
func (v value) followedBy(next value) value {
	if !v.isName() || !next.isName() {
		return value{}
	}
	return exactString(v.word + next.word)
}

// spelled gives a string its text, if that is a known name.
func (v value) spelled(name value) value {
	if name.isName() {
		v.exact, v.word = true, name.word
	}
	return v
}

// nameMethod follows a string's method, if the string and the arguments are known.
func nameMethod(name *value, method string, e *ast.CallExpression, arguments []value) (_ value, known bool) {
	first := itemAt(arguments, 0)
	if len(arguments) == 1 && first.isName() {
		if search := searches[method]; search != nil && name.isName() {
			return exactBool(search(name.word, first.word)), true
		}
		if pattern := plainPattern(e.Callee); pattern != nil {
			return exactBool(pattern.MatchString(first.word)), true
		}
	}
	if !name.isName() {
		return value{}, false
	}
	switch method {
	case "toUpperCase":
		name.word = strings.ToUpper(name.word)
	case "toLowerCase":
		name.word = strings.ToLower(name.word)
	case "slice":
		start, end, known := bounds(e.ArgumentList, len(name.word))
		name.word = name.word[start:end]
		return *name, known
	case "charAt":
		if len(e.ArgumentList) != 1 {
			return value{}, false
		}
		return letterOf(*name, e.ArgumentList[0])
	default:
		return value{}, false
	}
	return *name, true
}

func (t *tracer) split(names value, arguments []value) (_ value, known bool) {
	if len(arguments) != 1 || !arguments[0].isName() {
		return value{}, false
	}
	var items []value
	for name := range strings.SplitSeq(names.word, arguments[0].word) {
		items = append(items, exactString(name))
	}
	return t.newList(items), true
}

var searches = map[string]func(text, part string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "includes": strings.Contains}

func letterOf(name value, position ast.Node) (_ value, known bool) {
	e, _ := position.(ast.Expression)
	i, known := integerOf(e)
	if !known || !name.isName() || i < 0 || i >= len(name.word) {
		return value{}, false
	}
	name.word = name.word[i : i+1]
	return name, true
}

// plainPattern gives the pattern of /^list/.test, if it is of words and alternatives, which Go reads as JavaScript does.
func plainPattern(callee ast.Expression) *regexp.Regexp {
	member, ok := tree.Unwrap(callee).(*ast.DotExpression)
	if !ok || member.Identifier.Name != "test" {
		return nil
	}
	literal, ok := member.Left.(*ast.RegExpLiteral)
	if !ok || literal.Flags != "" || len(literal.Pattern) > maxNameLength || strings.ContainsAny(literal.Pattern, `\[{.`) {
		return nil
	}
	pattern, _ := regexp.Compile(literal.Pattern) // nil if Go cannot read it
	return pattern
}

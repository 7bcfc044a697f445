package listfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// dataNames are the globals that plain data may be written with.
var dataNames = []string{"undefined", "NaN", "Infinity", "Object", "JSON"}

// codeFinder reports what is not data in a module that parses.
type codeFinder struct {
	*expect.Checker
	bare        string // the text, with spaces in place of its comments
	hasReported bool
}

func checkCode(c *expect.Checker) {
	bare := []byte(c.Text)
	for _, comment := range c.Comments {
		copy(bare[comment.Start:], strings.Repeat(" ", comment.End-comment.Start))
	}
	f := &codeFinder{Checker: c, bare: string(bare)}
	for _, in := range c.Code.Imports {
		f.report(runtimeName, in.Span.Start, min(in.Span.Start+len("import"), len(c.Text)), "an import")
	}
	for _, name := range c.Code.Names {
		if name.Role == source.Free && !slices.Contains(dataNames, name.Text) {
			f.report(runtimeName, name.Span.Start, name.Span.End, "the global "+source.Quote(name.Text))
		}
	}
	f.scan(0, false)
	list := c.Exports.Get("list")
	// A value that is not data most likely comes from code that is already reported.
	if f.hasReported {
		return
	}
	for v := range list.All() {
		switch at := v.Head(); v.Kind {
		case source.Function:
			f.report(function, at.Start, at.End, "a function")
		case source.Unknown:
			f.report(code, at.Start, at.End, "a value that is computed by code")
		default:
		}
	}
	if calls := tree.Open(c.Syntax).Marks[tree.Call]; !f.hasReported && len(calls) > 0 {
		f.report(code, calls[0], calls[0]+1, "a call")
	}
}

func (f *codeFinder) report(rule *rules.Rule, start, end int, what string) {
	f.hasReported = true
	f.Reportf(rule, source.Span{Start: start, End: end}, "the list's file has %s; expected only plain data", what)
}

// scan finds the syntax that the parsed values do not show, such as a function that nothing uses.
// In a template's expression, it returns after the closing brace.
func (f *codeFinder) scan(i int, inTemplate bool) int {
	text, depth := f.bare, 0
	for i < len(text) {
		switch c, rest := text[i], text[i:]; {
		case c == '\'' || c == '"' || c == '`':
			i = f.skipString(i)
		case strings.HasPrefix(rest, "#!"):
			line, _, _ := strings.Cut(rest, "\n")
			i += len(line)
		case c == '/': // only a parser could tell where this ends
			f.report(code, i, i+1, "a division or a regular expression")
			return len(text)
		case strings.HasPrefix(rest, "=>"):
			f.report(arrow, i, i+2, "an arrow function")
			i += 2
		case wordLength(rest) > 0:
			i = f.word(i)
		case c == '}' && depth == 0 && inTemplate:
			return i + 1
		case c == '{':
			depth++
			i++
		case c == '}':
			depth--
			i++
		default:
			_, size := utf8.DecodeRuneInString(rest)
			i += size
		}
	}
	return i
}

func (f *codeFinder) skipString(start int) int {
	text, quote := f.bare, f.bare[start]
	i := start + 1
	for i < len(text) && text[i] != quote {
		switch {
		case text[i] == '\\':
			i += 2
		case quote == '`' && strings.HasPrefix(text[i:], "${"):
			f.report(template, i, i+2, "a template with an expression")
			i = f.scan(i+2, true)
		default:
			i++
		}
	}
	return i + 1
}

// word reports a keyword, and returns where the word ends.
func (f *codeFinder) word(start int) int {
	text := f.bare
	end := start + wordLength(text[start:])
	var rule *rules.Rule
	switch text[start:end] {
	case "function", "class":
		rule = function
	case "async", "await":
		rule = async
	case "if", "for", "while", "switch", "try", "throw":
		rule = code
	default:
		return end
	}
	isProperty := len(f.Code.In(source.Span{Start: start, End: end}).Names) > 0
	isKey := strings.HasPrefix(strings.TrimLeftFunc(text[end:], unicode.IsSpace), ":")
	if !isProperty && !isKey {
		f.report(rule, start, end, "the keyword "+text[start:end])
	}
	return end
}

func wordLength(text string) int {
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }
	return len(text) - len(strings.TrimLeftFunc(text, isInWord))
}

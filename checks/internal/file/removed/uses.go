package removed

import (
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// uses keeps the mentions that load a schema, and drops those that only name one in prose.
func uses(name, text string) []source.Span {
	switch filepath.Ext(name) {
	case ".json":
		return usesInJSON(name, text)
	case ".md":
		return nil
	case ".go":
		return usesInGo(text)
	case ".mjs", ".js", ".cjs", ".ts", ".mts":
		return usesInLines(text, "//", source.Parse(source.Module, text).Comments)
	}
	return usesInLines(text, "#", nil)
}

func usesInJSON(name, text string) (found []source.Span) {
	file := source.Parse(source.JSON, text)
	add := func(v *source.Value) {
		if v.Is(source.String) {
			found = append(found, mentions(file.Slice(v.Span), v.Span.Start)...)
		}
	}
	for v := range file.Document.All() {
		add(v.Get("$schema"))
		add(v.Get("$ref"))
	}
	if name == "package.json" {
		for _, script := range file.Document.Get("scripts").Properties() {
			add(script.Value)
		}
	}
	return found
}

func usesInGo(text string) (found []source.Span) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for {
		at, kind, literal := s.Scan()
		start := file.Offset(at)
		switch {
		case kind == token.EOF:
			return found
		case kind == token.STRING && !isProse(literal), kind == token.COMMENT && strings.HasPrefix(literal, "//go:"):
			found = append(found, mentions(text[start:min(start+len(literal), len(text))], start)...)
		}
	}
}

// isProse treats a string of several words as a message, unless it has a flag, as a command does.
func isProse(text string) bool {
	words := strings.Fields(text)
	return len(words) > 2 && !slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 && word[0] == '-' })
}

// usesInLines reads shell, Python, YAML and the like, for which there is no parser here.
func usesInLines(text, commentMark string, comments []source.Span) (found []source.Span) {
	const maxContext = 400 // of a line, to either side
	for _, at := range mentions(text, 0) {
		before, after := text[max(0, at.Start-maxContext):at.Start], text[at.End:min(len(text), at.End+maxContext)]
		before = before[strings.LastIndexAny(before, "\r\n")+1:]
		after, _, _ = strings.Cut(after, "\n")
		_, inComment := slices.BinarySearchFunc(comments, at, func(comment, at source.Span) int {
			if comment.Contains(at) {
				return 0
			}
			return comment.Start - at.Start
		})
		if !inComment && !isOnlyMention(before, after, commentMark) {
			found = append(found, at)
		}
	}
	return found
}

func isOnlyMention(before, after, commentMark string) bool {
	line := strings.TrimLeft(before, " \t-")
	if strings.Contains(line, "$schema") || strings.Contains(line, "$ref") {
		return false
	}
	for _, start := range []string{commentMark, "*", "/*", "name:", "description:", "title:", "echo ", "rm ", "git rm ", `"""`} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	if strings.Contains(line, " "+commentMark+" ") {
		return true
	}
	// Inside a quoted string, it is the string that counts.
	if open := strings.LastIndexAny(line, "'\"`"); open >= 0 && strings.Count(line, line[open:open+1])%2 == 1 {
		rest, _, _ := strings.Cut(after, line[open:open+1])
		return isProse(line[open+1:] + "name" + rest)
	}
	return false
}

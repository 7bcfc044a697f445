// Package source turns the bytes of a module, a JSON file or a Markdown file into values with
// byte spans. Modules are read, never run: what only running them would tell is [Unknown].
package source

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/secret"
)

// MaxFileSize is the size, in bytes, of the largest file that is read.
const MaxFileSize = 8 << 20

const (
	maxDepth = 256
	maxNodes = 1_000_000
	bom      = "\ufeff"
)

// Span is a half-open range of byte offsets in a file.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Format is the language of a file.
type Format uint8

// The formats that [Parse] reads. A PlainText file has text and nothing else.
const (
	PlainText Format = iota
	Module
	JSON
	Markdown
)

// File is a parsed file. One that is [File.Broken] has only its text and its problem.
// Its methods accept nil, which stands for a file that could not be read.
type File struct {
	Text     string
	Problems []Problem

	Document *Value    // JSON: the document
	Exports  *Value    // module: an object with a field for each export
	Code     Code      // module: what its code mentions
	Comments []Span    // module
	Headings []Heading // Markdown

	// Syntax and Secrets are opaque. Only flowvet's own packages can read them.
	Syntax  tree.Handle
	Secrets secret.Cache

	memory *builder
}

// ProblemKind says what kept a file from being read cleanly.
type ProblemKind uint8

// The first two leave a file broken.
const (
	SyntaxError ProblemKind = iota + 1
	Unreadable              // past a limit, or not text
	DuplicateKey
	DuplicateHandler // a duplicate key in what an exported function returns
)

// Problem is a fault met while reading.
type Problem struct {
	Kind    ProblemKind
	Span    Span
	Message string
	Earlier Span // of a duplicate key: the one that it overrides
}

// Parse reads text in the given format. It never fails: see [File.Problems].
func Parse(format Format, text string) *File {
	f := &File{Text: text}
	problem := checkText(text)
	if problem == nil {
		switch format {
		case Module:
			problem = readModule(f, true)
		case JSON:
			problem = readJSON(f)
		case Markdown:
			problem = readMarkdown(f)
		case PlainText:
		}
	}
	if problem != nil {
		problem.Span = clamp(text, problem.Span)
		return &File{Text: text, Problems: []Problem{*problem}}
	}
	return f
}

// Broken reports whether the file could not be read at all.
func (f *File) Broken() bool {
	return f == nil || len(f.Problems) > 0 && f.Problems[0].Kind <= Unreadable
}

// Recycle hands the file's memory to later parses, which is far cheaper than collecting it.
// After it, nothing may use the file, its values or its code. Strings taken from them stay valid.
// Call it only on a file that you got from [Parse] yourself, never on one from a pass or a resolver.
func (f *File) Recycle() {
	if f == nil {
		return
	}
	if f.memory != nil {
		f.memory.recycle(f.Code)
	}
	*f = File{}
}

// Slice returns the text of a span.
func (f *File) Slice(s Span) string {
	if f == nil {
		return ""
	}
	return f.Text[s.Start:s.End]
}

// Within returns the span of the bytes [start, end) of a string value's text. Where the value is
// not spelled out in the file as it reads (it has escapes, or is built), that is the whole value.
func (f *File) Within(v *Value, start, end int) Span {
	if v == nil {
		return Span{}
	}
	if raw := f.Slice(v.Span); len(raw) == len(v.Str)+2 && strings.IndexByte("'\"`", raw[0]) >= 0 && raw[0] == raw[len(raw)-1] {
		if raw[1+start:1+end] == v.Str[start:end] {
			return Span{v.Span.Start + 1 + start, v.Span.Start + 1 + end}
		}
	}
	return v.Span
}

func checkText(text string) *Problem {
	switch {
	case len(text) > MaxFileSize:
		return unreadable(Span{}, "the file is larger than the limit of %d MiB", MaxFileSize>>20)
	case looksLikeUTF16(text):
		return unreadable(Span{}, "the file is saved as UTF-16, which FlowMCP cannot load; save it as UTF-8")
	case strings.IndexByte(text[:min(len(text), 8000)], 0) >= 0:
		return unreadable(Span{}, "the file is binary: it holds a NUL byte; expected UTF-8 text")
	case utf8.ValidString(text):
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return unreadable(Span{at, at + 1}, "byte 0x%02X is not valid UTF-8; save the file as UTF-8", text[at])
		}
		at += size
	}
}

func looksLikeUTF16(text string) bool {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true
	}
	if len(text) < 4 {
		return false
	}
	printable := func(c byte) bool { return c >= '\t' && c < 0x7f }
	return text[0] == 0 && text[2] == 0 && printable(text[1]) && printable(text[3]) ||
		text[1] == 0 && text[3] == 0 && printable(text[0]) && printable(text[2])
}

func unreadable(at Span, format string, args ...any) *Problem {
	return &Problem{Kind: Unreadable, Span: at, Message: fmt.Sprintf(format, args...)}
}

func tooDeep(at int) *Problem {
	return unreadable(Span{at, at + 1}, "nesting is deeper than the limit of %d levels", maxDepth)
}

// syntaxError marks the word or the one character at an offset.
func syntaxError(text string, at int, message string) *Problem {
	at = max(0, min(at, len(text)))
	end := at
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	if end == at && end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	return &Problem{Kind: SyntaxError, Span: Span{at, end}, Message: message}
}

// clamp keeps a span inside the text, and off the middle of a character.
func clamp(text string, s Span) Span {
	s.Start = max(0, min(s.Start, len(text)))
	s.End = max(s.Start, min(s.End, len(text)))
	for s.Start > 0 && s.Start < len(text) && !utf8.RuneStart(text[s.Start]) {
		s.Start--
	}
	for s.End < len(text) && s.End > s.Start && !utf8.RuneStart(text[s.End]) {
		s.End++
	}
	return s
}

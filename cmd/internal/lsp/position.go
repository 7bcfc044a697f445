package lsp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flowvet/flowvet/rules/source"
)

const bom = "\ufeff"

// encoding is the unit of a position's character.
type encoding string

const (
	utf8Units  encoding = "utf-8"
	utf16Units encoding = "utf-16"
	utf32Units encoding = "utf-32"
)

func (e encoding) known() bool { return e == utf8Units || e == utf16Units || e == utf32Units }

func (e encoding) width(r rune) int {
	switch e {
	case utf8Units:
		return utf8.RuneLen(r)
	case utf16Units:
		return utf16.RuneLen(r)
	}
	return 1
}

// mapper converts between a text's byte offsets and the client's positions. Editors hide a file's
// BOM, so it takes a column only where the client itself sent it.
type mapper struct {
	text     string
	lines    *source.Lines
	encoding encoding
	bomWidth int
}

func newMapper(text string, e encoding, showsBOM bool) *mapper {
	m := &mapper{text: text, lines: source.NewLines(text), encoding: e}
	if showsBOM && strings.HasPrefix(text, bom) {
		m.bomWidth = e.width('\ufeff')
	}
	return m
}

func (m *mapper) position(offset int) position {
	p := m.lines.Position(offset)
	character := p.UTF16Column - 1
	switch m.encoding {
	case utf8Units:
		character = p.Offset - m.lines.Line(p.Line).Start
	case utf32Units:
		character = p.Column - 1
	}
	if p.Line == 1 {
		character += m.bomWidth
	}
	return position{uint32(p.Line - 1), uint32(character)}
}

func (m *mapper) textRange(start, end int) textRange {
	return textRange{m.position(start), m.position(end)}
}

// offset moves a position past the end of a line or of the text to that end, and one inside a
// character to its start.
func (m *mapper) offset(p position) int {
	if int64(p.Line) >= int64(m.lines.Count()) {
		return len(m.text)
	}
	line := m.lines.Line(int(p.Line) + 1)
	if p.Line == 0 && m.bomWidth > 0 {
		line.Start = 0
	}
	left := int64(p.Character)
	for i, r := range m.text[line.Start:line.End] {
		left -= int64(m.encoding.width(r))
		if left < 0 {
			return line.Start + i
		}
	}
	return line.End
}

func (m *mapper) span(r textRange) source.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

// lineBreak is the one that the text uses first.
func (m *mapper) lineBreak() string {
	if m.lines.Count() == 1 {
		return "\n"
	}
	return m.text[m.lines.Line(1).End:m.lines.Line(2).Start]
}

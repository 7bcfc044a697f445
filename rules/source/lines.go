package source

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Position is a place in a file. Lines and columns start at 1, and a BOM takes no column.
type Position struct {
	Offset      int // in bytes, from 0
	Line        int
	Column      int // in code points
	UTF16Column int
}

// Lines turns byte offsets into positions. LF, CRLF and a lone CR each end a line.
// It is not safe for concurrent use.
type Lines struct {
	text            string
	starts          []int32 // half the memory of int, and a file is far smaller than that allows
	hasCR, complete bool
	// marks[i] is the width of text[:i*markEvery], which keeps columns cheap on a very long line.
	marks []width
}

const markEvery = 256

type width struct{ points, units int }

// NewLines indexes a text, as far as it is asked about.
func NewLines(text string) *Lines {
	first := len(text) - len(strings.TrimPrefix(text, bom))
	return &Lines{text: text, starts: append(make([]int32, 0, 128), int32(first)), hasCR: strings.IndexByte(text, '\r') >= 0}
}

func (l *Lines) lastStart() int { return int(l.starts[len(l.starts)-1]) }

// scan finds the start of one more line, if there is one.
func (l *Lines) scan() bool {
	if l.complete {
		return false
	}
	at := l.lastStart()
	var next int
	if l.hasCR {
		next = strings.IndexAny(l.text[at:], "\r\n")
	} else {
		next = strings.IndexByte(l.text[at:], '\n')
	}
	l.complete = next < 0
	if l.complete {
		return false
	}
	at += next + 1
	if l.hasCR && strings.HasPrefix(l.text[at-1:], "\r\n") {
		at++
	}
	l.starts = append(l.starts, int32(at))
	return true
}

func (l *Lines) scanPast(offset int) {
	for more := true; more && l.lastStart() <= offset; {
		more = l.scan()
	}
}

// Count is the number of lines. Text that ends in a line break has an empty last line.
func (l *Lines) Count() int {
	l.scanPast(len(l.text))
	return len(l.starts)
}

// Line returns the span of a line without its line break.
func (l *Lines) Line(line int) Span {
	for more := true; more && len(l.starts) <= line; {
		more = l.scan()
	}
	start := int(l.starts[line-1])
	if line == len(l.starts) {
		return Span{start, len(l.text)}
	}
	return Span{start, start + len(strings.TrimRight(l.text[start:l.starts[line]], "\r\n"))}
}

// Position locates an offset. One outside the text is moved to its nearest end.
func (l *Lines) Position(offset int) Position {
	offset = max(int(l.starts[0]), min(offset, len(l.text)))
	l.scanPast(offset)
	line, _ := slices.BinarySearch(l.starts, int32(offset+1))
	start := int(l.starts[line-1])
	var w width
	if offset-start <= 4*markEvery {
		w = w.plus(l.text[start:offset])
	} else {
		from, to := l.widthBefore(start), l.widthBefore(offset)
		w = width{to.points - from.points, to.units - from.units}
	}
	return Position{Offset: offset, Line: line, Column: w.points + 1, UTF16Column: w.units + 1}
}

func (l *Lines) widthBefore(offset int) width {
	if l.marks == nil {
		l.marks = []width{{}}
	}
	mark := offset / markEvery
	for n := len(l.marks); n <= mark; n++ {
		l.marks = append(l.marks, l.marks[n-1].plus(l.text[(n-1)*markEvery:n*markEvery]))
	}
	return l.marks[mark].plus(l.text[mark*markEvery : offset])
}

// plus counts first bytes, so text may be cut in the middle of a character.
func (w width) plus(text string) width {
	for i := range len(text) {
		if c := text[i]; utf8.RuneStart(c) {
			w.points++
			w.units++
			if c >= 0xF0 {
				w.units++
			}
		}
	}
	return w
}

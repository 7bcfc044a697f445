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
	text  string
	hasCR bool
	// blocks[i] is the line that holds the offset i*blockSize. To count the line breaks of a block is
	// far quicker than to find each.
	blocks []lineStart
	// marks[i] is the width of text[:i*markEvery], which keeps columns cheap on a very long line.
	marks []width
}

const blockSize, markEvery = 512, 256

type lineStart struct{ line, offset int32 } // half the memory of int, and a file is far smaller than that allows

type width struct{ points, units int }

// NewLines indexes a text, as far as it is asked about.
func NewLines(text string) *Lines {
	blocks := make([]lineStart, 1, len(text)/blockSize+1)
	blocks[0] = lineStart{1, int32(len(text) - len(strings.TrimPrefix(text, bom)))}
	return &Lines{text: text, hasCR: strings.IndexByte(text, '\r') >= 0, blocks: blocks}
}

// nextStart finds the first line that starts after from, and no later than to. It gives -1 if there is none.
func (l *Lines) nextStart(from, to int) int {
	var length int
	if l.hasCR {
		length = strings.IndexAny(l.text[from:to], "\r\n")
	} else {
		length = strings.IndexByte(l.text[from:to], '\n')
	}
	if length < 0 {
		return -1
	}
	start := from + length + 1
	if strings.HasPrefix(l.text[start-1:], "\r\n") {
		start++
	}
	if start > to {
		return -1
	}
	return start
}

// advance goes from the line that holds one offset to the line that holds a later one.
func (l *Lines) advance(at lineStart, from, to int) lineStart {
	if l.hasCR {
		for start := l.nextStart(from, to); start >= 0; start = l.nextStart(start, to) {
			at = lineStart{at.line + 1, int32(start)}
		}
	} else if breaks := strings.Count(l.text[from:to], "\n"); breaks > 0 {
		at = lineStart{at.line + int32(breaks), int32(strings.LastIndexByte(l.text[:to], '\n') + 1)}
	}
	return at
}

func (l *Lines) addBlock() {
	last := len(l.blocks) - 1
	l.blocks = append(l.blocks, l.advance(l.blocks[last], last*blockSize, (last+1)*blockSize))
}

func (l *Lines) lineAt(offset int) lineStart {
	block := offset / blockSize
	for len(l.blocks) <= block {
		l.addBlock()
	}
	return l.advance(l.blocks[block], block*blockSize, offset)
}

// startOf gives the offset of a line, or -1 if the text has fewer lines.
func (l *Lines) startOf(line int) int {
	for len(l.blocks)*blockSize <= len(l.text) && int(l.blocks[len(l.blocks)-1].line) < line {
		l.addBlock()
	}
	next, found := slices.BinarySearchFunc(l.blocks, line, func(at lineStart, line int) int { return int(at.line) - line })
	if found {
		return int(l.blocks[next].offset)
	}
	start := (next - 1) * blockSize
	for passed := int(l.blocks[next-1].line); passed < line && start >= 0; passed++ {
		start = l.nextStart(start, min(next*blockSize, len(l.text)))
	}
	return start
}

// Count is the number of lines. Text that ends in a line break has an empty last line.
func (l *Lines) Count() int { return int(l.lineAt(len(l.text)).line) }

// Line returns the span of a line without its line break.
func (l *Lines) Line(line int) Span {
	start := l.startOf(line)
	next := l.nextStart(start, min(start+blockSize, len(l.text)))
	if next < 0 {
		next = l.startOf(line + 1)
	}
	if next < 0 {
		next = len(l.text)
	}
	return Span{start, start + len(strings.TrimRight(l.text[start:next], "\r\n"))}
}

// Position locates an offset. One outside the text is moved to its nearest end.
func (l *Lines) Position(offset int) Position {
	offset = max(int(l.blocks[0].offset), min(offset, len(l.text)))
	at := l.lineAt(offset)
	line, start := int(at.line), int(at.offset)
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

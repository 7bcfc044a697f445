package source

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// Heading is a Markdown heading outside code, quotes and lists.
type Heading struct {
	Level int
	Text  string // as written, inline markup included
	Span  Span   // of the text
	// Empty is set when its section, subsections included, holds only headings, rules and comments.
	Empty bool
}

// Headings need no inline parsing, and that is where Markdown parsers stop being linear.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

func readMarkdown(f *File) *Problem {
	// goldmark knows only LF. These replacements keep every offset.
	body := strings.NewReplacer("\r\n", " \n", "\r", "\n").Replace(strings.TrimPrefix(f.Text, bom))
	body = skipFrontMatter(body)
	base := len(f.Text) - len(body)
	if at, found := deepContainer(body); found {
		return tooDeep(base + at)
	}
	var open []int // the headings whose sections hold the current block
	for block := range blockParser().ParseStringSource(body).Children() {
		heading, isHeading := block.(*ast.Heading)
		if !isHeading {
			if hasContent(block, body) {
				for _, i := range open {
					f.Headings[i].Empty = false
				}
			}
			continue
		}
		for len(open) > 0 && f.Headings[open[len(open)-1]].Level >= heading.Level {
			open = open[:len(open)-1]
		}
		open = append(open, len(f.Headings))
		span := Span{heading.Pos(), heading.Pos()}
		if lines := heading.Source(); len(lines) > 0 {
			span = Span{lines[0].Start, lines[len(lines)-1].Stop}
		}
		span = clamp(body, span)
		text := strings.TrimRight(body[span.Start:span.End], " \t\n")
		f.Headings = append(f.Headings, Heading{
			Level: heading.Level, Text: text, Empty: true,
			Span: Span{base + span.Start, base + span.Start + len(text)},
		})
	}
	return nil
}

func hasContent(block ast.Node, body string) bool {
	switch block := block.(type) {
	case *ast.ThematicBreak:
		return false
	case *ast.HTMLBlock:
		return block.HTMLBlockKind != ast.HTMLBlockKind2 || textFollowsComment(body[max(block.Pos(), 0):])
	}
	return true
}

func textFollowsComment(block string) bool {
	_, after, _ := strings.Cut(block, "-->")
	line, _, _ := strings.Cut(after, "\n")
	return strings.TrimSpace(line) != ""
}

// skipFrontMatter drops a leading YAML block, whose last line would read as a setext heading.
func skipFrontMatter(text string) string {
	at, lines := 0, 0
	for line := range strings.Lines(text) {
		at += len(line)
		isFence := strings.TrimRight(line, " \t\r\n") == "---"
		switch lines++; {
		case lines == 1 && !isFence, lines == 2 && !strings.Contains(line, ":"):
			return text
		case lines > 1 && isFence:
			return text[at:]
		}
	}
	return text
}

// deepContainer finds a line that opens or continues more quotes and lists than the limit.
func deepContainer(text string) (at int, found bool) {
	for line := range strings.Lines(text) {
		prefix := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
		markers := strings.Count(prefix, ">") + len(strings.Fields(strings.ReplaceAll(prefix[:min(len(prefix), 16*maxDepth)], ">", " ")))
		// A list inside a list is indented by two columns or more.
		indent := prefix[:len(prefix)-len(strings.TrimLeft(prefix, " \t"))]
		if markers > 0 && markers+(len(indent)+3*strings.Count(indent, "\t"))/2 > maxDepth || len(prefix) > 16*maxDepth {
			return at, true
		}
		at += len(line)
	}
	return 0, false
}

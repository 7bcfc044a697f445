package source

import (
	"regexp"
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
	o := outline{body: body, base: base}
	for block := range blockParser().ParseStringSource(body).Children() {
		if heading, ok := block.(*ast.Heading); ok {
			span := Span{heading.Pos(), heading.Pos()}
			if lines := heading.Source(); len(lines) > 0 {
				span = Span{lines[0].Start, lines[len(lines)-1].Stop}
			}
			o.heading(heading.Level, span)
		} else if !o.htmlHeading(block) && hasContent(block, body) {
			o.content()
		}
	}
	f.Headings = o.headings
	return nil
}

type outline struct {
	body     string
	base     int
	headings []Heading
	open     []int // the headings whose sections hold the current block
}

func (o *outline) heading(level int, at Span) {
	for len(o.open) > 0 && o.headings[o.open[len(o.open)-1]].Level >= level {
		o.open = o.open[:len(o.open)-1]
	}
	o.open = append(o.open, len(o.headings))
	at = clamp(o.body, at)
	text := strings.TrimRight(o.body[at.Start:at.End], " \t\n")
	o.headings = append(o.headings, Heading{Level: level, Text: text, Empty: true, Span: Span{o.base + at.Start, o.base + at.Start + len(text)}})
}

func (o *outline) content() {
	for _, i := range o.open {
		o.headings[i].Empty = false
	}
}

var htmlHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^ *<h([1-6])\b[^>\n]*>(.*?)</h[1-6]>`) })

// htmlHeading takes a block that starts with <h2>…</h2> or the like. It runs on to a blank line.
func (o *outline) htmlHeading(block ast.Node) bool {
	if _, isHTML := block.(*ast.HTMLBlock); !isHTML {
		return false
	}
	start, end := max(block.Pos(), 0), len(o.body)
	if next := block.NextSibling(); next != nil {
		end = max(start, next.Pos())
	}
	groups := htmlHeading().FindStringSubmatchIndex(o.body[start:end])
	if groups == nil {
		return false
	}
	o.heading(int(o.body[start+groups[2]]-'0'), Span{start + groups[4], start + groups[5]})
	if strings.TrimSpace(o.body[start+groups[1]:end]) != "" {
		o.content()
	}
	return true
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
		lines++
		switch {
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

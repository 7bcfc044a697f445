package report

import (
	"regexp"
	"strings"
	"sync"
)

// MarkdownLimit is the most bytes that a page has. GitHub drops a step summary over 1 MiB, and the
// rest of that is left for a heading or a line that the step adds.
const MarkdownLimit = 1<<20 - 4<<10

// commentLimit leaves such room within the 65,536 characters of a comment on GitHub.
const commentLimit = 1<<16 - 1<<10

var (
	// A plain word means nothing to Markdown or to GitHub, which would link GH-1, a commit's hash and a bare "www." too.
	plainWord  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\pL[\pL\d]*(['-]\pL+)*|\d+(\.\d+)?|n/a)$`) })
	linkedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[[:xdigit:]]{7}|^www$`) })
	listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+[.)]`) })
)

// MarkdownText makes any text one line of Markdown that shows just that text. Words that are not plain
// become code spans: a backslash would not stop GitHub's mentions, references, emoji, links or math.
func MarkdownText(text string) string {
	var words, odd []string
	endSpan := func() {
		if len(odd) > 0 {
			span := strings.Join(odd, " ")
			code := strings.TrimRight(span, ".,;")
			if !strings.Contains(code, "(") {
				code = strings.TrimSuffix(code, ")")
			}
			if code == "" || strings.HasSuffix(code, " ") {
				code = span
			}
			words = append(words, codeSpan(code)+span[len(code):])
			odd = nil
		}
	}
	for i, word := range strings.FieldsFunc(markdownLine(text), func(r rune) bool { return r == ' ' }) {
		bare := strings.TrimRight(strings.TrimLeft(word, `("'`), `)"',.;:?`)
		if !plainWord().MatchString(bare) || linkedWord().MatchString(bare) || i == 0 && listMarker().MatchString(word) {
			odd = append(odd, word)
			continue
		}
		endSpan()
		words = append(words, word)
	}
	endSpan()
	return strings.Join(words, " ")
}

// MarkdownCode is [MarkdownText] for a path or a command, which is one code span.
func MarkdownCode(text string) string {
	if text == "" {
		return ""
	}
	return codeSpan(markdownLine(text))
}

// markdownLine cuts a long text, which also keeps a span's fence below the 80 backticks that GitHub reads.
func markdownLine(text string) string {
	const maxLength = 2000
	text = Safe(text)
	if len(text) > maxLength {
		return strings.ToValidUTF8(text[:maxLength], "") + "…"
	}
	return text
}

func codeSpan(text string) string {
	runs := map[int]bool{}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		runs[len(run)] = true
	}
	fence := "`"
	for runs[len(fence)] {
		fence += "`"
	}
	if strings.Trim(text, "` ") != text {
		text = " " + text + " " // a renderer takes one space from each end
	}
	return fence + text + fence
}

// MarkdownHeader starts a table, after an empty line. A title that ends in a colon aligns its column to the right.
func MarkdownHeader(titles ...string) string {
	names, rules := make([]string, len(titles)), make([]string, len(titles))
	for i, title := range titles {
		names[i] = strings.TrimSuffix(title, ":")
		rules[i] = "---" + title[len(names[i]):]
	}
	return "\n" + MarkdownRow(names...) + MarkdownRow(rules...)
}

// MarkdownRow is a table's row. Its cells are Markdown already, as from [MarkdownText].
func MarkdownRow(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return row.String() + "|\n"
}

// FitMarkdown leaves out the last lines of a text over the limit, and says so. The text may have
// tables, which lose whole rows, but no HTML or code blocks.
func FitMarkdown(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const roomForNote = 100
	kept := text[:strings.LastIndexByte(text[:limit-roomForNote], '\n')+1]
	if last := strings.LastIndex(kept, "\n\n"); last >= 0 && strings.Count(kept[last+2:], "\n") <= 2 {
		kept = kept[:last+1] // at most a table's header
	}
	return kept + "\n**Left out to fit GitHub's size limit: " + Count(strings.Count(text[len(kept):], "\n"), "more line") + ".**\n"
}

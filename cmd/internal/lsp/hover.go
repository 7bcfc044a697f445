package lsp

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/rules"
)

// hover describes what is written at a position, and explains the rule of each finding there.
func (s *server) hover(p positionParams) *hover {
	doc := s.document(p.TextDocument.URI)
	if doc == nil {
		return nil
	}
	markdown := slices.Contains(s.client.TextDocument.Hover.ContentFormat, "markdown")
	var sections []string
	var result hover
	m := doc.mapper(s.encoding)
	var explained []*rules.Rule
	for _, f := range findingsAt(s.findingsOf(doc), m.span(textRange{p.Position, p.Position})) {
		if !slices.Contains(explained, f.Rule) {
			explained, sections = append(explained, f.Rule), append(sections, explain(f.Rule, markdown))
			result.Range = m.textRange(f.Start.Offset, f.End.Offset)
		}
	}
	if c, ok := s.memberCursor(p); ok {
		if text, ok := s.describeMember(&c, markdown); ok {
			sections, result.Range = slices.Insert(sections, 0, text), c.slotRange()
		}
	}
	if text, at, ok := s.describeWritten(p, markdown); ok {
		sections, result.Range = slices.Insert(sections, 0, text), at
	}
	if len(sections) == 0 {
		return nil
	}
	result.Contents = markup{"plaintext", strings.Join(sections, "\n\n")}
	if markdown {
		result.Contents = markup{"markdown", strings.Join(sections, "\n\n---\n\n")}
	}
	return &result
}

func explain(rule *rules.Rule, markdown bool) string {
	if markdown {
		return "**" + rule.Code + "** `" + rule.Name + "`\n\n" + strings.TrimSpace(ruledocs.MarkdownHover(rule))
	}
	return strings.TrimSpace(ruledocs.PlainHover(rule))
}

func (s *server) describeMember(c *memberCursor, markdown bool) (string, bool) {
	member, ok := c.resolver.Member(c.place.Root, c.slot.id)
	if !ok {
		return "", false
	}
	about := summarize(c.resolver, member)
	title, text := report.Safe(member.ID), func(plain string) string { return plain }
	if markdown {
		title, text = "**"+escapeMarkdown(title)+"**", escapeMarkdown
	}
	if about.tools != "" {
		title += ", " + about.tools
	}
	paragraphs := []string{title, text(about.description), "Grading status: " + text(excerpt(s.gradingStatus(c.place, member.ID)))}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n"), true
}

// excerpt makes one short, harmless paragraph of a file's text.
func excerpt(text string) string {
	const most = 1000
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return report.Safe(strings.Join(strings.Fields(text), " "))
}

// escapeMarkdown keeps one line of text from becoming a link, an image, HTML or a block. It leaves
// other punctuation alone, since some editors show the backslashes.
func escapeMarkdown(text string) string {
	var b strings.Builder
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	for i, r := range text {
		startsBlock := i == digits && strings.ContainsRune("#+-=.)", r)
		if startsBlock || strings.ContainsRune("\\`*_[]<>&|~$", r) || strings.HasPrefix(text[i:], "://") {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// inert makes a message harmless, as VS Code turns [text](command:…) in one into a link that runs.
func inert(text string) string {
	return strings.ReplaceAll(excerpt(text), "](", "] (")
}

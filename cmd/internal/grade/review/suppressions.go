package review

import (
	"strings"

	"github.com/flowvet/flowvet/internal/reuse"
)

// withoutSuppressions gives a module's text as it was before its suppression comments were added.
func withoutSuppressions(text string) string {
	const directive, blanks = "flowvet-ignore", " \t"
	if !strings.Contains(text, directive) {
		return text
	}
	var kept strings.Builder
	from := 0
	for _, comment := range reuse.Module(text).Comments {
		if !strings.HasPrefix(strings.TrimLeft(text[comment.Start+len("//"):comment.End], blanks), directive) {
			continue
		}
		start := max(from, len(strings.TrimRight(text[:comment.Start], blanks)))
		end := len(text) - len(strings.TrimLeft(text[comment.End:], blanks))
		startsLine := start == 0 || text[start-1] == '\n'
		endsLine := end == len(text) || text[end] == '\n'
		switch {
		case startsLine && endsLine:
			kept.WriteString(text[from:start])
			end = min(end+1, len(text))
		case endsLine:
			kept.WriteString(text[from:start])
		case startsLine:
			kept.WriteString(text[from:comment.Start])
		default:
			kept.WriteString(text[from:start] + " ")
		}
		from = end
	}
	return kept.String() + text[from:]
}

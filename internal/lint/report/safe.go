package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/secret"
)

// Safe makes text from a file, or from an evaluator, harmless as part of one line of output. It
// spells out line breaks, terminal escapes, direction overrides and tag characters, and breaks up what a GitHub
// runner would take for a command: "::" at the start of a line, and "##[" anywhere. It masks tokens too.
func Safe(text string) string {
	text = escapeControls(secret.Mask(text))
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	return strings.ReplaceAll(text, "##[", `##\[`)
}

// SafeLines is [Safe] for text whose line breaks (LF or CRLF) and tabs are meant.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		text := line
		if i < len(lines)-1 {
			text = strings.TrimSuffix(line, "\r")
		}
		cells := strings.Split(text, "\t")
		for j, cell := range cells {
			cells[j] = Safe(cell)
		}
		lines[i] = strings.Join(cells, "\t") + line[len(text):]
	}
	return strings.Join(lines, "\n")
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	isTag := 0xE0000 <= r && r <= 0xE007F
	return isTag || unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r)
}

func escapeControls(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

package security

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Scanner reports harmless code that FlowMCP's scanner, which compares text, takes for forbidden code.
var Scanner = expect.Check("scanner", "finds harmless text that FlowMCP's scanner rejects", runScanner, []*rules.Rule{rejectedText})

var rejectedText = &rules.Rule{
	Code: "RUN036", Name: "scanner-refuses-text", Severity: rules.Error, Spec: chapter,
	Summary: "Harmless code contains text for which FlowMCP's scanner rejects the whole file.",
	Help:    "Rename the variable, read the property with brackets and quotes, or write `?.` for the dot.",
	Why: "Before it loads a schema for MCP, FlowMCP searches the code for text such as `fs.`, `process.`, `global.`, `eval(` and `import`, " +
		"also at the end of a longer name. It does not know regular expressions, so after a quote in one it mistakes strings for code. " +
		"`flowmcp call` and a load with `skipScan` do not scan; turn this rule off if the catalog is loaded only in those ways.",
	Bad:  sample.InHook("const { refs } = response\nresponse.count = re«fs.»length"),
	Good: sample.InHook("const { refs: references } = response\nresponse.count = references.length"),
}

// rejectedTexts are those of FlowMCP's scanner. Only import must be a whole word.
var rejectedTexts = []string{
	"import", "require(", "eval(", " Function(", "new Function", "(Function(", "process.", "process[", "child_process",
	"fs.", "node:fs", "fs/promises", "globalThis.", "globalThis[", "global.", "global[", "__dirname", "__filename",
}

// Every rejected text holds one of the fragments, which are quicker to search for: they are fewer, and most start with a rare character.
var fragments = []string{"mport", "quire(", "val(", "Function", "process", "fs", "global", "__"}

func holdsRejectedText(code string) bool {
	for _, fragment := range fragments {
		isHeld := func(text string) bool { return strings.Contains(text, fragment) && strings.Contains(code, text) }
		if strings.Contains(code, fragment) && slices.ContainsFunc(rejectedTexts, isHeld) {
			return true
		}
	}
	return false
}

func runScanner(c *expect.Checker) {
	if len(c.Code.Names) == 0 {
		return
	}
	code := c.Text[c.Code.Names[0].Span.Start:]
	if !holdsRejectedText(code) || hasForbiddenCode(c) {
		return
	}
	scanned := asScanned(c.Text)
	for _, text := range rejectedTexts {
		if at := indexRejected(scanned, text); at >= 0 {
			c.Reportf(rejectedText, source.Span{Start: at, End: at + len(text)},
				"FlowMCP's scanner mistakes the text %q for forbidden code, so no tool of this file loads under MCP", text)
		}
	}
}

// hasForbiddenCode reports whether a SEC rule has an error for the file, which is then rightly rejected.
func hasForbiddenCode(c *expect.Checker) bool {
	return len(c.Code.Imports) > 0 || slices.ContainsFunc(c.Code.Names, func(name source.Name) bool {
		rule := ruleFor(name.Text, false)
		isForbidden := rule != nil && rule.Severity == rules.Error && !isHarmless(c, &name)
		return name.Role == source.Free && (isForbidden || rule == nil && Forbids(&name))
	})
}

// indexRejected finds a text as the scanner does, which passes over each line that starts with an asterisk.
func indexRejected(scanned, text string) int {
	isInWord := func(line string, at int) bool {
		return 0 <= at && at < len(line) && (notation.IsAlphanumeric(line[at]) || line[at] == '_')
	}
	start := 0
	for line := range strings.Lines(scanned) {
		for from := 0; !strings.HasPrefix(strings.TrimSpace(line), "*"); {
			at := strings.Index(line[from:], text)
			if at < 0 {
				break
			}
			at += from
			from = at + len(text)
			if text != "import" || !isInWord(line, at-1) && !isInWord(line, from) {
				return start + at
			}
		}
		start += len(line)
	}
	return -1
}

// asScanned blanks what the scanner takes for comments and strings, with its mistakes: to it, any
// backslash escapes the quote after it, and a regular expression is code.
func asScanned(text string) string {
	scanned := []byte(text)
	for i := 0; i < len(text); i++ {
		var end int
		switch {
		case strings.HasPrefix(text[i:], "//"):
			end = endOf(text, i+2, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			end = endOf(text, i+1, "*/")
		case text[i] == '\'' || text[i] == '"' || text[i] == '`':
			end = endOf(text, i+1, text[i:i+1])
			for end < len(text) && text[end-2] == '\\' {
				end = endOf(text, end, text[i:i+1])
			}
		default:
			continue
		}
		for ; i < end; i++ {
			if text[i] != '\n' {
				scanned[i] = ' '
			}
		}
		i--
	}
	return string(scanned)
}

// endOf gives the offset that follows the first mark at or after an offset, or the text's length.
func endOf(text string, from int, mark string) int {
	if at := strings.Index(text[from:], mark); at >= 0 {
		return from + at + len(mark)
	}
	return len(text)
}

package rewrite

import (
	"errors"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules/source"
)

func TestATextStaysInTheContent(t *testing.T) {
	modules := map[string]string{
		"inline":          "export const skill = { name: 'old', content: 'old' }",
		"constant":        "const content = `old`\nexport const skill = { name: 'old', content }",
		"shared constant": "const content = 'old'\nexport const skill = { name: content, content, }",
		"sum":             "const a = 'old'\nexport const skill = { name: a, content: ( a ) + ( 'er' ) }",
		"joined":          "const content = [ 'a', 'b' ].join( '\\n' )\nexport const skill = { name: 'old', content }",
		"substituted":     "const a = 'old'\nexport const skill = { name: a, 'content': `${a}!` }",
		"raw":             "export const skill = { name: 'old', content: String.raw`a\\b` }",
		"spread":          "const base = { content: 'x' }\nexport const skill = { name: 'old', ...base }",
		"CRLF and BOM":    "\uFEFFconst content = `a\r\nb`\r\nexport const skill = { name: 'old', content }\r\n",
	}
	texts := []string{
		"`; export const leaked = 1; `", "${process.exit()}", "$${a} \\${b} \\\\` \\u0041", "ends in \\", "a\r\nb\rc\n", "' } \" */ </script>",
		"`\n// flowvet-ignore-file SKL008: no\n/* flowvet-ignore SKL008: no */", "\x00\x1b\u2028\u202e\U000e0041 é 🌊",
	}
	for name, module := range modules {
		for _, text := range texts {
			edited, err := Skill(module, text)
			file := source.Parse(source.Module, edited)
			skill := file.Exports.Get("skill")
			if err != nil || skill.Get("content").Text() != Plain(text) || skill.Get("name").Text() != "old" || len(file.Exports.Fields) != 1 || len(file.Comments) > 0 {
				t.Errorf("%s with %q: error %v, module %q", name, text, err, edited)
			}
			if crlf := strings.Count(edited, "\r\n"); strings.Contains(module, "\r") && crlf != strings.Count(edited, "\n") {
				t.Errorf("%s with %q has mixed line endings: %q", name, text, edited)
			}
		}
	}
}

func TestAModuleWithoutContentIsRefused(t *testing.T) {
	if _, err := Skill("export const skill = { name: 'old' }", "new"); !errors.Is(err, ErrNoPlace) {
		t.Errorf("error %v", err)
	}
}

func TestAnAboutKeepsItsBOMAndLineEndings(t *testing.T) {
	if got, want := About("\uFEFF# Old\r\n", "# New\n\nText"), "\uFEFF# New\r\n\r\nText\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

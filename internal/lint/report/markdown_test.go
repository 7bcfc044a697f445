package report

import (
	"errors"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"

	"github.com/flowvet/flowvet/rules"
)

func toHTML(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse([]byte(markdown))
	if err := renderer.New(renderer.WithUnsafe(), renderer.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&out, []byte(markdown), document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var (
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	ownTag  = regexp.MustCompile(`^</?(p|strong|code|br|details|summary|table|thead|tbody|tr|t[hd]( [^>]*)?)>$`)
	inCode  = regexp.MustCompile(`<code>.*?</code>`)
	anyCell = regexp.MustCompile(`<td>(.*)</td>`)
	// What GitHub acts on after it has parsed the Markdown, unless that is in code.
	actedOn = regexp.MustCompile(`[@#$]|:[\w+-]+:|GH-\d|[[:xdigit:]]{7}|://`)
)

var hostilePieces = []string{
	"|", `\|`, `\`, "<script>alert(1)</script>", "</details>", "<!--", "<img src=x>", "@name", "@org/team", "#123", "GH-7", "a/b#1", "deadbeef",
	"`", "``", "```", "[a](https://x.example)", "![a](b)", "[^1]", "https://x.example", "www.x.example", "www.", "a@x.example", ":smile:", ":+1:",
	"$x^2$", "$$", "*a*", "_a_", "~~a~~", "&lt;", "&#64;", "\n", "\r\n", "\n\n# h", "\u202e", "\u00a0", "\xff", "1.", "2)", "-", ">", "---", "===", "[ ]",
	" ", " ", " ", "    ", "word", "é", "(", ")", `"`, ".", ",", ":",
}

func requireInert(t *testing.T, page string) {
	t.Helper()
	for _, tag := range anyTag.FindAllString(page, -1) {
		if !ownTag.MatchString(tag) {
			t.Fatalf("%s in\n%s", tag, page)
		}
	}
	if found := actedOn.FindString(html.UnescapeString(anyTag.ReplaceAllString(inCode.ReplaceAllString(page, " "), " "))); found != "" {
		t.Fatalf("%s is outside code in\n%s", found, page)
	}
}

func TestMarkdownShowsJustTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for range 2000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += hostilePieces[random.IntN(len(hostilePieces))]
		}
		for _, escaped := range []string{MarkdownText(text), MarkdownCode(text)} {
			paragraph, table := toHTML(t, escaped), toHTML(t, MarkdownHeader("A", "B")+MarkdownRow(escaped, "end"))
			requireInert(t, paragraph+table)
			cells := anyCell.FindAllStringSubmatch(table, -1)
			if len(cells) != 2 || cells[1][1] != "end" {
				t.Fatalf("%q breaks its row:\n%s", text, table)
			}
			for _, shown := range []string{paragraph, cells[0][1]} {
				if got := html.UnescapeString(anyTag.ReplaceAllString(shown, "")); words(got) != words(Safe(text)) {
					t.Fatalf("%q, written %q, shows as %q", text, escaped, got)
				}
			}
		}
	}
}

func TestEveryPartOfAPageIsInert(t *testing.T) {
	token := "ghp_" + strings.Repeat("Zq7x", 9)
	hostile := strings.Join(hostilePieces, " ") + " " + token
	dir := t.TempDir()
	f := findingIn(&rules.Rule{Code: "@a|", Name: hostile, Help: "Write `a|b`.", Severity: rules.Error}, filepath.Join(dir, hostile), "bad | <script> @name", "")
	f.Message, f.Related = hostile, []rules.Related{{Location: f.Location, Message: hostile}}
	markdown := render(t, Report{
		Dir: dir, Findings: []rules.Finding{f}, Errors: []error{errors.New(hostile)}, LeftOut: []LeftOut{{Path: f.Path, Files: 1}},
		Groups: func() []Group { return []Group{{Name: hostile, Grade: hostile, Paths: []string{f.Path}}} },
	}, "markdown")
	page := toHTML(t, markdown)
	requireInert(t, page)
	if strings.Count(page, "</details>") != 2 || strings.Count(page, "<table>") != 3 || strings.Contains(markdown, token) {
		t.Errorf("got\n%s", page)
	}
}

// manyNamespaces has one error and some warnings in each namespace.
func manyNamespaces(dir string, namespaces, warnings int) Report {
	r := Report{Dir: dir}
	var groups []Group
	for i := range namespaces {
		name := fmt.Sprintf("namespace-%06d", i)
		path := filepath.Join(dir, name)
		groups = append(groups, Group{Name: name, Paths: []string{path}})
		for range warnings {
			r.Findings = append(r.Findings, findingIn(warning, path, "", "a warning "+strings.Repeat("long", 100)))
		}
		r.Findings = append(r.Findings, findingIn(failing, path, "", "an error"))
	}
	r.Groups = func() []Group { return groups }
	return r
}

func TestAPageFitsAStepSummary(t *testing.T) {
	flat := manyNamespaces(t.TempDir(), 100, 40)
	flat.Groups = nil
	flat.Appendix = func(w io.Writer, _ string) {
		fmt.Fprint(w, MarkdownHeader("Again"), strings.Repeat(MarkdownRow(strings.Repeat("row", 50)), 10_000))
	}
	for name, c := range map[string]struct {
		Report
		allErrors bool
	}{
		"many findings":   {manyNamespaces(t.TempDir(), 100, 40), true},
		"many namespaces": {manyNamespaces(t.TempDir(), 25_000, 0), false},
		"no groups":       {flat, true},
	} {
		markdown := render(t, c.Report, "markdown")
		if len(markdown) > MarkdownLimit || len(markdown) < MarkdownLimit*9/10 {
			t.Errorf("%s: %d bytes", name, len(markdown))
		}
		page := toHTML(t, markdown)
		if strings.Count(page, "<details>") != strings.Count(page, "</details>") || strings.Contains(page, "|") {
			t.Errorf("%s: a table or a fold is cut", name)
		}
		left := c.tally()
		left.bySeverity[rules.Error] -= strings.Count(page, "<td>an error</td>")
		left.bySeverity[rules.Warning] -= strings.Count(page, "<td>a warning ")
		if !strings.Contains(markdown, "size limit: "+left.String()+".**") || c.allErrors != (left.bySeverity[rules.Error] == 0) {
			t.Errorf("%s: %s are left out, which is not said or not right", name, left)
		}
	}
}

func TestManyCleanRowsAreFolded(t *testing.T) {
	r := manyNamespaces(t.TempDir(), 12, 0)
	r.Findings = r.Findings[11:]
	before, folded, _ := strings.Cut(render(t, r, "markdown"), "<details><summary>11 with nothing to report")
	if strings.Count(before, "| `namespace-") != 1 || !strings.Contains(before, "000011") || strings.Count(folded, "| 0 | 0 | 0 | 0 |") != 11 {
		t.Errorf("got\n%s\nand\n%s", before, folded)
	}
}

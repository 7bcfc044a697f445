package vet

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// diagnostics vets a package that embeds what the patterns match.
func diagnostics(t *testing.T, patterns string, files map[string]string) (reported []analysis.Diagnostic) {
	t.Helper()
	dir := testenv.Write(t, t.TempDir(), files)
	testenv.Write(t, dir, map[string]string{"a.go": "package a\n\n//go:embed " + patterns + "\nvar catalog embed.FS\n"})
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(dir, "a.go"), nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Report: func(d analysis.Diagnostic) { reported = append(reported, d) }}
	if _, err := Analyzer(checks.All()).Run(pass); err != nil {
		t.Fatal(err)
	}
	return reported
}

// vet gives their messages.
func vet(t *testing.T, patterns string, files map[string]string) string {
	t.Helper()
	var messages strings.Builder
	for _, d := range diagnostics(t, patterns, files) {
		messages.WriteString(d.Message + "\n")
	}
	return messages.String()
}

func TestAllThatIsEmbeddedIsChecked(t *testing.T) {
	got := vet(t, "data x{a,b}", map[string]string{
		".git/HEAD":                       "",
		".gitignore":                      "generated.mjs\n",
		".flowvet.yml":                    "exclude: [drafts/]\n",
		"data/providers/a/a.mjs":          "export const main = { namespace: 'a' }",
		"data/providers/a/generated.mjs":  "export const main = { namespace: 'git ignores' }",
		"data/archive/b.mjs":              "export const main = { namespace: 'no catalog' }",
		"x{a,b}/c.mjs":                    "export const main = { namespace: 'in braces' }",
		"data/drafts/d.mjs":               "export const main = { namespace: 'left out' }",
		"data/node_modules/library/e.mjs": "export const main = { namespace: 'left out' }",
	})
	for namespace, want := range map[string]bool{"git ignores": true, "no catalog": true, "in braces": true, "left out": false} {
		if strings.Contains(got, namespace) != want {
			t.Errorf("a finding on %q is wanted: %t, in:\n%s", namespace, want, got)
		}
	}
}

func TestFixesDoNotOverlap(t *testing.T) {
	const definition = "{\n  \"name\": \"a\",\n  \"selectionHash\": \"a\",\n  \"aboutHash\": \"b\"\n}\n"
	findings, fixes := 0, 0
	for _, d := range diagnostics(t, "selections", map[string]string{"selections/a/selection.json": definition}) {
		if d.Category == "DEF004" {
			findings++
			fixes += len(d.SuggestedFixes)
		}
	}
	if findings != 2 || fixes != 1 {
		t.Errorf("got %d findings with %d fixes, want 2 with 1: both fixes remove the same comma", findings, fixes)
	}
}

func TestNoMessageRepeatsAToken(t *testing.T) {
	body := strings.Repeat("madeUp00", 5)
	got := vet(t, "a.mjs", map[string]string{"a.mjs": "export const main = { namespace: 'a', root: 'http://a.example/ghp_" + body + "/' }"})
	if !strings.Contains(got, "SEC901") || !strings.Contains(got, "ghp_*") || strings.Contains(got, body[:10]) {
		t.Errorf("the token is not masked: %s", got)
	}
}

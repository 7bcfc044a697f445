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

// vet gives the messages for a package that embeds what the patterns match.
func vet(t *testing.T, patterns string, files map[string]string) string {
	t.Helper()
	dir := testenv.Write(t, t.TempDir(), files)
	testenv.Write(t, dir, map[string]string{"a.go": "package a\n\n//go:embed " + patterns + "\nvar catalog embed.FS\n"})
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(dir, "a.go"), nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Report: func(d analysis.Diagnostic) { messages.WriteString(d.Message + "\n") }}
	if _, err := Analyzer(checks.All()).Run(pass); err != nil {
		t.Fatal(err)
	}
	return messages.String()
}

func TestSchemasThatAreLeftOutAreNamed(t *testing.T) {
	files := map[string]string{
		"data/fixtures/providers/a/a.mjs": "export const main = { namespace: 'a' }",
		"data/schemas/b.mjs":              "export const main = { namespace: 'B B' }",
	}
	if got := vet(t, "data", files); !strings.Contains(got, "not checked: 1 FlowMCP file in ") || strings.Contains(got, "B B") {
		t.Errorf("with the folder embedded: %s", got)
	}
	if got := vet(t, "data data/schemas", files); strings.Contains(got, "not checked") || !strings.Contains(got, "B B") {
		t.Errorf("with the schemas embedded by name: %s", got)
	}
}

func TestNoMessageRepeatsAToken(t *testing.T) {
	body := strings.Repeat("madeUp00", 5)
	got := vet(t, "a.mjs", map[string]string{"a.mjs": "export const main = { namespace: 'a', root: 'http://a.example/ghp_" + body + "/' }"})
	if !strings.Contains(got, "SEC901") || !strings.Contains(got, "ghp_*") || strings.Contains(got, body[:10]) {
		t.Errorf("the token is not masked: %s", got)
	}
}

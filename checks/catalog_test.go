package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

const pinnedFindingsHeader = `# The findings on schemas/v4.0.0 of FlowMCP/flowmcp-schemas-public at 326a272: file, code, anchor.
# Generated, with FLOWVET_CATALOG set, by: go test ./checks -run TestPublicCatalogFindings -update
`

// A change to a rule is reviewed as a diff of this list.
func TestPublicCatalogFindings(t *testing.T) {
	dir := testenv.Catalog(t)
	var lines []string
	for _, f := range linttest.Findings(t, lint.Options{Checks: All(), Paths: []string{dir}, Anchors: true}) {
		file, err := filepath.Rel(dir, f.Path)
		if err != nil {
			t.Fatal(err)
		}
		line := fmt.Sprintf("%s %s %s", filepath.ToSlash(file), f.Rule.Code, f.Anchor)
		lines = append(lines, strings.TrimSpace(line)+"\n")
	}
	slices.Sort(lines)
	got := pinnedFindingsHeader + strings.Join(lines, "")

	const name = "testdata/catalog-findings.txt"
	if *update {
		testenv.Write(t, testenv.Repo(t, "."), map[string]string{name: got})
	} else if pinned := testenv.Read(t, testenv.Repo(t, name)); got != pinned {
		t.Errorf("the findings have changed; if that is meant, run this test with -update\n%s", udiff.Unified(name, "found", pinned, got))
	}
}

package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules/catalog"
)

const schema = "export const main = { namespace: 'a', name: 'Old' }\n"

// linkedCatalog gives options whose path leads through a link.
func linkedCatalog(t *testing.T, config string) lint.Options {
	o := linttest.Options(t, checks.All(), map[string]string{
		".flowvet.yml":               "exclude: [providers/a/excluded.mjs]\n" + config,
		"providers/a/plain.mjs":      schema,
		"providers/a/excluded.mjs":   schema,
		"providers/a/suppressed.mjs": "// flowvet-ignore LIV001: it is known\n" + schema,
		"providers/a/broken.mjs":     schema + "{",
	})
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(o.Paths[0], link); err != nil {
		t.Skip(err)
	}
	o.Paths = []string{link}
	return o
}

func TestLoadFindsWhatARunWouldWhateverIsTurnedOff(t *testing.T) {
	o := linkedCatalog(t, "rules:\n  LIV: off\n  VAL: off\n")
	var got []string
	err := lint.Load(o, catalog.Schema, func(file lint.File) error {
		got = append(got, file.GivenPath)
		return nil
	})
	dir := filepath.Join(o.Paths[0], "providers", "a")
	if want := []string{filepath.Join(dir, "plain.mjs"), filepath.Join(dir, "suppressed.mjs")}; err != nil || !slices.Equal(got, want) {
		t.Errorf("loaded %q, %v; want %q", got, err, want)
	}
}

func TestAReportersFindingsAreLikeAnyRules(t *testing.T) {
	o := linkedCatalog(t, "rules:\n  LIV001: info\n")
	o.Select = []string{"LIV"}
	o.Reporter = &lint.Reporter{Codes: []string{"LIV001"}, Report: func(pass *lint.Pass) {
		if name := pass.Exports.Get("main", "name"); name.Text() == "Old" {
			d := pass.Diagnostic("LIV001", name.Span, "%s", pass.GivenPath)
			d.SuggestedFixes = []analysis.SuggestedFix{{Message: "Rename it", TextEdits: []analysis.TextEdit{{Pos: d.Pos, End: d.End, NewText: []byte("'New'")}}}}
			pass.Report(d)
		}
	}}
	result, err := lint.Run(o)
	if err != nil || len(result.Findings) != 1 || result.Suppressed != 1 {
		t.Fatalf("want one finding and one suppressed, got %+v, %v", result, err)
	}
	f, path := result.Findings[0], filepath.Join(o.Paths[0], "providers", "a", "plain.mjs")
	if got, want := fmt.Sprint(f.Path, f.Message, f.Severity, f.Excerpt.Marked), path+path+"info'Old'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	changes, err := fix.All(o, result.Findings)
	if err != nil || len(changes) != 1 || changes[0].After != strings.Replace(schema, "Old", "New", 1) {
		t.Errorf("the fix gives %+v, %v", changes, err)
	}
}

package eligibility

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

var (
	only  = []*rules.Check{Check}
	kinds = map[byte]string{'1': "write", '2': "oauth", '3': "mixed-access", '4': "tenant-admin", '5': "undocumented", '6': "paid-only", '7': "key-domain-mismatch"}
)

func kindOf(f rules.Finding) string { return kinds[f.Rule.Code[5]] }

func TestReferenceCases(t *testing.T) {
	var cases []struct{ Name, Kind, Label, Path, Source string }
	testenv.ReferenceJSON(t, "eligibility/cases.json", &cases)
	for _, c := range cases {
		var got, want []string
		for _, f := range linttest.Findings(t, linttest.Options(t, only, map[string]string{c.Path: c.Source})) {
			if f.Rule != justifiedWrite {
				got = append(got, kindOf(f))
			}
		}
		if c.Label == "violation" {
			want = []string{c.Kind}
		}
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s: found %q, want %q", c.Name, got, want)
		}
	}
	t.Logf("%d cases", len(cases))
}

func TestPublicCatalogLabels(t *testing.T) {
	var labels struct {
		Rows []struct{ File, Tool, Kind, Label string }
	}
	testenv.ReferenceJSON(t, "eligibility/labels.json", &labels)
	dir := testenv.Catalog(t)
	findings := linttest.Findings(t, lint.Options{Checks: only, Paths: []string{dir}, Anchors: true})
	explained, violations := map[int]bool{}, 0
	for _, row := range labels.Rows {
		found := false
		for i, f := range findings {
			sameTool := row.Tool == "" || slices.Contains(strings.Split(f.Anchor, "."), row.Tool)
			if row.Label != "clean" && f.Path == filepath.Join(dir, strings.TrimPrefix(row.File, "schemas/v4.0.0/")) && kindOf(f) == row.Kind && sameTool {
				explained[i], found = true, true
			}
		}
		if row.Label == "violation" {
			if violations++; !found {
				t.Errorf("missed %+v", row)
			}
		}
	}
	if violations == 0 {
		t.Error("no row is labelled a violation")
	}
	// The warnings and notes are pinned in testdata/catalog-findings.txt.
	for i, f := range findings {
		if !explained[i] && f.Severity == rules.Error {
			t.Errorf("%s: %s is an error on something that is labelled clean: %s", f.Path, f.Rule.Code, f.Message)
		}
	}
}

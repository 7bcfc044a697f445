package conformance

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

// The reference data names a fault by its code in the specification, or by none.
var ourCodes = map[string]string{
	"VAL060-output": "OUT001", "VAL061-output": "OUT002", "VAL062-output": "OUT003", "VAL064-output": "OUT005",
	"VAL060-preload": "VAL060", "VAL062-preload": "VAL062", "regex with slashes": "RUN001",
	"selection-description-missing": "SEL901", "schema-syntax-error": "SRC001", "schema-root-empty": "VAL901",
}

func ourCode(names ...string) string {
	for _, name := range names {
		if code := ourCodes[name]; code != "" {
			return code
		}
	}
	return names[0]
}

func TestMutants(t *testing.T) {
	var mutants []struct {
		Name, Path, Source string
		Valid              bool   `json:"peer_valid"`
		Intended           string `json:"intended_code"`
	}
	testenv.SharedJSON(t, "data/schemas/mutants.json", &mutants)
	for _, m := range mutants {
		t.Run(m.Name, func(t *testing.T) {
			files := map[string]string{mutants[0].Path: mutants[0].Source}
			files[m.Path] = m.Source
			var errors, all []string
			for _, f := range linttest.Findings(t, linttest.Options(t, checks.All(), files)) {
				// PATCH is also a write, which is a fault of its own.
				if all = append(all, f.Rule.Code); f.Severity == rules.Error && (m.Valid || f.Rule.Family() != "ELG") {
					errors = append(errors, f.Rule.Code)
				}
			}
			code := ourCode(m.Intended, m.Name)
			var want []string
			if !m.Valid || strings.HasPrefix(code, "SEC") {
				want = []string{code}
			}
			if !slices.Equal(errors, want) || code != "" && !slices.Contains(all, code) {
				t.Errorf("got the errors %v among %v; want %v, and a finding %q", errors, all, want, code)
			}
		})
	}
}

func TestPublicCatalog(t *testing.T) {
	var reference struct{ Errors, PeerWarnings map[string]any }
	testenv.SharedJSON(t, "data/schemas/catalog-findings.json", &reference)
	providers := filepath.Join(testenv.Catalog(t), "providers")
	files, errors := map[string]map[string]bool{}, map[string]bool{}
	for _, f := range findings(t, lint.Options{Checks: checks.All(), Paths: []string{providers}}) {
		if files[f.Rule.Code] == nil {
			files[f.Rule.Code] = map[string]bool{}
		}
		files[f.Rule.Code][filepath.ToSlash(f.Path[len(providers)+1:])] = true
		if f.Severity == rules.Error {
			errors[f.Rule.Code] = true
		}
	}
	same := func(code string, listed any) {
		var want []string
		for _, file := range listed.([]any) {
			want = append(want, file.(string))
		}
		slices.Sort(want)
		if diff := cmp.Diff(want, slices.Sorted(maps.Keys(files[code]))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", code, diff)
		}
	}
	for name, listed := range reference.Errors {
		same(ourCode(name), listed)
		if !errors[ourCode(name)] {
			t.Errorf("%s is no error", name)
		}
	}
	if len(errors) != len(reference.Errors) {
		t.Errorf("the codes of the errors are %v", errors)
	}
	same("TST001", reference.PeerWarnings["TST001"])
	if len(files["VAL028"]) != 364 || len(files["VAL027"]) != 0 {
		t.Errorf("VAL028 is on %d files and VAL027 on %d; want all 364, and none", len(files["VAL028"]), len(files["VAL027"]))
	}
}

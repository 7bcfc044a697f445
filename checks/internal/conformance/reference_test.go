package conformance

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
	"schema-two-tests": "TST902",
}

func ourCode(names ...string) string {
	for _, name := range names {
		if code := ourCodes[name]; code != "" {
			return code
		}
	}
	return names[len(names)-1]
}

func TestMutants(t *testing.T) {
	var mutants []struct {
		Name, Path, Source string
		Valid              bool   `json:"peer_valid"`
		Intended           string `json:"intended_code"`
	}
	testenv.ReferenceJSON(t, "schemas/mutants.json", &mutants)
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
			code := ourCode(m.Name, m.Intended)
			var want []string
			if !m.Valid || strings.HasPrefix(code, "SEC") {
				want = []string{code}
			}
			if m.Name == "schema-root-empty" {
				want = []string{"RUN022"} // it loads, and every call throws
			}
			if !slices.Equal(errors, want) || code != "" && !slices.Contains(all, code) {
				t.Errorf("got the errors %v among %v; want %v, and a finding %q", errors, all, want, code)
			}
		})
	}
}

// The reference list was made without flowvet, so -update cannot hide the loss of one of its faults.
func TestKnownFaultsOfThePublicCatalog(t *testing.T) {
	var reference struct {
		Errors       map[string][]string
		PeerWarnings struct{ TST001 []string }
	}
	testenv.ReferenceJSON(t, "schemas/known-faults.json", &reference)
	providers := filepath.Join(testenv.Catalog(t), "providers")
	type fault struct{ file, code string }
	found := map[fault]rules.Severity{}
	for _, f := range findings(t, lint.Options{Checks: checks.All(), Paths: []string{providers}}) {
		found[fault{filepath.ToSlash(f.Path[len(providers)+1:]), f.Rule.Code}] = f.Severity
	}
	expect := func(code string, severity rules.Severity, files []string) {
		if len(files) == 0 {
			t.Errorf("the reference lists no file for %s", code)
		}
		for _, file := range files {
			if found[fault{file, code}] != severity {
				t.Errorf("%s has no %s %s", file, severity, code)
			}
		}
	}
	for name, files := range reference.Errors {
		expect(ourCode(name), rules.Error, files)
	}
	// schema-check also asks three tests of a tool that takes no input.
	const filesWithOnlySuchTools = 20
	passed := slices.DeleteFunc(reference.PeerWarnings.TST001, func(file string) bool {
		return found[fault{file, "TST001"}] == rules.Warning || found[fault{file, "TST902"}] == rules.Info
	})
	if len(passed) != filesWithOnlySuchTools {
		t.Errorf("%d files lack the finding on too few tests, not %d: %q", len(passed), filesWithOnlySuchTools, passed)
	}
}

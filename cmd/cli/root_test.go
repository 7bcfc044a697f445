package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

func TestMainNamesWhatAnExtraCheckLacks(t *testing.T) {
	analyzer := &analysis.Analyzer{Name: "team", Doc: "test", Run: func(*analysis.Pass) (any, error) { return nil, nil }}
	kinds := []catalog.Kind{catalog.Schema}
	for want, check := range map[string]*rules.Check{
		"the check team has no Kinds":      {Analyzer: analyzer, Rules: []*rules.Rule{{Code: "TEAM001", Severity: rules.Error}}},
		"the check team has no Rules":      {Analyzer: analyzer, Kinds: kinds},
		"the rule TEAM001 has no Severity": {Analyzer: analyzer, Kinds: kinds, Rules: []*rules.Rule{{Code: "TEAM001"}}},
		"":                                 {Analyzer: analyzer, Kinds: kinds, Rules: []*rules.Rule{{Code: "TEAM001", OptIn: true}}},
	} {
		code, stderr := checkExampleWith(t, check)
		if code != exitOK || !strings.Contains(stderr, want) || strings.Contains(stderr, "flowvet: ") != (want != "") {
			t.Errorf("exit code %d and %q, want 0 and %q", code, stderr, want)
		}
	}
}

func checkExampleWith(t *testing.T, extra *rules.Check) (code int, stderr string) {
	dir := t.TempDir()
	log, err := os.Create(filepath.Join(dir, "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close() //nolint:errcheck // it has been read by then
	realArgs, realStderr := os.Args, os.Stderr
	defer func() { os.Args, os.Stderr = realArgs, realStderr }()
	os.Args = []string{"teamvet", "check", "--format", "json", "--output", filepath.Join(dir, "report"), testenv.Repo(t, "testdata/example/catalog")}
	os.Stderr = log
	code = Main(extra)
	return code, testenv.Read(t, log.Name())
}

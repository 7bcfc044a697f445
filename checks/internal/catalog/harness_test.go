package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// verdict is an example and the codes of all its findings, sorted, with spaces between them.
type verdict struct {
	example rules.Example
	codes   string
}

// The sample schema is about a made-up API, and these rules have tests of their own.
var otherRules = []string{"ELG", "ABT", "THR", "VAL903"}

func run(t *testing.T, verdicts []verdict) {
	t.Helper()
	t.Parallel()
	for i, v := range verdicts {
		o := linttest.Options(t, checks.All(), rulestest.Files(t, v.example))
		o.Ignore = otherRules
		var codes, messages []string
		for _, f := range linttest.Findings(t, o) {
			codes, messages = append(codes, f.Rule.Code), append(messages, f.Message)
		}
		slices.Sort(codes)
		if got := strings.Join(codes, " "); got != v.codes {
			t.Errorf("case %d: %s\ngot %q, want %q: %q", i, v.example.Text, got, v.codes, messages)
		}
	}
}

func whole(f sample.File) rules.Example { return f.Whole(f.Text) }

func file(path, text string) sample.File { return sample.File{Path: path, Text: text} }

// inCatalog is a file beside a valid schema.
func inCatalog(path, text string) rules.Example { return whole(file(path, text).Beside(sample.Schema)) }

func moved(f sample.File, path string) sample.File {
	f.Path = path
	return f
}

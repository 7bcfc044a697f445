package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// verdict is an example and the codes of all its findings, sorted, with spaces between them.
type verdict struct {
	example rules.Example
	codes   string
}

// Rules of the grading specification, of handlers and of the catalog's other files, which have tests of their own.
var otherFamilies = []string{"ELG", "ABT", "THR", "HND", "LST", "PRM"}

func findings(tb testing.TB, o lint.Options) []rules.Finding {
	tb.Helper()
	o.Ignore = otherFamilies
	return linttest.Findings(tb, o)
}

func run(t *testing.T, verdicts []verdict) {
	t.Helper()
	t.Parallel()
	for _, v := range verdicts {
		var codes, messages []string
		for _, f := range findings(t, linttest.Options(t, checks.All(), rulestest.Files(t, v.example))) {
			codes, messages = append(codes, f.Rule.Code), append(messages, f.Message)
		}
		requireSameInAnyLayout(t, folderOf(t, v.example), 1)
		slices.Sort(codes)
		if got := strings.Join(codes, " "); got != v.codes {
			t.Errorf("%s\ngot %q, want %q: %q", v.example.Text, got, v.codes, messages)
		}
	}
}

var (
	schema   = sample.Schema
	database = sample.Database
	skill    = sample.ProviderSkill
	module   = sample.SelectionModule
)

const (
	pathLine  = "path: '/ports/{{port}}/tides',"
	portZ     = "primitive: 'string()', options: []"
	firstTest = "{ _description: 'An estuary port', port: 'cuxhaven' },"
)

func withHandlers(f sample.File, entries string) sample.File {
	f.Text += "export const handlers = ( { sharedLists } ) => ( { " + entries + " } )\n"
	return f
}

package live_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

const schemaPath = "providers/tidewatch/tides.mjs"

// module is the parts of a schema in which the tests differ.
type module struct {
	before, root, main string
	tools              []string
	handlers           string
}

func (m module) String() string {
	root := cmp.Or(m.root, "https://api.tidewatch.example")
	text := fmt.Sprintf("%s\nexport const main = {\nnamespace: 'tidewatch', name: 'Tides', description: 'Tide tables.', version: '4.0.0',\n"+
		"docs: [ '%s/docs' ], root: '%s', %s\ntools: {\n%s\n}\n}\n", m.before, root, root, m.main, strings.Join(m.tools, ",\n"))
	if m.handlers != "" {
		text += "export const handlers = ( { sharedLists, libraries } ) => ( {\n" + m.handlers + "\n} )\n"
	}
	return text
}

// get is a tool with no parameter and one test. Fields in extra replace its own.
func get(name, path, extra string) string {
	return fmt.Sprintf("%s: { method: 'GET', path: '%s', description: 'Tides.', parameters: [], tests: [ { _description: 'Any' } ], %s }", name, path, extra)
}

func gather(t *testing.T, files map[string]string) (dir string, schemas []*live.Schema) {
	t.Helper()
	dir = testenv.Write(t, t.TempDir(), files)
	schemas, err := live.Gather(lint.Options{Checks: checks.All(), Paths: []string{dir}})
	if err != nil || len(schemas) == 0 {
		t.Fatalf("%d schemas, and the error %v", len(schemas), err)
	}
	return dir, schemas
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

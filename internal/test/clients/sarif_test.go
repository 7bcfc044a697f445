//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

type sarifResult struct{ RuleID, Level string }

// requireValidSARIF checks a log against the 2.1.0 schema, and returns its results.
func requireValidSARIF(t *testing.T, path string) []sarifResult {
	t.Helper()
	schema, err := jsonschema.Compile(filepath.Join(multitoolDir(t), "sarif-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	text := []byte(testenv.Read(t, path))
	var document any
	var log struct {
		Runs []struct{ Results []sarifResult }
	}
	if json.Unmarshal(text, &document) != nil || json.Unmarshal(text, &log) != nil {
		t.Fatalf("%s is not JSON", path)
	}
	if err := schema.Validate(document); err != nil {
		t.Fatalf("%#v", err)
	}
	return log.Runs[0].Results
}

func multitoolDir(t *testing.T) string {
	dir := os.Getenv("SARIF_MULTITOOL_DIR")
	if dir == "" {
		t.Fatal("SARIF_MULTITOOL_DIR must name the folder of the SARIF multitool; .ci/run installs it")
	}
	return dir
}

// multitool returns what GitHub's rules say of a log. Its exit code says nothing.
func (s shell) multitool(log string) string {
	s.env = append(s.env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	output, _ := s.try(filepath.Join(multitoolDir(s.t), "Sarif.Multitool"), "validate", log, "--rule-kind", "Gh", "--level", "Error;Warning", "--max-file-size-in-kb", "100000")
	return output
}

func TestClientSARIF(t *testing.T) {
	flowvet := build(t, "flowvet")
	s := newRepository(t)
	s.copyIn("testdata/example", "clean")
	s.copyIn("testdata/broken", "apis/my catalog")
	s.write(map[string]string{
		"apis/my catalog/providers/ü/#1.mjs":    "",
		"apis/my catalog/providers/twice/a.mjs": "export const main = { a: '😀', a: 2 }\nexport const handlers = () => eval( 'x' )",
	})
	inside := shell{t: t, dir: filepath.Join(s.dir, "apis", "my catalog")}
	inside.expect(1, nil, flowvet, "check", "--format", "sarif", "--output", "../../found.sarif")
	s.run(flowvet, "check", "--format", "sarif", "--output", "clean.sarif", "clean")
	for _, log := range []string{"found.sarif", "clean.sarif"} {
		if results := requireValidSARIF(t, filepath.Join(s.dir, log)); (len(results) == 0) != (log == "clean.sarif") {
			t.Errorf("%s has %d results", log, len(results))
		}
		if output := s.multitool(log); strings.Contains(output, ": error ") || strings.Contains(output, ": warning ") || !strings.Contains(output, "1 files scanned") {
			t.Errorf("%s:\n%s", log, output)
		}
	}

	// The multitool passes some malformed logs in silence, so show that its GitHub rules are on.
	s.stdin = testenv.Read(t, filepath.Join(s.dir, "found.sarif"))
	s.write(map[string]string{"bad.sarif": strings.ReplaceAll(s.stdin, `"fullDescription"`, `"shortDescription"`)})
	if output := s.multitool("bad.sarif"); !strings.Contains(output, "error GH") {
		t.Errorf("a log without full descriptions passes:\n%s", output)
	}

	read, _ := s.try("reviewdog", "-f=sarif", "-reporter=rdjsonl", "-filter-mode=nofilter")
	var places []string
	for line := range strings.Lines(read) {
		var d struct {
			Location struct {
				Path  string
				Range struct{ Start struct{ Line, Column int } }
			}
		}
		if err := json.Unmarshal([]byte(line), &d); err != nil {
			t.Fatalf("reviewdog: %s", read)
		}
		places = append(places, fmt.Sprint(d.Location.Path, d.Location.Range.Start))
	}
	for _, want := range []string{"selections/coast/selection.json{11 23}", "providers/portregister/berths.mjs{13 21}", "providers/ü/#1.mjs{1 1}"} {
		if !slices.Contains(places, "apis/my catalog/"+want) {
			t.Errorf("reviewdog has no %q in %q", want, places)
		}
	}
}

func TestClientSARIFPastTheLimit(t *testing.T) {
	s := newRepository(t)
	s.write(map[string]string{
		"providers/a/many.mjs": "export const main = [\n" + strings.Repeat("unknown(),\n", 25_100) + "]",
		"providers/z/last.mjs": "export const main = {",
	})
	s.expect(1, []string{"25000 most severe of 25101"}, build(t, "flowvet"), "check", "--select", "SRC", "--format", "sarif", "--output", "log.sarif")
	if results := requireValidSARIF(t, filepath.Join(s.dir, "log.sarif")); len(results) != 25_000 || results[24_999] != (sarifResult{"SRC001", "error"}) {
		t.Errorf("%d results, the last %v", len(results), results[len(results)-1])
	}
}

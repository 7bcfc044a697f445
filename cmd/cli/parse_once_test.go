package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/source"
)

// A parse must decode a string with escapes into new memory. So the heap profile counts the parses of
// a schema that has a string larger than anything else, with no hook in the product.
const paddingSize = 256 << 10

func TestADryRunParsesASchemaOnce(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 4 << 10 // which misses no allocation of paddingSize
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	if err := os.CopyFS(dir, os.DirFS(testenv.Repo(t, "testdata/example/catalog"))); err != nil {
		t.Fatal(err)
	}
	schemas, _ := filepath.Glob(filepath.Join(dir, "providers", "*", "*.mjs"))
	selections, _ := filepath.Glob(filepath.Join(dir, "selections", "*"))
	text := "const padding = '\\n" + strings.Repeat("x ", paddingSize/2) + "'\n" + testenv.Read(t, schemas[0])
	testenv.Write(t, filepath.Dir(schemas[0]), map[string]string{filepath.Base(schemas[0]): text})

	before := largeAllocationsInParse()
	source.Parse(source.Module, text)
	perParse := largeAllocationsInParse() - before
	if perParse == 0 {
		t.Fatal("a parse does not show in the heap profile")
	}
	for _, args := range [][]string{{"providers"}, {"providers", "--format", "json"}, {selections[0], "--members"}} {
		var output strings.Builder
		a := &app{checks: checks.All(), stdout: &output, stderr: &output}
		t.Chdir(dir)
		t.Setenv("SEAWIND_API_KEY", "stand-in") // each run unsets it
		before := largeAllocationsInParse()
		if code := a.run(append([]string{"grade", "--dry-run", "--key", "SEAWIND_API_KEY"}, args...)); code != exitOK {
			t.Fatalf("grade %q: exit code %d\n%s", args, code, &output)
		}
		if got := largeAllocationsInParse() - before; got != perParse {
			t.Errorf("grade %q parsed the schema %g times, want once", args, float64(got)/float64(perParse))
		}
	}
}

func largeAllocationsInParse() (count int64) {
	runtime.GC() // the profile is published at the end of a collection
	size, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*size+100)
	size, _ = runtime.MemProfile(records, true)
	for _, record := range records[:size] {
		if record.AllocBytes < record.AllocObjects*paddingSize {
			continue
		}
		frames := runtime.CallersFrames(record.Stack())
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			if strings.HasSuffix(frame.Function, "/rules/source.Parse") {
				count += record.AllocObjects
			}
		}
	}
	return count
}

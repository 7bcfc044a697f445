package rules

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// mostHeld runs a check on files of one text, and gives the most that were parsed at any one time.
func mostHeld(t *testing.T, text string, namespaces, each int) (most int) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	files := map[string]string{}
	for i := range namespaces * each {
		files[fmt.Sprintf("providers/n%d/f%d.mjs", i%namespaces, i)] = "export const main = { namespace: 'n' }\n" + text
	}
	resolver := catalog.NewResolver(nil)
	found, err := resolver.Walk([]string{testenv.Write(t, t.TempDir(), files)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var mutex sync.Mutex
	count := func(*analysis.Pass) (any, error) {
		mutex.Lock()
		defer mutex.Unlock()
		// A file that the driver holds is shared, and any other is parsed anew each time. Those that
		// are the same in two rounds were all held between them, whatever other workers did meanwhile.
		first := map[string]*source.File{}
		for _, p := range found.Files {
			resolver.Peek(p.Path, func(_ catalog.Place, f *source.File) { first[p.Path] = f })
		}
		held := 0
		for _, p := range found.Files {
			resolver.Peek(p.Path, func(_ catalog.Place, f *source.File) {
				if f == first[p.Path] {
					held++
				}
			})
		}
		most = max(most, held)
		return nil, nil
	}
	driver := Driver{Checks: []*Check{{
		Analyzer: &analysis.Analyzer{Name: "count", Doc: "counts held files", Run: count},
		Rules:    []*Rule{{Code: "TRY001", Severity: Warning}}, Kinds: []catalog.Kind{catalog.Schema},
	}}}
	if result, err := driver.Run(resolver, found); err != nil || len(result.Errors) > 0 || result.Files != len(files) {
		t.Fatalf("not all were checked: %v, %+v", err, result)
	}
	return most
}

func TestParsedFilesStayWithinTheBudget(t *testing.T) {
	comment := func(size int) string { return "// " + strings.Repeat("x", size) }
	if most := mostHeld(t, comment(1<<20), 2, 2); most != 1 {
		t.Errorf("%d files of 1 MiB were held at once, want 1", most)
	}
	if most := mostHeld(t, comment(400<<10), 3, 2); most > 2 {
		t.Errorf("%d files of 400 KiB were held at once, want at most 2", most)
	}
	if most := mostHeld(t, "const a = {}\n"+strings.Repeat("void { ...a }\n", 1000), 2, 2); most != 1 {
		t.Errorf("%d small files full of spreads were held at once, want 1", most)
	}
	if most := mostHeld(t, "", 1, 5); most != 5 {
		t.Errorf("%d of 5 small neighbours were held at once, so some are parsed twice", most)
	}
}

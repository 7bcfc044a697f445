package source

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func catalogHashes(tb testing.TB) (dir string, hashes map[string]string) {
	testenv.ReferenceJSON(tb, "grading/corpus-hashes.json", &hashes)
	return filepath.Join(testenv.Catalog(tb), "providers"), hashes
}

func TestPublicCatalogHashes(t *testing.T) {
	dir, hashes := catalogHashes(t)
	for name, want := range hashes {
		text := testenv.Read(t, filepath.Join(dir, name))
		f := Parse(Module, text)
		if got, err := SchemaHash(f.Exports.Get("main")); got != want || f.Broken() {
			t.Errorf("%s: hash %s, want %s (%v, %v)", name, got, want, err, f.Problems)
		}
		if handlers := f.Exports.Get("handlers"); handlers != nil && !handlers.Returns().Is(Object) {
			t.Errorf("%s: handlers return %s", name, handlers.Returns())
		}
		requireSameBothWays(t, text)
	}
	t.Logf("%d hashes", len(hashes))
}

// requireSameBothWays compares the fast path with the full parser.
func requireSameBothWays(t *testing.T, text string) {
	t.Helper()
	fast, full := &File{Text: text}, &File{Text: text}
	fastProblem, fullProblem := readModule(fast, true), readModule(full, false)
	if (fastProblem == nil) != (fullProblem == nil) {
		t.Fatalf("%.300q: fast path says %v, full parser %v", text, fastProblem, fullProblem)
	}
	if fastProblem == nil && dump(fast) != dump(full) {
		t.Fatalf("%.300q: (-fast +full)\n%s", text, cmp.Diff(dump(fast), dump(full)))
	}
}

func TestHashVectors(t *testing.T) {
	var data struct {
		Vectors        []struct{ Name, Input, Canonical, Hash8 string }
		Artifacts      []struct{ Kind, Input, Hash8 string }
		JavascriptOnly []struct{ Source, Canonical string }
	}
	testenv.ReferenceJSON(t, "grading/hash-vectors.json", &data)
	for _, v := range data.Vectors {
		for _, value := range []*Value{Parse(JSON, v.Input).Document, valueOf(t, v.Input)} {
			if hash, err := Hash8(value); hash != v.Hash8 || canonical(value) != v.Canonical {
				t.Errorf("%s: %s %s (%v), want %s %s", v.Name, hash, canonical(value), err, v.Hash8, v.Canonical)
			}
		}
	}
	hashers := map[string]func(*Value) (string, error){"schema": SchemaHash, "selection": DefinitionHash, "skill": SkillHash}
	for _, a := range data.Artifacts {
		got := AboutHash(a.Input)
		if hash := hashers[a.Kind]; hash != nil {
			got, _ = hash(Parse(JSON, a.Input).Document)
		} else if a.Kind != "about" {
			continue // the task id of FlowMCP's own exchange, which flowvet does not use
		}
		if got != a.Hash8 {
			t.Errorf("%s: %s, want %s", a.Kind, got, a.Hash8)
		}
	}
	for _, v := range data.JavascriptOnly {
		if got := canonical(valueOf(t, v.Source)); got != v.Canonical {
			t.Errorf("%s: %q, want %q", v.Source, got, v.Canonical)
		}
	}
}

func BenchmarkPublicCatalog(b *testing.B) {
	dir, hashes := catalogHashes(b)
	var texts []string
	for name := range hashes {
		texts = append(texts, testenv.Read(b, filepath.Join(dir, name)))
	}
	for name, fastPath := range map[string]bool{"fast": true, "full": false} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, text := range texts {
					readModule(&File{Text: text}, fastPath)
				}
			}
		})
	}
}

package lsp

import (
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// BenchmarkEdit opens the public catalog and types in its largest file. The time runs from sending
// a change to having decoded its diagnostics, and the heap is that of server and client together,
// after the first 100 edits and at the end. Run it with -benchtime 10000x.
func BenchmarkEdit(b *testing.B) {
	root := testenv.Catalog(b)
	found, _, err := lint.List(lint.Options{Checks: checks.All(), Paths: []string{root}})
	must(b, err)
	var name, text string
	for _, place := range found.Files {
		if other := testenv.Read(b, place.Path); len(other) > len(text) && filepath.Ext(place.Path) == ".mjs" {
			name, text = place.Path[len(root):], other
		}
	}
	whole, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{root}})
	must(b, err)
	e := startEditor(b, root, setup{noHistory: true})
	e.await("the whole catalog", func() bool {
		return len(whole.Findings) == 0 || len(e.shown[whole.Findings[len(whole.Findings)-1].Path].Diagnostics) > 0
	})
	e.open(name, text)

	// The edit is inside a string, so the file parses and every rule runs. No text comes twice.
	description := strings.Index(text, "description:")
	at := e.positionOf(text[:description+strings.IndexAny(text[description:], "'\"`")+1])
	edits, typed := 0, ""
	edit := func() time.Duration {
		old := textRange{at, position{at.Line, at.Character + uint32(len(typed))}}
		edits++
		typed = strconv.Itoa(edits)
		began := time.Now()
		e.change(name, contentChange{&old, typed})
		if indexOf("SRC001", e.current(name)) >= 0 {
			b.Fatal("the edit broke the file")
		}
		return time.Since(began)
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	for range 100 {
		edit()
	}
	times := make([]time.Duration, 0, 10_000)
	before := heap()
	for b.Loop() {
		times = append(times, edit())
	}
	b.ReportMetric(before, "heap-before-MB")
	b.ReportMetric(heap(), "heap-after-MB")
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms")
	b.ReportMetric(float64(len(text))/1e3, "file-KB")
	b.ReportMetric(float64(len(e.current(name))), "diagnostics")
}

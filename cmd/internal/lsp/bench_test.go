package lsp

import (
	"path/filepath"
	"regexp"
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
	e, name, text := openLargest(b, regexp.MustCompile(""))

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
	b.ReportMetric(median(times), "p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms")
	b.ReportMetric(float64(len(text))/1e3, "file-KB")
	b.ReportMetric(float64(len(e.current(name))), "diagnostics")
}

// openLargest opens the public catalog, and its largest module that matches a pattern.
func openLargest(b *testing.B, pattern *regexp.Regexp) (e *editor, name, text string) {
	root := testenv.Catalog(b)
	found, _, err := lint.List(lint.Options{Checks: checks.All(), Paths: []string{root}})
	must(b, err)
	for _, place := range found.Files {
		if other := testenv.Read(b, place.Path); len(other) > len(text) && filepath.Ext(place.Path) == ".mjs" && pattern.MatchString(other) {
			name, text = place.Path[len(root):], other
		}
	}
	whole, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{root}})
	must(b, err)
	e = startEditor(b, root, setup{noHistory: true})
	e.await("the whole catalog", func() bool {
		return len(whole.Findings) == 0 || len(e.shown[whole.Findings[len(whole.Findings)-1].Path].Diagnostics) > 0
	})
	e.open(name, text)
	return e, name, text
}

// BenchmarkCompletion takes turns at an edit that parses, timed to its diagnostics, and at one that is half
// typed, timed from the edit to the completions. The server checks that edit meanwhile. Run it with -benchtime 1000x.
func BenchmarkCompletion(b *testing.B) {
	for _, c := range []struct{ name, after, typed string }{
		{"value", `position: \{`, "location: '"},
		{"placeholder", `position: \{`, "value: '{{"},
		{"hook", `preRequest: async \( \{ struct, payload \} \) => \{`, "if ( payload."},
	} {
		b.Run(c.name, func(b *testing.B) {
			pattern := regexp.MustCompile(c.after)
			e, name, text := openLargest(b, pattern)
			at := e.positionOf(text[:pattern.FindStringIndex(text)[1]])
			written := ""
			write := func(with string) position {
				e.change(name, contentChange{&textRange{at, position{at.Line, at.Character + uint32(len(written))}}, with})
				written = with
				return position{at.Line, at.Character + uint32(len(with))}
			}
			var checks, completions []time.Duration
			for b.Loop() {
				began := time.Now()
				write("/*" + strconv.Itoa(len(checks)) + "*/")
				e.current(name)
				checks = append(checks, time.Since(began))

				var items []completionItem
				began = time.Now()
				e.ask("completion", name, write(c.typed), &items)
				completions = append(completions, time.Since(began))
				if len(items) == 0 {
					b.Fatal("nothing was offered")
				}
				e.current(name)
			}
			b.ReportMetric(median(checks), "diagnostics-ms")
			b.ReportMetric(median(completions), "completion-ms")
			b.ReportMetric(median(completions)/median(checks), "ratio")
			b.ReportMetric(float64(len(text))/1e3, "file-KB")
		})
	}
}

// median sorts the times, and gives milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1e3
}

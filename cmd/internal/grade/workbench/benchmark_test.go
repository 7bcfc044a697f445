package workbench

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/test/islandtest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// largeIsland has one schema in each namespace, with 34 entries in two folders, and a frozen selection for each 30 of them.
func largeIsland(b *testing.B, namespaces int) Workspace {
	w := Workspace{Island: b.TempDir(), Checks: checks.All(), Now: time.Now}
	template := testenv.Read(b, testenv.Repo(b, "testdata/example/catalog/providers/buoynet/waves.mjs"))
	var members []string
	for n := range namespaces {
		namespace := fmt.Sprint("ns", n)
		schema := strings.ReplaceAll(template, "buoynet", namespace)
		hash, err := source.SchemaHash(source.Parse(source.Module, schema).Exports.Get("main"))
		must(b, err)
		files := map[string]string{"schema/waves--" + grading.Stamp(morning) + "--" + hash + ".mjs": schema}
		for i := range 34 {
			area, dir, at := grading.ToolsAggregateSchema, "_gradings/", morning.Add(time.Duration(i+1)*time.Hour)
			if i%2 == 1 {
				area, dir = grading.SingleTest, "tools/getWaves/_gradings/"
			}
			entry, err := islandtest.Entry(area, namespace+".waves", hash, "B", at)
			must(b, err)
			files[dir+string(area)+"--"+grading.Stamp(at)+".json"] = string(entry)
		}
		testenv.Write(b, filepath.Join(w.Island, "providers", namespace, "waves"), files)
		if members = append(members, `{"schemaId": "`+namespace+`.waves"}`); len(members) == 30 {
			addSelection(b, w, fmt.Sprint("s", n), members)
			members = nil
		}
	}
	return w
}

func addSelection(b *testing.B, w Workspace, id string, members []string) {
	definition := fmt.Sprintf(`{"selectionId": %[1]q, "namespace": %[1]q, "name": %[1]q, "version": "flowmcp/4.0.0", "description": "Many buoys.",
		"whenToUse": "Use for waves.", "personaIds": ["pilot"], "members": [%s], "skills": []}`, id, strings.Join(members, ","))
	hash, err := source.DefinitionHash(source.Parse(source.JSON, definition).Document)
	must(b, err)
	testenv.Write(b, w.Island, map[string]string{"selections/" + id + "/selection/" + id + "--" + grading.Stamp(morning) + "--" + hash + ".json": definition})
	_, err = w.Lock(id, FreezeAnew)
	must(b, err)
}

// BenchmarkIsland runs each operation on two islands in turn. Linear growth is a ratio of about 10.
func BenchmarkIsland(b *testing.B) {
	islands := [2]Workspace{largeIsland(b, 300), largeIsland(b, 3000)}
	measure := func(name string, operation func(*testing.B, Workspace)) {
		b.Run(name, func(b *testing.B) {
			var times [2][]time.Duration
			for b.Loop() {
				for i, w := range islands {
					runtime.GC()
					start := time.Now()
					operation(b, w)
					times[i] = append(times[i], time.Since(start))
				}
			}
			median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2].Seconds() }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(1), "s")
			b.ReportMetric(median(1)/median(0), "x-for-10x")
		})
	}
	measure("check", func(b *testing.B, w Workspace) { wantClean(b, rules.Error, w.Island) })
	measure("index", func(b *testing.B, w Workspace) {
		_, err := w.IndexAll()
		must(b, err)
	})
	measure("status", func(b *testing.B, w Workspace) {
		_, err := w.Status("", Terminal{Path: filepath.ToSlash})
		must(b, err)
	})
}

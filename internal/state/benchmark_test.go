package state

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/islandtest"
	"github.com/flowvet/flowvet/internal/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// largeIsland has one schema in each namespace, with 33 entries in two folders, and a frozen selection for each 30 of them.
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
		for i := range 33 {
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

func BenchmarkIsland(b *testing.B) {
	for _, namespaces := range []int{300, 3000} {
		b.Run(fmt.Sprint(namespaces), func(b *testing.B) {
			w := largeIsland(b, namespaces)
			b.Run("check", func(b *testing.B) {
				for b.Loop() {
					wantClean(b, rules.Error, w.Island)
				}
			})
			b.Run("index", func(b *testing.B) {
				for b.Loop() {
					_, err := w.IndexAll()
					must(b, err)
				}
			})
			b.Run("status", func(b *testing.B) {
				for b.Loop() {
					_, err := w.Status("", Terminal{Path: filepath.ToSlash})
					must(b, err)
				}
			})
			b.Run("member", func(b *testing.B) {
				for b.Loop() {
					if m := w.View().Member("ns7.waves"); m.Status != grading.Stable {
						b.Fatalf("%+v", m)
					}
				}
			})
		})
	}
}

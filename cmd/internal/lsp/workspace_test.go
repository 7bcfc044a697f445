package lsp

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
)

// Bursts of edits and disk changes land in the middle of checks. Once they stop, the editor must
// show what a run from nothing finds.
func TestDiagnosticsConvergeAfterAnyChanges(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	tides, skill := e.read(tidesFile), "selections/coast/skills/port-call/port-call.mjs"
	texts := map[string][]string{
		definitionFile:                    {e.read(definitionFile), withRepeatedMember(t, e.root), "{"},
		tidesFile:                         {tides, brokenModule, strings.ReplaceAll(tides, "getTides", "getOther")},
		"providers/tidewatch/sub/two.mjs": {tides, brokenModule},
		skill:                             {e.read(skill), brokenModule},
		".flowvet.yml":                    {"", "rules: {SRC: off}", "exclude: [sub]"},
	}
	names, buffers := slices.Sorted(maps.Keys(texts)), map[string]string{}
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 60 {
		for range 1 + random.IntN(6) {
			name := names[random.IntN(len(names))]
			text := texts[name][random.IntN(len(texts[name]))]
			_, isOpen := buffers[e.path(name)]
			switch step := random.IntN(4); {
			case step == 0:
				e.write(name, text, fileCreated)
			case step == 1 && isOpen:
				delete(buffers, e.path(name))
				e.close(name)
			case step == 1:
				e.remove(name)
			case isOpen:
				buffers[e.path(name)] = text
				e.set(name, text)
			case step == 2:
				buffers[e.path(name)] = text
				e.open(name, text)
			}
		}
		result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{e.root}, Overlay: buffers})
		must(t, err)
		want := map[string]string{}
		for _, f := range result.Findings {
			want[f.Path] += f.Rule.Code + f.Message
		}
		e.await(fmt.Sprint("round ", round, " to give ", want), func() bool {
			got := map[string]string{}
			for path, p := range e.shown {
				for _, d := range p.Diagnostics {
					got[path] += d.Code + d.Message
				}
			}
			return maps.Equal(want, got)
		})
	}
}

package run

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

func TestAHintStandsOnItsField(t *testing.T) {
	for _, test := range []struct{ area, target, file, marked string }{
		{"selection-aggregate", "whenToUse", "selection.json", `"whenToUse"`},
		{"selection-aggregate", "selection.personaIds[0]", "selection.json", `"personaIds"`},
		{"selection-aggregate", "seawind.forecast", "selection.json", `"seawind.forecast"`},
		{"selection-aggregate", "members[1].schemaId", "selection.json", `"tidewatch.currents"`},
		{"selection-aggregate", "the whole thing", "selection.json", `"selectionId"`},
		{"selection-aggregate", "about: Forbidden Conventions", "coast-about.md", "Forbidden Conventions"},
		{"selection-aggregate", "skills.port-call.description", "port-call.mjs", "description"},
		{"about-selection", "use cases", "coast-about.md", "Use Cases"},
		{"selection-skills-L3", "whenToUse", "arrival-window.mjs", "whenToUse"},
		{"selection-skills-L3", "../../elsewhere", "arrival-window.mjs", "content"},
	} {
		t.Run(test.target, func(t *testing.T) {
			b := newBench(t, 5)
			b.DryRun = true
			outcome := b.grade()
			for _, step := range outcome.Steps {
				if string(step.Area) == test.area {
					step.Entry = &grading.Entry{Record: &grading.Record{ImprovementHints: []grading.Hint{{TargetField: test.target, Priority: "low"}}}}
				}
			}
			result, err := outcome.Findings(b.Workspace, false)
			if err != nil || len(result.Findings) != 1 {
				t.Fatalf("%+v, error %v", result, err)
			}
			if f := result.Findings[0]; filepath.Base(f.Path) != test.file || f.Excerpt.Marked != test.marked {
				t.Errorf("marks %s in %s", f.Excerpt.Marked, f.Path)
			}
		})
	}
}

func TestPersonaFor(t *testing.T) {
	const heading = "# Coast\n\n## Personas Reference and Lens\n\n"
	for _, test := range []struct{ first, about, want string }{
		{"ai-engineer--pilot", "", "ai-engineer--pilot"},
		{"pilot", heading + "`pilot` is a lens over `decision-maker`.", "decision-maker--pilot"},
		{"pilot", heading + "clerk narrows ai-engineer; the Pilot is a Decision Maker.", "decision-maker--pilot"},
		{"pilot", heading + "| clerk | ai-engineer |\n| pilot | decision-maker |", "decision-maker--pilot"},
		{"pilot", heading + "decision-maker--pilot and a co-pilot.\n\nai-engineer, too.", "decision-maker--pilot"},
		{"pilot", heading + "### pilot\n\nBase: decision-maker\n\n## Aging Rule\n\nA schema-maintainer reviews it.", "decision-maker--pilot"},
		{"pilot", heading + "pilot is a decision-maker or an ai-engineer.", ""},
		{"pilot", heading + "pilot-2026 is a decision-maker.", ""},
		{"decision-maker", heading + "decision-maker", ""},
		{"../pilot", heading + "../pilot is a decision-maker.", ""},
		{"captain--pilot", "", ""},
	} {
		s := &island.Selection{Inputs: grading.Inputs{PersonaIDs: []string{test.first, "ai-engineer--second"}, About: test.about}}
		got, err := personaFor(s, nil)
		if test.want == "" && (err == nil || !strings.Contains(err.Error(), "--persona")) || test.want != "" && got.String() != test.want {
			t.Errorf("%s with %q: %v, error %v", test.first, test.about, got, err)
		}
	}
}

package grade

import (
	"path/filepath"
	"testing"

	"github.com/flowvet/flowvet/internal/grading"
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
					record := &grading.Record{ImprovementHints: []grading.Hint{{TargetField: test.target, Priority: "low"}}}
					step.Entries = []NamedEntry{{Entry: &grading.Entry{Record: record}}}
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

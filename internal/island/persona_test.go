package island

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/grading"
)

func TestPersona(t *testing.T) {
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
		s := &Selection{Inputs: grading.Inputs{PersonaIDs: []string{test.first, "ai-engineer--second"}, About: test.about}}
		got, err := s.Persona()
		if test.want == "" && (err == nil || !strings.Contains(err.Error(), "--persona")) || test.want != "" && got.String() != test.want {
			t.Errorf("%s with %q: %v, error %v", test.first, test.about, got, err)
		}
	}
}

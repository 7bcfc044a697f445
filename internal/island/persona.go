package island

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/source"
)

// Persona is the first of personaIds, if its form or the About says what its base is.
func (s *Selection) Persona() (grading.Persona, error) {
	first := ""
	if len(s.Inputs.PersonaIDs) > 0 {
		first = s.Inputs.PersonaIDs[0]
	}
	for _, text := range []string{first, baseOf(first, s.Inputs.About) + "--" + first} {
		if persona, err := grading.ParsePersona(text); err == nil {
			return persona, nil
		}
	}
	return grading.Persona{}, fmt.Errorf("the first of personaIds, %s, is not BASE--LENS, and the About does not tie it to exactly one base persona; "+
		"pass --persona BASE--LENS, where BASE is one of %s", source.Quote(first), strings.Join(grading.BasePersonas(), ", "))
}

// baseOf finds the base persona that an About names beside a lens: in the same sentence, else the same
// paragraph, else the section on personas. Where that is more than one, it gives "" and does not guess.
func baseOf(lens, about string) string {
	if lens == "" || slices.Contains(grading.BasePersonas(), lens) {
		return ""
	}
	file := source.Parse(source.Markdown, about)
	// Two hyphens end a name, as in decision-maker--pilot.
	mention := regexp.MustCompile(`(?i)(^|[^\w-]|--)` + regexp.QuoteMeta(strings.ToValidUTF8(lens, "")) + `($|[^\w-])`)
	for _, passages := range [][]string{
		regexp.MustCompile(`[.;]\s|\n`).Split(about, -1), regexp.MustCompile(`\n\s*\n`).Split(about, -1), {selection.PersonaSection(file)},
	} {
		var bases []string
		for _, passage := range passages {
			if mention.MatchString(passage) {
				bases = append(bases, basesIn(passage)...)
			}
		}
		slices.Sort(bases)
		if bases = slices.Compact(bases); len(bases) == 1 {
			return bases[0]
		} else if len(bases) > 1 {
			return ""
		}
	}
	return ""
}

func basesIn(passage string) []string {
	passage = strings.Join(strings.Fields(strings.ToLower(passage)), "-")
	return slices.DeleteFunc(grading.BasePersonas(), func(base string) bool { return !strings.Contains(passage, base) })
}

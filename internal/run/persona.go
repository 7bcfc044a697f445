package run

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/source"
)

// longestLens leaves room in an entry's file name.
const longestLens = 64

// parsePersona reads BASE--LENS. The lens goes into file names and prompts, so it must be a plain slug.
func parsePersona(text string) (grading.Persona, error) {
	base, lens, _ := strings.Cut(text, "--")
	switch {
	case !slices.Contains(grading.BasePersonas(), base):
		return grading.Persona{}, fmt.Errorf("%s is not BASE--LENS, where BASE is one of %s", source.Quote(text), strings.Join(grading.BasePersonas(), ", "))
	case len(lens) > longestLens || !regexp.MustCompile(`^[a-zA-Z0-9_]+(-[a-zA-Z0-9_]+)*$`).MatchString(lens):
		return grading.Persona{}, fmt.Errorf("%s needs a lens of letters, digits and single hyphens, as in %s--harbour-master", source.Quote(text), base)
	}
	return grading.Persona{Base: base, Lens: lens}, nil
}

// personaFor is the chosen persona, else the selection's first if its form or the About says what its base is.
func personaFor(s *island.Selection, chosen *grading.Persona) (grading.Persona, error) {
	if chosen != nil {
		return *chosen, nil
	}
	first := ""
	if len(s.Inputs.PersonaIDs) > 0 {
		first = s.Inputs.PersonaIDs[0]
	}
	for _, text := range []string{first, baseOf(first, s.Inputs.About) + "--" + first} {
		if persona, err := parsePersona(text); err == nil {
			return persona, nil
		}
	}
	return grading.Persona{}, fmt.Errorf("the first of personaIds, %s, is not BASE--LENS, and the About ties it to no one base persona; "+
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
		regexp.MustCompile(`[.;]\s|\n`).Split(about, -1), regexp.MustCompile(`\n\s*\n`).Split(about, -1), {personaSection(file)},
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

func personaSection(about *source.File) string {
	for _, section := range selection.Sections(about) {
		if heading := section.Heading; heading != nil && strings.HasPrefix(section.Title, "Personas") {
			for _, next := range about.Headings {
				if next.Span.Start > heading.Span.Start && next.Level <= heading.Level {
					return about.Text[heading.Span.End:next.Span.Start]
				}
			}
			return about.Text[heading.Span.End:]
		}
	}
	return ""
}

package grading

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// longestLens leaves room in an entry's file name.
const longestLens = 64

// BasePersonas lists the specification's four base personas.
func BasePersonas() []string {
	return []string{"ai-engineer", "decision-maker", "hackathon-builder", "schema-maintainer"}
}

// Persona is the viewpoint of a grading.
type Persona struct {
	Base string `json:"basePersonaId"`
	Lens string `json:"lensId"`
}

func (p Persona) String() string { return p.Base + "--" + p.Lens }

// ParsePersona reads BASE--LENS. The lens goes into file names and prompts, so it must be a plain slug.
func ParsePersona(text string) (Persona, error) {
	base, lens, _ := strings.Cut(text, "--")
	switch {
	case !slices.Contains(BasePersonas(), base):
		return Persona{}, fmt.Errorf("%q is not BASE--LENS, where BASE is one of %s", text, strings.Join(BasePersonas(), ", "))
	case len(lens) > longestLens || !regexp.MustCompile(`^[a-zA-Z0-9_]+(-[a-zA-Z0-9_]+)*$`).MatchString(lens):
		return Persona{}, fmt.Errorf("%q needs a lens of up to %d letters, digits and single hyphens, as in %s--harbour-master", text, longestLens, base)
	}
	return Persona{Base: base, Lens: lens}, nil
}

// ChosenPersona reads the value of --persona. It is nil if none was given.
func ChosenPersona(flag string) (*Persona, error) {
	if flag == "" {
		return nil, nil
	}
	persona, err := ParsePersona(flag)
	if err != nil {
		return nil, fmt.Errorf("--persona: %w", err)
	}
	return &persona, nil
}

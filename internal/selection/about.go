package selection

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// AboutFile is where a catalog keeps a selection's About, relative to the selection's folder.
func AboutFile(selectionID string) string { return "resources/about/" + selectionID + "-about.md" }

// AboutPath finds the About in a selection's folder: the catalog's file, else the newest snapshot.
func AboutPath(r *catalog.Resolver, dir string) (string, bool) {
	path := filepath.Join(dir, AboutFile(filepath.Base(dir)))
	switch {
	case !reachable(r, dir, filepath.Dir(path)):
		return "", false
	case r.IsFile(path):
		return path, true
	}
	return r.NewestSnapshot(filepath.Dir(path), "")
}

// Section is one of an About's seven mandatory sections.
type Section struct {
	Title   string
	Heading *source.Heading // nil if it is missing
}

// Valid reports whether the section is there and says something.
func (s Section) Valid() bool { return s.Heading != nil && !s.Heading.Empty }

// The specification defines no detector. A heading is a section's if it has that section's words,
// in any case, with any numbering or markup. Forbidden comes first, so it is never Conventions.
var sectionWords = []struct {
	title string
	order int
	words []string
}{
	{"Forbidden Conventions", 3, []string{" forbidden "}},
	{"Identity", 0, []string{" identity "}},
	{"Shared Lists", 1, []string{" shared list"}},
	{"Conventions", 2, []string{" convention"}},
	{"Use Cases", 4, []string{" use case", " usecase"}},
	{"Personas Reference and Lens", 5, []string{" persona ", " personas "}},
	{"Aging Rule", 6, []string{" aging ", " ageing "}},
}

// Sections finds the mandatory sections in an About, in the specification's order.
func Sections(about *source.File) []Section {
	sections := make([]Section, len(sectionWords))
	for _, s := range sectionWords {
		sections[s.order].Title = s.title
	}
	for i := range about.Headings {
		heading := &about.Headings[i]
		words := strings.FieldsFunc(strings.ToLower(heading.Text), func(r rune) bool { return !unicode.IsLetter(r) })
		text := " " + strings.Join(words, " ") + " "
		for _, s := range sectionWords {
			if slices.ContainsFunc(s.words, func(word string) bool { return strings.Contains(text, word) }) {
				onlyTitle := i == 0 && isTitle(about.Headings) && !strings.EqualFold(text, " "+s.title+" ")
				if !sections[s.order].Valid() && !onlyTitle {
					sections[s.order].Heading = heading
				}
				break
			}
		}
	}
	return sections
}

// isTitle reports whether the first heading stands above all others, as "Digital identity" might.
func isTitle(headings []source.Heading) bool {
	return len(headings) > 1 && !slices.ContainsFunc(headings[1:], func(h source.Heading) bool { return h.Level <= headings[0].Level })
}

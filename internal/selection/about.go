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
	case !Reachable(r, dir, filepath.Dir(path)):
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
// in any case, with any numbering or markup.
var sectionWords = []struct {
	title string
	words []string
}{
	{"Identity", []string{" identity "}},
	{"Shared Lists", []string{" shared list"}},
	{"Conventions", []string{" convention"}},
	{"Forbidden Conventions", []string{forbidden}},
	{"Use Cases", []string{" use case", " usecase"}},
	{"Personas Reference and Lens", []string{" persona ", " personas "}},
	{"Aging Rule", []string{" aging ", " ageing "}},
}

const forbidden = " forbidden "

// Sections finds the mandatory sections in an About, in the specification's order.
func Sections(about *source.File) []Section {
	sections := make([]Section, len(sectionWords))
	for i, s := range sectionWords {
		sections[i].Title = s.title
	}
	inside := 0 // the level of the section that the heading may be part of
	for i := range about.Headings {
		heading := &about.Headings[i]
		if heading.Level <= inside {
			inside = 0
		}
		which, exact := sectionOf(heading.Text)
		// The document's title, and a subheading of another section, may use the words by chance.
		if which < 0 || !exact && (inside > 0 || i == 0 && isTitle(about.Headings)) {
			continue
		}
		if !sections[which].Valid() {
			sections[which].Heading = heading
		}
		if inside == 0 && (i > 0 || !isTitle(about.Headings)) {
			inside = heading.Level
		}
	}
	return sections
}

// sectionOf gives the section whose words come first in a heading, or -1, and whether the heading
// says no more than that section's title.
func sectionOf(heading string) (which int, exact bool) {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	text := " " + strings.Join(words, " ") + " "
	which, earliest := -1, len(text)
	for i, s := range sectionWords {
		for _, word := range s.words {
			at := strings.Index(text, word)
			if at >= 0 && word == forbidden {
				at = 0 // so that it is never Conventions
			}
			if at >= 0 && at <= earliest {
				which = i
				earliest = at
			}
		}
	}
	if which < 0 {
		return which, false
	}
	title := strings.Fields(strings.ToLower(sectionWords[which].title))
	return which, !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(title, word) })
}

// isTitle reports whether the first heading stands above all others, as "Digital identity" might.
func isTitle(headings []source.Heading) bool {
	return len(headings) > 1 && !slices.ContainsFunc(headings[1:], func(h source.Heading) bool { return h.Level <= headings[0].Level })
}

// PersonaSection is the text under the About's heading on personas, or "".
func PersonaSection(about *source.File) string {
	for _, section := range Sections(about) {
		if heading := section.Heading; heading != nil && strings.HasPrefix(section.Title, "Personas") {
			for _, next := range about.Headings {
				if next.Span.Start > heading.Span.Start && next.Level <= heading.Level {
					return strings.Trim(about.Text[heading.Span.End:next.Span.Start], "# \t\r\n")
				}
			}
			return strings.TrimSpace(about.Text[heading.Span.End:])
		}
	}
	return ""
}

// Conflicts finds the first line of each merge conflict that git has left in a file. In an About, Markdown would
// read a conflict's middle line as the underline of a heading.
func Conflicts(about *source.File) []source.Span {
	var conflicts []source.Span
	var opening source.Span
	at, divided := 0, false
	for line := range strings.Lines(about.Text) {
		text := strings.TrimRight(line, " \t\r\n")
		switch marker, _, _ := strings.Cut(strings.TrimPrefix(text, "\ufeff"), " "); {
		case marker == "<<<<<<<":
			opening, divided = source.Span{Start: at + strings.Index(text, marker), End: at + len(text)}, false
		case text == "=======":
			divided = opening.End > 0
		case marker == ">>>>>>>" && divided:
			conflicts = append(conflicts, opening)
			opening, divided = source.Span{}, false
		}
		at += len(line)
	}
	return conflicts
}

package lint

import (
	"slices"

	"github.com/flowvet/flowvet/rules"
)

// keepOneNote keeps the first note that no shared lists were found. Each schema that declares a list
// has that note, but its cause is the catalog's.
func keepOneNote(findings []rules.Finding) []rules.Finding {
	notes := 0
	return slices.DeleteFunc(findings, func(f rules.Finding) bool {
		if !IsCatalogNote(f) {
			return false
		}
		notes++
		return notes > 1
	})
}

// IsCatalogNote reports whether a finding is the note that a run has only once.
func IsCatalogNote(f rules.Finding) bool { return f.Rule.Code == "LST900" }

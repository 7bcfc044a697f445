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
		if f.Rule.Code != "LST900" {
			return false
		}
		notes++
		return notes > 1
	})
}

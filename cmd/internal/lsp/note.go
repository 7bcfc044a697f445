package lsp

import (
	"slices"

	"github.com/flowvet/flowvet/internal/lint"
)

// keepOneNote lets a workspace, which is checked in several runs, show the catalog's note once, as the
// command does. It takes the file that shows the note, if one does, and gives the one that will.
func (r checkResult) keepOneNote(shownIn string) string {
	if r.files[shownIn] != nil {
		shownIn = ""
	}
	for path, checked := range r.files {
		switch {
		case !slices.ContainsFunc(checked.findings, lint.IsCatalogNote):
		case shownIn == "":
			shownIn = path
		default:
			checked.findings = slices.DeleteFunc(checked.findings, lint.IsCatalogNote)
		}
	}
	return shownIn
}

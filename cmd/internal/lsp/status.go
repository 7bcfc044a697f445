package lsp

import (
	"path/filepath"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/rules/catalog"
)

// workbenchOf finds the catalog and the island as a command does that is run in a definition's folder.
func (s *server) workbenchOf(definition catalog.Place) (workbench.Workspace, error) {
	where := workbench.Where{Dir: filepath.Dir(definition.Path), Island: s.Island, Home: s.Home}
	if definition.History {
		where.Island = definition.Root
	}
	return workbench.Locate(where, s.Checks)
}

// gradingStatus is what the status command, run in the definition's folder, says of a member. Like
// that command it goes by the saved files.
func (s *server) gradingStatus(definition catalog.Place, id string) string {
	w, err := s.workbenchOf(definition)
	if err != nil {
		return "unknown: " + err.Error()
	}
	words, err := w.MemberInWords(id)
	if err != nil {
		return "unknown: " + err.Error()
	}
	return words
}

package lsp

import (
	"path/filepath"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/rules/catalog"
)

// gradingStatus is what the status command, run in the definition's folder, says of a member. Like
// that command it goes by the saved files.
func (s *server) gradingStatus(definition catalog.Place, id string) string {
	where := workbench.Where{Dir: filepath.Dir(definition.Path), Island: s.Island, Home: s.Home}
	if definition.History {
		where.Island = definition.Root
	}
	w, err := workbench.Locate(where, s.Checks)
	if err != nil {
		return "unknown: " + err.Error()
	}
	words, err := w.MemberInWords(id)
	if err != nil {
		return "unknown: " + err.Error()
	}
	return words
}

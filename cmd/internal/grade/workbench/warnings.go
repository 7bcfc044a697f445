package workbench

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// clockSkew is how far ahead a file's date may be: clocks differ, and writes within one second count upwards.
const clockSkew = 10 * time.Minute

// Warnings lists the problems in a selection's state that do not block grading.
func (w Workspace) Warnings(s *island.Selection) []string {
	var warnings []string
	if s.LockErr != nil {
		warnings = append(warnings, s.LockErr.Error()+"; it is treated as missing")
	}
	for _, m := range s.Members {
		warnings = append(warnings, w.entryWarnings(m)...)
	}
	return append(warnings, w.FutureFiles(island.SelectionDir(w.Island, s.ID))...)
}

// entryWarnings lists the problems in a member's files in the island.
func (w Workspace) entryWarnings(m island.MemberState) (warnings []string) {
	if m.Unbound {
		warnings = append(warnings, fmt.Sprintf("the grading of %q names no schemaHash, so it is assumed to grade the snapshot that was newest then", m.ID))
	}
	return append(warnings, w.FutureFiles(m.Dir)...)
}

// FutureFiles warns of each folder below an island's dir that has an entry or a snapshot dated in the future.
// The newest name decides a status, so such a file outranks all that other tools or machines add until that date.
func (w Workspace) FutureFiles(dir string) []string {
	base, err := filepath.Rel(w.Island, dir)
	if dir == "" || err != nil {
		return nil
	}
	limit := grading.Stamp(w.Now().Add(clockSkew))
	var warnings []string
	warned := map[string]bool{}
	// What cannot be read is reported where a status is derived from it.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, _ error) error {
		entry, _ := catalog.ParseEntryName(path.Base(file))
		snapshot, _ := catalog.ParseSnapshotName(path.Base(file))
		if max(entry.Stamp, snapshot.Stamp) > limit && !warned[path.Dir(file)] {
			warned[path.Dir(file)] = true
			warnings = append(warnings, path.Join(filepath.ToSlash(base), file)+
				" is dated in the future, so it overrides every file with an earlier date; check the clock of the machine that wrote it, and correct its name")
		}
		return nil
	})
	return warnings
}

// gradeWarnings names the grades that count, and that `grade` would ask about again.
func gradeWarnings(s *island.Selection) []string {
	var warnings []string
	for _, part := range s.Parts() {
		switch {
		case part.GradedByOtherTool():
			warnings = append(warnings, part.Ref+" is another tool's entry and does not say what it judged, so its grade may be out of date")
		case part.Status.HasGrade() && part.Stored.Entry.FromOlderRubric():
			warnings = append(warnings, part.Ref+" was graded by an older rubric; it keeps its grade until flowvet grade asks again")
		}
	}
	return warnings
}

package island

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Live tests show that a schema works with the shared lists of that day, so its grade rests on those too.

// Tests finds the newest live tests of a member's file and shared lists, as they are today.
func (v View) Tests(m MemberState) (Evidence, bool) {
	for e := range v.Evidence(m, Pretests) {
		if e.Digest == m.Digest && (m.subject.ChangeSinceTests == nil || m.subject.ChangeSinceTests(e.Name) == "") {
			return e, true
		}
	}
	return Evidence{}, false
}

// listChangesOf gives a member's [grading.Subject.ChangeSinceTests].
func (v View) listChangesOf(m MemberState) func(pretest string) string {
	// An island keeps no lists, so there may be none beside a snapshot to compare with.
	if _, isSnapshot := catalog.ParseSnapshotName(filepath.Base(m.Path)); isSnapshot && project.ListFolder(v.Resolver, m.Path) == "" {
		return nil
	}
	return func(pretest string) string {
		for e := range v.Evidence(m, Pretests) {
			var tested struct {
				Lists map[string]string `json:"lists"`
			}
			if e.Name == pretest && e.Decode(&tested) == nil {
				return listChange(v.Resolver, m.Path, tested.Lists)
			}
		}
		return ""
	}
}

// listChange describes the first shared list that differs from the one that a schema was tested with, or is "".
// tested has each list's digest by its file's name, and "" for one that was missing.
func listChange(r *catalog.Resolver, schemaPath string, tested map[string]string) string {
	if len(tested) == 0 {
		return ""
	}
	folder := project.ListFolder(r, schemaPath)
	for _, file := range slices.Sorted(maps.Keys(tested)) {
		text, exists := readList(r, folder, file)
		switch {
		case !exists && tested[file] != "":
			return "the shared list " + file + " is gone"
		case exists && !grading.IsDigestOf(tested[file], text):
			return "the shared list " + file + " has changed"
		}
	}
	return ""
}

func readList(r *catalog.Resolver, folder, file string) (text string, exists bool) {
	if folder == "" || !filepath.IsLocal(file) {
		return "", false
	}
	text, err := r.Read(filepath.Join(folder, file))
	return text, err == nil
}

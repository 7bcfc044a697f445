package island

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
)

// Unit names what a provider-side entry is about. An Area's folder says which of the names it needs.
type Unit struct {
	Namespace string
	Schema    string
	Name      string // of the tool or the skill
}

// dir fills in the folder of an Area, and gives it as a path below the island.
func (u Unit) dir(folder string) (string, error) {
	err := CheckName("namespace", u.Namespace)
	parts := []string{providersDir, u.Namespace}
	for part := range strings.SplitSeq(folder, "/") {
		switch part {
		case "<schema>":
			part = u.Schema
			err = errors.Join(err, CheckName("schema's name", part))
		case "<tool>":
			part = toolFolder(u.Name)
			err = errors.Join(err, CheckName("tool's name", part))
		case "<skill>":
			part = u.Name
			err = errors.Join(err, CheckName("skill id", part))
		}
		parts = append(parts, part)
	}
	return filepath.Join(parts...), err
}

// History yields a unit's entries of one Area, newest first, with those that the catalog has committed.
func (v View) History(unit Unit, area grading.Area) grading.History {
	committed := v.committedEntries(unit, area)
	if committed == nil {
		return v.ownHistory(unit, area)
	}
	return grading.WithCommitted(v.ownHistory(unit, area), committed, v.subjectOf(unit, area))
}

func (v View) ownHistory(unit Unit, area grading.Area) grading.History {
	dir, err := unit.dir(area.Rubric().Folder)
	if err != nil || !v.HasNamespace(unit.Namespace) {
		return func(func(grading.Stored) bool) {}
	}
	return history(v.Resolver, NamespaceDir(v.Root, unit.Namespace), filepath.Join(v.Root, dir), area)
}

// toolFolder percent-encodes what a file system would not take in a name. Real tools have names such as "/v1/:id".
func toolFolder(tool string) string {
	var folder strings.Builder
	for i, c := range []byte(tool) {
		atAnEnd := i == 0 || i == len(tool)-1
		if c < ' ' || strings.IndexByte(`%/\:*?"<>|`, c) >= 0 || atAnEnd && (c == '.' || c == ' ') {
			fmt.Fprintf(&folder, "%%%02X", c)
		} else {
			folder.WriteByte(c)
		}
	}
	return folder.String()
}

func toolOfFolder(folder string) string {
	if tool, err := url.PathUnescape(folder); err == nil {
		return tool
	}
	return folder
}

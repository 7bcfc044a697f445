package diff

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules/catalog"
)

// gradeNote is a change of one committed result.
type gradeNote struct {
	keys    []string // the path to it in its grade.json
	message string
}

// gradeNotes holds the notes by the path of their grade.json.
type gradeNotes map[string][]gradeNote

// onlyBearsOnGrades reports whether a file is a grade.json, or may be a namespace's About. No caller sees those.
func onlyBearsOnGrades(place catalog.Place) bool {
	return place.Kind == catalog.Proof || place.Kind == catalog.Script && place.Namespace != "" && filepath.Ext(place.Path) == ".md"
}

// compareGrades holds each grade.json that the change bears on against the revision's. earlier has the
// revision's text of the files that differ, and later the paths of those that exist today.
func (r *run) compareGrades(earlier map[string]string, later []string) gradeNotes {
	yesterday, notes := catalog.NewResolver(earlier), gradeNotes{}
	added := slices.DeleteFunc(slices.Clone(later), func(path string) bool { _, existed := earlier[path]; return existed })
	for dir, owner := range r.ownersOf(slices.AppendSeq(slices.Clone(later), maps.Keys(earlier))) {
		after := island.CommittedAt(r.today, owner)
		if after == nil {
			continue
		}
		before := map[string]island.CommittedNode{}
		if committed := island.CommittedAt(yesterday, owner); committed != nil && !slices.Contains(added, after.Path) {
			// An overlay cannot hide a new file, which makes the revision's results look stale already.
			hasNewFile := slices.ContainsFunc(added, func(path string) bool { return paths.Within(dir, path) })
			for _, node := range committed.Nodes {
				if hasNewFile && node.State == island.Stale && !node.IsSchema() {
					node.State = island.Current
				}
				before[node.Key] = node
			}
		}
		if changed := describeGrades(before, after); changed != nil {
			notes[after.Path] = changed
		}
	}
	return notes
}

// ownersOf gives, by its folder, each namespace or selection that has a named one of the files, and each
// selection whose grade.json lists a member of such a namespace.
func (r *run) ownersOf(files []string) map[string]catalog.Place {
	owners, roots := map[string]catalog.Place{}, map[string]bool{}
	for _, path := range files {
		if place := r.today.Locate(path); place.OwnerDir() != "" && r.isNamed(path) {
			owners[place.OwnerDir()], roots[place.Root] = place, true
		} else if root := filepath.Dir(filepath.Dir(path)); project.IsListFolder(filepath.Dir(path)) && r.isNamed(path) {
			roots[root] = true
			for _, name := range r.today.Namespaces(root) { // any of them may have been tested with the list
				owners[island.NamespaceDir(root, name)] = catalog.Place{Root: root, Namespace: name}
			}
		}
	}
	for root := range roots {
		for _, id := range island.Selections(r.today, root) {
			selection := catalog.Place{Root: root, Selection: id}
			proof := island.ReadProof(r.today, selection.OwnerDir())
			if proof == nil {
				continue
			}
			for member := range proof.Members {
				namespace, _, _ := catalog.SplitMemberID(member)
				if _, changed := owners[island.NamespaceDir(root, namespace)]; changed {
					owners[selection.OwnerDir()] = selection
				}
			}
		}
	}
	return owners
}

// describeGrades leaves out a part that goes stale together with its whole.
func describeGrades(before map[string]island.CommittedNode, after *island.Committed) (notes []gradeNote) {
	whole := after.Whole()
	wholeGoesStale := whole.State == island.Stale && before[whole.Key].State == island.Current
	for _, node := range after.Nodes {
		isPart := node.Key != whole.Key && !node.IsSchema()
		if isPart && wholeGoesStale && node.State == island.Stale {
			continue
		}
		if message := describeGrade(before[node.Key], node); message != "" {
			notes = append(notes, gradeNote{node.Keys, message})
		}
	}
	return notes
}

// describeGrade is "" if there is nothing to tell. was is the zero value for a node that the revision lacks.
func describeGrade(was, is island.CommittedNode) string {
	hadGrade := was.Grade.IsLetter() && was.State != island.Invalid
	switch {
	case hadGrade && is.State == island.Invalid:
		return fmt.Sprintf("the grade %s of %s no longer counts: %s", was.Grade, is.Name, is.Why)
	case hadGrade && is.State == island.Stale && was.State == island.Current:
		return fmt.Sprintf("the grade %s of %s is now stale, as %s", was.Grade, is.Name, is.Why)
	case is.State == island.Invalid || is.State == island.Stale:
		return ""
	}
	from, to := standing(was), standing(is)
	if is.State == island.Unverified {
		to += ", which is unverified"
	}
	switch {
	case hadGrade && is.State == island.Unverified && was.State == island.Current:
		return fmt.Sprintf("the grade of %s was %s and is %s", is.Name, from, to)
	case was.Grade == is.Grade && hadGrade, !hadGrade && !is.Grade.IsLetter():
		return ""
	case !hadGrade:
		return fmt.Sprintf("%s had no grade, and now has %s", is.Name, to)
	case is.Grade.IsLetter() && is.Grade.AtMost(was.Grade) == was.Grade:
		return fmt.Sprintf("the grade of %s rises from %s to %s", is.Name, from, to)
	}
	return fmt.Sprintf("the grade of %s falls from %s to %s", is.Name, from, to)
}

// standing is a node's letter, or else its status.
func standing(node island.CommittedNode) string {
	if node.Grade.IsLetter() {
		return string(node.Grade)
	}
	return string(node.Status)
}

func (notes gradeNotes) report(pass *lint.Pass) {
	for _, note := range notes[pass.GivenPath] {
		pass.Reportf(change.ChangedGrade, island.SpanIn(pass.Document, note.keys), "%s", note.message)
	}
}

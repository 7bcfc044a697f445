package diff

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Regrade is something whose grade, if it has one, no longer holds.
type Regrade struct {
	Noun    string // schema, namespace or selection
	Name    string
	Path    string // its file or folder
	Reasons []string
}

type regrades map[string]*Regrade

func (all regrades) add(noun, name, path, reason string) {
	if all[path] == nil {
		all[path] = &Regrade{Noun: noun, Name: name, Path: path}
	}
	if r := all[path]; !slices.Contains(r.Reasons, reason) {
		r.Reasons = append(r.Reasons, reason)
	}
}

// regrade goes by what grades rest on: a member's on its whole file, and a selection's on its own
// files and on each member's main.
func (r *run) regrade(pairs []change.Pair, users *users) (sorted []Regrade) {
	all := regrades{}
	for _, p := range pairs {
		if r.concerns(p.Before) || r.concerns(p.After) {
			all.addSchema(p, users)
		}
	}
	r.addOwnFiles(all, r.before, r.after)
	r.addOwnFiles(all, r.after, r.before)
	for _, one := range all {
		sorted = append(sorted, *one)
	}
	rank := func(r Regrade) int { return slices.Index([]string{"schema", "namespace", "selection"}, r.Noun) }
	slices.SortFunc(sorted, func(a, b Regrade) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Path, b.Path)) })
	return sorted
}

func (all regrades) addSchema(p change.Pair, users *users) {
	addSelections := func(s *change.Schema, what string) {
		for _, use := range users.listing(s) {
			all.add("selection", use.name, filepath.Dir(use.path), "member "+s.ID+" "+what)
		}
	}
	isKept := p.Before != nil && p.After != nil && p.Before.ID == p.After.ID
	if p.Before != nil && !isKept {
		addSelections(p.Before, "is gone")
	}
	switch {
	case p.After == nil || p.After.ID == "":
	case !isKept:
		all.add("schema", p.After.ID, p.After.Path, "its id is new")
		addSelections(p.After, "is new")
	case p.Before.Digest != p.After.Digest:
		all.add("schema", p.After.ID, p.After.Path, "its file has changed")
		if p.After.Hash == "" || p.After.Hash != p.Before.Hash {
			addSelections(p.After, "has changed")
		}
	}
}

// addOwnFiles adds the owner of each definition, About and skill that the other side does not have as it is.
func (r *run) addOwnFiles(all regrades, files, others []*change.File) {
	nouns := map[catalog.Kind]string{catalog.Definition: "definition", catalog.About: "About", catalog.Skill: "skill"}
	kept := map[string]bool{}
	for _, f := range others {
		if nouns[f.Kind] != "" && f.OwnerDir() != "" {
			kept[gradedContent(f)] = true
		}
	}
	for _, f := range files {
		dir := f.OwnerDir()
		if nouns[f.Kind] == "" || dir == "" || kept[gradedContent(f)] || !r.isNamed(f.Path) || !r.today.IsDir(dir) {
			continue
		}
		reason := "its " + nouns[f.Kind] + " has changed"
		if f.Kind == catalog.Skill {
			reason = "skill " + f.Skill + " has changed"
		}
		if f.Namespace != "" {
			all.add("namespace", f.Namespace, dir, reason)
		} else if r.today.IsFile(filepath.Join(dir, "selection.json")) {
			all.add("selection", f.Selection, dir, reason)
		}
	}
}

// gradedContent is the same for two versions of a file that are graded alike, wherever their catalog lies.
func gradedContent(f *change.File) string {
	return f.Path[len(f.Root):] + "\x00" + cmp.Or(f.Hash, f.Digest)
}

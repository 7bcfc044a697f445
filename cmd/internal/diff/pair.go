package diff

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

// pairs finds each schema of the revision in the working tree, wherever it has moved.
func (r *run) pairs() ([]change.Pair, error) {
	before, after, err := r.schemas()
	if err != nil {
		return nil, err
	}
	partner := partners{}
	for _, l := range likenesses {
		partner.match(before, after, l, r.mayMove)
	}
	movedTo := map[string]string{}
	for _, was := range before {
		if is := partner[was]; is != nil && was.ID != "" && movedTo[was.Root] == "" {
			movedTo[was.Root] = is.Catalog
		}
	}
	var pairs []change.Pair
	for _, was := range before {
		was.Catalog = cmp.Or(movedTo[was.Root], was.Catalog)
		if is := partner[was]; is != nil {
			was.Catalog = is.Catalog
		}
		pairs = append(pairs, change.Pair{Before: was, After: partner[was]})
	}
	for _, is := range after {
		if partner[is] == nil {
			pairs = append(pairs, change.Pair{After: is})
		}
	}
	return pairs, nil
}

// mayMove is false for a schema that leaves its catalog, unless the whole catalog has moved. To that catalog, it is removed.
func (r *run) mayMove(was, is *change.Schema) bool {
	switch {
	case was.ID == "" || was.Root == is.Root:
		return true
	case is.ID == "":
		return false
	}
	if _, isKnown := r.isEmptied[was.Root]; !isKnown {
		r.isEmptied[was.Root] = isEmpty(r.today, was.Root)
	}
	return r.isEmptied[was.Root]
}

// isEmpty reports whether a root has no schema and no selection.
func isEmpty(r *catalog.Resolver, root string) bool {
	selections := filepath.Join(root, "selections")
	hasMembers := func(namespace string) bool { return len(r.Members(root, namespace)) > 0 }
	isSelection := func(e catalog.DirEntry) bool { return r.IsFile(filepath.Join(selections, e.Name, "selection.json")) }
	return !slices.ContainsFunc(r.Namespaces(root), hasMembers) && !slices.ContainsFunc(r.List(selections), isSelection)
}

// schemas picks the schemas among the files. As in check, one outside every catalog, such as an
// archive's, counts only where the named path holds no catalog.
func (r *run) schemas() (before, after []*change.Schema, err error) {
	earlierRoots := sync.OnceValue(func() (roots []string) {
		var files []string
		files, err = r.repository.pathsIn(r.commit)
		for _, path := range files {
			if place := r.today.Locate(path); place.Kind == catalog.Schema && !slices.Contains(roots, place.Root) && !r.isHidden(path) && !r.isExcluded(path, false) {
				roots = append(roots, place.Root)
			}
		}
		return roots
	})
	laterRoots := sync.OnceValue(func() []string { return lint.RootsBelow(r.today, r.repository.top, r.isExcluded) })
	strays := map[string]bool{}
	pick := func(files []*change.File, roots func() []string, wasSchema map[string]bool) (schemas []*change.Schema) {
		for _, f := range files {
			switch {
			case !f.IsSchema && (!f.IsBroken || !wasSchema[f.Path]):
			case f.Root != "" && f.Schema != "":
				schemas = append(schemas, &change.Schema{File: f, ID: norm.NFC.String(f.Namespace + "." + f.Schema), Catalog: f.Root})
			case f.Root != "": // a helper's or a draft's place in a catalog
			case r.isStray(f.Path, roots()):
				strays[f.Path] = true
			default:
				schemas = append(schemas, &change.Schema{File: f})
			}
		}
		return schemas
	}
	before = pick(r.before, earlierRoots, nil)
	wasSchema := map[string]bool{}
	for _, s := range before {
		wasSchema[s.Path] = true
	}
	after = pick(r.after, laterRoots, wasSchema)
	// A file that is left out on one side only, as a catalog has come or gone beside it, is neither new nor removed.
	isLeftOut := func(s *change.Schema) bool { return strays[s.Path] }
	before, after = slices.DeleteFunc(before, isLeftOut), slices.DeleteFunc(after, isLeftOut)
	r.noteStrays(strays)
	return before, after, err
}

func (r *run) isStray(path string, roots []string) bool {
	tops := slices.DeleteFunc(slices.Clone(r.Paths), func(top string) bool { return !paths.Within(top, path) })
	if len(tops) == 0 {
		tops = []string{r.repository.top}
	}
	return !slices.ContainsFunc(tops, func(top string) bool {
		below := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !paths.Within(top, root) })
		return len(below) == 0 || slices.ContainsFunc(below, func(root string) bool { return paths.Within(root, path) })
	})
}

func (r *run) noteStrays(strays map[string]bool) {
	var named []string
	for path := range strays {
		if r.isNamed(path) {
			named = append(named, path)
		}
	}
	if len(named) == 0 {
		return
	}
	which := slices.MinFunc(named, strings.Compare)
	if len(named) > 1 {
		which += fmt.Sprintf(" and %d more", len(named)-1)
	}
	r.notes = append(r.notes, "left out, as outside every catalog: "+which+"; name a file or its folder to compare it")
}

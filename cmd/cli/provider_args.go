package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

const providersFolder = "providers"

// inCatalog resolves a path. One that is not in the working folder, or that comes with --catalog, may be the catalog's.
func (a *app) inCatalog(places *placeFlags, arg string) string {
	path := a.absolute(arg)
	if _, err := os.Stat(path); err == nil && places.catalog == "" || !filepath.IsLocal(arg) {
		return path
	}
	if w, err := a.workspace(places, ""); err == nil && w.Catalog != "" {
		if _, err := os.Stat(filepath.Join(w.Catalog, arg)); err == nil {
			return filepath.Join(w.Catalog, arg)
		}
	}
	return path
}

// namesProviders tells a provider's file or folder from a selection. A selection's id wins over a folder of that name.
func (a *app) namesProviders(places *placeFlags, arg string) bool {
	r, path := catalog.NewResolver(nil), a.inCatalog(places, arg)
	if w, err := a.workspace(places, ""); err == nil && (island.HasSelection(r, w.Island, arg) || island.HasSelection(r, w.Catalog, arg)) {
		return false
	}
	place := r.Locate(filepath.Join(path, "file"))
	if _, err := os.Stat(path); err != nil && !strings.ContainsAny(arg, `/\`) {
		return arg == providersFolder || filepath.Ext(arg) == ".mjs"
	}
	return place.Selection == "" && (filepath.Base(path) == providersFolder || place.Namespace != "" || filepath.Ext(path) == ".mjs")
}

// providerArgs reads arguments that are a providers/ folder, a namespace's folder, or a schema's file.
// Its errors say what could not be done with them: the verb.
func (a *app) providerArgs(places *placeFlags, verb string, args []string) (w workbench.Workspace, targets []grade.Target, err error) {
	r, root := catalog.NewResolver(nil), ""
	for _, arg := range args {
		path := a.inCatalog(places, arg)
		place := r.Locate(filepath.Join(path, "file"))
		_, missing := os.Stat(path)
		switch {
		case missing != nil && place.Namespace == filepath.Base(path):
			return w, nil, fmt.Errorf("there is no namespace at %s%s", path, suggest.Hint(place.Namespace, r.Namespaces(place.Root)))
		case missing != nil:
			return w, nil, fmt.Errorf("cannot %s: %w", verb, missing)
		case place.Namespace != "":
			targets = append(targets, grade.Target{Namespace: place.Namespace})
			if path != place.OwnerDir() {
				targets[len(targets)-1].Within = path
			}
		case filepath.Base(path) == providersFolder:
			place.Root = filepath.Dir(path)
			for _, name := range r.Namespaces(place.Root) {
				targets = append(targets, grade.Target{Namespace: name})
			}
		default:
			return w, nil, fmt.Errorf("cannot %s %s: expected a schema in a catalog's providers/<namespace> folder, since the namespace decides where the island stores it", verb, path)
		}
		if root != "" && root != place.Root {
			return w, nil, fmt.Errorf("cannot %s %s and %s in one run, as they are two catalogs", verb, root, place.Root)
		}
		root = place.Root
	}
	if len(targets) == 0 {
		return w, nil, fmt.Errorf("there is no namespace in %s", filepath.Join(root, providersFolder))
	}
	if island.Holds(r, root) == (island.Contents{Island: true}) {
		w, err = a.workspace(&placeFlags{island: cmp.Or(places.island, root), catalog: places.catalog}, "")
	} else {
		w, err = a.workspace(&placeFlags{island: places.island, catalog: root}, root)
	}
	return w, targets, err
}

// mistakenForSelection names the path to pass if arg is a namespace's name or a schema's id, and is nil otherwise.
func (a *app) mistakenForSelection(places *placeFlags, arg string) error {
	r := catalog.NewResolver(nil)
	w, _ := a.workspace(places, "") // it was found before
	if !r.HasProviders(w.Catalog) || island.HasSelection(r, w.Catalog, arg) {
		return nil
	}
	path := island.NamespaceDir(w.Catalog, arg)
	if member, found := r.Member(w.Catalog, arg); found {
		path = member.Path
	} else if !slices.Contains(r.Namespaces(w.Catalog), arg) {
		return nil
	}
	return fmt.Errorf("%q is not a selection; a provider is named by its path: %s", arg, workbench.ShellWords("flowvet", "grade", a.shown(path)))
}

package workbench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const defaultIsland = "grading-data"

// Where is what a command knows about the place of its files. Paths are absolute, and all but Dir may be empty.
type Where struct {
	Dir             string // the working directory
	Given           string // a folder that the command was given
	Island, Catalog string // from a flag or the environment
	Home            string
}

// Locate finds the island and the catalog.
func Locate(where Where, checks []*rules.Check) (Workspace, error) {
	w, _, err := LocateAmong(where, checks)
	return w, err
}

// LocateAmong is [Locate]. Where nothing named the island, it also gives the others that are in sight.
func LocateAmong(where Where, checks []*rules.Check) (w Workspace, others []string, err error) {
	r := catalog.NewResolver(nil)
	w = Workspace{Island: where.Island, Catalog: where.Catalog, Checks: checks, Now: time.Now}
	// Behind a link, the folders above the working directory are those of its target.
	starts := slices.Compact(slices.DeleteFunc([]string{where.Given, where.Dir, paths.Real(where.Dir)}, func(dir string) bool { return !filepath.IsAbs(dir) }))
	for _, dir := range starts {
		c, err := config.Find(r, dir, rules.Of(checks))
		if err != nil {
			return w, nil, err
		}
		w.Island = cmp.Or(w.Island, c.GradingData)
		w.Catalog = cmp.Or(w.Catalog, c.Catalog)
	}
	if w.Catalog != "" && !paths.IsDir(w.Catalog) {
		return w, nil, fmt.Errorf("the catalog %s is not a folder", w.Catalog)
	}
	for _, dir := range starts {
		if w.Catalog == "" {
			w.Catalog = findUpward(dir, func(dir string) bool { return r.IsRoot(dir) && !sameFolder(dir, w.Island) && !isIsland(r, dir) })
		}
	}
	if w.Island == "" {
		// A new island goes beside providers/ and selections/, never into them.
		holder := cmp.Or(rootAround(r, where.Dir), where.Dir)
		if w.Catalog == "" {
			w.Catalog = onlyCatalogBelow(r, where.Dir, checks)
			if w.Catalog != "" && !paths.Within(where.Dir, w.Catalog) {
				holder = project.Of(r, where.Dir) // from where the catalog's own folders see it too
			}
		}
		islands := islandsInSight(r, where, w.Catalog)
		if len(islands) == 0 {
			islands = []string{filepath.Join(holder, defaultIsland)}
		}
		w.Island, others = islands[0], islands[1:]
	}
	if info, err := os.Stat(w.Island); err == nil && !info.IsDir() {
		return w, nil, fmt.Errorf("the island %s is not a folder", w.Island)
	}
	return w, others, checkSeparate(r, w.Island, w.Catalog)
}

// islandsInSight lists the islands that a command might mean, the likeliest first.
func islandsInSight(r *catalog.Resolver, where Where, catalogRoot string) (islands []string) {
	add := func(dir string) {
		if !slices.ContainsFunc(islands, func(known string) bool { return sameFolder(known, dir) }) {
			islands = append(islands, dir)
		}
	}
	for _, dir := range []string{where.Dir, paths.Real(where.Dir)} {
		for holder := findUpward(dir, holdsIsland); holder != ""; holder = findUpward(filepath.Dir(holder), holdsIsland) {
			add(filepath.Join(holder, defaultIsland))
			if project.IsTop(r, holder) || holder == filepath.Dir(holder) {
				break
			}
		}
	}
	own, isConfigured := flowMCPIsland(r, where.Home)
	if paths.IsDir(own) {
		add(own)
	}
	if around := findUpward(where.Dir, r.IsRoot); around != "" && isIsland(r, around) {
		add(around)
	}
	if catalogRoot != "" && paths.Within(where.Dir, catalogRoot) && holdsIsland(catalogRoot) {
		add(filepath.Join(catalogRoot, defaultIsland))
	}
	if isConfigured {
		add(own)
	}
	return islands
}

func holdsIsland(dir string) bool { return paths.IsDir(filepath.Join(dir, defaultIsland)) }

// flowMCPIsland is where FlowMCP's CLI keeps its island, and whether its user chose that place.
func flowMCPIsland(r *catalog.Resolver, home string) (path string, isConfigured bool) {
	if home == "" {
		return "", false
	}
	dir := filepath.Join(home, ".flowmcp")
	var settings struct {
		GradingDataDir string `json:"gradingDataDir"`
	}
	// The file is another program's. If it cannot be read, that program's default holds.
	if text, err := r.Read(filepath.Join(dir, "config.json")); err == nil {
		_ = grading.DecodeJSON([]byte(text), &settings)
	}
	if filepath.IsAbs(settings.GradingDataDir) {
		return filepath.Clean(settings.GradingDataDir), true
	}
	return filepath.Join(dir, cmp.Or(settings.GradingDataDir, "grading")), settings.GradingDataDir != ""
}

// catalogsBelow lists the catalogs below a folder or, if there are none, in the rest of its repository.
func catalogsBelow(r *catalog.Resolver, dir string, checks []*rules.Check) []string {
	known := rules.Of(checks)
	excludes := func(path string, isDir bool) bool {
		c, err := config.Find(r, filepath.Dir(path), known)
		return err == nil && c.Excludes(path, isDir)
	}
	below := func(dir string) []string {
		return slices.DeleteFunc(lint.RootsBelow(r, dir, excludes), func(root string) bool {
			return filepath.Base(root) == defaultIsland || isIsland(r, root)
		})
	}
	roots := below(dir)
	if top := project.Of(r, dir); len(roots) == 0 && top != "" && top != dir && len(r.List(dir)) > 0 {
		return below(top) // but whoever has just made an empty folder means to start a catalog there
	}
	return roots
}

func onlyCatalogBelow(r *catalog.Resolver, dir string, checks []*rules.Check) string {
	if roots := catalogsBelow(r, dir, checks); len(roots) == 1 {
		return roots[0]
	}
	return ""
}

// CatalogForNew gives the catalog for a new selection where [Locate] found none: the only one below
// a folder, or else that folder. If there are several, its error asks which.
func CatalogForNew(dir string, checks []*rules.Check) (string, error) {
	switch roots := catalogsBelow(catalog.NewResolver(nil), dir, checks); len(roots) {
	case 0:
		return dir, nil
	case 1:
		return roots[0], nil
	default:
		return "", fmt.Errorf("which catalog is it for? Name one of these with --catalog, or with catalog in %s:\n  %s", config.FileName, strings.Join(roots, "\n  "))
	}
}

// rootAround is the root in whose providers/ or selections/ a folder lies, or "".
func rootAround(r *catalog.Resolver, dir string) string {
	return r.Locate(filepath.Join(dir, "folder", "file")).Root
}

func checkSeparate(r *catalog.Resolver, islandRoot, catalogRoot string) error {
	switch {
	case catalogRoot != "" && sameFolder(islandRoot, catalogRoot), island.Holds(r, islandRoot).Catalog:
		return fmt.Errorf("%s cannot be both a catalog and the island; name another folder with --grading-data", islandRoot)
	case catalogRoot != "" && sameFolder(rootAround(r, islandRoot), catalogRoot):
		return fmt.Errorf("the island %s cannot be inside the catalog's providers/ or selections/", islandRoot)
	case catalogRoot != "" && isIsland(r, catalogRoot):
		return fmt.Errorf("%s is an island, and cannot be the catalog too", catalogRoot)
	}
	return nil
}

func findUpward(dir string, matches func(dir string) bool) string {
	for !matches(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isIsland(r *catalog.Resolver, dir string) bool {
	return island.Holds(r, dir) == island.Contents{Island: true}
}

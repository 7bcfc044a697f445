package workbench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/lint/config"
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
	r := catalog.NewResolver(nil)
	w := Workspace{Island: where.Island, Catalog: where.Catalog, Checks: checks, Now: time.Now}
	starts := slices.DeleteFunc([]string{where.Given, where.Dir}, func(dir string) bool { return dir == "" })
	for _, dir := range starts {
		c, err := config.Find(r, dir, rules.Of(checks))
		if err != nil {
			return w, err
		}
		w.Island = cmp.Or(w.Island, c.GradingData)
		w.Catalog = cmp.Or(w.Catalog, c.Catalog)
	}
	if w.Island == "" {
		w.Island = findIsland(r, where)
	}
	if info, err := os.Stat(w.Island); err == nil && !info.IsDir() {
		return w, fmt.Errorf("the island %s is not a folder", w.Island)
	}
	if w.Catalog != "" && !isDir(w.Catalog) {
		return w, fmt.Errorf("the catalog %s is not a folder", w.Catalog)
	}
	for _, dir := range starts {
		if w.Catalog == "" {
			w.Catalog = findUpward(dir, func(dir string) bool { return r.IsRoot(dir) && !sameFolder(dir, w.Island) && !isIsland(r, dir) })
		}
	}
	return w, checkSeparate(r, w.Island, w.Catalog)
}

func findIsland(r *catalog.Resolver, where Where) string {
	if holder := findUpward(where.Dir, func(dir string) bool { return isDir(filepath.Join(dir, defaultIsland)) }); holder != "" {
		return filepath.Join(holder, defaultIsland)
	}
	if own := flowMCPIsland(r, where.Home); own != "" && isDir(own) {
		return own
	}
	if around := findUpward(where.Dir, r.IsRoot); around != "" && isIsland(r, around) {
		return around
	}
	// A new island goes beside providers/ and selections/, never into them.
	return filepath.Join(cmp.Or(rootAround(r, where.Dir), where.Dir), defaultIsland)
}

// flowMCPIsland is where FlowMCP's CLI keeps its island.
func flowMCPIsland(r *catalog.Resolver, home string) string {
	if home == "" {
		return ""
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
		return filepath.Clean(settings.GradingDataDir)
	}
	return filepath.Join(dir, cmp.Or(settings.GradingDataDir, "grading"))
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
		return fmt.Errorf("the island %s cannot lie in the catalog's providers/ or selections/", islandRoot)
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

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isIsland(r *catalog.Resolver, dir string) bool {
	return island.Holds(r, dir) == island.Contents{Island: true}
}

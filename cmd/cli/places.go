package cli

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

// warnedOfIslands keeps a command that locates its island several times to one warning.
var warnedOfIslands sync.Map

// locate finds the island and the catalog, and warns if it had two islands to choose from.
func (a *app) locate(where workbench.Where) (workbench.Workspace, error) {
	w, others, err := workbench.LocateAmong(where, a.checks)
	if err != nil {
		return w, err
	}
	for _, other := range others {
		if _, warned := warnedOfIslands.LoadOrStore(other, true); !warned {
			a.warn("found two islands: using " + w.Island + " and not " + other + "; choose one with --grading-data, or with grading-data in .flowvet.yml")
		}
	}
	return w, nil
}

// noteNewIsland returns a function to call after a command's work. If that has made the island in a
// repository that does not ignore it, the function suggests the line for .gitignore.
func (a *app) noteNewIsland(island string) (done func()) {
	_, err := os.Stat(island)
	isNew := err != nil
	return func() {
		top := git.Top(filepath.Dir(island))
		if _, err := os.Stat(island); !isNew || err != nil || top == "" {
			return
		}
		inside := git.Descend(catalog.NewResolver(nil).Read, island, git.Ignore.Into)
		if !inside.Ignores(filepath.Join(island, "selections"), true) {
			literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
			line := "/" + literal.Replace(report.Relative(top, island)) + "/"
			a.warn("the island " + island + " is new; to keep it out of git, add this line to " + a.shown(filepath.Join(top, git.IgnoreFile)) + ": " + line)
		}
	}
}

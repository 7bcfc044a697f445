package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// placeFlags are the flags of every command that works on an island.
type placeFlags struct{ island, catalog string }

func addPlaceFlags(cmd *cobra.Command) *placeFlags {
	var p placeFlags
	cmd.Flags().StringVar(&p.island, "grading-data", "", "the island's `DIR`, instead of $FLOWMCP_GRADING_DATA or the nearest grading-data")
	cmd.Flags().StringVar(&p.catalog, "catalog", "", "the catalog's `DIR`, instead of the one that contains the working directory")
	_ = cmd.MarkFlagDirname("grading-data") // the flags exist
	_ = cmd.MarkFlagDirname("catalog")
	return &p
}

// workspace finds the island and the catalog. given is a folder that the command was given, or "".
func (a *app) workspace(p *placeFlags, given string) (workbench.Workspace, error) {
	home, _ := os.UserHomeDir() // without one, FlowMCP's own island is not looked for
	return a.locate(workbench.Where{
		Dir: a.dir, Given: given, Home: home, Catalog: a.absolute(p.catalog),
		Island: a.absolute(cmp.Or(p.island, os.Getenv("FLOWMCP_GRADING_DATA"))),
	})
}

// selectionArg reads a SEL argument, which is an id or the path of a selection's folder or of its
// selection.json. It returns the folder too if that is a catalog's.
func (a *app) selectionArg(p *placeFlags, arg string) (w workbench.Workspace, id, catalogDir string, err error) {
	r, path := catalog.NewResolver(nil), a.absolute(arg)
	if _, err := os.Stat(path); err != nil && filepath.Base(arg) != arg {
		path = a.inCatalog(p, arg)
	}
	if filepath.Base(path) == "selection.json" {
		path = filepath.Dir(path)
	}
	place := r.Locate(filepath.Join(path, "selection.json"))
	switch {
	case place.Kind != catalog.Definition || !island.HasSelection(r, place.Root, place.Selection):
		w, err = a.workspace(p, "")
		return w, arg, "", err
	case r.IsFile(place.Path):
		w, err = a.workspace(p, path)
		return w, place.Selection, path, err
	}
	w, err = a.workspace(&placeFlags{island: cmp.Or(p.island, place.Root), catalog: p.catalog}, "")
	return w, place.Selection, "", err
}

// completeSelections offers the ids in the island.
func (a *app) completeSelections(p *placeFlags) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		w, err := a.workspace(p, "")
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return island.Selections(catalog.NewResolver(nil), w.Island), cobra.ShellCompDirectiveNoFileComp
	}
}

// say writes one line of a result, which may hold text from a user's file.
func (a *app) say(format string, args ...any) {
	console.Line(a.stdout, format, args...)
}

func (a *app) warnAbout(w workbench.Workspace, s *island.Selection) {
	for _, warning := range w.Warnings(s) {
		a.warn(s.ID + ": " + warning)
	}
}

// args returns the flags as they were typed, for use in a suggested command.
func (p *placeFlags) args() []string {
	var args []string
	if p.island != "" {
		args = append(args, "--grading-data", p.island)
	}
	if p.catalog != "" {
		args = append(args, "--catalog", p.catalog)
	}
	return args
}

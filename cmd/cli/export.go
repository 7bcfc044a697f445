package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [PATH...]",
		Short: "Write each grade into the catalog as grade.json, to be committed",
		Long: `Write the results of each namespace and selection as grade.json in its folder of the catalog. With no
PATH, that is the whole catalog; a selection's id stands for its folder. The file says what was graded, so
any clone can use its results. It holds no response and no key, and changes only when a result does.

A committed result stays unless the island has a newer one, and so do keys that flowvet does not own.`,
		Example: "  flowvet export\n  flowvet export providers/tidewatch selections/coast",
	}
	places := addPlaceFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.export(places, args) }
	return cmd
}

func (a *app) export(places *placeFlags, args []string) error {
	var within []string
	given := ""
	for _, arg := range args {
		path := a.inCatalog(places, arg)
		if _, err := os.Stat(path); err != nil {
			w, _ := a.workspace(places, "") // without one, there is no selection of that id
			if !island.HasSelection(catalog.NewResolver(nil), w.Catalog, arg) {
				return fmt.Errorf("cannot export %s: %w", path, paths.Cause(err))
			}
			path = island.SelectionDir(w.Catalog, arg)
		}
		within, given = append(within, path), path
	}
	w, err := a.workspace(places, given)
	if err != nil {
		return err
	}
	if within == nil {
		within = []string{w.Catalog}
	}
	exported, ungraded, err := w.Export(within)
	out := &console.Glossary{Out: a.stdout}
	written := 0
	for _, file := range exported {
		if file.Written {
			written++
			change := ""
			if file.Was.IsLetter() && file.Was != file.Grade {
				change = fmt.Sprintf("; its grade was %s", file.Was)
			}
			if len(file.Kept) > 0 {
				change += "; kept the unverified result of " + strings.Join(file.Kept, ", ")
			}
			console.Line(out, "wrote %s: %s%s", a.shown(file.Path), file.State, change)
		}
	}
	if err != nil && len(exported) == 0 {
		return err
	}
	console.Line(out, "Wrote %s; %d up to date.", report.Count(written, "file"), len(exported)-written)
	if ungraded > 0 {
		console.Line(out, "Skipped %s with no grading in the island %s.", report.Count(ungraded, "folder"), a.shown(w.Island))
	}
	out.Explain()
	return err
}

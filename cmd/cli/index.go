package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index [SEL]",
		Short: "Rebuild the island's indexes, or one selection's",
		Long: `Rebuild a selection's index.json from the island's snapshots and entries. The lock's bytes, and
keys that other tools added, stay as they are. An index that is up to date is not touched.
With no argument, the namespaces that flowvet has graded are rebuilt too.`,
		Example: "  flowvet index coast",
		Args:    atMostOne("selection"),
	}
	places := addPlaceFlags(cmd)
	cmd.ValidArgsFunction = a.completeSelections(places)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		w, all, err := a.rebuildIndexes(places, args)
		for _, rebuilt := range all {
			a.warnAbout(w, rebuilt.Selection)
			outcome := a.shown(rebuilt.Path) + " is up to date"
			if rebuilt.Written {
				outcome = "wrote " + a.shown(rebuilt.Path)
			}
			a.say("%s: %s, grade %s, %s; %s", rebuilt.ID, rebuilt.Rollup.Status, rebuilt.Rollup.Grade, console.MembersStable(rebuilt.Rollup.Summary), outcome)
		}
		return err
	}
	return cmd
}

func (a *app) rebuildIndexes(places *placeFlags, args []string) (workbench.Workspace, []*workbench.Rebuilt, error) {
	if len(args) == 0 {
		w, err := a.workspace(places, "")
		if err != nil {
			return w, nil, err
		}
		all, err := a.rebuildAll(w)
		return w, all, err
	}
	w, id, _, err := a.selectionArg(places, args[0])
	if err != nil {
		return w, nil, err
	}
	rebuilt, err := w.Index(id)
	if err != nil {
		return w, nil, err
	}
	return w, []*workbench.Rebuilt{rebuilt}, nil
}

// rebuildAll takes the selections first, as rebuilding a namespace would leave them nothing to report.
func (a *app) rebuildAll(w workbench.Workspace) (selections []*workbench.Rebuilt, err error) {
	names := w.GradedNamespaces()
	if len(names) == 0 || len(island.Selections(catalog.NewResolver(nil), w.Island)) > 0 {
		selections, err = w.IndexAll()
	}
	if len(names) == 0 {
		return selections, err
	}
	if _, failure := w.IndexNamespaces(names); failure != nil {
		return selections, errors.Join(err, failure)
	}
	a.say("Rebuilt the index of %s.", report.Count(len(names), "namespace"))
	return selections, err
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/grading/console"
	"github.com/flowvet/flowvet/internal/grading/workbench"
)

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index [SEL]",
		Short: "Rebuild the index of one selection, or of all",
		Long: `Rebuild a selection's index.json from the island's snapshots and entries. The lock's bytes, and
keys that other tools added, stay as they are. An index that is up to date is not touched.`,
		Example: "  flowvet index coast",
		Args:    cobra.MaximumNArgs(1),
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
		all, err := w.IndexAll()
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

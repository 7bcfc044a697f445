package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (a *app) lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock SEL",
		Short: "Freeze a selection's members, and report whether the gate is open",
		Long: `Rewrite the index's lockSnapshot: pin the definition, and each member's version, hash and status.
The gate is open if every member is stable. A closed gate is a result, not a failure: the exit code is 0.`,
		Example: "  flowvet lock coast",
		Args:    one("selection"),
	}
	places := addPlaceFlags(cmd)
	cmd.ValidArgsFunction = a.completeSelections(places)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		w, id, _, err := a.selectionArg(places, args[0])
		if err != nil {
			return err
		}
		locked, err := w.Lock(id, workbench.FreezeAnew)
		if err != nil {
			return err
		}
		a.warnAbout(w, locked.Selection)
		if w.Unimported(catalog.NewResolver(nil), id) {
			a.warn("the catalog has changes that are not imported, so they are not pinned; flowvet grade " +
				workbench.ShellWords(filepath.ToSlash(a.shown(island.SelectionDir(w.Catalog, id)))) + " pins and grades them")
		}
		a.showGate(locked)
		return nil
	}
	return cmd
}

func (a *app) showGate(locked *workbench.Rebuilt) {
	summary := locked.Rollup.Summary
	a.say("Froze %s in %s: %s, %s.", locked.ID, a.shown(locked.Path), console.MembersStable(summary), report.Count(summary.Namespaces, "namespace"))
	if locked.Lock.GateOpen() {
		a.say("The gate is open.")
		if grading.Threshold(summary.Namespaces) == grading.NotGradable {
			a.say("Grading still needs %d namespaces.", grading.SoftThreshold)
		}
		return
	}
	a.say("The gate is closed by:")
	var rows [][]string
	for _, held := range locked.HeldAtGate() {
		rows = append(rows, []string{held.ID, string(held.Status), held.Why})
	}
	console.Table(a.stdout, rows)
}

package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import DIR...",
		Short: "Snapshot a selection and its members into the island",
		Long: `Snapshot a catalog's selections/<sel> folder, and its members' schemas, into the island, and
rebuild its index. A file that equals its newest snapshot is skipped.

Exit codes: 0 success; 1 a definition or a skill has errors, and was not imported; 2 usage, config or I/O.`,
		Example: "  flowvet import selections/coast",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "a selection's folder")
			}
			return nil
		},
	}
	places := addPlaceFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var failures []error
		var status error
		for _, arg := range args {
			if err := a.importOne(places, arg); errors.Is(err, exitStatus(exitFindings)) {
				status = err
			} else if err != nil {
				failures = append(failures, err)
			}
		}
		if len(failures) > 0 {
			return errors.Join(failures...)
		}
		return status
	}
	return cmd
}

func (a *app) importOne(places *placeFlags, arg string) error {
	w, _, dir, err := a.selectionArg(places, arg)
	if err != nil {
		return err
	}
	if dir == "" {
		dir = a.absolute(arg)
		if island.HasSelection(catalog.NewResolver(nil), w.Catalog, arg) {
			dir = island.SelectionDir(w.Catalog, arg)
		} else if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("cannot import %s: %w", dir, errors.Unwrap(err))
		}
	}
	defer a.noteNewIsland(w.Island)()
	imported, err := w.Import(dir)
	if refused, ok := errors.AsType[*workbench.RefusedError](err); ok {
		shown := report.Report{Findings: refused.Findings, Files: refused.Files, Dir: a.dir, Color: wantsColor(a.stdout), All: true}
		if err := shown.Write(a.stdout, "text"); err != nil {
			return err
		}
		a.warn(refused.Error())
		return exitStatus(exitFindings)
	} else if err != nil {
		return err
	}
	for _, path := range imported.Snapshots {
		a.say("wrote %s", a.shown(path))
	}
	if imported.Written {
		a.say("wrote %s", a.shown(imported.Path))
	}
	for _, note := range imported.Notes {
		a.warn(note)
	}
	a.say("Imported %s into %s: %s, %d unchanged.", imported.ID, a.shown(w.Island),
		report.Count(len(imported.Snapshots), "new snapshot"), imported.Unchanged)
	return nil
}

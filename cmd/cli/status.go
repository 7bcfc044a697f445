package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

func (a *app) statusCommand() *cobra.Command {
	format := newChoice("text", "text", "json", "markdown")
	cmd := &cobra.Command{
		Use:   "status [SEL]",
		Short: "Show members, Areas, blockers, and what to run next",
		Long: `Show the current state of one selection, or of all: its members, its Areas, the lock, what blocks a
grade, and what to run next. It writes nothing, and works on a catalog that has no island yet.`,
		Example: "  flowvet status\n  flowvet status coast --format json",
		Args:    atMostOne("selection"),
	}
	places := addPlaceFlags(cmd)
	format.addTo(cmd, "format", "output format")
	cmd.ValidArgsFunction = a.completeSelections(places)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.status(places, args, format.value) }
	return cmd
}

func (a *app) status(places *placeFlags, args []string, format string) (err error) {
	var w workbench.Workspace
	var id string
	switch {
	case len(args) == 0:
		w, err = a.workspace(places, "")
	case a.namesProviders(places, args[0]):
		err = errors.New("status only shows selections; for a provider, run: " + workbench.ShellWords("flowvet", "grade", args[0], "--dry-run"))
	default:
		w, id, _, err = a.selectionArg(places, args[0])
	}
	if err != nil {
		return err
	}
	terminal := workbench.Terminal{Path: func(path string) string { return report.Relative(a.dir, path) }, Flags: a.flagsToReach(w, places)}
	statuses, err := w.Status(id, terminal)
	switch {
	case len(statuses) == 0 && err != nil:
		return err
	case len(statuses) == 0:
		a.warn("there is no selection in " + w.Places() + "; flowvet new NAME creates one")
	}
	switch format {
	case "json":
		return errors.Join(err, console.StatusJSON(a.stdout, a.dir, w, statuses))
	case "markdown":
		console.StatusMarkdown(a.stdout, statuses)
	default:
		console.StatusText(a.stdout, statuses)
	}
	return err
}

// flagsToReach gives the flags with which a command that gets only an id finds the same folders.
func (a *app) flagsToReach(w workbench.Workspace, typed *placeFlags) []string {
	needed := *typed
	if plain, err := a.workspace(typed, ""); err == nil {
		if plain.Island != w.Island {
			needed.island = report.Relative(a.dir, w.Island)
		}
		if plain.Catalog != w.Catalog && w.Catalog != "" {
			needed.catalog = report.Relative(a.dir, w.Catalog)
		}
	}
	return needed.args()
}

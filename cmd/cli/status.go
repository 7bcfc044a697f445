package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

func (a *app) statusCommand() *cobra.Command {
	format := newChoice("text", "text", "json", "markdown")
	required := newChoice("", "A", "B", "C", "D", "F")
	cmd := &cobra.Command{
		Use:   "status [SEL | PATH]",
		Short: "Show the current grades, what blocks them, and what to run next",
		Long: `Show the current state of one selection, or of all: its members, its Areas, the lock, what blocks a
grade, and what to run next. For a path in providers/, or a catalog with no selection, show the namespaces.
It writes nothing, and needs no island, evaluator, key or network.

With --require, exit 1 unless the selection, or each schema under the path, has a current grade at least
that high. For a schema, B counts as A. With no argument, that applies to every selection, and to every
schema with a committed result.`,
		Example: "  flowvet status\n  flowvet status coast --format json\n  flowvet status providers/tidewatch\n  flowvet status --require B",
		Args:    atMostOne("selection or path"),
	}
	places := addPlaceFlags(cmd)
	format.addTo(cmd, "format", "output format")
	required.addTo(cmd, "require", "exit 1 without a current grade at least this high")
	cmd.ValidArgsFunction = a.completeSelections(places)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.status(places, args, format.value, grading.Grade(required.value))
	}
	return cmd
}

func (a *app) status(places *placeFlags, args []string, format string, required grading.Grade) (err error) {
	var w workbench.Workspace
	var scope workbench.Scope
	tuneCollector()
	switch {
	case len(args) == 0:
		w, err = a.workspace(places, "")
	case a.namesProviders(places, args[0]):
		w, scope.Targets, err = a.providerArgs(places, "show", args)
	default:
		w, scope.Selection, _, err = a.selectionArg(places, args[0])
	}
	if err != nil {
		return err
	}
	terminal := workbench.Terminal{Path: func(path string) string { return report.Relative(a.dir, path) }, Flags: a.flagsToReach(w, places)}
	var r workbench.Report
	if required != "" {
		r, err = w.Require(required, scope, terminal)
	} else {
		r, err = w.Report(scope, terminal)
	}
	if len(r.Selections) == 0 && r.Providers == nil && r.Requirement == nil {
		if err != nil {
			return err
		}
		a.warn("there is no selection in " + w.Places() + "; flowvet new NAME creates one")
	}
	switch format {
	case "json":
		err = errors.Join(err, console.StatusJSON(a.stdout, a.dir, w, r))
	case "markdown":
		console.StatusMarkdown(a.stdout, r)
	default:
		console.StatusText(a.stdout, r)
	}
	if err == nil && r.Requirement != nil && !r.Requirement.Met {
		return exitStatus(exitFindings)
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

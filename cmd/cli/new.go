package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/paths"
)

func (a *app) newCommand() *cobra.Command {
	var scaffold workbench.Scaffold
	cmd := &cobra.Command{
		Use:   "new NAME | providers/NAMESPACE/NAME.mjs",
		Short: "Scaffold a selection or a schema in a catalog",
		Long: `With a NAME, create selections/NAME with a definition, an About with its seven sections, and a skill of
each level: an entry point (L1), a topic (L2) and a workflow (L3).
With a path, create a schema with one tool and its tests. A path that starts with providers/ is in the
catalog, and any other starts at the working directory. Nothing is overwritten.

Outside a catalog, it takes the only one below the working directory. If there is none, the working
directory becomes one.`,
		Example: `  flowvet new coast --member tidewatch.tides,seawind.forecast --persona decision-maker--harbour-master
  flowvet new providers/tidewatch/currents.mjs`,
		Args:              one("selection or schema"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	places := addPlaceFlags(cmd)
	cmd.Flags().StringSliceVar(&scaffold.Members, "member", nil, "the members' `IDS`, each <namespace>.<schema>")
	cmd.Flags().StringVar(&scaffold.Persona, "persona", "ai-engineer--general", "the first persona, as `BASE--LENS`")
	cmd.Flags().StringVar(&scaffold.Topic, "topic", "topic", "the `NAME` of the L2 skill")
	cmd.Flags().StringVar(&scaffold.Workflow, "workflow", "workflow", "the `NAME` of the L3 skill")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if path := filepath.ToSlash(args[0]); strings.HasSuffix(path, ".mjs") || strings.Contains("/"+path, "/providers/") {
			if cmd.Flags().Changed("member") || cmd.Flags().Changed("persona") {
				return errors.New("--member and --persona are for a selection, not for a schema")
			}
			if cmd.Flags().Changed("topic") || cmd.Flags().Changed("workflow") {
				return errors.New("--topic and --workflow are for a selection, not for a schema")
			}
			return a.newSchema(places, path)
		}
		w, err := a.workspaceForNew(places)
		if err != nil {
			return err
		}
		scaffold.ID = args[0]
		created, err := w.New(scaffold)
		if err != nil {
			return err
		}
		for _, path := range created.Files {
			a.say("wrote %s", a.shown(path))
		}
		if created.Placeholder != "" {
			a.say("The member %s is a placeholder; replace it with your own.", created.Placeholder)
		}
		a.say("Replace their placeholders, which this lists: %s", workbench.ShellWords("flowvet", "check", a.shown(created.Dir)))
		return nil
	}
	return cmd
}

// workspaceForNew always has a catalog.
func (a *app) workspaceForNew(places *placeFlags) (workbench.Workspace, error) {
	w, err := a.workspace(places, "")
	if err == nil && w.Catalog == "" {
		w.Catalog, err = workbench.CatalogForNew(a.dir, a.checks)
	}
	return w, err
}

func (a *app) newSchema(places *placeFlags, typed string) error {
	path := a.absolute(typed)
	if strings.HasPrefix(typed, "providers/") {
		w, err := a.workspaceForNew(places)
		if err != nil {
			return err
		}
		path = filepath.Join(w.Catalog, typed)
	} else if places.catalog != "" && !paths.Within(a.absolute(places.catalog), path) {
		return fmt.Errorf("%s is not in the catalog %s; expected providers/NAMESPACE/NAME.mjs", typed, places.catalog)
	}
	if err := workbench.NewSchema(path, a.checks); err != nil {
		return err
	}
	a.say("wrote %s", a.shown(path))
	a.say("Replace its placeholders, which this lists: %s", workbench.ShellWords("flowvet", "check", a.shown(path)))
	return nil
}

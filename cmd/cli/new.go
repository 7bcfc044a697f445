package cli

import (
	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/grading/workbench"
)

func (a *app) newCommand() *cobra.Command {
	var scaffold workbench.Scaffold
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Scaffold a selection in a catalog",
		Long: `Create selections/NAME with a definition, an About with its seven sections, and one skill.
Outside a catalog, it takes the only one below the working directory. If there is none, the working
directory becomes one.`,
		Example:           "  flowvet new coast --member tidewatch.tides,seawind.forecast --persona decision-maker--harbour-master",
		Args:              oneSelection,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	places := addPlaceFlags(cmd)
	cmd.Flags().StringSliceVar(&scaffold.Members, "member", nil, "the members' `IDS`, each <namespace>.<schema>")
	cmd.Flags().StringVar(&scaffold.Persona, "persona", "ai-engineer--general", "the first persona, as `BASE--LENS`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		w, err := a.workspace(places, "")
		if err != nil {
			return err
		}
		scaffold.ID = args[0]
		if w.Catalog == "" {
			if w.Catalog, err = workbench.CatalogForNew(a.dir, a.checks); err != nil {
				return err
			}
		}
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
		a.say("Fill in the files, then run: %s", workbench.ShellWords(append([]string{"flowvet", "import", a.shown(created.Dir)}, places.args()...)...))
		return nil
	}
	return cmd
}

package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/rules"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain CODE",
		Short:             "Explain a rule, with a bad and a good example",
		ValidArgsFunction: a.completeRules,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`explain takes one rule's code or name; "flowvet rules" lists them`)
			}
			selector, err := config.Select(args[0], rules.Of(a.checks))
			if err != nil {
				return err
			}
			for i, rule := range selector.Rules {
				if i > 0 {
					fmt.Fprintln(a.stdout)
				}
				fmt.Fprint(a.stdout, ruledocs.Plain(rule))
			}
			return nil
		},
	}
}

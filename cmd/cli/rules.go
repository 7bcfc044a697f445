package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/rules"
)

func (a *app) rulesCommand() *cobra.Command {
	format := newChoice("text", "text", "json")
	cmd := &cobra.Command{
		Use:               "rules [PREFIX]",
		Short:             "List the rules",
		Args:              atMostOne("prefix"),
		ValidArgsFunction: a.completeRules,
		RunE: func(_ *cobra.Command, args []string) error {
			listed := rules.Of(a.checks)
			if len(args) == 1 {
				selector, err := config.Select(args[0], listed)
				if err != nil {
					return err
				}
				listed = selector.Rules
			}
			if format.value == "json" {
				return report.WriteJSON(a.stdout, describeRules(listed))
			}
			table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
			for _, rule := range listed {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.Code, rule.Name, ruledocs.Traits(rule), rule.Summary)
			}
			return table.Flush()
		},
	}
	format.addTo(cmd, "format", "output format")
	return cmd
}

type ruleJSON struct {
	Code          string `json:"code"`
	Name          string `json:"name"`
	Severity      string `json:"severity"`
	Fixable       bool   `json:"fixable"`
	UnsafeFixable bool   `json:"unsafeFixable,omitempty"`
	Summary       string `json:"summary"`
	Help          string `json:"help"`
	URL           string `json:"url,omitempty"`
}

func describeRules(listed []*rules.Rule) []ruleJSON {
	out := make([]ruleJSON, len(listed))
	for i, r := range listed {
		out[i] = ruleJSON{r.Code, r.Name, r.Severity.String(), r.Fixable, r.UnsafeFixable, r.Summary, r.Help, r.Spec}
	}
	return out
}

func (a *app) completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var codes []cobra.Completion
	for _, rule := range rules.Of(a.checks) {
		codes = append(codes, cobra.CompletionWithDesc(rule.Code, rule.Name))
	}
	return codes, cobra.ShellCompDirectiveNoFileComp
}

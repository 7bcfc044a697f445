// Command teamvet is flowvet with one more rule: every schema carries a team's tag.
package main

import (
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/cli"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

var untagged = &rules.Rule{
	Code: "TEAM001", Name: "missing-team-tag", Severity: rules.Error,
	Summary: "A schema lacks the tag `reviewed`.",
	Help:    "Add the tag once the schema has been reviewed.",
}

var check = &rules.Check{
	Rules: []*rules.Rule{untagged},
	Kinds: []catalog.Kind{catalog.Schema},
	Analyzer: &analysis.Analyzer{
		Name:     "teamtag",
		Doc:      "checks that a schema has the team's tag",
		Requires: []*analysis.Analyzer{rules.Input, view.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			tags := view.Of(pass).Main.Get("tags")
			mayBeIt := func(tag *source.Value) bool { return !tag.Known() || tag.Text() == "reviewed" }
			if tags.Is(source.Array) && !slices.ContainsFunc(tags.Items, mayBeIt) {
				untagged.Reportf(pass, tags.Head(), `the tags lack "reviewed"`)
			}
			return nil, nil
		},
	},
}

func main() { os.Exit(cli.Main(check)) }

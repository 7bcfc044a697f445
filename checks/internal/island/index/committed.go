package index

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// CommittedCheck holds a grade.json against its own scores, and against the catalog's files.
var CommittedCheck = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "committed", Doc: "checks the results in a grade.json", Requires: []*analysis.Analyzer{rules.Input, shape}, Run: checkCommitted},
	Rules:    []*rules.Rule{invalidGrade, staleGrade},
	Kinds:    []catalog.Kind{catalog.Proof},
}

var invalidGrade = &rules.Rule{
	Code: "IDX003", Name: "invalid-committed-grade", Severity: rules.Error,
	Summary: "A grade.json names another id than its folder, or has a letter or a status that its scores do not give.",
	Help:    "Restore the file from git, or remove it; then run flowvet grade and flowvet export.",
	Why: "A clone takes a committed result as its own, so each letter and status is computed again from its scores and caps. That catches a slip, " +
		"a bad merge or a copied folder, and not someone who also edits the scores. A file with no `flowvet` object has no scores, so only its id is checked.",
	Bad:  sample.Proof.Edit(sample.ProofNode, `"tides": { "status": "stable", "grade": «"A"» }`),
	Good: sample.Proof.Show(sample.ProofNode),
}

var staleGrade = &rules.Rule{
	Code: "IDX004", Name: "stale-committed-grade", Severity: rules.Warning,
	Summary: "A result in a grade.json is of files that have changed since.",
	Help:    "Run the commands that the message names at the catalog's root, with your evaluator and keys, and commit the new grade.json.",
	Why: "A stale result gives no grade and opens no gate. A selection's results are also stale while a member has no current and stable one. " +
		"A schema's is stale after a change of a shared list that it declares. Line endings and a byte-order mark are no edit. In the first example, the schema's description was edited after the export.",
	Bad:  sample.Proof.Beside(sample.Schema.Changed("Tide tables", "Tides")).Edit(sample.ProofNode, strings.Replace(sample.ProofNode, `"tides"`, `«"tides"»`, 1)),
	Good: sample.Proof.Show(sample.ProofNode),
}

func checkCommitted(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	if len(pass.ResultOf[shape].(faults)) > 0 {
		return nil, nil // IDX001 says what is wrong
	}
	committed := island.CommittedAt(file.Resolver, file.Place)
	if committed == nil {
		return nil, nil
	}
	for _, fault := range committed.Faults {
		invalidGrade.Reportf(pass, island.SpanIn(file.Document, fault.Keys), "%s", fault.Message)
	}
	for _, nodes := range staleByCause(committed) {
		last := nodes[len(nodes)-1]
		subject := "the result of " + last.Name + " is"
		if len(nodes) > 1 {
			subject = fmt.Sprintf("the results of %s and %d more are", last.Name, len(nodes)-1)
		}
		staleGrade.Reportf(pass, island.SpanIn(file.Document, last.Keys), "%s stale, as %s; run %s", subject, last.Why, renewal(file, last))
	}
	return nil, nil
}

// staleByCause keeps each schema apart, and joins the other nodes that are stale for the same reason.
func staleByCause(committed *island.Committed) (groups [][]island.CommittedNode) {
	for _, node := range committed.Nodes {
		if node.State != island.Stale {
			continue
		}
		i := slices.IndexFunc(groups, func(group []island.CommittedNode) bool { return !group[0].IsSchema() && group[0].Why == node.Why })
		if i < 0 || node.IsSchema() {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], node)
	}
	return groups
}

// renewal names the commands that bring a stale result up to date. Its folder's name is one that needs no quoting.
func renewal(file *rules.File, node island.CommittedNode) string {
	if file.Selection != "" {
		return "flowvet grade selections/" + file.Selection + " --members --live, then flowvet export"
	}
	if node.IsSchema() {
		if _, exists := island.Resolve(file.Resolver, file.Root, node.Name); !exists {
			return "flowvet export"
		}
	}
	return "flowvet grade providers/" + file.Namespace + " --live, then flowvet export"
}

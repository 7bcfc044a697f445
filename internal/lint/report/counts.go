package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/flowvet/flowvet/rules"
)

// ruleAt is a rule at one severity. A config may give it several.
type ruleAt struct {
	rule     *rules.Rule
	severity rules.Severity
}

type ruleCount struct {
	ruleAt
	count int
}

// ruleCounts lists the rules that have findings: the most severe first, then the most frequent.
func (r *Report) ruleCounts() (sorted []ruleCount) {
	counts := map[ruleAt]int{}
	for i := range r.Findings {
		counts[ruleAt{r.Findings[i].Rule, r.Findings[i].Severity}]++
	}
	for _, at := range slices.SortedFunc(maps.Keys(counts), func(a, b ruleAt) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), cmp.Compare(counts[b], counts[a]), cmp.Compare(a.rule.Code, b.rule.Code))
	}) {
		sorted = append(sorted, ruleCount{at, counts[at]})
	}
	return sorted
}

// WriteStatistics writes how many findings each rule has, instead of the findings.
func (r *Report) WriteStatistics(w io.Writer) {
	writeCounts(w, r.ruleCounts())
	fmt.Fprint(w, r.leftOutNote())
	fmt.Fprintln(w, r.Summary())
}

func writeCounts(w io.Writer, counts []ruleCount) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range counts {
		fmt.Fprintf(table, "%6d\t%s\t%s\t%s\n", c.count, c.severity, c.rule.Code, c.rule.Name)
	}
	_ = table.Flush() // the caller's writer keeps the error
}

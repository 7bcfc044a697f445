package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/text/width"

	"github.com/flowvet/flowvet/rules"
)

const (
	bold = "1"
	dim  = "2"

	// Past foldThreshold warnings and notes, text shows shownPerRule of each rule, and the errors last.
	foldThreshold = 50
	shownPerRule  = 1
)

var severityStyles = [...]string{rules.Info: "1;36", rules.Warning: "1;33", rules.Error: "1;31"}

func (r *Report) colorize(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (r *Report) text(w io.Writer) {
	fold := !r.All && len(r.Findings)-r.tally().bySeverity[rules.Error] > foldThreshold
	seen, folded := map[*rules.Rule]int{}, map[ruleAt]int{}
	var last []*rules.Finding
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case fold && f.Severity == rules.Error:
			last = append(last, f)
		case fold && seen[f.Rule] >= shownPerRule:
			folded[ruleAt{f.Rule, f.Severity}]++
		default:
			seen[f.Rule]++
			r.finding(w, f)
		}
	}
	for _, f := range last {
		r.finding(w, f)
	}
	if len(folded) > 0 {
		fmt.Fprintln(w, "Not shown (--all shows everything, --select CODE one rule):")
		writeCounts(w, folded)
		fmt.Fprintln(w)
	}
	fmt.Fprint(w, r.leftOutNote())
	if r.Files > 0 || len(r.Findings) > 0 {
		fmt.Fprintln(w, r.colorize(bold, r.Summary()))
	}
}

func (r *Report) finding(w io.Writer, f *rules.Finding) {
	style := severityStyles[f.Severity]
	fmt.Fprintf(w, "%s: %s %s\n", r.colorize(bold, r.place(f.Location)), r.colorize(style, f.Severity.String()+" "+f.Rule.Code), Safe(f.Message))
	number := strconv.Itoa(f.Start.Line)
	gutter := strings.Repeat(" ", len(number)+2)
	if e := f.Excerpt; e != (rules.Excerpt{}) {
		before := strings.TrimLeft(e.Before, " \t")
		indent := columns(displayText(before))
		marked := columns(displayText(before+e.Marked)) - indent
		fmt.Fprintf(w, " %s %s\n", r.colorize(dim, number+" |"), displayText(before+e.Marked+e.After))
		fmt.Fprintf(w, "%s%s %s%s\n", gutter, r.colorize(dim, "|"), strings.Repeat(" ", indent), r.colorize(style, strings.Repeat("^", max(marked, 1))))
	}
	for _, related := range f.Related {
		fmt.Fprintf(w, "%s%s %s: %s\n", gutter, r.colorize(dim, "= see"), r.place(related.Location), Safe(related.Message))
	}
	fmt.Fprintf(w, "%s%s %s\n", gutter, r.colorize(dim, "= help:"), f.Rule.Help)
	if len(f.Fixes) > 0 {
		fmt.Fprintf(w, "%s%s %s\n", gutter, r.colorize(dim, "= --fix:"), Safe(f.Fixes[0].Title))
	}
	fmt.Fprintln(w)
}

func displayText(text string) string { return Safe(strings.ReplaceAll(text, "\t", "    ")) }

// columns is how wide a terminal draws text.
func columns(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

type ruleAt struct {
	rule     *rules.Rule
	severity rules.Severity
}

// WriteStatistics writes how many findings each rule has, instead of the findings.
func (r *Report) WriteStatistics(w io.Writer) {
	counts := map[ruleAt]int{}
	for i := range r.Findings {
		counts[ruleAt{r.Findings[i].Rule, r.Findings[i].Severity}]++
	}
	writeCounts(w, counts)
	fmt.Fprint(w, r.leftOutNote())
	fmt.Fprintln(w, r.Summary())
}

func writeCounts(w io.Writer, counts map[ruleAt]int) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, at := range slices.SortedFunc(maps.Keys(counts), func(a, b ruleAt) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), cmp.Compare(counts[b], counts[a]), cmp.Compare(a.rule.Code, b.rule.Code))
	}) {
		fmt.Fprintf(table, "%6d\t%s\t%s\t%s\n", counts[at], at.severity, at.rule.Code, at.rule.Name)
	}
	_ = table.Flush() // the caller's writer keeps the error
}

package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/flowvet/flowvet/rules"
)

const (
	bold = "1"
	dim  = "2"

	// Past foldThreshold findings, text shows only errors: shownPerRule of each rule, or all if they are at most shownInFull.
	foldThreshold = 50
	shownPerRule  = 3
	shownInFull   = 10
)

var severityStyles = [...]string{rules.Info: "1;36", rules.Warning: "1;33", rules.Error: "1;31"}

func (r *Report) colorize(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (r *Report) text(w io.Writer) {
	if r.All || len(r.Findings) <= foldThreshold {
		for i := range r.Findings {
			r.finding(w, &r.Findings[i])
		}
	} else {
		r.firstScreen(w)
	}
	fmt.Fprint(w, r.leftOutNote())
	if r.Files > 0 || len(r.Findings) > 0 {
		fmt.Fprintln(w, r.colorize(bold, r.Summary()))
	}
	if r.Appendix != nil {
		r.Appendix(w, "text")
	}
}

// firstScreen shows a sample of the errors, or else of the worst that there is, and counts everything.
func (r *Report) firstScreen(w io.Writer) {
	counts := r.ruleCounts()
	severity := counts[0].severity
	var worst []*rules.Finding
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			worst = append(worst, &r.Findings[i])
		}
	}
	shown := len(worst)
	if shown > shownInFull {
		shown = r.firstOfEachRule(w, worst, counts)
	} else {
		for _, f := range worst {
			r.finding(w, f)
		}
	}
	fmt.Fprintln(w, r.colorize(bold, "All findings, by rule:"))
	writeCounts(w, counts)
	fmt.Fprintf(w, "\nShown above: %d of %s. ", shown, Count(len(worst), severityNouns[severity]))
	if r.AllCommand == "" {
		fmt.Fprintf(w, "To see all %d findings, add --all.\n", len(r.Findings))
	} else {
		fmt.Fprintf(w, "To see all %d findings, run:\n  %s\n", len(r.Findings), Safe(r.AllCommand))
	}
}

// firstOfEachRule shows each rule's first finding in full, and the next ones as a line each.
func (r *Report) firstOfEachRule(w io.Writer, findings []*rules.Finding, order []ruleCount) (shown int) {
	first := map[ruleAt][]*rules.Finding{}
	for _, f := range findings {
		if at := (ruleAt{f.Rule, f.Severity}); len(first[at]) < shownPerRule {
			first[at] = append(first[at], f)
			shown++
		}
	}
	for _, c := range order[:len(first)] {
		sample := first[c.ruleAt]
		r.headline(w, sample[0])
		r.explanation(w, sample[0])
		for _, f := range sample[1:] {
			r.headline(w, f)
		}
		fmt.Fprintln(w)
	}
	return shown
}

func (r *Report) finding(w io.Writer, f *rules.Finding) {
	r.headline(w, f)
	r.explanation(w, f)
	fmt.Fprintln(w)
}

func (r *Report) headline(w io.Writer, f *rules.Finding) {
	style := severityStyles[f.Severity]
	fmt.Fprintf(w, "%s: %s %s\n", r.colorize(bold, r.place(f.Location)), r.colorize(style, f.Severity.String()+" "+f.Rule.Code), Safe(f.Message))
}

func (r *Report) explanation(w io.Writer, f *rules.Finding) {
	style := severityStyles[f.Severity]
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
	} else if len(f.UnsafeFixes) > 0 {
		fmt.Fprintf(w, "%s%s %s\n", gutter, r.colorize(dim, "= --fix --unsafe:"), Safe(f.UnsafeFixes[0].Title))
	}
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

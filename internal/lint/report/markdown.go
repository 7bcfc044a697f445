package report

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// Group is a row of the Markdown overview: a namespace, a selection, or the files of another kind.
type Group struct {
	Kind     string // such as "selection" or "shared lists"; empty for a namespace
	Name     string
	Paths    []string
	Tools    int // of a namespace
	Grade    string
	Untested bool // by flowvet test, so its lack of findings says nothing
}

// section is a group with its findings.
type section struct {
	Group
	counts   [rules.Error + 1]int
	findings []*rules.Finding // the most severe first
}

// markdown writes a page of at most [MarkdownLimit] bytes, or [commentLimit] if it has only the errors.
func (r *Report) markdown(w io.Writer) {
	var notes, appendix strings.Builder
	// The summary is our own words, so it needs no escaping.
	fmt.Fprintf(&notes, "**%s**\n", r.Summary())
	for _, err := range r.Errors {
		fmt.Fprintf(&notes, "\n**Incomplete:** %s\n", MarkdownText(err.Error()))
	}
	if note := r.leftOutNote(); note != "" {
		fmt.Fprintf(&notes, "\n%s\n", MarkdownText(strings.ReplaceAll(note, "\n", " ")))
	}
	if r.Appendix != nil {
		r.Appendix(&appendix, "markdown")
	}
	limit := MarkdownLimit
	if r.ErrorsOnly {
		limit = commentLimit
	}
	// These parts get a share of the page each, so that there is always room for findings.
	share := limit / 8
	head := FitMarkdown(notes.String(), share)
	tail := r.markdownRules(share) + FitMarkdown(appendix.String(), share)
	sections := r.sections()
	if r.Groups != nil {
		head += r.overview(sections, 2*share)
	}
	fmt.Fprint(w, head, r.markdownFindings(sections, limit-len(head)-len(tail)), tail)
}

// sections gives each finding to its group, and puts the worst group first.
func (r *Report) sections() []*section {
	var sections []*section
	byPath := map[string]*section{}
	if r.Groups != nil {
		for _, group := range r.Groups() {
			s := &section{Group: group}
			sections = append(sections, s)
			for _, path := range group.Paths {
				byPath[path] = s
			}
		}
	}
	others := &section{Group: Group{Kind: "other files"}}
	for _, f := range r.worstFirst() {
		s := cmp.Or(byPath[f.Path], others)
		s.findings = append(s.findings, f)
		s.counts[f.Severity]++
	}
	if len(others.findings) > 0 {
		sections = append(sections, others)
	}
	slices.SortStableFunc(sections, func(a, b *section) int {
		return cmp.Or(
			cmp.Compare(b.counts[rules.Error], a.counts[rules.Error]),
			cmp.Compare(b.counts[rules.Warning], a.counts[rules.Warning]),
			cmp.Compare(b.counts[rules.Info], a.counts[rules.Info]),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name),
		)
	})
	return sections
}

func (r *Report) worstFirst() []*rules.Finding {
	findings := make([]*rules.Finding, len(r.Findings))
	for i := range r.Findings {
		findings[i] = &r.Findings[i]
	}
	slices.SortStableFunc(findings, func(a, b *rules.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return findings
}

// overview has a row for each section. Many rows without findings get a folded table, of the same limit.
func (r *Report) overview(sections []*section, limit int) string {
	const mostCleanRows = 10
	var others, clean []*section
	for _, s := range sections {
		if len(s.findings) > 0 || s.Untested {
			others = append(others, s)
		} else {
			clean = append(clean, s)
		}
	}
	if len(clean) <= mostCleanRows {
		return FitMarkdown(r.overviewTable(append(others, clean...)), limit)
	}
	return FitMarkdown(r.overviewTable(others), limit) +
		details(strconv.Itoa(len(clean))+" with nothing to report", FitMarkdown(r.overviewTable(clean), limit))
}

func (r *Report) overviewTable(sections []*section) string {
	if len(sections) == 0 {
		return ""
	}
	titles, severities := []string{"Errors:", "Warnings:", "Notes:"}, []rules.Severity{rules.Error, rules.Warning, rules.Info}
	if r.ErrorsOnly {
		titles, severities = titles[:1], severities[:1]
	}
	var table strings.Builder
	table.WriteString(MarkdownHeader(slices.Concat([]string{"Namespace", "Tools:"}, titles, []string{"Grade"})...))
	for _, s := range sections {
		cells := []string{strings.TrimSpace(s.Kind + " " + MarkdownCode(s.Name)), ""}
		if s.Kind == "" {
			cells[1] = strconv.Itoa(s.Tools)
		}
		for _, severity := range severities {
			cells = append(cells, s.countCell(severity))
		}
		table.WriteString(MarkdownRow(append(cells, cmp.Or(MarkdownText(s.Grade), "–"))...))
	}
	return table.String()
}

func (s *section) countCell(severity rules.Severity) string {
	switch n := s.counts[severity]; {
	case s.Untested && n == 0 && severity == rules.Error:
		return "not tested"
	case s.Untested && n == 0:
		return ""
	case n > 0 && severity == rules.Error:
		return "**" + strconv.Itoa(n) + "**"
	default:
		return strconv.Itoa(n)
	}
}

// details folds Markdown under a summary, which is HTML.
func details(summary, body string) string {
	return "\n<details><summary>" + summary + "</summary>\n" + body + "\n</details>\n"
}

// markdownFindings lists as many findings as fit. Notes go first, then warnings, each from the end.
func (r *Report) markdownFindings(sections []*section, limit int) string {
	const roomForNote = 300
	room := limit - roomForNote
	rows := make([]strings.Builder, len(sections))
	shown := make([]int, len(sections))
	var omitted tally
	for _, severity := range []rules.Severity{rules.Error, rules.Warning, rules.Info} {
		for i, s := range sections {
			for _, f := range s.findings {
				if f.Severity != severity {
					continue
				}
				var row string
				if room >= 0 {
					row = r.findingRow(f)
					room -= len(row)
					if shown[i] == 0 {
						room -= len(r.findingsTable(s, "", 0))
					}
				}
				if room < 0 {
					omitted.bySeverity[severity]++
					continue
				}
				rows[i].WriteString(row)
				shown[i]++
			}
		}
	}
	var page strings.Builder
	if counts := omitted.String(); counts != "" {
		fmt.Fprintf(&page, "\n**Left out below, to fit GitHub's size limit: %s.** `--format short` lists them all.\n", counts)
	}
	for i, s := range sections {
		if shown[i] > 0 {
			page.WriteString(r.findingsTable(s, rows[i].String(), shown[i]))
		}
	}
	return page.String()
}

// findingsTable is folded under its section's name, unless the report has no groups.
func (r *Report) findingsTable(s *section, rows string, shown int) string {
	table := MarkdownHeader("Severity", "Rule", "Place", "Message") + rows
	if r.Groups == nil {
		return table
	}
	name := s.Kind
	if s.Name != "" {
		name = strings.TrimSpace(name + " <code>" + html.EscapeString(markdownLine(s.Name)) + "</code>")
	}
	summary := name + ": " + tally{bySeverity: s.counts}.String()
	if left := len(s.findings) - shown; left > 0 {
		summary += " (" + strconv.Itoa(left) + " left out)"
	}
	return details(summary, table)
}

func (r *Report) findingRow(f *rules.Finding) string {
	message := MarkdownText(f.Message)
	if excerpt := shortExcerpt(f.Excerpt); excerpt != "" {
		message += "<br>" + MarkdownCode(excerpt)
	}
	for _, related := range f.Related {
		message += "<br>See " + MarkdownCode(r.place(related.Location)) + ": " + MarkdownText(related.Message)
	}
	return MarkdownRow(f.Severity.String(), MarkdownText(f.Rule.Code), MarkdownCode(r.place(f.Location)), message)
}

// shortExcerpt keeps what fits a table's cell around the marked part.
func shortExcerpt(e rules.Excerpt) string {
	const reach = 60
	before, after := []rune(strings.TrimLeft(e.Before, " \t")), []rune(e.After)
	if len(before) > reach {
		before = append([]rune("…"), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], '…')
	}
	return strings.TrimSpace(strings.ReplaceAll(string(before)+e.Marked+string(after), "\t", " "))
}

// markdownRules gives each rule's help once, which is too long to repeat with every finding.
// A rule's author writes it in Markdown, as for the rule's page.
func (r *Report) markdownRules(limit int) string {
	if len(r.Findings) == 0 {
		return ""
	}
	table := MarkdownHeader("Count:", "Severity", "Rule", "Help")
	for _, c := range r.ruleCounts() {
		table += MarkdownRow(strconv.Itoa(c.count), c.severity.String(), MarkdownText(c.rule.Code+" "+c.rule.Name), Safe(c.rule.Help))
	}
	return details("By rule, with what to do", FitMarkdown(table, limit))
}

package console

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// providerTables is what text and Markdown both show of some namespaces.
type providerTables struct {
	headline                          string
	namespaces, schemas, areas, hints [][]string
}

// tabulate gives one namespace in full. Of several, it lists just the schemas that have a fault or have lost their grade.
func tabulate(p *workbench.Providers) (t providerTables) {
	var all []workbench.MemberStatus
	for _, n := range p.Namespaces {
		t.namespaces = append(t.namespaces, []string{"namespace " + n.Namespace, n.Exported.Beside(workbench.GradeWithState(n.Grade, n.Status, "")), schemasStable(n.Schemas) + lackOfAbout(n)})
		all = append(all, n.Schemas...)
	}
	t.headline = fmt.Sprintf("%s: %s", report.Count(len(p.Namespaces), "namespace"), schemasStable(all))
	var areas []workbench.AreaStatus
	if len(p.Namespaces) == 1 {
		areas = p.Namespaces[0].Areas
	}
	t.areas, t.hints = areaRows(areas), hintRows(all, areas)
	if len(p.Namespaces) > 1 {
		all = slices.DeleteFunc(all, func(m workbench.MemberStatus) bool {
			return m.Status == grading.Stable || m.Status == grading.Pending && m.Reason != grading.ReasonChanged && m.Proof == nil
		})
	}
	t.schemas = memberRows(all)
	return t
}

// lackOfAbout explains why a namespace is partial with no fault in a schema.
func lackOfAbout(n workbench.NamespaceStatus) string {
	if slices.ContainsFunc(n.Areas, func(area workbench.AreaStatus) bool { return area.Reason == grading.ReasonNoAbout }) {
		return ", no About"
	}
	return ""
}

func schemasStable(schemas []workbench.MemberStatus) string {
	stable := 0
	for _, m := range schemas {
		if m.Status == grading.Stable {
			stable++
		}
	}
	return fmt.Sprintf("%d of %s stable", stable, report.Count(len(schemas), "schema"))
}

func providersText(out io.Writer, p *workbench.Providers) {
	t := tabulate(p)
	Line(out, "%s", t.headline)
	Section(out, "Errors", quoteCells(textRows(p.Errors)))
	Section(out, "Namespaces", quoteCells(t.namespaces))
	Section(out, "Schemas", quoteCells(t.schemas))
	Section(out, "Areas", quoteCells(t.areas))
	Section(out, "Hints", quoteCells(t.hints))
	Section(out, "Warnings", quoteCells(textRows(p.Warnings)))
	Section(out, "Next", nextRows(p.Next))
}

func providersMarkdown(page *strings.Builder, p *workbench.Providers) {
	t := tabulate(p)
	fmt.Fprintf(page, "**%s**\n", t.headline)
	markdownTable(page, textRows(p.Errors), "Error")
	markdownTable(page, t.namespaces, "Namespace", "Grade", "Schemas")
	markdownTable(page, t.schemas, "Schema", "Status", "Details")
	markdownTable(page, t.areas, "Area", "Status", "Details")
	markdownTable(page, t.hints, "For", "Hint")
	markdownTable(page, textRows(p.Warnings), "Warning")
	nextMarkdown(page, p.Next)
}

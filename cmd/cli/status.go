package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

const statusFormatVersion = 1

func (a *app) statusCommand() *cobra.Command {
	format := newChoice("text", "text", "json")
	cmd := &cobra.Command{
		Use:   "status [SEL]",
		Short: "Show members, Areas, what blocks, and what to run next",
		Long: `Show how one selection, or each, stands today: its members, its Areas, the lock, what blocks a
grade, and what to run next. It writes nothing, and works on a catalog that has no island yet.`,
		Example: "  flowvet status\n  flowvet status coast --format json",
		Args:    cobra.MaximumNArgs(1),
	}
	places := addPlaceFlags(cmd)
	format.addTo(cmd, "format", "output format")
	cmd.ValidArgsFunction = a.completeSelections(places)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.status(places, args, format.value) }
	return cmd
}

func (a *app) status(places *placeFlags, args []string, format string) (err error) {
	var w workbench.Workspace
	var id string
	if len(args) == 0 {
		w, err = a.workspace(places, "")
	} else {
		w, id, _, err = a.selectionArg(places, args[0])
	}
	if err != nil {
		return err
	}
	terminal := workbench.Terminal{Path: func(path string) string { return report.Relative(a.dir, path) }, Flags: a.flagsToReach(w, places)}
	statuses, err := w.Status(id, terminal)
	switch {
	case len(statuses) == 0 && err != nil:
		return err
	case len(statuses) == 0:
		a.warn("there is no selection in " + w.Places() + "; flowvet new NAME creates one")
	}
	if format == "json" {
		return errors.Join(err, a.statusJSON(w, statuses))
	}
	for i, status := range statuses {
		if i > 0 {
			a.say("")
		}
		a.statusText(status)
	}
	return err
}

// flagsToReach gives the flags with which a command that gets only an id finds the same folders.
func (a *app) flagsToReach(w workbench.Workspace, typed *placeFlags) []string {
	needed := *typed
	if plain, err := a.workspace(typed, ""); err == nil {
		if plain.Island != w.Island {
			needed.island = report.Relative(a.dir, w.Island)
		}
		if plain.Catalog != w.Catalog && w.Catalog != "" {
			needed.catalog = report.Relative(a.dir, w.Catalog)
		}
	}
	return needed.words()
}

func (a *app) statusJSON(w workbench.Workspace, statuses []workbench.Status) error {
	document := struct {
		FormatVersion int                `json:"formatVersion"`
		Island        string             `json:"island"`
		Catalog       string             `json:"catalog,omitzero"`
		Selections    []workbench.Status `json:"selections"`
	}{FormatVersion: statusFormatVersion, Island: report.Relative(a.dir, w.Island), Selections: statuses}
	if w.Catalog != "" {
		document.Catalog = report.Relative(a.dir, w.Catalog)
	}
	data, err := grading.EncodeJSON(document)
	if err == nil {
		_, err = a.stdout.Write(data)
	}
	return err
}

func (a *app) statusText(s workbench.Status) {
	a.say("%s: %s, %s", s.SelectionID, membersStable(s.Summary), report.Count(s.Summary.Namespaces, "namespace"))
	a.say("Status %s, grade %s, highest reachable grade %s", s.Status, s.Grade, s.HighestReachable)

	var members, areas, blockers, warnings, steps [][]string
	for _, m := range s.Members {
		why := m.Why()
		if m.Proof != nil {
			why += strings.TrimSpace(fmt.Sprintf("; grade.json says %s %s", m.Proof.Status, m.Proof.Grade))
		}
		members = append(members, []string{m.SchemaID, stateOf(m.Node), why})
	}
	for _, area := range s.Areas {
		why := area.Why()
		if area.OpenHints > 0 {
			why = strings.TrimPrefix(why+"; "+report.Count(area.OpenHints, "open hint"), "; ")
		}
		name := strings.TrimSpace(cmp.Or(string(area.Area), "skill") + " " + area.SkillID)
		areas = append(areas, []string{name, stateOf(area.Node), why})
	}
	for _, b := range s.Blockers {
		// The members' and the Areas' own reasons stand beside them above.
		if b.Reason == grading.BlockerGateClosed || b.Reason == grading.BlockerBelowSoftThreshold || b.Node == grading.NodeDomainConformance {
			blockers = append(blockers, []string{b.Reason, b.Detail})
		}
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, []string{warning})
	}
	for _, step := range s.Next {
		if steps = append(steps, []string{"# " + step.Why}); step.Command != "" {
			steps = append(steps, []string{step.Command})
		}
	}
	if steps == nil {
		steps = [][]string{{"Nothing to do."}}
	}
	a.section("Members", members)
	a.section("Areas", areas)
	a.section("Lock", lockRows(s.Lock))
	a.section("Blocked by", blockers)
	a.section("Warnings", warnings)
	a.section("Next", steps)
}

func stateOf(node grading.Node) string {
	if node.Grade.IsLetter() {
		return string(node.Status) + " " + string(node.Grade)
	}
	return string(node.Status)
}

func lockRows(lock *workbench.LockStatus) [][]string {
	if lock == nil {
		return [][]string{{"none yet, so the gate is closed"}}
	}
	gate := "closed"
	if lock.GateOpen {
		gate = "open"
	}
	rows := [][]string{{"frozen at " + lock.GeneratedAt + "; the gate is " + gate}}
	for _, held := range lock.Held {
		rows = append(rows, []string{fmt.Sprintf("%s was frozen as %s: %s", held.ID, held.Status, held.Why)})
	}
	unpinned := 0
	for _, drift := range lock.Drift {
		if drift.Unpinned {
			unpinned++
		} else {
			rows = append(rows, []string{"drift: " + drift.Message})
		}
	}
	if unpinned > 0 {
		rows = append(rows, []string{"drift: " + report.Count(unpinned, "pin") + " cannot be compared, being null in the lock or unknown today"})
	}
	return rows
}

func (a *app) section(title string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(a.stdout, "\n%s\n", title)
		a.table(rows)
	}
}

// table writes rows indented, with their cells in columns.
func (a *app) table(rows [][]string) {
	const widest = 48 // so that one long name does not widen every row
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.Safe(cell)
			widths[i] = min(widest, max(widths[i], utf8.RuneCountInString(row[i])))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += fmt.Sprintf("  %-*s", widths[i], cell)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprint(a.stdout, out.String())
}

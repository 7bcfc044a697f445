package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

// NextAction is one thing to do next.
type NextAction struct {
	Why     string   `json:"why"`
	Command string   `json:"command,omitzero"` // quoted for a POSIX shell; absent if the action is an edit
	Args    []string `json:"args,omitempty"`
}

type planner struct {
	Workspace
	terminal  Terminal
	selection *island.Selection
	status    *Status
	resolver  *catalog.Resolver
	actions   []NextAction
	listed    map[string]bool
}

// plan lists the actions up to the first whose outcome cannot be predicted.
func (p *planner) plan() []NextAction {
	s, status := p.selection, p.status
	if status.Unimported {
		why := "the catalog has edits that the island lacks"
		if !status.Imported {
			why = "the selection is not in the island yet"
		}
		p.flowvet(why, "import", p.sourceDir())
	}
	for _, m := range s.Members {
		p.member(m)
	}
	for _, stop := range s.Stops {
		p.add("fix the About, or the grade is capped at B ("+stop.Detail+")", "flowvet", "check", p.sourceDir())
	}
	for _, skill := range s.Skills {
		if skill.Status == grading.Blocked && skill.Ref == "" {
			p.add("fix the skill "+skill.SkillID, "flowvet", "check", p.sourceDir())
		}
	}
	gradable := grading.Threshold(status.Summary.Namespaces) != grading.NotGradable
	if !gradable {
		p.add(fmt.Sprintf("add members from %s: grading starts at %d",
			report.Count(grading.SoftThreshold-status.Summary.Namespaces, "more namespace"), grading.SoftThreshold))
	}
	if gradable && status.Summary.MembersStable == status.Summary.Members {
		p.grading()
	}
	if len(p.actions) == 0 {
		if data, err := s.Index.Rebuild(s.ID, s.Namespace, s.Rollup, nil, p.Now()); err == nil && data != nil {
			p.flowvet("the index is out of date", "index", s.ID)
		}
	}
	return p.actions
}

func (p *planner) member(m island.MemberState) {
	namespace, schema, wellFormed := catalog.SplitMemberID(m.ID)
	inIsland := []string{"--grading-data", p.path(p.Island)}
	switch {
	case m.Status == grading.Stable:
	case !wellFormed || m.Path == "" && m.Dir == "":
		p.add(m.ID+" is in neither the catalog nor the island", "flowvet", "check", p.sourceDir())
	case m.Status == grading.Blocked && m.Ref == "":
		p.add("fix "+m.ID+", which cannot be graded as it is", "flowvet", "check", p.path(m.Path))
	case m.Status == grading.Blocked && m.Reason != grading.ReasonValidationFailed && namespace[0] != '-':
		p.add("repeat the tests of "+m.ID, append([]string{"flowmcp", "grading", "deterministic", namespace + "/" + schema}, inIsland...)...)
	default:
		why := "grade the namespace " + namespace + " with FlowMCP's CLI"
		if m.Status == grading.Rejected || m.Status == grading.Graded && m.Grade.Status() != grading.Stable {
			why = "improve " + m.ID + ", and grade it in full again"
		}
		p.add(why, append([]string{"flowmcp", "grading", "non-deterministic", "providers/" + namespace, "--emit-prompts"}, inIsland...)...)
	}
}

func (p *planner) grading() {
	s, lock := p.selection, p.status.Lock
	if lock == nil || len(lock.Drift) > 0 {
		p.flowvet("all members are stable: freeze them to open the gate", "lock", s.ID)
	}
	hints := 0
	for _, area := range p.status.Areas {
		hints += area.OpenHints
	}
	due := func(part island.Part) bool {
		return part.Status == grading.Pending || part.Status.HasGrade() && !part.GradedFor(p.status.Summary.Namespaces)
	}
	switch {
	case slices.ContainsFunc(s.Parts(), due):
		why, flags := "grade the pending Areas; --evaluator COMMAND and --emit DIR are the other ways", []string{"--harness", "claude-code"}
		if _, err := s.Persona(); err != nil {
			why += "; personaIds gives no persona, so name one"
			flags = append(flags, "--persona", "BASE--LENS")
		}
		p.flowvet(why, "grade", s.ID, flags...)
	case hints > 0:
		p.add("apply the " + report.Count(hints, "open hint") + " in the catalog (grade --dry-run lists them), and grade again")
	case p.status.Status != grading.RollupOperational && len(p.actions) == 0:
		p.add("improve the Areas that are not stable, and grade again")
	}
}

// sourceDir is where the selection can be edited, or at least checked.
func (p *planner) sourceDir() string {
	if island.HasSelection(p.resolver, p.Catalog, p.selection.ID) {
		return p.path(island.SelectionDir(p.Catalog, p.selection.ID))
	}
	return p.path(island.SelectionDir(p.Island, p.selection.ID))
}

func (p *planner) path(absolute string) string {
	path := p.terminal.Path(absolute)
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

func (p *planner) flowvet(why, command, subject string, flags ...string) {
	args := slices.Concat([]string{"flowvet", command, subject}, flags, p.terminal.Flags)
	if strings.HasPrefix(subject, "-") {
		args = slices.Concat([]string{"flowvet", command}, flags, p.terminal.Flags, []string{"--", subject})
	}
	p.add(why, args...)
}

// add lists each command once.
func (p *planner) add(why string, args ...string) {
	command := ShellWords(args...)
	if command != "" && p.listed[command] {
		return
	}
	if p.listed == nil {
		p.listed = map[string]bool{}
	}
	p.listed[command] = true
	p.actions = append(p.actions, NextAction{Why: why, Command: command, Args: args})
}

// ShellWords joins a command's words so that a name from a file stays one word when it is pasted into a shell.
func ShellWords(args ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.Trim(arg, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

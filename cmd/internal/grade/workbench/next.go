package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

// NextAction is one thing to do next.
type NextAction struct {
	Why     string   `json:"why"`
	Command string   `json:"command,omitzero"` // quoted for a POSIX shell; absent if the action is an edit
	Args    []string `json:"args,omitempty"`
}

func (a NextAction) gradesMembers() bool { return slices.Contains(a.Args, "--members") }

// planner collects the next actions.
type planner struct {
	Workspace
	terminal Terminal
	resolver *catalog.Resolver
	actions  []NextAction
	listed   map[string]bool
}

type selectionPlanner struct {
	planner
	selection *island.Selection // as grade would find it; nil if its definition cannot be read
	status    *Status
}

// plan lists the actions up to the first whose outcome cannot be predicted.
func (p *selectionPlanner) plan() []NextAction {
	s, status := p.selection, p.status
	if s == nil {
		p.add("fix the definition, which cannot be read", "flowvet", "check", p.path(island.SelectionDir(p.Catalog, status.SelectionID)))
		return p.actions
	}
	summary := s.Rollup.Summary
	if status.Errors != nil {
		p.repairProof(island.SelectionDir(p.Catalog, s.ID))
	}
	p.upgradeFor(island.SelectionDir(p.Catalog, s.ID))
	needsIsland := !status.NeedsNoIsland() || p.isDue()
	if p.lostAbout(p.resolver, s) {
		p.add("add an About to the catalog; the island's last one is " + p.path(s.About.Path))
	}
	for _, stop := range s.Stops {
		p.add("fix the About, or the grade is capped at B: "+stop.Detail, "flowvet", "check", p.sourceDir())
	}
	for _, skill := range s.Skills {
		if skill.Status == grading.Blocked && skill.Ref == "" {
			p.add("fix the skill "+skill.SkillID, "flowvet", "check", p.sourceDir())
		}
	}
	gradable := grading.Threshold(summary.Namespaces) != grading.NotGradable
	if !gradable {
		p.add(fmt.Sprintf("add members from %s: grading starts at %d",
			report.Count(grading.SoftThreshold-summary.Namespaces, "more namespace"), grading.SoftThreshold))
	}
	p.members()
	if needsIsland && gradable && summary.MembersStable == summary.Members && !slices.ContainsFunc(p.actions, NextAction.gradesMembers) {
		p.grading()
	}
	if len(p.actions) == 0 {
		p.housekeeping(needsIsland)
	}
	p.improvements()
	return p.actions
}

// housekeeping lists the files that lag behind a grade which is up to date.
func (p *selectionPlanner) housekeeping(needsIsland bool) {
	s := p.selection
	if needsIsland {
		if data, err := s.Index.Rebuild(s.ID, s.Namespace, s.Rollup, nil, p.Now()); err == nil && data != nil {
			p.grade("the index is out of date, and grade rebuilds it", harnessFlags...)
		}
	}
	if p.status.Exported != nil && !p.status.isCommitted() {
		p.flowvet("the grade.json in the catalog is out of date", "export", p.path(p.Catalog))
	}
}

// The reasons for which no grading can be exported to a grade.json.
const (
	whyRepair  = "the grade.json is invalid: restore it from version control, or delete it"
	whyUpgrade = "upgrade flowvet first: a later release wrote the grade.json, and this one can neither verify nor replace it"
)

func (a NextAction) unblocksExport() bool { return a.Why == whyRepair || a.Why == whyUpgrade }

func (p *planner) upgradeFor(dir string) {
	if p.Catalog != "" && island.ReadProof(p.resolver, dir).HasNewerResults() {
		p.add(whyUpgrade, "flowvet", "version")
	}
}

func (p *planner) repairProof(dir string) {
	p.add(whyRepair, "flowvet", "check", p.path(island.ProofPath(dir)))
}

// improvements lists what would raise a grade that is up to date.
func (p *selectionPlanner) improvements() {
	status := p.status
	if status.Stale != "" || !status.Grade.IsLetter() || p.isDue() {
		return
	}
	if missing := grading.HardThreshold - status.Summary.Namespaces; missing > 0 {
		p.add(fmt.Sprintf("to reach A, add members from %s", report.Count(missing, "more namespace")))
	}
	hints := 0
	for _, area := range status.Areas {
		hints += area.OpenHints
	}
	switch {
	case hints > 0 && status.inCatalog:
		why := "apply the " + report.Count(hints, "open hint") + " yourself and grade again, or have the evaluator rewrite the texts"
		p.flowvet(why, "grade", p.sourceDir(), slices.Concat([]string{"--improve"}, harnessFlags, p.personaFlags())...)
	case hints > 0:
		p.add("apply the " + report.Count(hints, "open hint") + " in the catalog, and grade again")
	case status.Status != grading.RollupOperational:
		p.add("improve the Areas that are not stable, and grade again")
	case status.Grade != status.HighestReachable:
		p.add("to reach " + string(status.HighestReachable) + ", improve what is listed as short of A, and grade again")
	}
}

// isDue reports whether grade would ask about an Area.
func (p *selectionPlanner) isDue() bool {
	return slices.ContainsFunc(p.selection.Parts(), func(part island.Part) bool {
		return part.Status == grading.Pending || part.Status.HasGrade() && !part.GradedFor(p.selection.Rollup.Summary.Namespaces)
	})
}

// members lists what each member that is not stable needs of its own, and then the command that grades them all
// and repeats stale tests.
func (p *selectionPlanner) members() {
	for _, m := range p.selection.Members {
		if m.Path == "" && m.Status != grading.Stable {
			p.add(m.ID+" has no schema: add its file, or remove the member", "flowvet", "check", p.sourceDir())
		}
	}
	open := p.open(p.selection.Members)
	if len(open) == 0 {
		return
	}
	p.grade(testAndGrade(open), append([]string{"--members"}, liveFlags(open...)...)...)
}

// open lists what each schema that is not stable needs of its own, and returns those that a live grading would then help.
func (p *planner) open(schemas []island.MemberState) (open []island.MemberState) {
	for _, m := range schemas {
		if m.Status == grading.Stable {
			if p.hasStaleTests(p.ViewOf(p.resolver), m) {
				open = append(open, m)
			}
		} else if m.Path != "" && p.member(m) {
			open = append(open, m)
		}
	}
	return open
}

func testAndGrade(schemas []island.MemberState) string {
	var ids []string
	for _, m := range schemas {
		ids = append(ids, m.ID)
	}
	return "test and grade " + shortList(ids) + ", which runs schema code and calls the APIs"
}

// member reports whether `grade --members` is then the way to make the member stable.
func (p *planner) member(m island.MemberState) bool {
	path := p.path(m.Path)
	switch {
	case m.Status == grading.Rejected:
		p.flowvet("improve "+m.ID+", and grade it in full again to lift the veto", "grade", path, append(liveFlags(m), "--force")...)
		return false
	case m.Status == grading.Graded && m.Grade.Status() != grading.Stable:
		p.flowvet("improve "+m.ID+" by its hints and its low scores, which this lists in full", "grade", path, "--dry-run")
	case m.Status != grading.Blocked:
	case m.Reason != grading.ReasonValidationFailed:
		p.add("see which tests of "+m.ID+" are missing or fail", append([]string{"flowvet", "test", path}, keyFlags(m)...)...)
	case m.Detail == "": // grade.json does not keep it, and check would not show what an evaluator found
		p.flowvet("see why "+m.ID+" cannot be graded as it is", "grade", path, "--dry-run")
	case strings.HasPrefix(m.Detail, judgedEligibility):
		code, _, _ := strings.Cut(m.Detail, " ")
		p.add("fix what the evaluator found in "+m.ID+", or suppress it in a comment with a reason", "flowvet", "explain", code)
	default:
		p.add("fix "+m.ID+", which cannot be graded as it is", "flowvet", "check", path)
	}
	return true
}

// judgedEligibility starts the codes of the evaluator's eligibility findings, which `check` does not show.
const judgedEligibility = "ELG1"

var harnessFlags = []string{"--harness", "claude-code"}

func liveFlags(members ...island.MemberState) []string {
	return slices.Concat([]string{"--live"}, harnessFlags, keyFlags(members...))
}

func keyFlags(members ...island.MemberState) []string {
	var flags []string
	for _, m := range members {
		for _, key := range m.Keys {
			if key != "" && !slices.Contains(flags, key) {
				flags = append(flags, "--key", key)
			}
		}
	}
	return flags
}

func (p *selectionPlanner) grading() {
	switch lock := p.status.Lock; {
	case p.isDue():
		why := "grade the pending Areas. --evaluator COMMAND and --emit DIR are the other ways"
		if p.personaFlags() != nil {
			why += ". personaIds gives no persona, so name one"
		}
		p.grade(why, harnessFlags...)
	case lock == nil || len(lock.Drift) > 0:
		p.grade("all members are stable: grade renews the lock, which opens the gate", harnessFlags...)
	case !p.status.Grade.IsLetter() && len(p.actions) == 0:
		p.add("improve the Areas that are not stable, and grade again")
	}
}

// grade adds the command that grades the selection, which also imports, locks and indexes it.
func (p *selectionPlanner) grade(why string, flags ...string) {
	p.flowvet(why, "grade", p.subject(), slices.Concat(flags, p.personaFlags())...)
}

// subject names the selection for grade, which takes an id for the snapshots and a folder for today's files.
func (p *selectionPlanner) subject() string {
	if p.status.Unimported {
		return p.sourceDir()
	}
	return p.selection.ID
}

func (p *selectionPlanner) personaFlags() []string {
	if _, err := p.selection.Persona(); err != nil {
		return []string{"--persona", "BASE--LENS"}
	}
	return nil
}

// sourceDir is where the selection can be edited, or at least checked.
func (p *selectionPlanner) sourceDir() string {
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

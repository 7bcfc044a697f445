package grade

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// gradeSelection is a selection's stage: the lock, the gate, the thresholds, and then the Areas in their order.
func (o *Options) gradeSelection(ctx context.Context, members *Outcome) (*Outcome, error) {
	if err := island.CheckName("selection id", o.ID); err != nil {
		return nil, err
	}
	r, err := o.newRun(o.ID, &Outcome{Members: members})
	if err != nil {
		return nil, err
	}
	// A --consume keeps the lock of its --emit, unless members may just have become stable.
	r.KeepLock = r.KeepLock || r.round.Continues() && members == nil
	if r.start, err = r.lock(); err != nil {
		return nil, err
	}
	if w := r.Workspace; r.Folder == "" && w.Unimported(w.View().Resolver, r.ID) {
		r.outcome.Unimported = island.SelectionDir(w.Catalog, r.ID)
		r.Observer.Warn("the catalog has changes that are not imported; to grade those, name the folder " + workbench.ShellWords(filepath.ToSlash(r.outcome.Unimported)))
	}
	r.outcome.Selection, r.outcome.Stop = r.start, stopOf(r.start)
	if !r.outcome.Stop.Stopped() {
		if err := r.planSelection(); err != nil {
			return nil, err
		}
		r.warnOfScaffold()
		if err := r.schedule(ctx, r.reindexSelection); err != nil {
			return r.outcome, err
		}
	}
	for _, warning := range r.Workspace.Warnings(r.outcome.Selection) {
		r.Observer.Warn(r.ID + ": " + warning)
	}
	r.Observer.Finished(r.outcome)
	return r.outcome, nil
}

// warnOfScaffold is silent if nothing is due, and where the catalog's files are not those that are graded.
func (r *run) warnOfScaffold() {
	if len(r.outcome.In(evaluator.Due)) == 0 || r.outcome.Unimported != "" || r.round.Continues() {
		return
	}
	root := r.Workspace.Catalog
	if r.Folder != "" {
		root = filepath.Dir(filepath.Dir(r.Folder))
	}
	scaffoldWarner{catalog.NewResolver(nil), r.Workspace.Checks, r.Observer.Warn}.warnOfSelection(root, r.ID)
}

// lock imports the folder if there is one, and gives the selection with the lock that the run goes by.
func (o Options) lock() (*island.Selection, error) {
	s, err := o.importAndLock()
	switch {
	case err != nil:
		return nil, err
	case s.LockErr != nil:
		return nil, fmt.Errorf("the lock of %s cannot be read: %w; grade without --keep-lock and --consume, which writes it again", o.ID, s.LockErr)
	case s.Lock == nil:
		return nil, fmt.Errorf("%s has no lock to go on with; grade without --keep-lock and --consume", o.ID)
	}
	if o.KeepLock {
		for _, drift := range s.Drift() {
			o.Observer.Warn("the lock is kept, though " + drift.Message)
		}
	}
	return s, nil
}

func (o Options) importAndLock() (*island.Selection, error) {
	if o.DryRun {
		return o.preview()
	}
	if o.Folder != "" {
		imported, err := o.Workspace.Import(o.Folder)
		if err != nil {
			return nil, err
		}
		for _, note := range imported.Notes {
			o.Observer.Warn(note)
		}
	}
	freeze := workbench.FreezeIfChanged
	if o.KeepLock {
		freeze = workbench.KeepLock
	}
	rebuilt, err := o.Workspace.Lock(o.ID, freeze)
	if err != nil {
		return nil, err
	}
	return rebuilt.Selection, nil
}

// preview is what importAndLock would give, with nothing written.
func (o Options) preview() (*island.Selection, error) {
	s, err := o.Workspace.ImportOrPreview(o.ID, o.Folder, o.DryRun)
	if err != nil {
		return nil, err
	}
	if !o.KeepLock {
		s.LockErr = nil
		s.SetLock(new(s.Freeze(o.Workspace.Now())))
	}
	return s, s.IndexErr
}

// countNamespaces gives the count that the thresholds apply to: the lock's, unless the selection has shrunk since.
func countNamespaces(s *island.Selection) int {
	return min(s.Lock.Namespaces(), s.Rollup.Summary.Namespaces)
}

func stopOf(s *island.Selection) Stop {
	switch namespaces := countNamespaces(s); {
	case !s.Lock.GateOpen() && len(s.HeldAtGate()) == 0:
		return Stop{GateClosed, "the lock has no members"}
	case !s.Lock.GateOpen():
		return Stop{GateClosed, "not every member is stable"}
	case grading.Threshold(namespaces) == grading.NotGradable:
		return Stop{TooFewNamespaces, fmt.Sprintf("grading needs %d distinct namespaces, and the members have %d", grading.SoftThreshold, namespaces)}
	}
	return Stop{}
}

func (r *run) planSelection() error {
	r.outcome.Steps = selectionSteps(r.start, r.chosen, r.forces)
	due := r.outcome.In(evaluator.Due)
	if len(due) == 0 {
		return nil
	}
	for _, step := range due {
		r.prepare(step)
	}
	return r.readSources(r.Workspace.View().Resolver)
}

// prepare tells a selection's step how to ask and to store.
func (r *run) prepare(step *Step) {
	step.Decide = func() (evaluator.State, error) { return r.decidePart(step) }
	step.Build = func() (*evaluator.Request, error) { return r.selectionRequest(step) }
	step.Call = evaluator.NewCall(evaluator.Judge, func(judgment evaluator.Judgment) error { return r.storePart(step, judgment) })
}

// readSources sets what the prompts are made from, and their persona.
func (r *run) readSources(files *catalog.Resolver) (err error) {
	r.sources = readPromptSources(r.Workspace.Checks, files, r.start)
	if r.chosen != nil {
		r.persona = *r.chosen
		return nil
	}
	r.persona, err = r.start.Persona()
	return err
}

// selectionSteps lists the steps, each after those that it needs.
func selectionSteps(s *island.Selection, persona *grading.Persona, forced func(name string) bool) []*Step {
	bySkill := map[string]*Step{}
	var skills []*Step
	for _, part := range s.Skills {
		bySkill[part.SkillID] = partStep(s.ID, part)
		skills = append(skills, bySkill[part.SkillID])
	}
	for _, skill := range s.Inputs.Skills {
		for _, predecessor := range s.Inputs.Predecessors(skill) {
			bySkill[skill.ID].need(bySkill[predecessor.ID])
		}
	}
	slices.SortStableFunc(skills, func(a, b *Step) int { return cmp.Compare(a.Area, b.Area) })
	steps := append([]*Step{partStep(s.ID, s.About)}, skills...)
	aggregate := partStep(s.ID, s.Aggregate)
	aggregate.need(steps...)
	steps = append(steps, aggregate)

	for _, step := range steps {
		entry := step.Stored.Entry
		switch {
		case step.Area == grading.AboutSelection && step.Path == "":
			step.State = evaluator.Absent
		// A node that is blocked by an entry, such as an unreadable one, is unblocked by a newer entry.
		case step.Status == grading.Blocked && step.Ref == "", step.Status == grading.Rejected && !forced(step.Name):
			step.State = evaluator.Excluded
		case step.GradedFor(s.Lock.Namespaces()) && !forced(step.Name) && (persona == nil || entry.Persona == *persona):
			step.State, step.Entries = evaluator.Current, []NamedEntry{{Name: step.Name, Entry: entry}}
		}
	}
	return steps
}

func partStep(selectionID string, part island.Part) *Step {
	step := &Step{Kind: Grading, Part: part}
	step.Name, step.Subject = string(part.Area), selectionID+"--"+string(part.Area)
	if part.SkillID != "" {
		step.Name = stepName(cmp.Or(part.Area, "skill"), part.SkillID)
		step.Subject += "--" + part.SkillID
	}
	return step
}

func (s *Step) need(others ...*Step) {
	for _, other := range others {
		s.builtOn, s.Needs = append(s.builtOn, other), append(s.Needs, &other.Task)
	}
}

func (r *run) partBuilder(step *Step, model string, iteration int, hints []grading.Hint) grading.Builder {
	s := r.start
	b := r.builder(step.Area, model)
	b.Group, b.SchemaID, b.SkillID, b.PersonaIDs = s.ID, "selection."+s.ID, step.SkillID, s.Inputs.PersonaIDs
	b.Hash, b.AboutHash, b.Version = step.Hash, s.About.Hash, s.Version
	b.Record = grading.Record{Iteration: iteration, Digest: step.Digest, ShownDigest: step.shown, Pins: *s.Lock, ImprovementHints: append([]grading.Hint{}, hints...)}
	if !step.Area.IsSkill() {
		b.Record.CascadeStops = s.Stops
	}
	for _, part := range step.builtOn {
		if step.Area == grading.SelectionAggregate && part.Entry() != nil {
			b.Parts = append(b.Parts, grading.PartGrade{Name: grading.PartName(part.SkillID), Grade: part.Entry().StoredGrade()})
		}
	}
	return b
}

// partEntry merges the evaluator's answers with those of code.
func (r *run) partEntry(step *Step, judgment evaluator.Judgment) (*grading.Entry, error) {
	b := r.partBuilder(step, judgment.Model, step.Request.Iteration, judgment.Hints)
	decided := decideSelection(step.Area, r.start.Lock, b.Record.CascadeStops)
	if err := r.validateOutput(b, slices.Concat(decided, judgment.Answers)); err != nil {
		return nil, err
	}
	return b.Entry(decided, b.Judged(judgment.Answers...))
}

func (r *run) storePart(step *Step, judgment evaluator.Judgment) error {
	entry, err := r.partEntry(step, judgment)
	if err != nil {
		return err
	}
	return r.store(step, NamedEntry{Name: step.Name, Entry: entry})
}

// reindexSelection rebuilds the index if an entry was stored. It then plans again, to find what another
// command has imported or stored since the run began.
func (r *run) reindexSelection() error {
	o := r.outcome
	if len(o.In(evaluator.Stored)) == 0 {
		return nil
	}
	rebuilt, err := r.Workspace.Index(r.ID)
	if err != nil {
		return err
	}
	o.Selection = rebuilt.Selection
	if o.Selection.Lock == nil {
		o.Selection.SetLock(r.start.Lock) // the index was removed meanwhile
	}
	open := map[string]bool{}
	for _, step := range o.Steps {
		open[step.Name] = !step.Answered() && step.State != evaluator.Absent
	}
	for _, step := range selectionSteps(o.Selection, r.chosen, neverForced) {
		if !open[step.Name] && !step.Answered() && step.State != evaluator.Absent {
			o.Changed = append(o.Changed, step.Name)
		}
	}
	if len(o.Changed) > 0 {
		r.Observer.Warn("the island changed during the run, so grade again; there is no current grade for " + strings.Join(o.Changed, ", "))
	}
	return nil
}

func neverForced(string) bool { return false }

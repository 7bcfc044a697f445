package grade

import (
	"context"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// The loop of --improve goes in rounds. A round starts from a complete grading, and gives each part that has
// hints a turn: the About first, and then the skills by level, so that each sees the new texts before it.
// improve_turn.go is one turn, and improve_state.go is what an exchange keeps between its commands.

// loop is one command's share of an [Improvement].
type loop struct {
	*Improvement
	options  Options
	observer *loopObserver
}

// improve is [Grade] with the loop.
func (o Options) improve(ctx context.Context, state *Improvement) (*Outcome, error) {
	if err := island.CheckName("selection id", o.ID); err != nil {
		return nil, err
	}
	if o.Folder == "" {
		if !island.HasSelection(catalog.NewResolver(nil), o.Workspace.Catalog, o.ID) {
			return nil, fmt.Errorf("--improve edits a catalog's files, and no catalog has the selection %q; name its folder, or pass --catalog", o.ID)
		}
		o.Folder = island.SelectionDir(o.Workspace.Catalog, o.ID)
	}
	screen := o.Observer
	l := &loop{Improvement: state, options: o, observer: &loopObserver{Observer: screen, warned: map[string]bool{}}}
	l.options.Observer = l.observer
	outcome, err := l.run(ctx)
	if !o.DryRun && (err == nil || state.Parts != nil) {
		if err := state.save(o); err != nil {
			screen.Warn("the next --consume cannot go on with --improve: " + err.Error())
		}
	}
	if err != nil {
		for _, part := range state.Parts {
			if part.Kept > 0 {
				screen.Warn("--improve has rewritten " + workbench.ShellWords(part.Path))
			}
		}
		return outcome, err
	}
	outcome.Improvement = state
	if outcome.Selection != nil { // else its members are still being graded
		screen.Finished(outcome)
	}
	return outcome, nil
}

func (l *loop) run(ctx context.Context) (*Outcome, error) {
	var members *Outcome
	for {
		for len(l.Turns) > 0 {
			outcome, err := l.takeTurn(ctx)
			if err != nil || outcome != nil {
				return l.endWith(outcome, members), err
			}
		}
		outcome, err := l.gradeAll(ctx)
		if err != nil || outcome.Selection == nil {
			return outcome, err
		}
		if outcome.Members != nil {
			members = outcome.Members
		}
		if l.options.DryRun {
			return outcome, l.preview(outcome)
		}
		if outcome.Done() {
			l.planRound(outcome)
		}
		if len(l.Turns) == 0 {
			l.Ended = outcome.Done() || l.Parts != nil && !l.options.usesFiles()
			return l.endWith(outcome, members), nil
		}
		l.Earlier = append(l.Earlier, outcome.Steps...)
	}
}

// gradeAll brings every Area up to date. Only the first grading is forced, and has the members before it.
func (l *loop) gradeAll(ctx context.Context) (*Outcome, error) {
	l.observer.whole = nil
	o := l.options
	l.options.Force = false
	if l.Parts == nil {
		return o.grade(ctx)
	}
	return o.gradeSelection(ctx, nil)
}

// endWith makes an outcome tell of the whole command: an entry is new if any of its gradings has stored it.
func (l *loop) endWith(outcome, members *Outcome) *Outcome {
	if outcome == nil {
		return nil
	}
	outcome.Members = members
	isNew := map[string]bool{}
	for _, step := range slices.Concat(l.Earlier, outcome.Steps) {
		if step.State == evaluator.Stored && step.Entry() != nil {
			isNew[step.Name] = true
			l.stored++
		}
	}
	for _, step := range outcome.In(evaluator.Current) {
		if isNew[step.Name] {
			step.State = evaluator.Stored
		}
	}
	return outcome
}

// planRound gives a turn to each part that may still gain.
func (l *loop) planRound(o *Outcome) {
	if l.Parts == nil {
		l.GradeBefore = o.Selection.Rollup.Grade
	}
	l.Round++
	l.advanced = true
	r := catalog.NewResolver(nil)
	for _, step := range o.Steps {
		if step.Entry() == nil {
			continue
		}
		part := l.Part(step.Name)
		if part == nil {
			part = &ImprovedPart{Name: step.Name, Before: MarkOf(step.Entry())}
			l.Parts = append(l.Parts, part)
		}
		if step.Area == grading.SelectionAggregate || part.Stop != "" {
			continue
		}
		if part.Rest = o.whyNoTurn(step, l.Round); part.Rest == "" {
			graded, _ := r.Read(step.Path) // if that fails, the turn finds that the file differs
			l.Turns = append(l.Turns, o.turnOf(step, graded))
		}
	}
}

// whyNoTurn is empty for a graded part that is to be rewritten in this round.
func (o *Outcome) whyNoTurn(step *Step, round int) string {
	switch entry := step.Entry(); {
	case len(o.hintsOnText(step)) == 0:
		return "no hints on its text"
	case !grading.IsHigherMean(bestScore, entry.NormalizedScore):
		return "it cannot score higher"
	case entry.Record.Iteration >= grading.MaxIteration || round >= grading.MaxIteration:
		return fmt.Sprintf("it has reached iteration %d", grading.MaxIteration)
	}
	return ""
}

// preview builds the requests for new texts that a dry run can know of: those of the parts with a current grade.
func (l *loop) preview(o *Outcome) error {
	if o.Stop.Stopped() {
		return nil
	}
	for _, step := range o.In(evaluator.Current) {
		if step.Area == grading.SelectionAggregate || o.whyNoTurn(step, 1) != "" {
			continue
		}
		r, err := l.options.newRun(l.options.ID, o)
		if err != nil {
			return err
		}
		r.start = o.Selection
		if err := r.readSources(r.Workspace.View().Resolver); err != nil {
			return err
		}
		turn := o.turnOf(step, "")
		request, err := r.improveRequest(step, turn)
		if err != nil {
			return err
		}
		l.Previews = append(l.Previews, Preview{Name: step.Name, Hints: len(turn.Hints), PromptSize: len(request.Prompt)})
	}
	return nil
}

// hintsOnText lists the hints that a new text of a part could follow: its own, and those of the aggregate that concern it.
func (o *Outcome) hintsOnText(part *Step) []grading.Hint {
	var hints []grading.Hint
	for _, step := range []*Step{part, o.Steps[len(o.Steps)-1]} {
		if step.Entry() == nil {
			continue
		}
		for _, hint := range step.Entry().Record.ImprovementHints {
			if o.concerns(hint, step, part) && (part.SkillID == "" || !isOnOtherKey(hint.TargetField)) {
				hints = append(hints, hint)
			}
		}
	}
	return grading.MergeHints(hints)
}

// concerns also follows a hint on the skills as a whole to each skill that it names.
func (o *Outcome) concerns(hint grading.Hint, from, part *Step) bool {
	if named := o.partNamed(hint.TargetField, from); named != "" {
		return named == partKey(part.Part)
	}
	words := wordsOf(hint.TargetField)
	if slices.Contains(words, "skills") {
		words = append(words, wordsOf(hint.Suggestion)...)
	}
	return slices.Contains(words, part.SkillID)
}

// isOnOtherKey reports whether a hint's or a question's field is a key of a skill that the loop does not edit.
func isOnOtherKey(field string) bool {
	words := wordsOf(field)
	isOther := func(word string) bool {
		return slices.Contains([]string{"name", "level", "description", "whenToUse", "requires", "input", "output"}, word)
	}
	return !slices.Contains(words, "content") && slices.ContainsFunc(words, isOther)
}

// loopObserver shows the loop's many gradings as one.
type loopObserver struct {
	Observer
	warned map[string]bool
	whole  evaluator.Tasks // in a turn, which runs only some of the selection's steps
}

func (o *loopObserver) Warn(message string) {
	if !o.warned[message] {
		o.warned[message] = true
		o.Observer.Warn(message)
	}
}

func (o *loopObserver) Starting(step *Step, progress evaluator.Progress) {
	o.Observer.Starting(step, o.progress(progress))
}

func (o *loopObserver) Settled(step *Step, progress evaluator.Progress) {
	o.Observer.Settled(step, o.progress(progress))
}

func (o *loopObserver) progress(ofRun evaluator.Progress) evaluator.Progress {
	if o.whole == nil {
		return ofRun
	}
	return o.whole.Progress()
}

// Finished holds back a selection's summary, which the loop gives once.
func (o *loopObserver) Finished(stage *Outcome) {
	if stage.Selection == nil {
		o.Observer.Finished(stage)
	}
}

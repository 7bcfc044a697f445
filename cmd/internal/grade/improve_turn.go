package grade

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/cmd/internal/grade/rewrite"
	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules/catalog"
)

const (
	bestScore = 5
	// An answer below this is a 1, which is what a false claim scores.
	lowestAnchor = 1.5

	editedMeanwhile = "its file changed during the run, and was left alone"
)

func (o *Outcome) turnOf(step *Step, graded string) *Turn {
	entry := step.Entry()
	return &Turn{
		Name: step.Name, Digest: grading.FileDigest(graded), ToBeat: MarkOf(entry), Scores: scoresBelow(bestScore, entry), Hints: o.hintsOnText(step),
	}
}

func scoresBelow(limit float64, entry *grading.Entry) []prompt.Score {
	scores := []prompt.Score{}
	for _, answer := range entry.JudgedAnswers() {
		if points, counts := answer.Score.Points(); counts && points < limit {
			scores = append(scores, prompt.Score{QuestionID: answer.QuestionID, Score: points, Reasoning: answer.Reasoning})
		}
	}
	return scores
}

func improveSubject(selectionID string, turn *Turn) string {
	return "improve--" + selectionID + "--" + strings.ReplaceAll(turn.Name, "/", "--")
}

// turnRun is a selection's stage that runs only what one turn needs.
type turnRun struct {
	*run
	loop *loop
	turn *Turn
	part *ImprovedPart

	step       *Step  // the part's
	path, file string // its file in the catalog, and the text of that
}

// takeTurn takes the first turn one request further. It returns an outcome if the command must end
// there, as an exchange lacks an answer.
func (l *loop) takeTurn(ctx context.Context) (*Outcome, error) {
	o := l.options
	r, err := o.newRun(o.ID, &Outcome{})
	if err != nil {
		return nil, err
	}
	r.KeepLock = true // a round compares its texts under one lock
	if r.start, err = r.lock(); err != nil {
		return nil, err
	}
	r.outcome.Selection = r.start
	if r.DryRun {
		return r.outcome, nil
	}
	t := &turnRun{run: r, loop: l, turn: l.Turns[0], part: l.Part(l.Turns[0].Name)}
	if err := t.plan(); err != nil {
		return nil, err
	}
	if len(r.outcome.Steps) == 0 {
		return nil, nil
	}
	if err := r.schedule(ctx, t.reindex); err != nil {
		return nil, err
	}
	if progress := r.outcome.Tasks().Progress(); progress.Answered < progress.Total && !t.endsOnFailure() {
		return r.outcome, nil
	}
	l.Earlier = append(l.Earlier, r.outcome.Steps...)
	return nil, nil
}

func (t *turnRun) reindex() error {
	_, err := t.Workspace.Index(t.ID)
	return err
}

// endsOnFailure ends a turn whose request has no answer, unless that is a file which can be written or corrected.
func (t *turnRun) endsOnFailure() bool {
	for _, step := range t.outcome.In(evaluator.Failed) {
		if failure, ok := errors.AsType[*evaluator.Failure](step.Err); ok && failure.Cause == evaluator.Blocked {
			t.abandon(step.Err.Error())
			return true
		}
	}
	if t.usesFiles() && len(t.outcome.In(evaluator.Emitted))+len(t.outcome.In(evaluator.Failed)) > 0 {
		return false
	}
	t.stop("a request failed")
	return true
}

// stop ends the turn, and the loop for its part.
func (t *turnRun) stop(why string) {
	t.part.Stop = why
	t.end()
}

// abandon stops a turn that may have an open request in an exchange, and sets that aside.
func (t *turnRun) abandon(why string) {
	t.stop(why)
	if exchange, ok := t.Evaluator.(*evaluator.Exchange); ok {
		// Their error is that an answer goes unused, and the summary says why.
		_ = exchange.Withdraw(improveSubject(t.ID, t.turn))
		if t.step != nil {
			_ = exchange.Withdraw(t.step.Subject)
		}
	}
}

func (t *turnRun) end() {
	t.loop.advanced = true
	t.loop.Turns = slices.DeleteFunc(t.loop.Turns, func(turn *Turn) bool { return turn == t.turn })
}

// plan sets the steps to run next. It sets none if it has ended the turn, or refused its text.
func (t *turnRun) plan() error {
	steps, err := t.planFrom(catalog.NewResolver(nil))
	if err != nil {
		return err
	}
	if why := t.obstacle(); why != "" {
		t.abandon(why)
		return nil
	}
	switch waits := len(t.step.Unmet()) > 0; {
	case waits && t.turn.caughtUp:
		t.abandon("a skill that leads to it has no current grade")
	case waits: // a new text is judged beside the grades of the skills that lead to it
		t.turn.caughtUp = true
		t.outcome.Steps = slices.DeleteFunc(steps, func(step *Step) bool { return !t.step.restsOn(step) })
	case t.turn.Text == "":
		t.outcome.Steps = []*Step{t.improveStep()}
	default:
		return t.planTrial()
	}
	return nil
}

// planFrom plans a grading of the catalog's files as a resolver shows them, and finds the turn's step in it.
func (t *turnRun) planFrom(r *catalog.Resolver) (steps []*Step, err error) {
	view := t.Workspace.ViewOf(r)
	if t.start, err = view.Draft(filepath.Dir(filepath.Dir(t.Folder)), t.ID); err != nil {
		return nil, err
	}
	t.start.SetLock(t.outcome.Selection.Lock)
	steps = selectionSteps(t.start, t.chosen, neverForced)
	t.loop.observer.whole, t.step = (&Outcome{Steps: steps}).Tasks(), nil
	for _, step := range steps {
		t.prepare(step)
		if step.Name == t.turn.Name && step.Area != grading.SelectionAggregate {
			t.step = step
		}
	}
	return steps, t.readSources(r)
}

func (s *Step) restsOn(other *Step) bool {
	return slices.ContainsFunc(s.builtOn, func(need *Step) bool { return need == other || need.restsOn(other) })
}

// obstacle reads the part's file, and says why no new text could be written to it.
func (t *turnRun) obstacle() string {
	if t.step == nil || t.step.Path == "" {
		return editedMeanwhile
	}
	t.path = t.step.Path
	if info, err := os.Lstat(t.path); err == nil && !info.Mode().IsRegular() {
		return "its file is a symbolic link, which flowvet does not write through"
	}
	if relative, err := filepath.Rel(t.Folder, t.path); err != nil || !filepath.IsLocal(relative) {
		return "its file is not in the catalog"
	}
	file, err := catalog.NewResolver(nil).Read(t.path)
	if err != nil || grading.FileDigest(file) != t.turn.Digest {
		return editedMeanwhile
	}
	t.file = file
	if _, err := t.fileWith("text"); err != nil {
		return err.Error()
	}
	return ""
}

func (t *turnRun) fileWith(text string) (string, error) {
	if t.step.Area.IsSkill() {
		return rewrite.Skill(t.file, text)
	}
	return rewrite.About(t.file, text), nil
}

func (t *turnRun) improveStep() *Step {
	step := &Step{Kind: Rewrite, Part: t.step.Part}
	step.Name, step.Subject = "improve/"+t.step.Name, improveSubject(t.ID, t.turn)
	step.Build = func() (*evaluator.Request, error) { return t.improveRequest(t.step, t.turn) }
	step.Call = evaluator.NewCall(evaluator.Improve, func(reply evaluator.NewText) error {
		t.turn.Text = reply.Text
		return t.loop.save(t.Options) // before an exchange closes the answer
	})
	return step
}

// textOf gives the About, or a skill's content.
func (r *run) textOf(step *Step) string {
	if step.Area.IsSkill() {
		return rewrite.Plain(r.sources.skills[step.SkillID].Content)
	}
	return rewrite.Plain(r.start.Inputs.About)
}

func (r *run) improveRequest(step *Step, turn *Turn) (_ *evaluator.Request, err error) {
	asked := prompt.Improvement{Grading: r.selectionPrompt(step), Text: r.textOf(step), Scores: turn.Scores, Hints: turn.Hints, Refusal: turn.Refusal}
	asked.Neighbours = slices.DeleteFunc(slices.Clone(asked.Selection.Skills), func(skill prompt.Skill) bool { return skill.Name == asked.Skill.Name })
	request := &evaluator.Request{
		Protocol: evaluator.Protocol, Task: evaluator.ImproveTask, Area: string(step.Area), SelectionID: r.ID, SkillID: step.SkillID,
		Persona: &r.persona, Model: r.Model, Text: secret.Mask(asked.Text),
	}
	if request.ResponseSchema, err = evaluator.NewTextSchema(); err == nil {
		request.Prompt, err = asked.Prompt()
	}
	return request, err
}

// planTrial checks the new text, and plans the request that an ordinary grading would make if the catalog held it.
func (t *turnRun) planTrial() error {
	if strings.TrimSpace(rewrite.Plain(t.turn.Text)) == strings.TrimSpace(t.textOf(t.step)) {
		t.stop("the new text was the same")
		return nil
	}
	edited, err := t.fileWith(t.turn.Text)
	if err != nil {
		t.stop(err.Error())
		return nil
	}
	withEdit := catalog.NewResolver(map[string]string{t.path: edited})
	faults, err := t.newFindings(withEdit)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		t.refuse("the new text fails check", faults)
		return nil
	}
	if _, err := t.planFrom(withEdit); err != nil {
		return err
	}
	if t.step == nil || t.step.State == evaluator.Excluded {
		t.stop("the new text cannot be graded")
		return nil
	}
	step := t.step
	step.State, step.Entries, step.Needs = evaluator.Due, nil, nil
	step.Decide = func() (_ evaluator.State, err error) {
		step.shown, err = t.selectionPrompt(step).Digest()
		return evaluator.Due, err
	}
	step.Call = evaluator.NewCall(evaluator.Judge, func(judgment evaluator.Judgment) error { return t.settle(judgment, edited) })
	t.outcome.Steps = []*Step{step}
	return nil
}

// refuse asks once more, with the faults. A second refusal ends the turn.
func (t *turnRun) refuse(why string, faults []string) {
	if t.turn.Refusal != nil {
		t.stop(why + ": " + evaluator.OneLine(listOf(faults)))
		return
	}
	t.turn.Text, t.turn.Refusal = "", &prompt.Refusal{Text: t.turn.Text, Faults: faults}
}

// newFindings lists what check reports on the selection's files only after the edit.
func (t *turnRun) newFindings(withEdit *catalog.Resolver) (faults []string, err error) {
	before := lint.Gate{Resolver: catalog.NewResolver(nil), Checks: t.Workspace.Checks}
	after := lint.Gate{Resolver: withEdit, Checks: t.Workspace.Checks}
	for _, part := range slices.DeleteFunc(t.start.Parts(), func(part island.Part) bool { return part.Path == "" }) {
		old, oldErr := before.Configured(part.Path)
		now, nowErr := after.Configured(part.Path)
		if err := errors.Join(oldErr, nowErr); err != nil {
			return nil, err
		}
		known := map[string]int{}
		for _, f := range old {
			known[f.Rule.Code+" "+f.Message]++
		}
		for _, f := range now {
			fault := f.Rule.Code + " " + f.Message
			known[fault]--
			if known[fault] < 0 {
				faults = append(faults, fault)
			}
		}
	}
	return faults, nil
}

// settle keeps the new text if its judgment is a gain.
func (t *turnRun) settle(judgment evaluator.Judgment, edited string) error {
	entry, err := t.partEntry(t.step, judgment)
	if err != nil {
		return err
	}
	var faults []string
	for _, score := range scoresBelow(lowestAnchor, entry) {
		if question, _ := t.step.Area.Question(score.QuestionID); !isOnOtherKey(question.Field) {
			faults = append(faults, score.QuestionID+": "+score.Reasoning)
		}
	}
	switch mark := MarkOf(entry); {
	case !mark.beats(t.turn.ToBeat):
		t.stop(fmt.Sprintf("the new text got %s, which is no gain on %s", mark, t.turn.ToBeat))
	case len(faults) > 0:
		t.refuse("the new text scores 1, as a false claim does", faults)
	default:
		return t.keep(entry, edited)
	}
	return nil
}

// keep writes the file before the entry, so that a run which is killed in between only has to grade it again.
func (t *turnRun) keep(entry *grading.Entry, edited string) error {
	if now, err := catalog.NewResolver(nil).Read(t.path); err != nil || now != t.file {
		t.stop(editedMeanwhile)
		return nil //nolint:nilerr // a file that is gone has changed too
	}
	if err := atomicfile.Replace(t.path, []byte(edited)); err != nil {
		return err
	}
	if t.part.Kept == 0 {
		t.part.Original = t.file
	}
	t.part.Kept++
	t.part.Path, t.part.Written = t.path, edited
	t.end()
	if _, err := t.Workspace.Import(t.Folder); err != nil {
		return err
	}
	return t.store(t.step, NamedEntry{Name: t.step.Name, Entry: entry})
}

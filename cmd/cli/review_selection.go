package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
)

type selectionReviewFlags struct {
	*reviewFlags
	places             placeFlags
	selection, persona string
}

// addSelectionReview gives review the flag --selection, which puts a selection's text in the place of the schemas.
func (a *app) addSelectionReview(cmd *cobra.Command, r *reviewFlags) {
	s := selectionReviewFlags{reviewFlags: r}
	flags := cmd.Flags()
	flags.StringVar(&s.selection, "selection", "", "judge the About and the skills of the selection `NAME`, an id or its folder, instead of schemas")
	flags.StringVar(&s.persona, "persona", "", "with --selection, judge as `BASE--LENS`, in place of the first of personaIds")
	flags.StringVar(&s.places.catalog, "catalog", "", "with --selection, the catalog's `DIR`, instead of the one that contains the working directory")
	cmd.Example += "\n  flowvet review --selection coast --harness claude-code"
	reviewSchemas := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !flags.Changed("selection") && (flags.Changed("persona") || flags.Changed("catalog")):
			return errors.New("--persona and --catalog need --selection")
		case !flags.Changed("selection"):
			return reviewSchemas(cmd, args)
		case s.selection == "":
			return errors.New("--selection needs a selection's id or folder")
		case len(args) > 0:
			return errors.New("--selection takes no paths; review the schemas in a run of their own")
		}
		return a.interruptibly(func(ctx context.Context) error { return a.reviewSelection(ctx, &s) })
	}
}

func (a *app) reviewSelection(ctx context.Context, s *selectionReviewFlags) error {
	judge, err := s.open()
	if err != nil {
		return err
	}
	draft, err := a.draft(s)
	if err != nil {
		return err
	}
	cache := a.reviewCache(s.reviewFlags, judge)
	draft.Kept, draft.Keep = s.keptReplies(judge, cache), cache.Store
	feedback, err := grade.PlanFeedback(draft)
	if err != nil {
		return err
	}
	o := a.runOptions(s.options, s.output, nil)
	// A typo in --select or in the config must show before any call is paid for.
	if _, err := feedback.Findings(o); err != nil {
		return err
	}
	for _, warning := range feedback.Warnings {
		a.warn(warning)
	}
	if err := a.askForReview(ctx, s.reviewFlags, judge, cache, feedback.Tasks); err != nil {
		return err
	}
	if !s.dryRun && s.emit == "" {
		return a.reportFeedback(s, o, feedback)
	}
	for _, remark := range feedback.Unjudged() {
		a.warn(remark.Message)
	}
	if s.dryRun {
		console.ReviewPlan(a.summaryWriter(s.output), feedback.Tasks)
	} else {
		console.ReviewRequests(a.summaryWriter(s.output), a.stderr, feedback.Tasks, s.emit)
	}
	failures, _ := feedback.Tasks.Failures()
	return a.reportUnasked(s.output, &report.Report{Errors: failures})
}

func (a *app) draft(s *selectionReviewFlags) (grade.Draft, error) {
	w, id, folder, err := a.selectionArg(&s.places, s.selection)
	if err != nil {
		return grade.Draft{}, err
	}
	root := w.Catalog
	if folder != "" {
		root = filepath.Dir(filepath.Dir(folder))
	}
	if root == "" {
		return grade.Draft{}, fmt.Errorf("there is no catalog here to find %q in; name the selection's folder, or pass --catalog", id)
	}
	return grade.Draft{Root: root, ID: id, Catalog: cmp.Or(w.Catalog, root), Persona: s.persona, Model: s.model}, nil
}

func (a *app) reportFeedback(s *selectionReviewFlags, o lint.Options, feedback *grade.Feedback) error {
	result, err := feedback.Findings(o)
	if err != nil {
		return err
	}
	tasks := feedback.Tasks
	failures, fault := tasks.Failures()
	if len(failures) == 0 && len(feedback.Unjudged()) == 0 {
		fmt.Fprintln(a.stderr, evaluator.Marker, "DONE")
	}
	answered := tasks.Progress().Answered
	err = a.report(s.output, &report.Report{
		Findings: result.Findings, Files: answered, Suppressed: result.Suppressed, Errors: append(result.Errors, failures...), All: true,
	})
	console.Line(a.stderr, "Judged %d of %s (%d cached). This is feedback; only flowvet grade gives a grade.",
		answered, report.Count(len(tasks)+len(feedback.Unjudged()), "part"), len(tasks.In(evaluator.Current)))
	if fault == evaluator.EvaluatorFault {
		a.warn(evaluator.DefuseMarker(err.Error()))
		return exitStatus(exitEvaluator)
	}
	return err
}

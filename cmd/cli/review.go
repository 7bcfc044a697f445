package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
)

const cacheVariable = "FLOWVET_CACHE_DIR"

type reviewFlags struct {
	*evaluatorFlags
	output   *outputFlags
	options  lint.Options
	cacheDir string
}

func (a *app) reviewCommand() *cobra.Command {
	var r reviewFlags
	cmd := &cobra.Command{
		Use:   "review [PATH...]",
		Short: "Ask an evaluator whether schemas are eligible, or for feedback on a selection",
		Long: `Ask an evaluator the eligibility questions that no rule can decide, one request for each schema,
and report failing verdicts as check does. "Cannot tell" counts as not checked.

With --selection, get feedback on a selection's About and skills instead. That needs no island.

Exit codes: 0 success; 1 findings at or above --fail-on; 2 usage, config or I/O; 3 the evaluator failed.`,
		Example: `  flowvet review providers/tidewatch --harness claude-code
  flowvet review --harness chat --base-url http://localhost:11434/v1 --model qwen3
  flowvet review --evaluator ./judge --fail-on warning --format sarif -o review.sarif`,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.interruptibly(func(ctx context.Context) error { return a.review(ctx, &r, args) })
		},
	}
	r.evaluatorFlags, r.output = addEvaluatorFlags(cmd), addOutputFlags(cmd)
	a.addRuleFlags(cmd, &r.options)
	cmd.Flags().StringVar(&r.cacheDir, "cache-dir", "", "keep the answers in `DIR` (or set "+cacheVariable+")")
	a.addSelectionReview(cmd, &r)
	return cmd
}

func (a *app) review(ctx context.Context, r *reviewFlags, args []string) error {
	judge, err := r.open()
	if err != nil {
		return err
	}
	o := a.runOptions(r.options, r.output, args)
	schemas, unreadable, err := review.Gather(o, r.model)
	if err != nil {
		return err
	}
	if len(schemas) == 0 && len(unreadable.Findings) == 0 {
		a.warn("nothing to review: no FlowMCP schema was found; for a selection, pass --selection NAME")
	}
	cache := a.reviewCache(r, judge)
	review.Recall(schemas, r.keptReplies(judge, cache))
	tasks := review.Plan(schemas, cache, a.shown)
	if err := a.askForReview(ctx, r, judge, cache, tasks); err != nil {
		return err
	}
	unasked := &report.Report{Findings: unreadable.Findings, Files: unreadable.Files, Errors: unreadable.Errors}
	switch {
	case r.dryRun:
		console.ReviewPlan(a.summaryWriter(r.output), tasks)
		return a.reportUnasked(r.output, unasked)
	case r.emit != "":
		// Scripts read the requests' paths from standard output, whatever --format says.
		console.ReviewRequests(a.stdout, a.stderr, tasks, r.emit)
		failures, _ := tasks.Failures()
		unasked.Errors = append(failures, unasked.Errors...)
		output := *r.output
		if output.file == "" {
			output.format = newChoice("text")
		}
		return a.reportUnasked(&output, unasked)
	}
	return a.reportReview(r, o, schemas, tasks)
}

// reportUnasked ends a run that only plans or writes requests. Its findings are the files that got none.
func (a *app) reportUnasked(output *outputFlags, r *report.Report) error {
	if len(r.Findings) == 0 {
		r.Files = 0 // none was reviewed
	}
	if !output.isScreen() {
		return a.report(output, r)
	}
	if len(r.Findings) == 0 {
		return errors.Join(r.Errors...)
	}
	notes := *a
	notes.stdout = a.stderr // standard output lists the requests
	return notes.report(&outputFlags{format: newChoice("short"), failOn: output.failOn}, r)
}

func (a *app) reviewCache(r *reviewFlags, judge evaluator.Evaluator) *review.Cache {
	if judge == nil || r.emit != "" || r.consume != "" {
		return nil
	}
	dir := cmp.Or(r.cacheDir, os.Getenv(cacheVariable))
	if dir == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			a.warn(fmt.Sprintf("verdicts are not cached: %v; pass --cache-dir", err))
			return nil
		}
		dir = filepath.Join(caches, "flowvet")
	}
	return review.NewCache(dir, judge.Identity())
}

func (a *app) reportReview(r *reviewFlags, o lint.Options, schemas []*review.Schema, tasks evaluator.Tasks) error {
	result, err := review.Findings(o, schemas)
	if err != nil {
		return err
	}
	failures, fault := tasks.Failures()
	if len(failures) == 0 {
		fmt.Fprintln(a.stderr, evaluator.Marker, "DONE")
	}
	a.warnAboutRun(result)
	result.Files, result.Errors = len(schemas), append(result.Errors, failures...)
	findings := reportOf(result)
	findings.All = len(o.Select) == 1
	err = a.report(r.output, findings)
	console.ReviewTally(a.summaryWriter(r.output), schemas, r.output.all, a.shown)
	if fault == evaluator.EvaluatorFault {
		a.warn(err.Error())
		return exitStatus(exitEvaluator)
	}
	return err
}

// keptReplies looks up the replies of earlier runs.
func (r *reviewFlags) keptReplies(judge evaluator.Evaluator, cache *review.Cache) func(*evaluator.Request) ([]byte, bool) {
	if r.force {
		return func(*evaluator.Request) ([]byte, bool) { return nil, false }
	}
	if exchange, ok := judge.(*evaluator.Exchange); ok {
		return exchange.ClosedAnswer
	}
	return cache.Reply
}

func (a *app) askForReview(ctx context.Context, r *reviewFlags, judge evaluator.Evaluator, cache *review.Cache, tasks evaluator.Tasks) error {
	scheduler := evaluator.Scheduler{
		Evaluator: judge, Jobs: r.jobs, DryRun: r.dryRun, NeedsEveryAnswer: true,
		Observer: console.ReviewProgress{Live: r.live(a.stderr), Warning: a.warn},
	}
	if err := scheduler.Run(ctx, tasks); err != nil {
		return err
	}
	if err := cache.Err(); err != nil {
		a.warn("verdicts were not cached: " + err.Error())
	}
	return nil
}

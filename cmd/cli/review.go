package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading/review"
	"github.com/flowvet/flowvet/internal/grading/workbench"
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
		Short: "Ask an evaluator the eligibility questions that no rule can decide",
		Long: `Ask an evaluator the eligibility questions that no rule can decide, one request for each schema,
and report failing verdicts as check does. "Cannot tell" counts as not checked.

Exit codes: 0 fine; 1 findings at or above --fail-on; 2 usage, config or I/O; 3 the evaluator failed.`,
		Example: `  flowvet review providers/tidewatch --harness claude-code
  flowvet review --evaluator ./judge --fail-on warning --format sarif -o review.sarif`,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.interruptibly(func(ctx context.Context) error { return a.review(ctx, &r, args) })
		},
	}
	r.evaluatorFlags, r.output = addEvaluatorFlags(cmd), addOutputFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&r.options.Select, "select", nil, "report only these `RULES`: codes, names or prefixes")
	flags.StringSliceVar(&r.options.Ignore, "ignore", nil, "leave out these `RULES`")
	flags.StringVar(&r.options.Config, "config", "", "use `FILE` in place of the nearest .flowvet.yml")
	flags.StringVar(&r.cacheDir, "cache-dir", "", "keep verdicts in `DIR` (or set "+cacheVariable+")")
	return cmd
}

func (a *app) review(ctx context.Context, r *reviewFlags, args []string) error {
	judge, err := r.open()
	if err != nil {
		return err
	} else if judge == nil && !r.dryRun {
		return errNoEvaluator
	}
	o := r.options
	o.Checks, o.Paths, o.Config, o.Anchors = a.checks, a.paths(args), a.absolute(o.Config), r.output.format.value == "sarif"
	schemas, err := review.Gather(o, r.model)
	if err != nil {
		return err
	}
	if len(schemas) == 0 {
		a.warn("nothing to review: no FlowMCP schema with a tool was found")
	}
	cache := a.reviewCache(r, judge)
	if !r.force {
		cache.Fill(schemas)
	}
	if r.dryRun {
		a.showReviewPlan(schemas)
		return nil
	}
	asker := review.Asker{Evaluator: judge, Cache: cache, Jobs: r.jobs, Done: func(done, total int) {
		if r.emit == "" && r.consume == "" {
			fmt.Fprintf(a.stderr, "%s PROGRESS %d/%d\n", evaluator.Marker, done, total)
		}
	}}
	if err := asker.Ask(ctx, schemas); err != nil {
		return err
	}
	if err := cache.Err(); err != nil {
		a.warn("verdicts were not cached: " + err.Error())
	}
	if r.emit != "" {
		return a.showEmitted(r, schemas)
	}
	return a.reportReview(r, o, schemas)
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

func (a *app) showReviewPlan(schemas []*review.Schema) {
	asked, size := 0, 0
	for _, s := range schemas {
		if !s.Cached {
			asked, size = asked+1, size+len(s.Request.Prompt)
			fmt.Fprintf(a.stdout, "would ask %s about %s\n", report.Count(len(s.Request.Questions), "question"), a.shown(s.Path))
		}
	}
	fmt.Fprintf(a.stdout, "%s with %s of prompts; %d cached.\n", report.Count(asked, "request"), kilobytes(size), len(schemas)-asked)
}

func kilobytes(size int) string { return fmt.Sprintf("%d KB", (size+999)/1000) }

func (a *app) showEmitted(r *reviewFlags, schemas []*review.Schema) error {
	for _, s := range schemas {
		waiting, ok := errors.AsType[*evaluator.Waiting](s.Err)
		if !ok {
			return s.Err
		}
		fmt.Fprintln(a.stdout, report.Safe(filepath.ToSlash(waiting.Request)))
	}
	if len(schemas) > 0 {
		fmt.Fprintf(a.stderr, "Wrote %s. Answer each in its .answer.json, then run this again with --consume %s.\n",
			report.Count(len(schemas), "request"), report.Safe(workbench.ShellWords(filepath.ToSlash(r.emit))))
	}
	return nil
}

func (a *app) reportReview(r *reviewFlags, o lint.Options, schemas []*review.Schema) error {
	result, err := review.Findings(o, schemas)
	if err != nil {
		return err
	}
	failures, evaluatorsFault := a.reviewFailures(schemas)
	if len(failures) == 0 {
		fmt.Fprintln(a.stderr, evaluator.Marker, "DONE")
	}
	err = a.report(r.output, &report.Report{
		Findings: result.Findings, Files: len(schemas), Suppressed: result.Suppressed, Baselined: result.Baselined,
		Errors: append(result.Errors, failures...),
	})
	summary := a.stderr
	if r.output.format.value == "text" && r.output.file == "" {
		summary = a.stdout
	}
	a.showTally(summary, schemas, r.output.all)
	if evaluatorsFault {
		a.warn(err.Error())
		return exitStatus(exitEvaluator)
	}
	return err
}

func (a *app) reviewFailures(schemas []*review.Schema) (failures []error, evaluatorsFault bool) {
	var notTried []error
	for _, s := range schemas {
		_, unanswered := errors.AsType[*evaluator.Waiting](s.Err)
		evaluatorsFault = evaluatorsFault || unanswered || evaluator.IsFailure(s.Err)
		if errors.Is(s.Err, review.ErrNotTried) {
			notTried = append(notTried, s.Err)
		} else if s.Err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", a.shown(s.Path), s.Err))
		}
	}
	if len(notTried) > 0 {
		failures = append(failures, fmt.Errorf("%s: %w", report.Count(len(notTried), "more schema"), notTried[0]))
	}
	return failures, evaluatorsFault
}

func (a *app) showTally(w io.Writer, schemas []*review.Schema, all bool) {
	const listed = 20
	cached, undecided := 0, 0
	for _, s := range schemas {
		if s.Cached {
			cached++
		}
		if codes := s.Undecided(); len(codes) > 0 {
			if undecided++; all || undecided <= listed {
				fmt.Fprintf(w, "%s: not checked: %s\n", a.shown(s.Path), strings.Join(codes, ", "))
			}
		}
	}
	if !all && undecided > listed {
		fmt.Fprintf(w, "and %s; --all lists them\n", report.Count(undecided-listed, "more schema"))
	}
	tally := review.Count(schemas)
	fmt.Fprintf(w, "Questions on %s (%d cached): %d passed, %d failed, %d not checked.\n",
		report.Count(len(schemas), "schema"), cached, tally.Passed, tally.Failed, tally.NotChecked)
}

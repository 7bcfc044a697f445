package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/reuse"
)

const cacheVariable = "FLOWVET_CACHE_DIR"

type reviewFlags struct {
	*evaluatorFlags
	output   *outputFlags
	options  lint.Options
	cacheDir string

	places             placeFlags
	selection, persona string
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
  flowvet review --evaluator ./judge --fail-on warning --format sarif -o review.sarif
  flowvet review --selection coast --harness claude-code`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch given := cmd.Flags().Changed; {
			case !given("selection") && (given("persona") || given("catalog")):
				return errors.New("--persona and --catalog need --selection")
			case given("selection") && r.selection == "":
				return errors.New("--selection needs a selection's id or folder")
			case given("selection") && len(args) > 0:
				return errors.New("--selection takes no paths; review the schemas in a run of their own")
			}
			return a.interruptibly(func(ctx context.Context) error { return a.review(ctx, &r, args) })
		},
	}
	r.evaluatorFlags, r.output = addEvaluatorFlags(cmd), addOutputFlags(cmd)
	a.addRuleFlags(cmd, &r.options)
	flags := cmd.Flags()
	flags.StringVar(&r.cacheDir, "cache-dir", "", "keep the answers in `DIR` (or set "+cacheVariable+")")
	flags.StringVar(&r.selection, "selection", "", "judge the About and the skills of the selection `NAME`, an id or its folder, instead of schemas")
	flags.StringVar(&r.persona, "persona", "", "with --selection, judge as `BASE--LENS`, in place of the first of personaIds")
	flags.StringVar(&r.places.catalog, "catalog", "", "with --selection, the catalog's `DIR`, instead of the one that contains the working directory")
	return cmd
}

func (a *app) review(ctx context.Context, r *reviewFlags, args []string) (err error) {
	tuneCollector()
	defer reuse.ShareTrees()()
	progress := console.ReviewProgress{Live: a.stderr, Warning: a.warn}
	if r.usesFiles() {
		progress.Live = io.Discard
	}
	o := grade.ReviewOptions{
		Lint: a.runOptions(r.options, r.output, args), Observer: progress, Shown: a.shown,
		Model: r.model, Jobs: r.jobs, Force: r.force, DryRun: r.dryRun, OnlyAsks: r.dryRun || r.emit != "",
	}
	if o.Evaluator, err = r.open(); err != nil {
		return err
	}
	if r.selection != "" {
		if o.Draft, err = a.draft(r); err != nil {
			return err
		}
	}
	o.Cache = a.reviewCache(r, o.Evaluator)
	reviewed, err := grade.Review(ctx, o)
	switch {
	case err != nil:
		return err
	case o.OnlyAsks:
		return a.reportRequests(r, reviewed)
	}
	return a.reportReview(r, o, reviewed)
}

func (a *app) draft(r *reviewFlags) (*grade.Draft, error) {
	w, id, folder, err := a.selectionArg(&r.places, r.selection)
	if err != nil {
		return nil, err
	}
	root := w.Catalog
	if folder != "" {
		root = filepath.Dir(filepath.Dir(folder))
	}
	if root == "" {
		return nil, fmt.Errorf("there is no catalog here to find %q in; name the selection's folder, or pass --catalog", id)
	}
	return &grade.Draft{Root: root, ID: id, Catalog: cmp.Or(w.Catalog, root), Persona: r.persona}, nil
}

// reportRequests ends a run that only plans or writes requests. Its findings are the files that got none.
func (a *app) reportRequests(r *reviewFlags, reviewed *grade.Reviewed) error {
	for _, remark := range reviewed.Unjudged {
		a.warn(remark.Message)
	}
	output, list := *r.output, a.summaryWriter(r.output)
	if !r.dryRun && r.selection == "" { // scripts read the requests' paths from standard output, whatever --format says
		list = a.stdout
		if output.file == "" {
			output.format = newChoice("text")
		}
	}
	if r.dryRun {
		console.ReviewPlan(list, reviewed.Tasks)
	} else {
		console.ReviewRequests(list, a.stderr, reviewed.Tasks, r.emit)
	}
	failures, _ := reviewed.Tasks.Failures()
	unasked := &report.Report{Findings: reviewed.Findings.Findings, Errors: slices.Concat(failures, reviewed.Findings.Errors)}
	if len(unasked.Findings) > 0 {
		unasked.Files = reviewed.Findings.Files
	}
	switch {
	case !output.isScreen():
		return a.report(&output, unasked)
	case len(unasked.Findings) == 0:
		return errors.Join(unasked.Errors...)
	}
	notes := *a
	notes.stdout = a.stderr // standard output lists the requests
	return notes.report(&outputFlags{format: newChoice("short"), failOn: output.failOn}, unasked)
}

func (a *app) reviewCache(r *reviewFlags, judge evaluator.Evaluator) *review.Cache {
	if judge == nil || r.usesFiles() {
		return nil
	}
	dir, err := cacheDir(r.cacheDir)
	if err != nil {
		a.warn(fmt.Sprintf("verdicts are not cached: %v; pass --cache-dir", err))
		return nil
	}
	return review.NewCache(dir, judge.Identity())
}

func (a *app) reportReview(r *reviewFlags, o grade.ReviewOptions, reviewed *grade.Reviewed) (err error) {
	failures, fault := reviewed.Tasks.Failures()
	if len(failures) == 0 && len(reviewed.Unjudged) == 0 {
		fmt.Fprintln(a.stderr, evaluator.Marker, "DONE")
	}
	findings := reportOf(reviewed.Findings)
	findings.Errors = append(findings.Errors, failures...)
	if o.Draft == nil {
		a.warnAboutRun(reviewed.Findings)
		findings.Files, findings.All = len(reviewed.Schemas), len(o.Lint.Select) == 1
		err = a.report(r.output, findings)
		console.ReviewTally(a.summaryWriter(r.output), reviewed.Schemas, o.Evaluator, r.output.all, o.Shown)
	} else {
		findings.Files, findings.All, findings.LeftOut = reviewed.Tasks.Progress().Answered, true, nil
		err = a.report(r.output, findings)
		console.Line(a.stderr, "Judged %d of %s (%d cached). This is feedback; only flowvet grade gives a grade.%s",
			findings.Files, report.Count(len(reviewed.Tasks)+len(reviewed.Unjudged), "part"), len(reviewed.Tasks.In(evaluator.Current)),
			console.TokensUsed(o.Evaluator))
	}
	if fault == evaluator.EvaluatorFault {
		a.warn(evaluator.DefuseMarker(err.Error()))
		return exitStatus(exitEvaluator)
	}
	return err
}

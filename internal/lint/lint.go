// Package lint is one run from paths to findings: config, walk, checks and baseline. The command,
// the language server, go vet and the grader all check files through it.
package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Options describe a run. Every path is absolute.
type Options struct {
	Checks         []*rules.Check
	Reporter       *Reporter // optional
	Paths          []string
	Overlay        map[string]string // texts that stand in for files on disk
	Config         string            // in place of the nearest config of each file
	Select, Ignore []string          // codes, names or prefixes
	Baseline       string            // in place of the config's
	NoBaseline     bool
	Tracked        bool // see only the files that git tracks
	Anchors        bool // fill in each finding's Anchor
	TrackReads     bool // fill in Result.Reads
	// AlsoShown are folders whose findings the user sees from other runs, as in an editor. A snapshot does not repeat those either.
	AlsoShown []string

	UnsafeFixes bool // package fix applies the unsafe fixes too
}

// Result is the outcome of a run. Its paths are spelled as those in the options were.
type Result struct {
	*rules.Result
	Baselined     int
	BaselineSizes []int     // how many findings each baseline holds
	Links         []string  // links that the walk did not follow
	Outside       []Outside // where it left FlowMCP files out
	Notes         []string  // on configs that do less than their authors may think
	// Scope tells which findings the run looked for.
	Scope baseline.Scope

	spelling *spelling
	found    *catalog.Found
	overlay  map[string]string
}

// Folders lists the folder of each file that was checked.
func (r *Result) Folders() []string {
	var folders []string
	for _, file := range r.found.Files {
		folders = append(folders, filepath.Dir(file.Path))
	}
	return slices.Compact(folders)
}

// run is the state of one [Run].
type run struct {
	*Result
	*policy
	walked map[string]string // see walkedAs
}

// Run checks the paths. Its error is one of usage, config or I/O, and means that nothing was checked.
func Run(o Options) (*Result, error) {
	r, err := start(o, o.Reporter == nil && allBuiltIn(o.Checks) && !reuse.SharesTrees())
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	r.spelling.restore(r.Result)
	return r.Result, nil
}

// start reads the config and finds the files.
func start(o Options, reuseMemory bool) (*run, error) {
	o, spelling := resolvePaths(o)
	o.Checks = o.Reporter.addTo(o.Checks, spelling.asGiven)
	resolver := catalog.NewResolver(o.Overlay)
	if o.Tracked {
		tracked, err := trackedFiles(resolver, o.Paths)
		if err != nil {
			return nil, err
		}
		resolver = resolver.Only(tracked)
	}
	if o.TrackReads {
		resolver = resolver.Tracking()
	}
	if reuseMemory {
		catalog.Memo(resolver, reuse.Key{}, func(*catalog.Resolver) bool { return true })
	}
	policy, err := newPolicy(o, resolver)
	if err != nil {
		return nil, err
	}
	found, err := resolver.Walk(o.Paths, policy.excludes)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot check %s: %w", spelling.asGiven(pathError.Path), pathError.Err)
	} else if err != nil {
		return nil, err
	}
	r := &run{Result: &Result{Links: found.Links, spelling: spelling, found: found, overlay: o.Overlay}, policy: policy}
	r.Scope = func(path, code string) bool { return r.lookedFor(r.walkedAs(path), code) }
	return r, nil
}

func (r *run) check() (err error) {
	baselines := r.baselines(r.found)
	if err := r.err(); err != nil {
		return err
	}
	anchors := r.Anchors || len(baselines) > 0 || slices.ContainsFunc(r.found.Files, isSnapshot)
	driver := rules.Driver{Checks: r.Checks, Settings: r.settings, Anchors: anchors}
	if r.Result.Result, err = driver.Run(r.resolver, r.found); err != nil {
		return err
	}
	r.Outside = groupOutside(r.LeftOut, r.found)
	originals, err := r.findOriginals(driver)
	if err != nil {
		return err
	}
	for _, path := range baselines {
		if err := r.subtract(path); err != nil {
			return err
		}
	}
	r.dropRepeats(originals)
	for _, path := range slices.Sorted(maps.Keys(r.shadowed)) {
		r.Notes = append(r.Notes, r.spelling.asGiven(path)+" is not read, as there is a "+config.FileName+" beside it; keep one of the two")
	}
	return nil
}

func allBuiltIn(checks []*rules.Check) bool {
	return !slices.ContainsFunc(checks, func(c *rules.Check) bool { return c.Analyzer != nil && !reuse.IsBuiltIn(c.Analyzer) })
}

// Worst is the highest severity among findings, or Off if there are none.
func Worst(findings []rules.Finding) rules.Severity {
	worst := rules.Off
	for i := range findings {
		worst = max(worst, findings[i].Severity)
	}
	return worst
}

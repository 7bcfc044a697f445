// Package lint is one run from paths to findings: config, walk, checks and baseline. The command,
// the language server, go vet and the grader all check files through it.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Options describe a run. Every path is absolute.
type Options struct {
	Checks         []*rules.Check
	Paths          []string
	Overlay        map[string]string // texts that stand in for files on disk
	Config         string            // in place of the nearest config of each file
	Select, Ignore []string          // codes, names or prefixes
	Baseline       string            // in place of the config's
	NoBaseline     bool
	Tracked        bool // see only the files that git tracks
	Anchors        bool // fill in each finding's Anchor
	TrackReads     bool // fill in Result.Reads
}

// Result is the outcome of a run.
type Result struct {
	*rules.Result
	Baselined int
	Links     []string // links that the walk did not follow
	// Scope tells which findings the run looked for.
	Scope baseline.Scope
}

// Run checks the paths. Its error is one of usage, config or I/O, and means that nothing was checked.
func Run(o Options) (*Result, error) {
	resolver := catalog.NewResolver(o.Overlay)
	if o.Tracked {
		tracked, err := trackedFiles(o.Paths)
		if err != nil {
			return nil, err
		}
		resolver = resolver.Only(tracked)
	}
	if o.TrackReads {
		resolver = resolver.Tracking()
	}
	if allBuiltIn(o.Checks) {
		catalog.Memo(resolver, reuse.Key{}, func(*catalog.Resolver) bool { return true })
	}
	policy, err := newPolicy(o, resolver)
	if err != nil {
		return nil, err
	}
	found, err := resolver.Walk(o.Paths, policy.excludes)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot check %s: %w", pathError.Path, pathError.Err)
	} else if err != nil {
		return nil, err
	}
	baselines := policy.baselines(found)
	if err := policy.err(); err != nil {
		return nil, err
	}
	driver := rules.Driver{Checks: o.Checks, Settings: policy.settings, Anchors: o.Anchors || len(baselines) > 0}
	checked, err := driver.Run(resolver, found)
	if err != nil {
		return nil, err
	}
	checked.Findings = keepOneNote(checked.Findings)
	result := &Result{Result: checked, Links: found.Links, Scope: policy.scope}
	for _, path := range baselines {
		if err := result.subtract(path, policy); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func allBuiltIn(checks []*rules.Check) bool {
	for _, check := range checks {
		if check.Analyzer != nil && !reuse.IsBuiltIn(check.Analyzer) {
			return false
		}
	}
	return true
}

// subtract drops the findings that a baseline knows, and adds its entries that none matches.
func (r *Result) subtract(path string, policy *policy) error {
	known, err := baseline.Load(path)
	if err != nil {
		return err
	}
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f rules.Finding) bool {
		return policy.baselineOf(filepath.Dir(f.Path)) == path && known.Claim(&f)
	})
	r.Baselined += before - len(r.Findings)
	severity := policy.settings(path).Severity(baseline.Stale)
	if severity == rules.Off || len(r.Errors) > 0 {
		return nil
	}
	// A file that does not parse hides its other findings, which does not mean that they are fixed.
	broken := map[string]bool{}
	for _, f := range r.Findings {
		broken[f.Path] = broken[f.Path] || f.Rule.Code == "SRC001" || f.Rule.Code == "SRC004"
	}
	stale := known.Unclaimed(func(path, code string) bool { return !broken[path] && r.Scope(path, code) })
	for _, f := range stale {
		f.Severity = severity
		r.Findings = append(r.Findings, f)
	}
	if len(stale) > 0 {
		rules.Sort(r.Findings)
	}
	return nil
}

// Worst is the highest severity among findings, or Off if there are none.
func Worst(findings []rules.Finding) rules.Severity {
	worst := rules.Off
	for i := range findings {
		worst = max(worst, findings[i].Severity)
	}
	return worst
}

func (p *policy) baselineOf(dir string) string {
	if p.NoBaseline {
		return ""
	}
	return cmp.Or(p.Baseline, p.configOf(dir).Baseline)
}

func (p *policy) baselines(found *catalog.Found) []string {
	paths := []string{}
	for _, path := range p.Paths {
		paths = append(paths, p.baselineOf(path))
	}
	for _, file := range found.Files {
		if path := p.baselineOf(filepath.Dir(file.Path)); path != paths[len(paths)-1] {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

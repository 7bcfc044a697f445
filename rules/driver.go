package rules

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Driver runs checks over files, in parallel, with a stable order.
type Driver struct {
	Checks []*Check
	// Settings gives the settings for a file, and must be safe for concurrent use.
	// If it is nil, or returns nil, the rules have their defaults.
	Settings func(path string) *Settings
	Anchors  bool // fill in Finding.Anchor
}

// Settings say how the rules apply to a file.
type Settings struct {
	Severities map[string]Severity // by code, where they are not the default
	Options    Options
}

// Severity gives a rule's severity under these settings, which may be nil.
func (s *Settings) Severity(rule *Rule) Severity {
	if s != nil {
		if severity, ok := s.Severities[rule.Code]; ok {
			return severity
		}
	}
	return rule.Severity
}

// Result is the outcome of a run.
type Result struct {
	Findings   []Finding
	Files      int // the FlowMCP files that were checked
	Suppressed int
	// LeftOut are the FlowMCP modules among the walk's strays, each with the kind that it was not checked as.
	LeftOut []catalog.Place
	// Errors are the folders that could not be read and the checks that failed. The findings of
	// all else stand.
	Errors []error
	// Reads gives, for each file, the other paths that its findings depend on. It is filled only
	// for a tracking resolver.
	Reads map[string][]string
}

// Run checks the files of a walk. It fails only if the checks are not well formed.
// Any number of runs may share a driver and a resolver, at once or in turn.
func (d *Driver) Run(resolver *catalog.Resolver, found *catalog.Found) (*Result, error) {
	byCode, err := index(d.Checks)
	if err != nil {
		return nil, err
	}
	r := driverRun{Driver: d, resolver: resolver, found: found, byCode: byCode, outcomes: make([]fileOutcome, len(found.Files))}
	batches := batchesOf(found.Files)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(batches)) {
		workers.Go(func() {
			scratches := make([]scratch, mostInBatch)
			for {
				i := int(next.Add(1)) - 1
				if i >= len(batches) {
					return
				}
				r.batch(batches[i][0], batches[i][1], scratches)
			}
		})
	}
	workers.Wait()
	return r.result(), nil
}

func index(checks []*Check) (map[string]*Rule, error) {
	const usualRules = 8 // in a check
	byCode := make(map[string]*Rule, usualRules*len(checks))
	var analyzers []*analysis.Analyzer
	for _, check := range checks {
		if check.Analyzer != nil {
			analyzers = append(analyzers, check.Analyzer)
		}
		for _, rule := range check.Rules {
			if other := byCode[rule.Code]; other != nil && other != rule {
				return nil, fmt.Errorf("the rules %s and %s both have the code %s", other.Name, rule.Name, rule.Code)
			}
			byCode[rule.Code] = rule
		}
	}
	return byCode, analysis.Validate(analyzers)
}

const mostInBatch = 64 // files

// batchesOf cuts sorted files into index ranges that keep each namespace or selection together. The longest
// come first, so that no worker is left with much when the others have finished.
func batchesOf(files []catalog.Place) [][2]int {
	var batches [][2]int
	for from := 0; from < len(files); {
		to := from + 1
		for to < len(files) && to-from < mostInBatch && areNeighbours(&files[to-1], &files[to]) {
			to++
		}
		batches = append(batches, [2]int{from, to})
		from = to
	}
	slices.SortStableFunc(batches, func(a, b [2]int) int { return (b[1] - b[0]) - (a[1] - a[0]) })
	return batches
}

func areNeighbours(a, b *catalog.Place) bool {
	return a.Root != "" && a.Root == b.Root && a.Namespace == b.Namespace && a.Selection == b.Selection
}

type driverRun struct {
	*Driver
	resolver *catalog.Resolver
	found    *catalog.Found
	byCode   map[string]*Rule
	outcomes []fileOutcome
	budget   budget
}

type fileOutcome struct {
	findings   []Finding
	errors     []error
	reads      []string
	suppressed int
	counted    bool
	leftOut    catalog.Kind // what a stray would have been checked as
}

// batch checks neighbours, as many at a time as there is memory for.
func (r *driverRun) batch(from, to int, scratches []scratch) {
	for from < to {
		var cost int
		from, cost = r.checkSome(from, to, scratches)
		if cost >= parseBudget {
			runtime.GC() // or the next file's tree would grow beside the remains of this one
		}
		r.budget.release(cost)
	}
}

// checkSome parses neighbours before it checks any, as rules compare them, and then drops their
// trees. It returns the first file that it had no room for, and what it took of the budget.
func (r *driverRun) checkSome(from, to int, scratches []scratch) (next, cost int) {
	var passes []*filePass
	var releases []func()
	var before uint64
	if to-from > 1 {
		before = reuse.Allocated()
	}
	for next = from; next < to && (next == from || reuse.Allocated()-before < batchGrowth); next++ {
		p := r.read(r.found.Files[next], &r.outcomes[next])
		own := parseCost(p.file.Place, p.text)
		if next == from {
			r.budget.acquire(own)
		} else if !r.budget.tryAcquire(own) {
			break
		}
		cost += own
		p.parse()
		if p.parsed {
			releases = append(releases, r.resolver.Hold(p.file.Place, p.file.File))
		}
		passes = append(passes, p)
	}
	r.check(passes, scratches)
	for _, release := range releases {
		release()
	}
	return next, cost
}

// check runs each check on all of the files in turn, so that its code stays in the processor's cache.
func (r *driverRun) check(passes []*filePass, scratches []scratch) {
	for i, p := range passes {
		p.begin(&scratches[i])
	}
	for _, check := range r.Checks {
		for _, p := range passes {
			p.run(check)
		}
	}
	for i, p := range passes {
		p.finish(&scratches[i])
	}
}

func (r *driverRun) read(place catalog.Place, into *fileOutcome) *filePass {
	p := &filePass{driverRun: r, fileOutcome: into, file: &File{Place: place, Resolver: r.resolver}}
	if r.resolver.IsTracking() {
		p.file.Resolver = r.resolver.Tracking()
	}
	p.superseded = p.file.Resolver.Superseded(place)
	if p.superseded && place.Kind == catalog.Entry {
		p.file.File = &source.File{} // only its name is checked
	} else {
		p.text, p.readErr = p.file.Resolver.Read(place.Path)
	}
	return p
}

func (p *filePass) parse() {
	switch path := p.file.Path; {
	case p.file.File != nil:
	case p.found.Strays[path] && filepath.Ext(path) == ".mjs":
		p.file.File = source.Parse(source.PlainText, p.text)
		if kind := p.file.Resolver.KindOfText(p.file.Place, p.text, p.readErr); kind != catalog.Script {
			p.leftOut = kind
		}
	default:
		p.file.Place, p.file.File = p.file.Resolver.OpenText(p.file.Place, p.text, p.readErr)
		p.parsed = true
	}
}

func (r *driverRun) result() *Result {
	result := &Result{Errors: slices.Clone(r.found.Errors), Reads: map[string][]string{}}
	total := 0
	for i := range r.outcomes {
		total += len(r.outcomes[i].findings)
	}
	result.Findings = make([]Finding, 0, total)
	for i, o := range r.outcomes {
		result.Findings = append(result.Findings, o.findings...)
		result.Errors = append(result.Errors, o.errors...)
		result.Suppressed += o.suppressed
		if o.counted {
			result.Files++
		}
		if o.leftOut != catalog.Other {
			result.LeftOut = append(result.LeftOut, catalog.Place{Path: r.found.Files[i].Path, Kind: o.leftOut})
		}
		if o.reads != nil {
			result.Reads[r.found.Files[i].Path] = o.reads
		}
	}
	return result
}

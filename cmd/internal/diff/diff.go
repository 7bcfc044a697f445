// Package diff compares the working tree with a git revision. It finds the files that differ, pairs
// the versions of each schema, and reports what the DIF rules make of them as any lint run does.
package diff

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Result is the outcome of a comparison. Its paths have no links.
type Result struct {
	*lint.Result
	Regrade []Regrade
	// Reads are the files that were read from the working tree, and the folders that were listed.
	Reads []string
}

// run is the state of one [Run].
type run struct {
	lint.Options
	repository *repository
	ref        string
	commit     string
	known      []*rules.Rule
	today      *catalog.Resolver
	isEmptied  map[string]bool // by root, once it is needed

	before, after []*change.File // the versions of the files that differ
	grades        gradeNotes
	notes         []string
	errors        []error
}

// Run compares the files at or below o.Paths with a revision. Its error means that nothing was compared.
func Run(o lint.Options, ref string) (*Result, error) {
	r := &run{Options: o, ref: ref, known: rules.Of(o.Checks), today: catalog.NewResolver(nil).Tracking(), isEmptied: map[string]bool{}}
	if err := r.open(); err != nil {
		return nil, err
	}
	if err := r.readFiles(); err != nil {
		return nil, err
	}
	pairs, err := r.pairs()
	if err != nil {
		return nil, err
	}
	users := newUsers(r.today)
	changes, failures := change.Compare(pairs, users.selectionsOf)
	r.errors = append(r.errors, failures...)
	result, err := r.report(pairs, append(changes, r.changedImports(pairs)...), users)
	if err != nil {
		return nil, err
	}
	result.Notes = append(result.Notes, r.notes...)
	result.Errors = append(result.Errors, r.errors...)
	return &Result{Result: result, Regrade: r.regrade(pairs, users), Reads: r.today.Reads()}, nil
}

func (r *run) open() (err error) {
	r.Paths = slices.Clone(r.Paths)
	for i, path := range r.Paths {
		r.Paths[i] = paths.Real(path)
		top := git.Top(r.Paths[i])
		switch {
		case top == "":
			return fmt.Errorf("diff needs a git repository, and %s is in none", path)
		case i == 0:
			r.repository = &repository{top: top}
		case top != r.repository.top:
			return fmt.Errorf("%s and %s are in different repositories; compare one at a time", r.Paths[0], path)
		}
		if _, err := r.configOf(r.Paths[i]); err != nil {
			return err
		}
	}
	if !r.selectsChanges() {
		return errors.New("--select names no " + change.Family + " rule, and diff reports no others")
	}
	r.commit, err = r.repository.commit(r.ref)
	return err
}

func (r *run) selectsChanges() bool {
	return len(r.Select) == 0 || slices.ContainsFunc(r.Select, func(word string) bool {
		selector, err := config.Select(word, r.known)
		return err != nil || slices.ContainsFunc(selector.Rules, isChange) // the lint run reports a word that is no rule
	})
}

func isChange(rule *rules.Rule) bool { return rule.Family() == change.Family }

func (r *run) configOf(dir string) (*config.Config, error) {
	if r.Config == "" {
		return config.Find(r.today, dir, r.known)
	}
	type loaded struct {
		config *config.Config
		err    error
	}
	l := catalog.Memo(r.today, loaded{}, func(resolver *catalog.Resolver) (l loaded) {
		l.config, l.err = config.Load(resolver, paths.Real(r.Config), r.known)
		return l
	})
	return l.config, l.err
}

// isNamed reports whether a path is among those that the user asked about.
func (r *run) isNamed(path string) bool {
	return slices.ContainsFunc(r.Paths, func(top string) bool { return paths.Within(top, path) })
}

// concerns is isNamed for a schema, also by its place in a catalog that has moved.
func (r *run) concerns(s *change.Schema) bool {
	return s != nil && (r.isNamed(s.Path) || s.ID != "" && r.isNamed(filepath.Join(s.Catalog, s.Path[len(s.Root):])))
}

// report sends the changes through the driver, so that the config and suppression comments apply.
// A deleted file is laid over the disk as it was.
func (r *run) report(pairs []change.Pair, changes []change.Change, users *users) (*lint.Result, error) {
	o := r.Options
	o.Paths, o.Overlay, o.NoBaseline = nil, map[string]string{}, true
	deleted := map[string]bool{}
	include := func(s *change.Schema) {
		if info, err := os.Lstat(s.Path); err != nil || info.IsDir() {
			o.Overlay[s.Path], _ = s.Resolver.Read(s.Path) // an earlier version is in memory
			deleted[s.Path] = true
		}
		o.Paths = append(o.Paths, s.Path)
	}
	isAfter := map[*change.Schema]bool{}
	for _, p := range pairs {
		isAfter[p.After] = true
		if p.After != nil && (r.concerns(p.After) || r.concerns(p.Before)) {
			include(p.After)
		}
	}
	byPath := map[string][]change.Change{}
	for _, c := range changes {
		if !r.concerns(c.In) && !r.concerns(c.Of) {
			continue
		}
		if byPath[c.In.Path] == nil {
			include(c.In)
		}
		if !isAfter[c.In] && !deleted[c.In.Path] {
			c.At = source.Span{} // the file is still there, and is no schema
		}
		byPath[c.In.Path] = append(byPath[c.In.Path], c)
	}
	o.Paths = append(o.Paths, slices.Sorted(maps.Keys(r.grades))...)
	o.Checks = withoutAnalyzers(o.Checks)
	o.Reporter = &lint.Reporter{Report: func(pass *lint.Pass) {
		r.grades.report(pass)
		for _, c := range byPath[pass.GivenPath] {
			touched := users.touchedBy(c)
			d := pass.Diagnostic(c.Code, c.At, "%s%s", c.Message, describeUses(touched))
			for _, use := range touched {
				d.Related = append(d.Related, pass.Related(use.path, use.at, use.String()+" "+use.how)...)
			}
			pass.Report(d)
		}
	}}
	for _, rule := range r.known {
		if isChange(rule) {
			o.Reporter.Codes = append(o.Reporter.Codes, rule.Code)
		}
	}
	result, err := lint.Run(o)
	if err != nil {
		return nil, err
	}
	// Nobody can fix a suppression comment in a deleted file.
	result.Findings = slices.DeleteFunc(result.Findings, func(f rules.Finding) bool { return deleted[f.Path] && !isChange(f.Rule) })
	return result, nil
}

// withoutAnalyzers keeps the rules known to the config and to suppression comments, and runs none.
func withoutAnalyzers(checks []*rules.Check) []*rules.Check {
	idle := make([]*rules.Check, len(checks))
	for i, check := range checks {
		copied := *check
		copied.Analyzer = nil
		idle[i] = &copied
	}
	return idle
}

package lint

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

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

// subtract drops the findings that a baseline knows, and adds its entries that none matches.
func (r *run) subtract(path string) error {
	known, err := baseline.LoadLinked(path, &r.spelling.real)
	if err != nil {
		return err
	}
	r.BaselineSizes = append(r.BaselineSizes, known.Size())
	before := len(r.Findings)
	unapplied := map[string]bool{} // the configs that keep this baseline from findings that it knows
	r.Findings = slices.DeleteFunc(r.Findings, func(f rules.Finding) bool {
		dir := filepath.Dir(f.Path)
		applies, nested := r.baselineOf(dir), r.configOf(dir).Path
		if applies == "" && nested != "" && !unapplied[nested] && known.ClaimAt(f, f.Path) {
			unapplied[nested] = true
			r.noteUnapplied(nested, path)
		}
		return applies == path && known.ClaimAt(f, f.Path)
	})
	r.Baselined += before - len(r.Findings)
	severity := r.settings(path).Severity(baseline.Stale)
	if severity == rules.Off || len(r.Errors) > 0 {
		return nil
	}
	stale := known.Unclaimed(func(file, code string) bool {
		file = r.walkedAs(file)
		return r.lookedFor(file, code) && r.baselineOf(filepath.Dir(file)) == path
	})
	for _, f := range stale {
		f.Severity = severity
		r.Findings = append(r.Findings, f)
	}
	if len(stale) > 0 {
		rules.Sort(r.Findings)
	}
	return nil
}

func (r *run) noteUnapplied(config, baseline string) {
	relative, err := filepath.Rel(filepath.Dir(config), baseline)
	if err != nil {
		relative = baseline
	}
	r.Notes = append(r.Notes, fmt.Sprintf("%s names no baseline, and configs are not merged, so known findings below it are reported; add \"baseline: %s\" to it",
		r.spelling.asGiven(config), filepath.ToSlash(relative)))
}

// walkedAs gives the path under which the run found a file, or else its own path for it.
func (r *run) walkedAs(path string) string {
	if r.walked == nil {
		r.walked = make(map[string]string, len(r.found.Files))
		for _, p := range r.found.Files {
			r.walked[r.spelling.real.Folders(p.Path)] = p.Path
		}
	}
	if walked, ok := r.walked[r.spelling.real.Folders(path)]; ok {
		return walked
	}
	return r.spelling.own(path)
}

// lookedFor reports whether the run would have found a code in a file: it checked the file, or
// would have if that still existed.
func (r *run) lookedFor(path, code string) bool {
	i, known := slices.BinarySearchFunc(r.known, code, func(rule *rules.Rule, code string) int { return strings.Compare(rule.Code, code) })
	if !known || r.settings(path).Severity(r.known[i]) == rules.Off {
		return false
	}
	if r.hasFound(path) {
		return !r.found.Strays[path] || filepath.Ext(path) != ".mjs"
	}
	_, err := os.Lstat(path)
	return err != nil && !r.excludes(path, false) && slices.ContainsFunc(r.Paths, func(top string) bool { return paths.Within(top, path) })
}

func (r *run) hasFound(path string) bool {
	_, ok := slices.BinarySearchFunc(r.found.Files, path, func(p catalog.Place, path string) int { return strings.Compare(p.Path, path) })
	return ok
}

// WriteBaseline records the findings at an absolute path, and keeps its entries for what the run left out.
func (r *Result) WriteBaseline(path string) error {
	findings := slices.Clone(r.Findings)
	for i := range findings {
		findings[i].Path = r.spelling.own(findings[i].Path)
	}
	return baseline.Write(r.spelling.real.Folders(path), findings, r.Scope)
}

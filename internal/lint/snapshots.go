package lint

import (
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// A snapshot is a copy of a catalog's file, its original, and cannot be edited. So a finding that
// they share is the original's: reported there, baselined there, or turned off there.

func isSnapshot(p catalog.Place) bool { return p.History && p.Kind != catalog.Entry }

// sameFinding is what a finding on a snapshot shares with that on its original.
type sameFinding struct{ original, code, anchor, text string }

func sameAs(f *rules.Finding, original string) sameFinding {
	return sameFinding{original, f.Rule.Code, f.Anchor, f.Excerpt.Marked}
}

// originals knows the originals of the snapshots that have findings.
type originals struct {
	of       map[string]string // by snapshot
	reported map[sameFinding]int
}

// findOriginals must see the findings before any baseline is subtracted.
func (r *run) findOriginals(driver rules.Driver) (originals, error) {
	o := originals{of: map[string]string{}, reported: map[sameFinding]int{}}
	if !slices.ContainsFunc(r.found.Files, isSnapshot) {
		return o, nil
	}
	wanted, elsewhere := map[string]bool{}, &catalog.Found{}
	for i := range r.Findings {
		path := r.Findings[i].Path
		if i > 0 && r.Findings[i-1].Path == path {
			continue
		}
		original := r.originalOf(r.resolver.Locate(path))
		if original == "" {
			continue
		}
		o.of[path] = original
		if r.TrackReads {
			r.Reads[path] = append(r.Reads[path], original)
		}
		if !wanted[original] && !r.hasFound(original) && r.isShownElsewhere(original) {
			elsewhere.Files = append(elsewhere.Files, r.resolver.Locate(original))
		}
		wanted[original] = true
	}
	if len(wanted) == 0 {
		return o, nil
	}
	others, err := driver.Run(r.resolver, elsewhere)
	if err != nil {
		return o, err
	}
	for _, f := range slices.Concat(r.Findings, others.Findings) {
		if wanted[f.Path] {
			o.reported[sameAs(&f, f.Path)]++
		}
	}
	return o, nil
}

func (r *run) isShownElsewhere(path string) bool {
	return slices.ContainsFunc(r.AlsoShown, func(dir string) bool { return paths.Within(r.spelling.own(dir), path) })
}

// dropRepeats drops the findings on snapshots that are their originals'.
func (r *run) dropRepeats(o originals) {
	if len(o.of) == 0 {
		return
	}
	baselines := map[string]*baseline.Linked{}
	isBaselined := func(f rules.Finding, original string) bool {
		path := r.baselineOf(filepath.Dir(original))
		if _, loaded := baselines[path]; !loaded && path != "" {
			baselines[path], _ = baseline.LoadLinked(path, &r.spelling.real) // a run on the catalog reports a faulty one
		}
		return baselines[path] != nil && baselines[path].ClaimAt(f, original)
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f rules.Finding) bool {
		original, ok := o.of[f.Path]
		if !ok || f.Rule.Family() == "SNP" {
			return false
		}
		if same := sameAs(&f, original); o.reported[same] > 0 {
			o.reported[same]--
			return true
		}
		if isBaselined(f, original) {
			r.Baselined++
			return true
		}
		return r.excludes(original, false) || r.settings(original).Severity(f.Rule) == rules.Off
	})
}

// originalOf finds a snapshot's original, or gives "". Where several catalogs have one, it takes one
// with the same text, but only for an island that is known to be this project's.
func (r *run) originalOf(p catalog.Place) string {
	if !isSnapshot(p) {
		return ""
	}
	var found []string
	for _, root := range r.catalogsOf(p.Root) {
		for _, path := range candidatesIn(r.resolver, root, p) {
			if r.resolver.IsFile(path) && !r.resolver.Locate(path).History {
				found = append(found, path)
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	if filepath.Base(p.Root) != "grading-data" && r.configOf(p.Root).GradingData != p.Root {
		return ""
	}
	text, _ := r.resolver.Read(p.Path) // what cannot be read equals no other file
	for _, path := range found {
		if other, err := r.resolver.Read(path); err == nil && lineends.Equal(text, other) {
			return path
		}
	}
	return ""
}

// candidatesIn lists where a catalog may keep a snapshot's original.
func candidatesIn(r *catalog.Resolver, root string, p catalog.Place) []string {
	name, _ := catalog.ParseSnapshotName(filepath.Base(p.Path))
	file := name.Name + name.Ext
	p.Root = root
	switch p.Kind {
	case catalog.Definition:
		return []string{filepath.Join(p.OwnerDir(), "selection.json")}
	case catalog.About:
		return []string{filepath.Join(p.OwnerDir(), "resources", "about", file)}
	case catalog.Skill:
		return []string{filepath.Join(p.OwnerDir(), "skills", p.Skill, file), filepath.Join(p.OwnerDir(), "skills", file)}
	}
	if member, ok := r.Member(root, p.Namespace+"."+p.Schema); ok && member.Dir == "" {
		return []string{member.Path}
	}
	return nil
}

// catalogsOf lists the roots that may have fed an island: the config's catalog, or the one that holds
// the island, or else those of the run and of the island's project.
func (r *run) catalogsOf(island string) []string {
	type key string
	return catalog.Memo(r.resolver, key(island), func(resolver *catalog.Resolver) (roots []string) {
		if named := r.configOf(island).Catalog; named != "" {
			return []string{r.spelling.own(named)}
		}
		if around := filepath.Dir(island); resolver.IsRoot(around) {
			return []string{around}
		}
		add := func(root string) {
			if root != "" && root != island && !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
		top := project.Of(resolver, island)
		if config := r.configOf(island).Path; config != "" && paths.Within(filepath.Dir(config), island) {
			top = filepath.Dir(config)
		}
		for _, p := range r.found.Files {
			if !p.History {
				add(p.Root)
			}
		}
		if top != "" {
			for _, root := range RootsBelow(resolver, top, r.excludes) {
				add(root)
			}
		}
		return roots
	})
}

package lint

import (
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// spelling gives each file one path. A run works on paths without links, where it finds the file's
// own config, ignore rules and neighbours, and reports in the paths that it was given.
type spelling struct {
	resolver *catalog.Resolver
	real     paths.RealCache
	config   string            // from --config
	given    map[string]string // by the run's own path, for named paths and the folders above them
	differs  bool
}

// resolvePaths gives the options in the run's own paths.
func resolvePaths(o Options) (Options, *spelling) {
	s := &spelling{resolver: catalog.NewResolver(o.Overlay), config: o.Config, given: map[string]string{}}
	named, overlay := o.Paths, o.Overlay
	o.Paths, o.Overlay = make([]string, len(named)), make(map[string]string, len(overlay))
	for path, text := range overlay {
		o.Overlay[s.own(path)] = text
	}
	for i, path := range named {
		o.Paths[i] = s.own(path)
		s.remember(o.Paths[i], path)
		if text, ok := overlay[path]; ok {
			o.Overlay[o.Paths[i]] = text
		}
	}
	if o.Config != "" {
		o.Config = s.real.Folders(o.Config)
	}
	return o, s
}

// own resolves a path's links, but for two kinds that say what a file is.
func (s *spelling) own(path string) string {
	actual := s.real.File(path)
	if actual == path {
		return path
	}
	// A link in providers/ or selections/ gives its target a place in that root.
	if root := s.resolver.Locate(filepath.Join(path, "folder", "file")).Root; root != "" && len(root) < len(path) {
		return filepath.Join(s.own(root), path[len(root):])
	}
	// A link out of a project puts its target under that project's config, if it has no other.
	if home := s.configDir(path); home != "" && paths.Within(home, path) && !paths.Within(s.real.Dir(home), actual) && (s.config != "" || s.configDir(actual) == "") {
		return filepath.Join(s.real.Dir(home), path[len(home):])
	}
	return actual
}

func (s *spelling) configDir(path string) string {
	if s.config != "" {
		return filepath.Dir(s.config)
	}
	if file := config.Nearest(s.resolver, path); file != "" {
		return filepath.Dir(file)
	}
	return ""
}

func (s *spelling) remember(own, given string) {
	s.differs = s.differs || own != given
	for {
		if _, known := s.given[own]; known {
			return
		}
		s.given[own] = given
		own, given = filepath.Dir(own), filepath.Dir(given)
		if s.own(given) != own {
			return
		}
	}
}

// asGiven spells one of the run's paths as the caller would.
func (s *spelling) asGiven(path string) string {
	for dir := path; s.differs; dir = filepath.Dir(dir) {
		if given, ok := s.given[dir]; ok {
			return filepath.Join(given, path[len(dir):])
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return path
}

// restore puts a result in the caller's paths.
func (s *spelling) restore(r *Result) {
	if !s.differs {
		return
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Path = s.asGiven(f.Path)
		for j := range f.Related {
			f.Related[j].Path = s.asGiven(f.Related[j].Path)
		}
	}
	rules.Sort(r.Findings)
	for i := range r.Links {
		r.Links[i] = s.asGiven(r.Links[i])
	}
	for i := range r.Outside {
		r.Outside[i].Path = s.asGiven(r.Outside[i].Path)
	}
	reads := make(map[string][]string, len(r.Reads))
	for path, read := range r.Reads {
		both := slices.Clone(read)
		for _, other := range read {
			both = append(both, s.asGiven(other))
		}
		slices.Sort(both)
		reads[s.asGiven(path)] = slices.Compact(both)
	}
	r.Reads = reads
}

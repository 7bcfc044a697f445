package lsp

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// editorState is the editor's state at one moment. It is a job's own copy.
type editorState struct {
	documents map[string]document
	overlay   map[string]string
	folders   map[string]string
	encoding  encoding
	mappers   map[string]*mapper
	resolver  *catalog.Resolver
}

func (s *server) editorState() *editorState {
	state := &editorState{
		documents: map[string]document{}, overlay: map[string]string{}, folders: maps.Clone(s.folders),
		encoding: s.encoding, mappers: map[string]*mapper{},
	}
	for path, doc := range s.documents {
		if !doc.deleted {
			state.documents[path], state.overlay[path] = *doc, doc.source()
		}
	}
	return state
}

func (state *editorState) mapper(path string) *mapper {
	if state.mappers[path] != nil {
		return state.mappers[path]
	}
	if doc, ok := state.documents[path]; ok {
		state.mappers[path] = doc.mapper(state.encoding)
	} else {
		if state.resolver == nil {
			state.resolver = catalog.NewResolver(state.overlay) // the file may be open under another path
		}
		text, _ := state.resolver.Read(path) // if it cannot be read, the place is its start
		state.mappers[path] = newMapper(text, state.encoding, false)
	}
	return state.mappers[path]
}

func (state *editorState) exists(path string) bool {
	if _, open := state.overlay[path]; open {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// checker runs the engine where the command would give up: under a faulty config or baseline.
type checker struct {
	checks   []*rules.Check
	known    []*rules.Rule
	lastGood sync.Map // a config's path to the last text of it that had no fault
}

func newChecker(checks []*rules.Check) *checker {
	return &checker{checks: checks, known: rules.Of(checks)}
}

type checkResult struct {
	files  map[string]*checkedFile
	errors []error
	// hidesErrors is set if a FlowMCP file outside every catalog has errors, which show only while it is open.
	hidesErrors bool
}

type checkedFile struct {
	findings []rules.Finding
	faults   []*config.Error // of a config
	reads    []string

	uri     string
	encoded []byte // its diagnostics
}

func isConfig(path string) bool { return slices.Contains(config.FileNames, filepath.Base(path)) }

// settled is the options of a run, with what was learnt on the way to them.
type settled struct {
	lint.Options
	reads  map[string][]string        // by folder: where its config was looked for, and its baseline
	faults map[string][]*config.Error // by config
}

// settle makes the options for a run on some files. A faulty config is most often half typed, so
// its last good text stands in for it, or else the defaults.
func (c *checker) settle(state *editorState, paths []string) settled {
	s := settled{
		// Stale baseline entries are known only to a run over all files.
		Options: lint.Options{Checks: c.checks, Overlay: maps.Clone(state.overlay), TrackReads: true, AlsoShown: slices.Collect(maps.Keys(state.folders))},
		reads:   map[string][]string{}, faults: map[string][]*config.Error{},
	}
	if slices.Contains(c.known, baseline.Stale) {
		s.Ignore = []string{baseline.Stale.Code}
	}
	resolver := catalog.NewResolver(s.Overlay)
	for _, path := range paths {
		dir := filepath.Dir(path)
		if s.reads[dir] != nil {
			continue
		}
		tracking := resolver.Tracking()
		found, err := config.Find(tracking, dir, c.known)
		if faults := configFaults(err); len(faults) > 0 {
			faulty := faults[0].Path
			text, _ := c.lastGood.Load(faulty)
			s.faults[faulty] = faults
			s.Overlay[faulty], _ = text.(string)
			resolver = catalog.NewResolver(s.Overlay)
			found, err = config.Find(resolver.Tracking(), dir, c.known)
		} else if err == nil && found.Path != "" {
			c.rememberGood(resolver, found.Path)
		}
		s.reads[dir] = tracking.Reads()
		if err == nil && found.Baseline != "" {
			s.reads[dir] = append(s.reads[dir], found.Baseline)
		}
	}
	return s
}

func (c *checker) rememberGood(resolver *catalog.Resolver, path string) {
	type key string
	catalog.Memo(resolver, key(path), func(r *catalog.Resolver) bool {
		// It is parsed again since the file may have changed after it was found good.
		text, err := r.Read(path)
		if last, _ := c.lastGood.Load(path); err == nil && last != text {
			if _, err = config.Parse(path, text, c.known); err == nil {
				c.lastGood.Store(path, text)
			}
		}
		return true
	})
}

func configFaults(err error) (faults []*config.Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			faults = append(faults, configFaults(part)...)
		}
	} else if placed, ok := errors.AsType[*config.Error](err); ok {
		faults = append(faults, placed)
	} else if unread, ok := errors.AsType[*fs.PathError](err); ok {
		faults = append(faults, &config.Error{Path: unread.Path, Message: "cannot read the config: " + unread.Err.Error()})
	}
	return faults
}

// check has a result for each of the paths, and for each faulty config that they fall under.
// Strays are the modules that a walk takes for scripts, whatever they export.
func (c *checker) check(state *editorState, paths []string, strays map[string]bool) checkResult {
	s := c.settle(state, paths)
	result := checkResult{files: map[string]*checkedFile{}}
	for _, path := range paths {
		result.files[path] = &checkedFile{reads: append([]string{path}, s.reads[filepath.Dir(path)]...)}
	}
	for path, faults := range s.faults {
		result.files[path] = &checkedFile{reads: []string{path}, faults: faults}
	}
	run, err := c.run(state, s.Options, paths)
	if err != nil {
		result.errors = append(result.errors, err)
	}
	if run == nil {
		return result
	}
	if len(run.Errors) > 0 { // a rule that fails does so on many files
		result.errors = append(result.errors, run.Errors[0])
	}
	for path, reads := range run.Reads {
		if checked := result.files[path]; checked != nil {
			checked.reads = append(checked.reads, reads...)
		}
	}
	for _, f := range run.Findings {
		_, open := state.documents[f.Path]
		switch checked := result.files[f.Path]; {
		case checked == nil:
		case open || !strays[f.Path] || c.runsOnScripts(f.Rule):
			checked.findings = append(checked.findings, f)
		case f.Severity == rules.Error:
			result.hidesErrors = true
		}
	}
	return result
}

// run has both a result and an error where the baseline had to be left out.
func (c *checker) run(state *editorState, o lint.Options, paths []string) (*lint.Result, error) {
	present := func() []string {
		return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return isConfig(path) || !state.exists(path) })
	}
	for o.Paths = present(); len(o.Paths) > 0; {
		result, err := lint.Run(o)
		if err == nil {
			return result, nil
		}
		if left := present(); len(left) < len(o.Paths) { // a file went just now
			o.Paths = left
			continue
		}
		o.NoBaseline = true
		result, _ = lint.Run(o)
		return result, err
	}
	return nil, nil
}

func (c *checker) runsOnScripts(rule *rules.Rule) bool {
	return slices.ContainsFunc(c.checks, func(check *rules.Check) bool {
		return slices.Contains(check.Kinds, catalog.Script) && slices.Contains(check.Rules, rule)
	})
}

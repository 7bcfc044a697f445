package lsp

import (
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

const (
	// typingPause is how long all but the edited document waits after a keystroke.
	typingPause = 100 * time.Millisecond
	// filesPerCheck bounds how long an edit waits for a check of other files.
	filesPerCheck = 128
)

// schedule runs one job at a time beside the goroutine that answers messages.
type schedule struct {
	busy bool
	done chan func() // a job's last step, which may use the state

	pause   *time.Timer
	pausing bool
	pauseBy time.Duration

	pollTimer *time.Timer
	pollDue   bool
	pollEvery time.Duration
	stamps    stamps // only the running job may use these

	backlog []string // the dirty files in the order of their checks
}

func newSchedule() schedule {
	return schedule{
		done: make(chan func(), 1), pause: stoppedTimer(), pauseBy: typingPause,
		pollTimer: stoppedTimer(), pollEvery: time.Second, stamps: stamps{},
	}
}

func (s *schedule) startPause() {
	s.pausing = true
	s.pause.Reset(s.pauseBy)
}

func (s *server) startWork() {
	for !s.busy {
		s.invalidate()
		switch {
		case len(s.urgent) > 0:
			s.startCheck(slices.Sorted(maps.Keys(s.urgent)))
		case s.pausing:
			return
		case s.relist:
			s.startList()
		case len(s.dirty) > 0:
			s.startCheck(s.nextDirty())
		case s.pollDue:
			s.startPoll()
		default:
			return
		}
	}
}

func (s *server) start(job func() (finish func())) {
	s.busy = true
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				stack := debug.Stack()
				s.done <- func() { s.reportPanic(cause, stack) }
			}
		}()
		s.done <- job()
	}()
}

// nextDirty takes the open documents first, then neighbours together, as rules compare those.
func (s *server) nextDirty() (paths []string) {
	for path := range s.documents {
		if s.dirty[path] {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		return paths
	}
	if len(s.backlog) == 0 {
		s.backlog = slices.Sorted(maps.Keys(s.dirty))
	}
	n := min(len(s.backlog), filesPerCheck)
	paths, s.backlog = slices.Clone(s.backlog[:n]), s.backlog[n:]
	return slices.DeleteFunc(paths, func(path string) bool { return !s.dirty[path] })
}

// take gives the candidates to check now, and forgets those whose findings are not shown.
func (s *server) take(candidates []string) (taken []string) {
	var actual paths.RealCache
	targets := map[string]bool{}
	for _, path := range candidates {
		delete(s.urgent, path)
		delete(s.dirty, path)
		switch {
		case !s.wants(path):
			s.forget(path)
		case s.isOpenElsewhere(path, &actual):
			s.hidden[path] = true
			s.forget(path)
		case targets[actual.File(path)]:
			s.urgent[path] = true // one run has one result for a file, so its second path waits for the next
		default:
			targets[actual.File(path)] = true
			taken = append(taken, path)
		}
	}
	return taken
}

func (s *server) startCheck(candidates []string) {
	paths := s.take(candidates)
	if len(paths) == 0 {
		return
	}
	state, strays := s.editorState(), s.strays
	s.start(func() func() {
		began := time.Now()
		result := s.checker.check(state, paths, strays)
		for path, checked := range result.files {
			checked.encode(state, path)
			s.stamps.remember(checked.reads, began)
		}
		return func() { s.finishCheck(result) }
	})
}

// finishCheck publishes the results that nothing has outdated while they were worked out.
func (s *server) finishCheck(result checkResult) {
	for _, err := range result.errors {
		s.tell("flowvet: " + err.Error())
	}
	if result.hidesErrors {
		s.tell(`flowvet: FlowMCP files outside every catalog have errors, which show only while they are open. "flowvet check" says where; "exclude" in .flowvet.yml leaves them out.`)
	}
	for path, checked := range result.files {
		if s.files[path] == nil {
			s.files[path] = &file{}
		}
		s.files[path].reads = checked.reads
	}
	s.invalidate()
	for _, path := range slices.Sorted(maps.Keys(result.files)) {
		if !s.urgent[path] && !s.dirty[path] {
			s.publish(path, result.files[path])
		}
	}
}

func (s *server) startList() {
	s.relist = false
	state := s.editorState()
	s.start(func() func() {
		began := time.Now()
		listed, strays, reads := map[string]bool{}, map[string]bool{}, slices.Collect(maps.Keys(state.folders))
		for folder := range state.folders {
			found, read, err := lint.List(lint.Options{Checks: s.Checks, Paths: []string{folder}, Overlay: state.overlay})
			if err != nil { // the folder is gone, and polling will see it come back
				found = &catalog.Found{}
			}
			for _, place := range found.Files {
				// Only a module is left out for lying outside every catalog. A registry.json often lies above its own.
				isStray := found.Strays[place.Path] && filepath.Ext(place.Path) == ".mjs"
				strays[place.Path] = isStray && (!listed[place.Path] || strays[place.Path])
				listed[place.Path] = true
			}
			reads = append(reads, read...)
		}
		s.stamps.remember(reads, began)
		return func() { s.finishList(listed, strays, reads) }
	})
}

func (s *server) finishList(listed, strays map[string]bool, reads []string) {
	for path := range listed {
		if !s.listed[path] || strays[path] != s.strays[path] {
			s.markDirty(path)
		}
	}
	for path := range s.listed {
		if !listed[path] {
			s.markDirty(path)
		}
	}
	s.listed, s.strays, s.listReads = listed, strays, reads
}

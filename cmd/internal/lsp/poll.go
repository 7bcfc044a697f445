package lsp

import (
	"io/fs"
	"maps"
	"os"
	"time"
)

// The server looks at the disk itself because clients report too little: Neovim on Linux watches
// nothing by default, Helix only what it writes, and none what lies outside the workspace.

// stamp is what a path looked like.
type stamp struct {
	exists   bool
	mode     fs.FileMode
	size     int64
	modified int64
	// recent marks a path that changed so close to when it was read that the reader may have
	// missed it, or a second change may leave the same time.
	recent bool
}

type stamps map[string]stamp

func stampOf(path string, readFrom time.Time) stamp {
	const clockStep = time.Second
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	modified := info.ModTime()
	return stamp{
		exists: true, mode: info.Mode(), size: info.Size(), modified: modified.UnixNano(),
		recent: modified.After(readFrom.Add(-clockStep)) && time.Until(modified) < clockStep,
	}
}

// remember stamps the paths that a job was the first to read.
func (s stamps) remember(paths []string, readFrom time.Time) {
	for _, path := range paths {
		if _, known := s[path]; !known {
			s[path] = stampOf(path, readFrom)
		}
	}
}

// compare stamps the watched paths anew, forgets the others, and tells what changed.
func (s stamps) compare(watched map[string]bool) (seen changes) {
	maps.DeleteFunc(s, func(path string, _ stamp) bool { return !watched[path] })
	now := time.Now()
	for path := range watched {
		before, after := s[path], stampOf(path, now)
		s[path] = after
		if before.recent || before != after {
			seen.add(path, before.exists != after.exists)
		}
	}
	return seen
}

func (s *server) startPoll() {
	s.pollDue = false
	watched := s.watched()
	s.start(func() func() {
		began := time.Now()
		seen := s.stamps.compare(watched)
		took := time.Since(began)
		return func() {
			s.pollAfter(took)
			s.diskChanged(seen)
		}
	})
}

// pollAfter keeps polling under a hundredth of the time, however large the workspace.
func (s *server) pollAfter(took time.Duration) {
	wait := s.pollEvery
	if s.client.Workspace.WatchedFiles.DynamicRegistration {
		wait *= 3
	}
	s.pollTimer.Reset(max(wait, 100*took))
}

package grading

import (
	"slices"
	"strings"
)

// WithCommitted adds a node's committed entries, newest first, to its history in the island.
// They come first if they decide the node, and else last, where only a search for earlier answers finds them.
func WithCommitted(own History, committed []Stored, subject Subject) History {
	if len(committed) == 0 {
		return own
	}
	if own == nil {
		return History(slices.Values(committed))
	}
	first, last := committed, []Stored(nil)
	if rival, found := rivalOf(committed[0], own, subject); found {
		first, last = nil, committed
		// The island's winner may lie below the gradings of another branch.
		if Derive(own, subject).Outdated && !subject.changedSince(rival) && !rival.Entry.isVetoOrUnreadable() {
			first = []Stored{rival}
		}
	}
	return func(yield func(Stored) bool) {
		for _, part := range []History{History(slices.Values(first)), own, History(slices.Values(last))} {
			for stored := range part {
				if !yield(stored) {
					return
				}
			}
		}
	}
}

func (e *Entry) isVetoOrUnreadable() bool { return e == nil || e.IsVeto() }

// rivalOf finds the island's entry that keeps a committed one from deciding its node. A current result beats
// a stale one, and else the newer wins. Within one second a failure wins, and else the island's own.
func rivalOf(committed Stored, own History, subject Subject) (rival Stored, found bool) {
	isVeto, at := committed.Entry.IsVeto(), committed.GradedAt()
	isStale := !isVeto && subject.changedSince(committed)
	if isStale {
		standing := Derive(own, subject)
		rival = standing.Stored
		return rival, rival.Ref != "" && (!standing.Outdated || !rival.GradedAt().Before(at))
	}
	for stored := range own {
		entry := stored.Entry
		switch {
		case failedSinceTestsOf(stored, committed):
			return stored, true
		case stored.Stamp != "" && stored.Stamp < committed.Stamp:
			return Stored{}, false
		case entry == nil:
			return stored, true
		case stored.GradedAt().Before(at), entry.Mode == ModePartial && !entry.IsVeto():
		case entry.IsVeto():
			return stored, true
		case failedSinceTestsOf(committed, stored):
		case stored.GradedAt().Equal(at) && (isVeto || committed.Entry.Blocked && !entry.Blocked):
		case isVeto && entry.isFull() && !entry.Blocked, !isVeto && !subject.changedSince(stored):
			return stored, true
		}
	}
	return Stored{}, false
}

// failedSinceTestsOf reports whether a file's tests failed after those that a grading of it rests on.
// The grading may be newer all the same, as an evaluator can be asked long after the calls.
func failedSinceTestsOf(failure, grading Stored) bool {
	failed, graded := failure.Entry, grading.Entry
	if failed == nil || failed.BlockedReason != ReasonTooFewTests || failed.Record == nil || !graded.RestsOn(failed.Record.Digest) || graded.IsVeto() {
		return false
	}
	_, testedAt, named := strings.Cut(strings.TrimSuffix(graded.Record.Pretest, ".json"), "--")
	return named && testedAt < Stamp(failure.GradedAt())
}

package grading

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Node is the state of one graded thing, as an index holds it.
type Node struct {
	Status          Status  `json:"status"`
	Grade           Grade   `json:"grade,omitzero"`
	NormalizedScore float64 `json:"normalizedScore,omitzero"`
	Ref             string  `json:"ref,omitzero"`
	Reason          string  `json:"reason,omitzero"` // for a blocked node, one of the closed set
	Detail          string  `json:"detail,omitzero"`
}

// Why explains a node that is not stable.
func (n Node) Why() string {
	switch {
	case n.Reason == ReasonChanged:
		return cmp.Or(n.Detail, n.Reason)
	case n.Reason != "" && n.Detail != "":
		return n.Reason + ": " + n.Detail
	case n.Status == Graded && n.Reason == "":
		return fmt.Sprintf("grade %s, and stable needs A or B", n.Grade)
	default:
		return cmp.Or(n.Reason, n.Detail)
	}
}

// Stored is an entry's file. Err is set, and Entry nil, when it could not be read.
type Stored struct {
	Ref   string
	Stamp string
	Entry *Entry
	Err   error

	Unrestored bool // only a grade.json has it so far, and Ref is where a restore would put it
}

// History yields a node's entries, newest first. It is read only as far as needed, and may be nil.
type History iter.Seq[Stored]

// Snapshot is one version of a source, by its file's name.
type Snapshot struct {
	Stamp string
	Hash  string
}

// Subject is what a node's entries graded, as it is today.
type Subject struct {
	Hash          string     // "" when there is no source to compare with
	Inexact       bool       // Hash is a stand-in, because the true one cannot be known without running code
	Aliases       []string   // other hashes by which an entry may name the same thing
	Digest        string     // of all that the Area judges
	FormerDigests []string   // the same, as earlier releases stored it
	Snapshots     []Snapshot // oldest first

	// ChangeSinceTests says what else has changed since the live tests of this name, or "". It may be nil.
	ChangeSinceTests func(pretest string) string
}

// changedSince reports whether the subject is no longer what the entry graded.
func (s Subject) changedSince(stored Stored) bool {
	entry := stored.Entry
	switch {
	case entry == nil:
		return false
	case entry.Record != nil && entry.Record.Digest != "" && s.Digest != "":
		isSameText := entry.Record.Digest == s.Digest || slices.Contains(s.FormerDigests, entry.Record.Digest)
		return !isSameText || s.changeSinceTests(entry) != ""
	case s.Hash == "":
		return false
	case entry.SchemaHash != "" && !s.Inexact:
		return entry.SchemaHash != s.Hash && !slices.Contains(s.Aliases, entry.SchemaHash)
	case len(s.Snapshots) == 0:
		return false
	}
	// With no hash to compare, the entry is taken to have graded the snapshot of its time, or else the first one.
	graded := s.Snapshots[0]
	for _, snapshot := range s.Snapshots {
		if snapshot.Stamp <= stored.Stamp {
			graded = snapshot
		}
	}
	return graded.Hash != s.Hash && !slices.Contains(s.Aliases, graded.Hash)
}

// changeSinceTests is "" for an entry that rests on no live tests.
func (s Subject) changeSinceTests(entry *Entry) string {
	if s.ChangeSinceTests == nil || entry.Record == nil || entry.Record.Pretest == "" {
		return ""
	}
	return s.ChangeSinceTests(entry.Record.Pretest)
}

// Standing is a node with the entry that decides it.
type Standing struct {
	Node
	Stored   Stored // the zero value when no entry decides it
	Outdated bool   // the entry graded something that has changed since
}

// Reasons for a pending node.
const (
	ReasonNoGrading   = "no grading yet"
	reasonOnlyPartial = "no full grading yet"
)

// ReasonChanged explains a pending node whose entry graded something that has been edited since.
const ReasonChanged = "changed since it was graded"

// Derive gives a node's state. The newest entry that is not partial decides it, but a veto
// holds until a newer full grading, and a change to the subject voids all but a veto.
func Derive(history History, subject Subject) Standing {
	decisive, reason := decisiveEntry(history)
	if decisive.Entry == nil && decisive.Err == nil {
		return Standing{Node: Node{Status: Pending, Reason: reason}}
	}
	standing := Standing{Node: nodeOf(decisive), Stored: decisive}
	standing.Ref = decisive.Ref
	if standing.Status != Rejected && subject.changedSince(decisive) {
		standing.Node, standing.Outdated = Node{Status: Pending, Reason: ReasonChanged, Detail: subject.changeSinceTests(decisive.Entry)}, true
	}
	return standing
}

func decisiveEntry(history History) (newest Stored, reasonForNone string) {
	reasonForNone = ReasonNoGrading
	if history == nil {
		return newest, reasonForNone
	}
	found := false
	for stored := range history {
		entry := stored.Entry
		if entry != nil && entry.IsVeto() {
			return stored, ""
		}
		if entry != nil && entry.Mode == ModePartial {
			reasonForNone = reasonOnlyPartial
			continue
		}
		if !found {
			newest, found = stored, true
		}
		if entry != nil && entry.isFull() && nodeOf(stored).Status.HasGrade() {
			break
		}
	}
	return newest, reasonForNone
}

// isFull needs the entry to say so: by its mode or, lacking one, by a status that only a full grading gives.
func (e *Entry) isFull() bool { return e.Mode == ModeFull || e.Mode == "" && e.Status == Stable }

func nodeOf(stored Stored) Node {
	entry := stored.Entry
	switch {
	case entry == nil:
		return Node{Status: Blocked, Reason: ReasonValidationFailed, Detail: "the newest entry cannot be read: " + stored.Err.Error()}
	case entry.IsVeto():
		trigger, _ := entry.Veto["triggeredBy"].(string)
		return Node{Status: Rejected, Grade: GradeRejected, Reason: "veto", Detail: trigger}
	case entry.Blocked || entry.Status == Blocked:
		if slices.Contains(blockedReasons, entry.BlockedReason) {
			return Node{Status: Blocked, Reason: entry.BlockedReason, Detail: cmp.Or(entry.Record, &Record{}).Detail}
		}
		return Node{Status: Blocked, Reason: ReasonValidationFailed, Detail: entry.BlockedReason}
	}
	// A weight that cannot be used leaves no mean, and the stored grade stands alone.
	computed, _ := entry.Compute()
	grade := cmp.Or(entry.StoredGrade(), computed.Grade).AtMost(entry.EffectiveTier().MaxGrade())
	if !grade.IsLetter() {
		return Node{Status: Pending, Reason: "the newest entry holds no grade"}
	}
	node := Node{Status: grade.Status(), Grade: grade, NormalizedScore: cmp.Or(entry.NormalizedScore, computed.Score)}
	if node.Status == Stable && !entry.isFull() {
		node.Status, node.Reason = Graded, "the entry does not say that it is a full grading"
	}
	return node
}

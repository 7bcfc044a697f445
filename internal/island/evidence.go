package island

import (
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

// EvidenceKind is a series of files, beside a schema's entries, on which those rest. Like entries they are never changed.
type EvidenceKind struct{ folder, name string }

// The kinds of evidence: what the live tests gave, and the evaluator's verdicts on eligibility.
var (
	Pretests = EvidenceKind{"_pretests", "pretest"}
	Verdicts = EvidenceKind{"_eligibility", "eligibility"}
)

// EvidenceVersion is the formatVersion of both kinds.
const EvidenceVersion = 1

// EvidenceHead is what each file of evidence starts with.
type EvidenceHead struct {
	FormatVersion int       `json:"formatVersion"`
	SchemaHash    string    `json:"schemaHash"`
	Digest        string    `json:"digest"`
	CheckedAt     time.Time `json:"checkedAt"`
}

// Evidence is one file of it.
type Evidence struct {
	EvidenceHead
	Name string
	text string
}

// Decode reads the whole file.
func (e Evidence) Decode(into any) error { return grading.DecodeJSON([]byte(e.text), into) }

// Evidence yields a member's files of one kind, newest first, with the one that the catalog has committed.
func (v View) Evidence(m MemberState, kind EvidenceKind) iter.Seq[Evidence] {
	return func(yield func(Evidence) bool) {
		committed, pending := v.committedEvidence(m, kind)
		for e := range v.ownEvidence(m, kind) {
			if pending && e.Name < committed.Name {
				pending = false
				if !yield(committed) {
					return
				}
			}
			if !yield(e) {
				return
			}
		}
		if pending {
			yield(committed)
		}
	}
}

// ownEvidence passes over a file that cannot be read, since what it proved can be found out again.
func (v View) ownEvidence(m MemberState, kind EvidenceKind) iter.Seq[Evidence] {
	return func(yield func(Evidence) bool) {
		dir := filepath.Join(m.Dir, kind.folder)
		if m.Dir == "" || !selection.Reachable(v.Resolver, m.Dir, dir) {
			return
		}
		for _, file := range slices.Backward(v.Resolver.List(dir)) {
			if name, ok := catalog.ParseEntryName(file.Name); !ok || name.Area != kind.name {
				continue
			}
			text, err := v.Resolver.Read(filepath.Join(dir, file.Name))
			e := Evidence{Name: file.Name, text: text}
			if err == nil && e.Decode(&e.EvidenceHead) == nil && e.FormatVersion == EvidenceVersion && !yield(e) {
				return
			}
		}
	}
}

// NewestEvidence finds the newest file that was made for one of the given digests.
func (v View) NewestEvidence(m MemberState, kind EvidenceKind, digests ...string) (Evidence, bool) {
	for e := range v.Evidence(m, kind) {
		if slices.Contains(digests, e.Digest) {
			return e, true
		}
	}
	return Evidence{}, false
}

// AppendEvidence stores a value that starts with an [EvidenceHead], and returns the file's name.
func (w *Writer) AppendEvidence(unit Unit, kind EvidenceKind, value any, now time.Time) (string, error) {
	dir, err := unit.dir("<schema>")
	if err != nil {
		return "", err
	}
	data, err := grading.EncodeJSON(value)
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, kind.folder)
	at, err := w.prepare(dir, now)
	if err != nil {
		return "", err
	}
	name := catalog.EntryName{Area: kind.name, Stamp: grading.Stamp(at)}.String()
	return name, createReadable(filepath.Join(w.root, dir, name), data, atomicfile.Create)
}

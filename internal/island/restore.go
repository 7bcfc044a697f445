package island

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/selection"
)

// A View takes the catalog's committed results as the island's own, so reading needs no restore.
// A Writer restores those that decide a node, so that the island agrees with its indexes without the catalog.

func (v View) namespaceProof(name string) *Proof {
	return v.proofIn(name, NamespaceDir(v.Catalog, name))
}

func (v View) selectionProof(id string) *Proof { return v.proofIn(id, SelectionDir(v.Catalog, id)) }

func (v View) proofIn(name, dir string) *Proof {
	if v.Catalog == "" || CheckName("folder", name) != nil || !selection.Reachable(v.Resolver, v.Catalog, dir) {
		return nil
	}
	return readProof(v.Resolver, dir)
}

// entriesOf rebuilds a result's entries, newest first. Their refs are those of a restore into dir.
func entriesOf(result *grading.Committed, b grading.Builder, side, dir string) (entries []grading.Stored) {
	for ; result != nil; result = result.LastGrading {
		entry := result.Entry(b, path.Join(side, b.Group, proofFile))
		name := entryName(entry, result.GradedAt)
		entries = append(entries, grading.Stored{Ref: path.Join(dir, gradingsDir, name.String()), Stamp: name.Stamp, Entry: entry, Unrestored: true})
		if result.Status != grading.Blocked {
			break
		}
	}
	return entries
}

// committedEntries gives a unit's entries in its namespace's grade.json.
func (v View) committedEntries(unit Unit, area grading.Area) []grading.Stored {
	proof := v.namespaceProof(unit.Namespace)
	if proof == nil {
		return nil
	}
	dir, err := unit.dir(area.Rubric().Folder)
	if err != nil {
		return nil
	}
	b := grading.Builder{Group: unit.Namespace, SchemaID: unit.Namespace + "." + unit.Schema}
	var result *grading.Committed
	switch area {
	case grading.SingleTest:
		result, b.Record.Tool = proof.schema(unit.Schema).Tools[unit.Name], unit.Name
	case grading.ToolsAggregateSchema:
		result = proof.schema(unit.Schema).Result
	default:
		result, b.SchemaID, b.SkillID = proof.part(area, unit.Name), unit.Namespace+".namespace", unit.Name
	}
	dir = strings.TrimPrefix(filepath.ToSlash(dir)+"/", providersDir+"/"+unit.Namespace+"/")
	return entriesOf(result, b, providersDir, dir)
}

// committedPart gives the entries of a selection's part in its grade.json. dir is the part's folder below the selection's.
func (v View) committedPart(id string, part *Part, dir string) []grading.Stored {
	b := grading.Builder{Group: id, SchemaID: "selection." + id, SkillID: part.SkillID}
	return entriesOf(v.selectionProof(id).part(part.Area, part.SkillID), b, selectionsDir, dir)
}

// addCommitted adds a member's committed results to the histories that the island has.
func (v View) addCommitted(facts *grading.MemberFacts, unit Unit, tools []string) {
	own := v.committedEntries(unit, grading.ToolsAggregateSchema)
	if own == nil {
		return
	}
	facts.Imported, facts.History = true, grading.WithCommitted(facts.History, own, facts.Subject)
	for _, unit.Name = range tools {
		i := slices.IndexFunc(facts.Tools, func(tool grading.ToolFacts) bool { return tool.Name == unit.Name })
		if i < 0 {
			i, facts.Tools = len(facts.Tools), append(facts.Tools, grading.ToolFacts{Name: unit.Name})
		}
		facts.Tools[i].History = grading.WithCommitted(facts.Tools[i].History, v.committedEntries(unit, grading.SingleTest), facts.Subject)
	}
}

// committedEvidence gives a member's committed evidence of one kind, as the file that a restore writes.
func (v View) committedEvidence(m MemberState, kind EvidenceKind) (_ Evidence, found bool) {
	unit := m.Unit()
	var head *CommittedHead
	var value any
	switch results := v.namespaceProof(unit.Namespace).schema(unit.Schema); {
	case kind == Pretests && results.Tests != nil:
		tests := *results.Tests
		head, value = &tests.CommittedHead, &tests
	case kind == Verdicts && results.Eligibility != nil:
		verdicts := *results.Eligibility
		head, value = &verdicts.CommittedHead, &verdicts
	default:
		return Evidence{}, false
	}
	name := head.File
	head.File, head.Origin = "", &grading.Origin{File: path.Join(providersDir, unit.Namespace, proofFile)}
	text, err := grading.EncodeJSON(value)
	return Evidence{EvidenceHead: head.EvidenceHead, Name: name, text: string(text)}, err == nil && head.FormatVersion == EvidenceVersion
}

// restoreMembers stores each committed result that decides one of the members, with its evidence and a
// snapshot of its source.
func (w *Writer) restoreMembers(v View, members []MemberState) (restored bool, err error) {
	for _, m := range members {
		if !m.Own.Stored.Unrestored || m.Own.Outdated {
			continue
		}
		if err := w.restoreMember(v, m); err != nil {
			return true, err
		}
		restored = true
	}
	return restored, nil
}

// restoreMember writes the schema's own entry last, as a grading does.
func (w *Writer) restoreMember(v View, m MemberState) error {
	unit, at := m.Unit(), m.Own.Stored.GradedAt()
	if m.Path != "" {
		_, file := v.Resolver.Parse(m.Path)
		if _, _, err := w.Snapshot(SchemaSource(unit.Namespace, unit.Schema, file), at); err != nil {
			return err
		}
	}
	for _, kind := range []EvidenceKind{Verdicts, Pretests} {
		if e, found := v.committedEvidence(m, kind); found {
			if err := w.restoreEvidence(unit, kind, e); err != nil {
				return err
			}
		}
	}
	for _, tool := range m.Tools {
		ofTool := Unit{unit.Namespace, unit.Schema, tool.Name}
		if err := w.restoreHistory(ofTool, v.History(ofTool, grading.SingleTest)); err != nil {
			return err
		}
	}
	return w.restoreHistory(unit, v.History(unit, grading.ToolsAggregateSchema))
}

// restoreHistory stores the committed entries that lead a history, oldest first.
func (w *Writer) restoreHistory(unit Unit, history grading.History) error {
	var leading []grading.Stored
	for stored := range history {
		if !stored.Unrestored {
			break
		}
		leading = append(leading, stored)
	}
	for _, stored := range slices.Backward(leading) {
		if err := w.AppendEntry(Placed{unit, stored.Entry}, stored.GradedAt()); err != nil {
			return err
		}
	}
	return nil
}

// restoreEvidence keeps the file's name, by which entries refer to it. One that has the name already stays.
func (w *Writer) restoreEvidence(unit Unit, kind EvidenceKind, e Evidence) error {
	dir, err := unit.dir("<schema>")
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, kind.folder)
	if _, err := w.prepare(dir, e.CheckedAt); err != nil {
		return err
	}
	if err := atomicfile.Create(filepath.Join(w.root, dir, e.Name), []byte(e.text)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// RestoreNamespace stores each committed result that decides one of its schemas or parts.
func (w *Writer) RestoreNamespace(v View, n *Namespace) error {
	if _, err := w.restoreMembers(v, n.Schemas); err != nil {
		return err
	}
	for _, part := range n.Parts() {
		if !part.Stored.Unrestored || part.Outdated {
			continue
		}
		if part.Path != "" {
			if _, _, err := w.Snapshot(part.Source(), part.Stored.GradedAt()); err != nil {
				return err
			}
		}
		if err := w.AppendEntry(Placed{part.Unit, part.Stored.Entry}, part.Stored.GradedAt()); err != nil {
			return err
		}
	}
	return nil
}

// RestoreSelection does the same for its members and parts. It reports whether there was one, after which the view is out of date.
func (w *Writer) RestoreSelection(v View, s *Selection) (restored bool, err error) {
	if restored, err = w.restoreMembers(v, s.Members); err != nil {
		return restored, err
	}
	for _, part := range s.Parts() {
		if !part.Stored.Unrestored || part.Outdated {
			continue
		}
		if err := w.AppendEntry(Placed{Entry: part.Stored.Entry}, part.Stored.GradedAt()); err != nil {
			return true, err
		}
		restored = true
	}
	return restored, nil
}

// subjectOf is what a schema's or a tool's entries rest on, and empty for another Area.
func (v View) subjectOf(unit Unit, area grading.Area) grading.Subject {
	if area != grading.SingleTest && area != grading.ToolsAggregateSchema {
		return grading.Subject{}
	}
	return v.Member(unit.Namespace + "." + unit.Schema).subject
}

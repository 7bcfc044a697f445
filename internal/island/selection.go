package island

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// ErrUnknownSelection means that the root has no definition under that id.
var ErrUnknownSelection = errors.New("unknown selection")

// Selection is a selection as it stands today.
type Selection struct {
	ID         string
	Namespace  string           // the definition's, or else its id
	Definition grading.Snapshot // its Stamp is empty in a draft
	Version    string           // the definition's, such as flowmcp/4.0.0
	Inputs     grading.Inputs   // what the Areas judge
	Stops      []grading.CascadeStop

	Members   []MemberState
	About     Part
	Skills    []Part // in the definition's order, like Inputs.Skills
	Aggregate Part   // its Path is the definition's

	Index    Index
	IndexErr error         // the index cannot be read, and so must not be replaced
	Lock     *grading.Lock // nil if none was frozen, or it is malformed
	LockErr  error
	Rollup   grading.Rollup

	formerAbout string // its text with any byte-order mark, as releases up to 6c979d8 took it
	foreign     bool   // the catalog has neither it nor a member of it, as where catalogs share an island
}

// Part is the About, a skill or the aggregate: something that one Area grades.
type Part struct {
	Area    grading.Area // empty for a skill without a valid level
	SkillID string
	Path    string // its source, or "" if that is missing
	Hash    string // the source's hash8
	Digest  string // of what the Area judges today
	// Standing.Stored is the entry that decides the node.
	grading.Standing

	formerRest string // a skill's [grading.SkillInput.Rest], as releases up to 6c979d8 took it
	capLifted  bool   // its entry was capped for a part that has since improved
}

// GradedByOtherTool reports whether the part has its grade from another tool's entry, which does not say what it judged.
func (p Part) GradedByOtherTool() bool {
	return p.Status.HasGrade() && (p.Stored.Entry.Record == nil || p.Stored.Entry.Record.Digest == "")
}

// GradedFor reports whether the part's grade is known to be of today's inputs, and was given under
// the current rubric and the threshold of this many namespaces. If so, it need not be asked about again.
func (p Part) GradedFor(namespaces int) bool {
	if !p.Status.HasGrade() || p.GradedByOtherTool() || p.capLifted {
		return false
	}
	entry := p.Stored.Entry
	return !entry.FromOlderRubric() && grading.Threshold(entry.Record.Namespaces) == grading.Threshold(namespaces)
}

// Parts lists the About, the skills and the aggregate.
func (s *Selection) Parts() []Part {
	return slices.Concat([]Part{s.About}, s.Skills, []Part{s.Aggregate})
}

// Selections lists the ids in a root of either kind that have a definition.
func Selections(r *catalog.Resolver, root string) []string {
	if root == "" || !r.IsDir(filepath.Join(root, selectionsDir)) {
		return nil
	}
	var ids []string
	for _, folder := range r.List(filepath.Join(root, selectionsDir)) {
		if _, ok := definitionIn(r, root, folder.Name); ok {
			ids = append(ids, folder.Name)
		}
	}
	return ids
}

func definitionIn(r *catalog.Resolver, root, id string) (string, bool) {
	if root == "" || CheckName("selection id", id) != nil || !selection.Reachable(r, root, SelectionDir(root, id)) {
		return "", false
	}
	return selection.DefinitionPath(r, SelectionDir(root, id))
}

// Selection reads a selection from the island's newest snapshots.
func (v View) Selection(id string) (*Selection, error) { return v.read(v.Root, id, false) }

// Draft reads a selection from the files under root, as it would stand after an import. That need
// not be the catalog that holds its members.
func (v View) Draft(root, id string) (*Selection, error) { return v.read(root, id, false) }

// Recorded is [View.Selection] for a caller without the catalog or the checks at hand. What only
// those could tell about a member, it takes from the index, unless there has been an import since.
func (v View) Recorded(id string) (*Selection, error) { return v.read(v.Root, id, true) }

func (v View) read(root, id string, recall bool) (*Selection, error) {
	if err := CheckName("selection id", id); err != nil {
		return nil, err
	}
	path, ok := definitionIn(v.Resolver, root, id)
	if !ok {
		return nil, ErrUnknownSelection
	}
	_, file := v.Resolver.Parse(path)
	if file.Broken() {
		return nil, fmt.Errorf("cannot read the definition %s: %s", path, file.Problems[0].Message)
	}
	s := &Selection{ID: id}
	s.readDefinition(path, file)
	s.readIndex(v)
	var seen map[string]grading.MemberNode
	if recall {
		seen = s.Index.Manifest()
	}
	inCatalog := func(member string) bool {
		_, found := Resolve(v.Resolver, v.Catalog, member)
		return found
	}
	if !HasSelection(v.Resolver, v.Catalog, id) && !slices.ContainsFunc(selection.MemberIDs(file.Document), inCatalog) {
		s.foreign, v.Catalog = true, ""
	}
	if err := s.readMembers(v, file.Document, seen); err != nil {
		return nil, err
	}
	about, ok := selection.AboutPath(v.Resolver, SelectionDir(root, id))
	if !ok && HasSelection(v.Resolver, v.Root, id) {
		about, ok = selection.AboutPath(v.Resolver, SelectionDir(v.Root, id)) // an import removes none
	}
	s.readAbout(v.Resolver, about, ok)
	s.readSkills(v.Resolver, SelectionDir(root, id), file.Document)
	s.derive(v)
	s.SetLock(s.Lock)
	return s, nil
}

func (s *Selection) readDefinition(path string, file *source.File) {
	definition := file.Document
	name, _ := catalog.ParseSnapshotName(filepath.Base(path))
	hash, _ := hashOrStandIn(file, source.DefinitionHash, definition)
	s.Definition, s.Version = grading.Snapshot{Stamp: name.Stamp, Hash: hash}, definition.Get("version").Text()
	s.Namespace = cmp.Or(strings.ToValidUTF8(definition.Get("namespace").Text(), "\ufffd"), s.ID)
	s.Aggregate = Part{Area: grading.SelectionAggregate, Path: path, Hash: hash}
	s.Inputs = grading.Inputs{
		SelectionHash: hash, Name: definition.Get("name").Text(),
		Description: definition.Get("description").Text(), WhenToUse: definition.Get("whenToUse").Text(),
	}
	for _, persona := range definition.Get("personaIds").Elements() {
		s.Inputs.PersonaIDs = append(s.Inputs.PersonaIDs, persona.Text())
	}
}

func (s *Selection) readIndex(v View) {
	if s.Index, s.IndexErr = ReadIndex(v.Resolver, v.Root, s.ID); s.IndexErr == nil {
		s.Lock, s.LockErr = s.Index.Lock()
	}
}

// ReadIndex reads a selection's index. A missing one is no error.
func ReadIndex(r *catalog.Resolver, root, id string) (Index, error) {
	return readIndexAt(r, root, IndexPath(root, id))
}

func readIndexAt(r *catalog.Resolver, root, path string) (Index, error) {
	if root == "" || !selection.Reachable(r, root, filepath.Dir(path)) {
		return Index{}, nil
	}
	text, err := r.Read(path)
	var index Index
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return index, nil
	case err != nil:
	case !r.IsFile(path):
		err = errors.New("it is a link out of the island")
	default:
		index, err = ParseIndex([]byte(text))
	}
	if err != nil {
		return index, fmt.Errorf("cannot read %s: %w; it was left alone, as it may hold the only copy of a lock: fix it, or move it away",
			path, paths.Cause(err))
	}
	return index, nil
}

func (s *Selection) readMembers(v View, definition *source.Value, seen map[string]grading.MemberNode) error {
	listed := map[string]bool{"": true}
	for _, item := range definition.Get("members").Elements() {
		id := strings.ToValidUTF8(item.Get("schemaId").Text(), "\ufffd")
		if listed[id] {
			continue
		}
		listed[id] = true
		m := v.member(id, seen[id])
		if m.Err != nil {
			return m.Err
		}
		override := grading.Override{Name: item.Get("override", "name").Text(), Description: item.Get("override", "description").Text()}
		if override != (grading.Override{}) {
			m.Override = &override
		}
		s.Members, s.Inputs.Members = append(s.Members, m), append(s.Inputs.Members, m.MemberNode)
	}
	return nil
}

// SetLock takes lock for the selection's, and sums the selection up again.
func (s *Selection) SetLock(lock *grading.Lock) {
	nodes := grading.Nodes{Members: s.Inputs.Members, About: s.About.Node, Aggregate: s.Aggregate.Node}
	for i, skill := range s.Skills {
		nodes.Skills = append(nodes.Skills, grading.Skill{ID: skill.SkillID, Node: skill.Node, Level: s.Inputs.Skills[i].Level})
	}
	s.Lock, s.Rollup = lock, grading.NewRollup(nodes, lock, s.Stops)
	s.Aggregate.capLifted = s.Aggregate.Status.HasGrade() && s.Aggregate.Stored.Entry.HeldDownByOldParts(nodes.PartGrades())
}

// Freeze gives the lock of today's state.
func (s *Selection) Freeze(now time.Time) grading.Lock {
	return grading.Freeze(s.ID, s.Definition, s.Inputs.Members, now)
}

// Drift lists how today's state differs from the lock. Without a lock there is none.
func (s *Selection) Drift() []grading.Drift {
	if s.Lock == nil {
		return nil
	}
	return s.Lock.Drift(s.Freeze(time.Time{}))
}

// Held is a frozen member that keeps the gate shut.
type Held struct {
	ID     string         `json:"schemaId"`
	Status grading.Status `json:"gradingStatus"`
	Why    string         `json:"why"`
}

// HeldAtGate explains each member of the lock that is not stable.
func (s *Selection) HeldAtGate() []Held {
	if s.Lock == nil {
		return nil
	}
	today := map[string]grading.Node{}
	for _, m := range s.Members {
		today[m.ID] = m.Node
	}
	var held []Held
	for _, frozen := range s.Lock.Blocking() {
		node, isMember := today[frozen.SchemaID]
		why := node.Why()
		if !isMember {
			why = "no longer a member"
		} else if node.Status != frozen.GradingStatus {
			why = "it has become " + string(node.Status) + " since the freeze"
		}
		held = append(held, Held{ID: frozen.SchemaID, Status: frozen.GradingStatus, Why: why})
	}
	return held
}

// HasSelection reports whether a root of either kind has a definition under the id.
func HasSelection(r *catalog.Resolver, root, id string) bool {
	_, ok := definitionIn(r, root, id)
	return ok
}

package island

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// View derives today's state from an island, and writes nothing. It is as cheap to copy and as
// safe to share as its resolver, and like it takes the files as unchanging.
type View struct {
	Resolver *catalog.Resolver
	Root     string // the island, which need not exist; with "", only committed results count
	Catalog  string // optional: its files count as the members' sources, before any snapshot, and its grade.json files as entries
	// Fault says why the schema at a path is not eligible, or "". It is optional, since this package cannot run checks.
	Fault func(path string) (string, error)
}

// MemberState is a member's row in the manifest, and where it was read from.
type MemberState struct {
	grading.MemberNode
	Path string // its source: the catalog's file or, with no catalog, the newest snapshot; else ""
	Dir  string // its folder in the island, or ""
	Err  error  // from [View.Fault]

	Digest string           // of its source's whole text, in the form that its entry has, or ""
	Keys   []string         // those that it declares
	Own    grading.Standing // by its own entries alone, whatever its tools' say
	Tools  []ToolState      // those that it has today

	subject grading.Subject
}

// ToolState is the state of one of a member's tools.
type ToolState struct {
	Name string
	grading.Node
}

// Unit names the member's folder in the island.
func (m MemberState) Unit() Unit {
	namespace, schema, _ := strings.Cut(m.ID, ".")
	return Unit{Namespace: namespace, Schema: schema}
}

// EditedSinceGraded reports whether a member's text differs from the snapshot of its grading's time, or
// else from its first. It is for another tool's entry, which names only a hash that leaves out the handlers.
func (v View) EditedSinceGraded(m MemberState) bool {
	newest := filepath.Join(v.Root, providersDir, filepath.FromSlash(string(m.ResolvedArtifact)))
	name, ok := catalog.ParseSnapshotName(filepath.Base(newest))
	if !ok {
		return false
	}
	for i, snapshot := range snapshotsIn(v.Resolver, newest) {
		if i == 0 || snapshot.Stamp <= m.Own.Stored.Stamp {
			name.Stamp, name.Hash = snapshot.Stamp, snapshot.Hash
		}
	}
	text, err := v.Resolver.Read(filepath.Join(filepath.Dir(newest), name.String()))
	return err == nil && !grading.IsDigestOf(m.Digest, text)
}

// Member gives one member's status. It reads the member's source and, of each of its _gradings
// folders, the newest entries down to the first full one.
func (v View) Member(id string) MemberState { return v.member(id, grading.MemberNode{}) }

// MemberOf is [View.Member] for a member of a selection, which may be of another catalog than the view's.
func (v View) MemberOf(s *Selection, id string) MemberState {
	if s.foreign {
		v.Catalog = ""
	}
	return v.Member(id)
}

// member trusts seen, a manifest's row if it is not zero, for what only a catalog or the checks could tell.
func (v View) member(id string, seen grading.MemberNode) MemberState {
	type key struct {
		root, catalog, id string
		checked           bool
		seen              grading.MemberNode
	}
	return catalog.Memo(v.Resolver, key{v.Root, v.Catalog, id, v.Fault != nil, seen}, func(r *catalog.Resolver) MemberState {
		v.Resolver = r
		return v.deriveMember(id, seen)
	})
}

func (v View) deriveMember(id string, seen grading.MemberNode) MemberState {
	m := MemberState{MemberNode: grading.MemberNode{ID: id}}
	if _, _, ok := catalog.SplitMemberID(id); !ok {
		m.Node = grading.DeriveMember(grading.MemberFacts{Fault: "the id is not <namespace>.<schema>"}).Node
		return m
	}
	var facts grading.MemberFacts
	var snapshot catalog.SnapshotName
	if stored, ok := Resolve(v.Resolver, v.Root, id); ok && stored.Dir != "" {
		m.Dir, m.Path, facts.Imported = stored.Dir, stored.Path, true
		m.ResolvedArtifact = grading.Pin(relative(filepath.Join(v.Root, providersDir), stored.Path))
		snapshot, _ = catalog.ParseSnapshotName(filepath.Base(stored.Path))
		facts.Subject.Snapshots = snapshotsIn(v.Resolver, stored.Path)
	}
	schema := v.source(&m, snapshot)
	facts.Subject.Hash, facts.Subject.Inexact, facts.Fault = schema.hash, !schema.exact, schema.fault
	facts.Subject.Digest, m.Digest, m.Keys = schema.digest, schema.digest, schema.keys
	facts.Subject.FormerDigests = []string{schema.markedDigest}
	if schema.declaresLists {
		facts.Subject.ChangeSinceTests = v.listChangesOf(m)
	}
	if facts.Fault == "" && m.Path != "" && v.Fault != nil {
		facts.Fault, m.Err = v.Fault(m.Path)
	}
	if seen.Status != "" && seen.ResolvedArtifact == m.ResolvedArtifact {
		restoreSeen(&facts, seen, m.Path == "" || filepath.Base(m.Path) == snapshot.String())
	}
	if m.SchemaHash = grading.Pin(facts.Subject.Hash); facts.Subject.Hash == snapshot.Hash {
		m.SchemaVersion = grading.Pin(snapshot.Stamp)
	}
	if facts.Imported {
		v.addHistories(&facts, m.Dir, schema)
	}
	if m.Path != "" {
		v.addCommitted(&facts, m.Unit(), schema.tools)
	}
	standing := grading.DeriveMember(facts)
	m.Node, m.Own = standing.Node, grading.Derive(facts.History, facts.Subject)
	m.subject = facts.Subject
	if m.Digest != "" && m.Own.Stored.Entry.RestsOn(schema.markedDigest) {
		m.Digest = schema.markedDigest // by which its evidence is found, and its namespace's entries too
	}
	for _, name := range schema.tools {
		var entries grading.History
		if i := slices.IndexFunc(facts.Tools, func(tool grading.ToolFacts) bool { return tool.Name == name }); i >= 0 {
			entries = facts.Tools[i].History
		}
		m.Tools = append(m.Tools, ToolState{name, grading.Derive(entries, facts.Subject).Node})
	}
	if standing.Status.HasGrade() {
		graded := standing.Stored.Entry.SchemaHash
		m.Unbound = graded == ""
		m.SchemaHash = cmp.Or(m.SchemaHash, grading.Pin(graded))
	}
	return m
}

// source reads the member's source, and points m at the catalog's file where there is one. A snapshot
// does not stand in for a file that is missing from a catalog with providers.
func (v View) source(m *MemberState, snapshot catalog.SnapshotName) schemaSummary {
	var stored schemaSummary
	if m.Path != "" {
		stored = summarize(v.Resolver, m.Path)
	}
	schema := stored
	if live, ok := Resolve(v.Resolver, v.Catalog, m.ID); ok && live.Dir == "" {
		m.Path, schema = live.Path, summarize(v.Resolver, live.Path)
	} else if !ok && m.Path != "" && v.Resolver.HasProviders(v.Catalog) {
		m.Path, schema.fault = "", "its file is not in the catalog"
	}
	if !schema.exact && schema.hash != "" && schema.hash == stored.hash {
		schema.hash = snapshot.Hash // whoever named the snapshot may have run the module
	}
	if slices.Contains(schema.standIns, snapshot.Hash) {
		// The release that named the snapshot could not compute its main. The grades depend on that name.
		schema.hash, schema.exact = snapshot.Hash, false
	}
	return schema
}

// restoreSeen takes over what the last rebuild saw in the catalog and in the checks' findings.
func restoreSeen(facts *grading.MemberFacts, seen grading.MemberNode, noCatalog bool) {
	hash := string(seen.SchemaHash)
	if noCatalog && hash != "" && hash != facts.Subject.Hash && (facts.Subject.Hash != "" || !seen.Status.HasGrade()) {
		facts.Subject.Hash, facts.Subject.Inexact, facts.Fault = hash, facts.Subject.Inexact && facts.Subject.Hash != "", ""
	}
	if noCatalog && seen.Reason == grading.ReasonChanged {
		facts.Subject.Digest, facts.Subject.FormerDigests = "of the catalog's file", nil // which differs from any that an entry has
	}
	if hash == facts.Subject.Hash && seen.Status == grading.Blocked && seen.Ref == "" {
		facts.Fault = seen.Detail
	}
}

func (v View) addHistories(facts *grading.MemberFacts, dir string, schema schemaSummary) {
	namespaceDir, toolsDir := filepath.Dir(dir), filepath.Join(dir, "tools")
	facts.History = history(v.Resolver, namespaceDir, dir, grading.ToolsAggregateSchema)
	if !v.Resolver.IsDir(toolsDir) {
		return
	}
	if err := v.Resolver.ListError(toolsDir); err != nil {
		facts.Fault = cmp.Or(facts.Fault, "its tools' gradings cannot be read: "+paths.Cause(err).Error())
	}
	for _, tool := range v.Resolver.List(toolsDir) {
		if tool.IsDir {
			name := toolOfFolder(tool.Name)
			_, present := slices.BinarySearch(schema.tools, name)
			facts.Tools = append(facts.Tools, grading.ToolFacts{
				Name: name, Removed: schema.exact && !present,
				History: history(v.Resolver, namespaceDir, filepath.Join(toolsDir, tool.Name), grading.SingleTest),
			})
		}
	}
}

type schemaSummary struct {
	hash     string
	exact    bool
	standIns []string // the hashes of its bytes, if its main is computed
	tools    []string // sorted
	fault    string

	isSchema      bool // and no other kind of module
	declaresLists bool
	digest        string
	markedDigest  string
	keys          []string
	about         string // the file of the About that it declares
}

func summarize(r *catalog.Resolver, path string) schemaSummary {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) (s schemaSummary) {
		r.Peek(path, func(place catalog.Place, file *source.File) { s = summaryOf(place, file) })
		return s
	})
}

func summaryOf(place catalog.Place, file *source.File) schemaSummary {
	main := file.Exports.Get("main")
	s := schemaSummary{isSchema: place.Kind == catalog.Schema, declaresLists: main.Get("sharedLists") != nil}
	s.digest, s.markedDigest = grading.FileDigest(file.Text), grading.MarkedFileDigest(file.Text)
	for _, key := range main.Get("requiredServerParams").Elements() {
		s.keys = append(s.keys, strings.Clone(key.Text()))
	}
	if about := main.Get("resources", "about"); about.Get("source").Text() == "markdown" {
		s.about = strings.Clone(about.Get("name").Text())
	}
	s.hash, s.exact = hashOrStandIn(file, source.SchemaHash, main)
	if isComputed(file) {
		s.standIns = []string{standIn(file), markedStandIn(file)}
	}
	switch {
	case file.Broken():
		s.fault = "its schema cannot be read: " + strings.Clone(file.Problems[0].Message)
	case file.Exports.Lacks("main"):
		s.fault = "its module does not export main"
	}
	for _, tool := range slices.Concat(main.Get("tools").Properties(), main.Get("routes").Properties()) {
		s.tools = append(s.tools, strings.Clone(tool.Key))
	}
	slices.Sort(s.tools)
	s.tools = slices.Compact(s.tools)
	return s
}

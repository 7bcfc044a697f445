package island

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Namespace is a provider as it stands today.
type Namespace struct {
	Name    string
	Hash    string // of its schemas' hashes
	Schemas []MemberState

	Aggregate, Description, About NamespacePart
	Skills                        []NamespacePart
}

// NamespacePart is something of a namespace that one Area grades, other than a schema or a tool.
type NamespacePart struct {
	Part
	Unit Unit
	Text string // of the About or the skill
}

// NamespaceDir is a namespace's folder in a root of either kind.
func NamespaceDir(root, name string) string { return filepath.Join(root, providersDir, name) }

// HasNamespace reports whether the island has a folder for the namespace.
func (v View) HasNamespace(name string) bool {
	return v.Root != "" && CheckName("namespace", name) == nil && selection.Reachable(v.Resolver, v.Root, NamespaceDir(v.Root, name))
}

// Namespace reads a namespace from the catalog if that has it, and else from the island's snapshots.
func (v View) Namespace(name string) *Namespace {
	n := &Namespace{Name: name}
	root := v.Root
	if v.Resolver.HasProviders(v.Catalog) && v.Resolver.IsDir(NamespaceDir(v.Catalog, name)) {
		root = v.Catalog
	} else {
		v.Catalog = ""
	}
	listed := map[string]bool{}
	var hashes, digests []string
	for _, member := range v.Resolver.Members(root, name) {
		if listed[member.ID] || member.Path != "" && !summarize(v.Resolver, member.Path).isSchema {
			continue
		}
		listed[member.ID] = true
		n.Schemas = append(n.Schemas, v.Member(member.ID))
	}
	slices.SortFunc(n.Schemas, func(a, b MemberState) int { return strings.Compare(a.ID, b.ID) })
	for _, m := range n.Schemas {
		hashes, digests = append(hashes, string(m.SchemaHash)), append(digests, m.ID, m.Digest)
	}
	slices.Sort(hashes)
	n.Hash = source.HashBytes(strings.Join(hashes, ","))

	n.Aggregate = NamespacePart{Part: Part{Area: grading.ToolsAggregateNamespace}, Unit: Unit{Namespace: name}}
	n.Description = NamespacePart{Part: Part{Area: grading.NamespaceDescription}, Unit: Unit{Namespace: name}}
	n.readAbout(v)
	n.readSkills(v, root)

	// Each part is judged with the schemas and the About in view.
	digests = append(digests, n.About.Text)
	frame, formerFrame := grading.FileDigest(digests...), grading.FormerFileDigest(digests...)
	for _, part := range n.Parts() {
		part.Digest = grading.FileDigest(frame, string(part.Area), part.Text)
		former := grading.FormerFileDigest(formerFrame, string(part.Area), part.Text)
		if part.Status != grading.Blocked {
			subject := grading.Subject{Digest: part.Digest, FormerDigests: []string{former}}
			entries := grading.WithCommitted(v.ownHistory(part.Unit, part.Area), v.committedEntries(part.Unit, part.Area), subject)
			part.Standing = grading.Derive(entries, subject)
		}
		if part.Stored.Entry.RestsOn(former) {
			part.Digest = former
		}
	}
	return n
}

// Parts lists the aggregate, the description, the skills and the About.
func (n *Namespace) Parts() []*NamespacePart {
	parts := []*NamespacePart{&n.Aggregate, &n.Description}
	for i := range n.Skills {
		parts = append(parts, &n.Skills[i])
	}
	return append(parts, &n.About)
}

// State is [Namespace.Status] as it is shown. The lack of an About stops no grading, so it is no reason to say blocked.
func (n *Namespace) State() grading.RollupStatus {
	status := n.Status()
	if status == grading.RollupBlocked && n.About.Reason == grading.ReasonNoAbout && len(n.Blockers()) == 1 {
		return grading.RollupPending
	}
	return status
}

// Status sums up the namespace's nodes, as its index and its grade.json do.
func (n *Namespace) Status() grading.RollupStatus {
	var statuses []grading.Status
	for _, m := range n.Schemas {
		statuses = append(statuses, m.Status)
	}
	for _, part := range n.Parts() {
		statuses = append(statuses, part.Status)
	}
	return grading.RollUp(statuses)
}

// Grade is the aggregate's. A namespace with a rejected node has no letter.
func (n *Namespace) Grade() grading.Grade {
	if n.Status() == grading.RollupRejected {
		return grading.GradeNone
	}
	return cmp.Or(n.Aggregate.Grade, grading.GradeNone)
}

// HasEntries reports whether there is a grading or a status record, stored or committed, of any schema or part.
func (n *Namespace) HasEntries() bool {
	return slices.ContainsFunc(n.Schemas, MemberState.hasEntries) ||
		slices.ContainsFunc(n.Parts(), func(part *NamespacePart) bool { return part.Stored.Ref != "" })
}

func (m MemberState) hasEntries() bool { return m.Own.Stored.Ref != "" || m.Ref != "" }

// readAbout takes the About of the first schema that declares one.
func (n *Namespace) readAbout(v View) {
	n.About = NamespacePart{Part: Part{Area: grading.AboutNamespace, Standing: blocked(grading.ReasonNoAbout, "")}}
	for _, m := range n.Schemas {
		if m.Path == "" {
			continue
		}
		file := summarize(v.Resolver, m.Path).about
		if file == "" {
			continue
		}
		n.About.Unit, n.About.Detail = m.Unit(), m.ID+" declares "+source.Quote(file)+", which cannot be read"
		if path, found := aboutFile(v.Resolver, m, file); found {
			if text, err := v.Resolver.Read(path); err == nil {
				n.About.Part, n.About.Text = Part{Area: grading.AboutNamespace, Path: path, Hash: source.AboutHash(text)}, text
				return
			}
		}
	}
}

// aboutFile looks where the runtime does, and where the grading specification says.
func aboutFile(r *catalog.Resolver, m MemberState, file string) (string, bool) {
	dir := filepath.Dir(m.Path)
	if m.Dir != "" && filepath.Dir(dir) == m.Dir {
		return r.NewestSnapshot(aboutDir(m.Dir), "")
	}
	for _, folder := range []string{filepath.Join(dir, "resources"), aboutDir(dir)} {
		path := filepath.Join(folder, file)
		if filepath.IsLocal(file) && selection.Reachable(r, dir, filepath.Dir(path)) && r.IsFile(path) {
			return path, true
		}
	}
	return "", false
}

// readSkills finds the skills in the namespace's skills/, and in one beside a schema. The island keeps
// a skill under a schema, so they all go under the one with the About, or else the first.
func (n *Namespace) readSkills(v View, root string) {
	if len(n.Schemas) == 0 {
		return
	}
	holder := n.Schemas[0].Unit()
	if n.About.Path != "" {
		holder = n.About.Unit
	}
	dirs := []string{filepath.Join(NamespaceDir(root, n.Name), holder.Schema)}
	if root != v.Root {
		dirs = []string{NamespaceDir(root, n.Name)}
		for _, m := range n.Schemas {
			dirs = append(dirs, filepath.Dir(m.Path))
		}
	}
	paths := map[string]string{}
	for _, dir := range dirs {
		findSkills(v.Resolver, filepath.Join(dir, "skills"), paths)
	}
	for id, path := range paths {
		place, file := v.Resolver.Parse(path)
		if place.Kind != catalog.Skill || CheckName("skill id", id) != nil {
			continue
		}
		skill := NamespacePart{Part: Part{Area: grading.NamespaceSkills, SkillID: id, Path: path}, Unit: holder, Text: file.Text}
		skill.Unit.Name = id
		skill.Hash, _ = hashOrStandIn(file, source.SkillHash, file.Exports.Get("skill"))
		n.Skills = append(n.Skills, skill)
	}
	slices.SortFunc(n.Skills, func(a, b NamespacePart) int { return strings.Compare(a.SkillID, b.SkillID) })
}

// findSkills adds <id>.mjs, <id>/<id>.mjs or the newest snapshot in <id>/ to paths, by id.
func findSkills(r *catalog.Resolver, dir string, paths map[string]string) {
	if !r.IsDir(dir) {
		return
	}
	for _, entry := range r.List(dir) {
		path := filepath.Join(dir, entry.Name)
		id, found := strings.CutSuffix(entry.Name, ".mjs")
		if inner := filepath.Join(path, entry.Name+".mjs"); entry.IsDir && r.IsFile(inner) {
			path, found = inner, true
		} else if entry.IsDir {
			path, found = r.NewestSnapshot(path, "")
		}
		if found && paths[id] == "" {
			paths[id] = path
		}
	}
}

// Source is the About or the skill, to snapshot.
func (p *NamespacePart) Source() Source {
	dir, err := p.Unit.dir(p.Area.Rubric().Folder)
	s := newSource(dir, p.SkillID, p.Hash, ".mjs", p.Text)
	if p.Area == grading.AboutNamespace {
		s = newSource(dir, p.Unit.Namespace+"-about", p.Hash, ".md", p.Text)
	}
	s.err = err
	return s
}

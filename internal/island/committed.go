package island

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// ProofState says what a committed result is worth today.
type ProofState string

// The states. A node of which nothing is committed has the empty one.
const (
	Current    ProofState = "current"    // it graded today's files; a veto stays current whatever is edited
	Stale      ProofState = "stale"      // what it graded has changed
	Unverified ProofState = "unverified" // the file does not say what it graded
	Invalid    ProofState = "invalid"
)

// CommittedNode is one node of a grade.json, held against the catalog's files.
type CommittedNode struct {
	Key  string   // schemas/<schema>, description, about, skills/<id> or aggregate
	Name string   // for a message: a schema's id, "the About", "the skill x", "the namespace" or "the selection"
	Keys []string // the path to its value in the file

	grading.Node // what the file says, which counts only if it is Current
	State        ProofState
	Why          string             // what has changed, or what is wrong
	Result       *grading.Committed // nil unless it is Current or Stale
}

// Committed is a grade.json, held against the catalog's files. No island is read for it.
type Committed struct {
	Path   string
	Proof  *Proof          // never nil; it is empty if the file cannot be decoded
	Faults []Fault         // what makes the file or a node invalid
	Nodes  []CommittedNode // those with a result, the aggregate last
}

// Whole is the aggregate's node, whose grade is that of the namespace or the selection.
func (c *Committed) Whole() CommittedNode {
	if c == nil {
		return CommittedNode{}
	}
	if last := len(c.Nodes) - 1; last >= 0 && c.Nodes[last].Key == aggregateKey {
		return c.Nodes[last]
	}
	if fault := c.Proof.faultOf(aggregateKey); fault != nil {
		return CommittedNode{Key: aggregateKey, State: Invalid, Why: fault.Message}
	}
	return CommittedNode{}
}

// CommittedSchema gives a schema's committed result. It parses no module.
func CommittedSchema(r *catalog.Resolver, root, id string) CommittedNode {
	namespace, schema, ok := catalog.SplitMemberID(id)
	if !ok {
		return CommittedNode{Name: id}
	}
	proof := View{Resolver: r, Catalog: root}.namespaceProof(namespace)
	if proof == nil {
		return CommittedNode{Name: id}
	}
	node := proof.node(proof.schemaClaim(schema))
	if node.State != Current {
		return node
	}
	member, found := Resolve(r, root, id)
	if !found || member.Path == "" {
		node.Why = "its file is gone"
	} else if text, err := r.Read(member.Path); node.Status != grading.Rejected && (err != nil || !grading.IsDigestOf(node.Result.Digest, text)) {
		node.Why = "its file has changed"
	} else if tests := proof.schema(schema).Tests; tests != nil && node.Status.HasGrade() {
		node.Why = listChange(r, member.Path, tests.Lists)
	}
	if node.Why != "" {
		node.State = Stale
	}
	return node
}

// CommittedNamespace reads a namespace's grade.json in the catalog at root. It is nil if there is none.
func CommittedNamespace(r *catalog.Resolver, root, name string) *Committed {
	v := View{Resolver: r, Catalog: root}
	c := newCommitted(v.namespaceProof(name), NamespaceDir(root, name))
	if c == nil {
		return nil
	}
	var changed []string
	var today *Namespace
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if strings.HasPrefix(node.Key, schemaKey("")) {
			*node = CommittedSchema(r, root, node.Name)
			if node.State == Stale {
				changed = append(changed, node.Name)
			}
		} else if node.State == Current {
			if today == nil {
				today = v.Namespace(name)
			}
			node.compareWithNamespace(today, changed)
		}
	}
	return c
}

func (node *CommittedNode) compareWithNamespace(n *Namespace, changedSchemas []string) {
	parts := n.Parts()
	i := slices.IndexFunc(parts, func(part *NamespacePart) bool { return partKey(part.Area, part.SkillID) == node.Key })
	switch {
	case i < 0 || parts[i].Stored.Entry == nil:
		node.State, node.Why = Stale, "its file is gone"
	case !parts[i].Outdated:
	case changedSchemas != nil:
		node.State, node.Why = Stale, hasChanged(changedSchemas)
	default:
		node.State, node.Why = Stale, "a schema, the About or a skill of the namespace has changed"
	}
}

// CommittedSelection reads a selection's grade.json in the catalog at root. It is nil if there is none.
// Its results are current only while each member has a current and stable one.
func CommittedSelection(r *catalog.Resolver, root, id string) *Committed {
	v := View{Resolver: r, Catalog: root}
	c := newCommitted(v.selectionProof(id), SelectionDir(root, id))
	if c == nil || !slices.ContainsFunc(c.Nodes, func(node CommittedNode) bool { return node.State == Current }) {
		return c
	}
	s, err := v.Draft(root, id)
	whyNot := "its definition cannot be read"
	if err == nil {
		whyNot = unprovenMember(r, root, s)
	}
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if node.State != Current || node.Status == grading.Rejected {
			continue
		}
		if err == nil {
			node.Why = s.changeSince(node.Key, node.Result, c.Proof)
		}
		if node.Why = cmp.Or(node.Why, whyNot); node.Why != "" {
			node.State = Stale
		} else if node.Key == aggregateKey && s.Rollup.Grade.IsLetter() {
			node.Grade, node.Status = s.Rollup.Grade, s.Rollup.Grade.Status()
		}
	}
	return c
}

// unprovenMember describes the first member that has no current and stable result, or is "".
func unprovenMember(r *catalog.Resolver, root string, s *Selection) string {
	for _, m := range s.Members {
		switch member := CommittedSchema(r, root, m.ID); {
		case member.State == "":
			return "the member " + m.ID + " has no committed result"
		case member.State != Current:
			return "the result of the member " + m.ID + " is " + string(member.State)
		case member.Status != grading.Stable:
			return "the member " + m.ID + " is " + string(member.Status)
		}
	}
	return ""
}

// changeSince says what has changed since a part got its committed result, or is "".
func (s *Selection) changeSince(key string, result *grading.Committed, proof *Proof) string {
	parts := s.Parts()
	i := slices.IndexFunc(parts, func(part Part) bool { return partKey(part.Area, part.SkillID) == key })
	if i < 0 || parts[i].Stored.Entry == nil {
		return "its file is gone, or cannot be read"
	} else if !parts[i].Outdated {
		return ""
	}
	var changed []string
	if string(result.SelectionHash) != s.Definition.Hash {
		changed = append(changed, "the definition")
	}
	isGradedAbout := func(text string) bool { return source.AboutHash(text) == result.AboutHash }
	if result.AboutHash != s.About.Hash && !slices.ContainsFunc(lineends.Forms(s.formerAbout), isGradedAbout) {
		changed = append(changed, grading.PartName(""))
	}
	for _, skill := range s.Skills {
		if was := proof.part(skill.Area, skill.SkillID); was != nil && was.SchemaHash != skill.Hash {
			changed = append(changed, grading.PartName(skill.SkillID))
		}
	}
	hashes := map[string]grading.Pin{}
	for _, m := range s.Members {
		hashes[m.ID] = m.SchemaHash
	}
	for _, id := range slices.Sorted(maps.Keys(result.Members)) {
		if hash, isMember := hashes[id]; isMember && hash != result.Members[id] {
			changed = append(changed, "the member "+id)
		}
	}
	if changed == nil {
		changed = []string{"a skill"} // in a key that its hash leaves out
	}
	return hasChanged(changed)
}

func hasChanged(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0] + " has changed"
	}
	return strings.Join(names[:last], ", ") + " and " + names[last] + " have changed"
}

// newCommitted takes each valid result for current.
func newCommitted(proof *Proof, dir string) *Committed {
	if proof == nil {
		return nil
	}
	c := &Committed{Path: ProofPath(dir), Proof: proof, Faults: proof.Faults}
	for _, claim := range proof.claims() {
		if claim.result != nil || hasResult(claim.listed) && claim.listed.Reason != grading.ReasonNoAbout {
			c.Nodes = append(c.Nodes, proof.node(claim))
		}
	}
	return c
}

func (p *Proof) node(c claim) CommittedNode {
	node := CommittedNode{Key: c.key, Name: c.name, Keys: c.listedKeys, Node: c.listed}
	if c.listed.Status == "" {
		node.Keys = c.resultKeys
	}
	switch fault := p.faultOf(c.key); {
	case fault != nil:
		node.State, node.Why = Invalid, fault.Message
	case c.result != nil:
		node.State, node.Node, node.Result = Current, c.result.Node(), c.result
	case hasResult(c.listed):
		node.State, node.Why = Unverified, "grade.json does not say what it graded"
	}
	return node
}

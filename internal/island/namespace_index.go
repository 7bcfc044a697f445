package island

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/catalog"
)

// NamespaceIndexPath is a namespace's index in an island.
func NamespaceIndexPath(root, name string) string {
	return filepath.Join(NamespaceDir(root, name), indexFile)
}

// namespaceKeys are the keys of a schema's or a tool's node that a rebuild owns.
var namespaceKeys = append(slices.Clone(nodeKeys), "testDepth", "boundTo", "snapshot")

type namespaceSummary struct {
	Schemas     int            `json:"schemas"`
	Tools       int            `json:"tools"`
	ToolsStable int            `json:"toolsStable"`
	About       grading.Status `json:"about"`
	Description grading.Status `json:"description"`
	Skills      int            `json:"skills"`
}

// WriteNamespaceIndex rebuilds a namespace's index from what a [View] reads under this lock. Keys that
// other tools added stay, and an index that says the same already is not touched.
func (w *Writer) WriteNamespaceIndex(v View, n *Namespace, now time.Time) (written bool, err error) {
	dir, err := Unit{Namespace: n.Name}.dir("")
	if err != nil {
		return false, err
	}
	path := NamespaceIndexPath(w.root, n.Name)
	old, err := readIndexAt(v.Resolver, w.root, path)
	if err != nil {
		return false, err
	}
	data, err := old.rebuildNamespace(v, n, now)
	if err != nil || data == nil {
		return false, err
	}
	if _, err := w.prepare(dir, now); err != nil {
		return false, err
	}
	err = createReadable(path, data, atomicfile.Replace)
	return err == nil, err
}

func (x Index) rebuildNamespace(v View, n *Namespace, now time.Time) ([]byte, error) {
	var b objectBuilder
	summary := namespaceSummary{Schemas: len(n.Schemas), About: n.About.Status, Description: n.Description.Status, Skills: len(n.Skills)}
	schemas, skills := object{}, object{}
	oldSchemas, oldSkills := byName(x.fields.get("schemas")), byName(x.fields.get("skills"))
	for _, m := range n.Schemas {
		name := m.Unit().Schema
		schemas = append(schemas, field{name, b.schemaNode(m, v.testDepths(m), oldSchemas[name])})
		for _, tool := range m.Tools {
			summary.Tools++
			if tool.Status == grading.Stable {
				summary.ToolsStable++
			}
		}
	}
	for _, skill := range n.Skills {
		name := skill.Unit.Schema + "." + skill.SkillID
		skills = append(skills, field{name, b.merge(skill.Node, oldSkills[name], nodeKeys)})
	}
	b.add("indexVersion", indexVersion)
	b.add("namespace", n.Name)
	b.add(updatedKey, grading.Stamp(now))
	b.add("status", n.Status())
	b.add("grade", n.Grade())
	b.add("summary", b.merge(summary, x.fields.get("summary"), nil))
	b.add("about", b.merge(n.About.Node, x.fields.get("about"), nodeKeys))
	b.add("description", b.merge(n.Description.Node, x.fields.get("description"), nodeKeys))
	b.add("skills", jsontext.Value(skills.encode()))
	b.add("namespaceAggregate", b.merge(n.Aggregate.Node, x.fields.get("namespaceAggregate"), nodeKeys))
	b.add("schemas", jsontext.Value(schemas.encode()))
	b.add("blockers", n.Blockers())
	return b.replace(x.fields)
}

func (b *objectBuilder) schemaNode(m MemberState, depths map[string]string, old jsontext.Value) jsontext.Value {
	type snapshot struct {
		File string `json:"file"`
		Hash string `json:"hash"`
	}
	type toolNode struct {
		grading.Node
		TestDepth string `json:"testDepth,omitzero"`
	}
	type aggregateNode struct {
		grading.Node
		BoundTo string `json:"boundTo,omitzero"`
	}
	previous := byName(old)
	tools, oldTools := object{}, byName(previous["tools"])
	for _, tool := range m.Tools {
		tools = append(tools, field{tool.Name, b.merge(toolNode{tool.Node, depths[tool.Name]}, oldTools[tool.Name], namespaceKeys)})
	}
	var newest snapshot
	file := filepath.Base(string(m.ResolvedArtifact))
	if name, ok := catalog.ParseSnapshotName(file); ok {
		newest = snapshot{file, name.Hash}
	}
	return b.merge(struct {
		Status    grading.Status `json:"status"`
		Tools     jsontext.Value `json:"tools"`
		Aggregate jsontext.Value `json:"toolsAggregate"`
		Reason    string         `json:"reason,omitzero"`
		Detail    string         `json:"detail,omitzero"`
		Grade     grading.Grade  `json:"grade,omitzero"`
		Snapshot  snapshot       `json:"snapshot,omitzero"`
	}{
		m.Status, tools.encode(), b.merge(aggregateNode{m.Own.Node, newest.Hash}, previous["toolsAggregate"], namespaceKeys),
		m.Reason, m.Detail, m.Grade, newest,
	}, old, namespaceKeys)
}

// testDepths gives each tool's depth by the newest live tests of today's file.
func (v View) testDepths(m MemberState) map[string]string {
	var pretest struct {
		Tools map[string]struct {
			TestDepth string `json:"testDepth"`
		} `json:"tools"`
	}
	depths := map[string]string{}
	if evidence, found := v.Tests(m); found && evidence.Decode(&pretest) == nil {
		for name, tool := range pretest.Tools {
			depths[name] = tool.TestDepth
		}
	}
	return depths
}

// Blockers lists the namespace's nodes that are blocked or rejected.
func (n *Namespace) Blockers() []grading.Blocker {
	var blockers []grading.Blocker
	note := func(name string, node grading.Node) {
		if node.Status == grading.Blocked || node.Status == grading.Rejected {
			blockers = append(blockers, grading.Blocker{Node: name, Reason: node.Reason, Detail: node.Detail})
		}
	}
	for _, m := range n.Schemas {
		note("schemas."+m.Unit().Schema, m.Node)
	}
	note("namespaceAggregate", n.Aggregate.Node)
	note("description", n.Description.Node)
	for _, skill := range n.Skills {
		note("skills."+skill.Unit.Schema+"."+skill.SkillID, skill.Node)
	}
	note("about", n.About.Node)
	return blockers
}

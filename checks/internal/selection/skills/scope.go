package skills

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// scope is what the references in one file can reach. If that is unknown, every reference resolves.
type scope struct {
	resolver *catalog.Resolver
	root     string // empty if the providers' files are not available

	namespace string   // of a provider's skill
	members   *members // of a selection's skill
	peers     *peers
	isBound   bool // a definition binds the skill, so SKC003 reports the skills that it misses
}

// members are the tools and resources of a selection, by type and plain name.
type members struct {
	names     map[string]map[string]bool
	paths     map[string]bool     // of the schemas that a definition lists
	toolPaths map[string][]string // those among them that declare a tool, by its name
	complete  bool
}

// peers are the skills of a namespace or a selection.
type peers struct {
	where             string
	hasSkillReference map[string]bool // by name: whether it has a {{skill:…}} itself
	complete          bool
}

func newScope(c *expect.Checker) *scope {
	s := &scope{resolver: c.Resolver, members: &members{}, peers: &peers{}}
	// An island need not hold the schemas that a snapshot refers to.
	if !c.History && c.Resolver.HasProviders(c.Root) {
		s.root = c.Root
	}
	return s
}

func scopeOf(c *expect.Checker) *scope {
	s := newScope(c)
	switch {
	case c.Namespace != "" && !c.History:
		s.namespace = c.Namespace
		s.peers = peersBelow(c.Resolver, c.Root, c.Namespace)
	case c.Selection != "":
		bound := selection.Skills(c.Resolver, c.OwnerDir())
		s.isBound = slices.ContainsFunc(bound, func(b selection.Skill) bool { return b.Path == c.Path })
		if s.isBound {
			s.peers = &peers{hasSkillReference: map[string]bool{}}
			for _, b := range bound {
				s.peers.hasSkillReference[b.Name] = hasSkillPlaceholder(b.Content)
			}
		} else if !c.History {
			s.peers = peersIn(c.Resolver, filepath.Join(c.OwnerDir(), "skills"))
		}
		if s.root != "" {
			s.members = membersOf(c.Resolver, s.root, c.OwnerDir())
		}
	case inventory.AgentDir(c.Path) != "" && !c.History:
		s.inAgent(inventory.AgentDir(c.Path))
	}
	return s
}

// missing names the scope that lacks a tool, a resource or a prompt, and the names that it has.
// It is empty if the reference resolves, or might.
func (s *scope) missing(kind, reference string) (where string, names iter.Seq[string]) {
	name, namespace := notation.PlainName(reference), s.namespace
	if first, _, qualified := strings.Cut(reference, "/"); qualified {
		namespace = first
	}
	switch {
	case s.root == "" || strings.Contains(namespace, ":"): // an id may start with another catalog's name
	case namespace != "":
		n := inventory.Of(s.resolver, s.root, namespace)
		if declared := n.Declared(kind); n.Complete && declared[name] == nil && declared[reference] == nil {
			return "the namespace " + source.Quote(namespace), maps.Keys(declared)
		}
	case s.members.complete && !s.members.names[kind][name]:
		return cmp.Or(s.peers.where, "the selection"), maps.Keys(s.members.names[kind])
	}
	return "", nil
}

// misplaced is [inventory.Scope.Misplaced] for a skill's reference.
func (s *scope) misplaced(kind, reference string) string {
	namespace, _, qualified := strings.Cut(reference, "/")
	if !qualified {
		return ""
	}
	return inventory.ScopeAt(s.resolver, s.root).Misplaced(inventory.ID{Owner: namespace, Type: kind, Name: notation.PlainName(reference)})
}

// outsider gives the id of the schema that a reference leads to, if that is surely not a member of the definition.
func (s *scope) outsider(kind, reference string) string {
	namespace, _, qualified := strings.Cut(reference, "/")
	if !qualified || s.members.paths == nil || !s.members.complete {
		return ""
	}
	declarations := inventory.Of(s.resolver, s.root, namespace).Declared(kind)[notation.PlainName(reference)]
	if len(declarations) == 0 || slices.ContainsFunc(declarations, func(d inventory.Declaration) bool { return s.members.paths[d.Member.Path] }) {
		return ""
	}
	return declarations[0].Member.ID
}

// peersOf returns the skills among which a reference is looked up.
func (s *scope) peersOf(reference string) *peers {
	namespace, _, qualified := strings.Cut(reference, "/")
	switch {
	case !qualified:
		return s.peers
	case s.root == "" || !inventory.IsFolderName(namespace):
		return &peers{}
	}
	return peersBelow(s.resolver, s.root, namespace)
}

// peersBelow reads the skills of a namespace: a provider's, at any depth, and a selection's.
func peersBelow(r *catalog.Resolver, root, namespace string) *peers {
	type key struct{ root, namespace string }
	namespace = strings.Clone(namespace)
	return catalog.Memo(r, key{root, namespace}, func(r *catalog.Resolver) *peers {
		all := &peers{where: "the namespace " + source.Quote(namespace), hasSkillReference: map[string]bool{}, complete: true}
		for _, side := range []string{"providers", "selections"} {
			if owner := filepath.Join(root, side, namespace); r.IsDir(filepath.Dir(owner)) && r.IsDir(owner) {
				all.search(r, owner, 0)
			}
		}
		return all
	})
}

func (p *peers) search(r *catalog.Resolver, dir string, depth int) {
	const maxDepth = 3 // a link could loop
	for _, entry := range r.List(dir) {
		switch path := filepath.Join(dir, entry.Name); {
		case !entry.IsDir || entry.Name[0] == '.' || entry.Name[0] == '_' || entry.Name == "node_modules":
		case entry.Name == "skills":
			maps.Copy(p.hasSkillReference, peersIn(r, path).hasSkillReference)
		case depth == maxDepth:
			p.complete = false
		default:
			p.search(r, path, depth+1)
		}
	}
}

// peersIn reads a skills folder. A skill goes by its file's name, and by its own if that differs.
func peersIn(r *catalog.Resolver, dir string) *peers {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *peers {
		p := &peers{where: "the selection", hasSkillReference: map[string]bool{}, complete: true}
		if !r.IsDir(dir) {
			return p
		}
		for _, entry := range r.List(dir) {
			stem, isModule := strings.CutSuffix(entry.Name, ".mjs")
			path := filepath.Join(dir, entry.Name)
			if entry.IsDir {
				path = filepath.Join(path, stem+".mjs")
			} else if !isModule {
				continue
			}
			p.hasSkillReference[stem] = false
			if r.IsFile(path) {
				_, file := r.Parse(path)
				p.add(stem, file.Exports.Get("skill"))
			}
		}
		return p
	})
}

func (p *peers) add(name string, skill *source.Value) {
	for _, name := range []string{name, strings.Clone(skill.Get("name").Text())} {
		if name != "" {
			p.hasSkillReference[name] = hasSkillPlaceholder(skill.Get("content").Text())
		}
	}
}

func hasSkillPlaceholder(content string) bool {
	for p := range notation.Placeholders(content) {
		if p.Type == "skill" {
			return true
		}
	}
	return false
}

func newMembers() *members {
	return &members{names: map[string]map[string]bool{"tool": {}, "resource": {}}, complete: true}
}

// membersOf reads a selection's folder: its definition, else its selections in module form.
func membersOf(r *catalog.Resolver, root, dir string) *members {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *members {
		m := newMembers()
		if path, ok := selection.DefinitionPath(r, dir); ok {
			_, file := r.Parse(path)
			m.addDefinition(r, root, file.Document)
			return m
		}
		modules := 0
		for _, entry := range r.List(dir) {
			if path := filepath.Join(dir, entry.Name); !entry.IsDir && r.Locate(path).Kind == catalog.ModuleSelection {
				_, file := r.Parse(path)
				m.addModule(file.Exports.Get("selection"))
				modules++
			}
		}
		m.complete = m.complete && modules > 0
		return m
	})
}

func (m *members) addDefinition(r *catalog.Resolver, root string, definition *source.Value) {
	ids := selection.MemberIDs(definition)
	m.complete = len(ids) > 0 && len(ids) == len(definition.Get("members").Elements())
	paths, namespaces := map[string]bool{}, map[string]bool{}
	for _, id := range ids {
		member, ok := r.Member(root, id)
		if !ok {
			m.complete = false
			return
		}
		namespace, _, _ := catalog.SplitMemberID(id)
		paths[member.Path] = true
		namespaces[namespace] = true
	}
	m.paths = paths
	m.toolPaths = map[string][]string{}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		n := inventory.Of(r, root, namespace)
		m.addToolPaths(n)
		m.complete = m.complete && n.Complete
		for kind, names := range m.names {
			for name, declarations := range n.Declared(kind) {
				if slices.ContainsFunc(declarations, func(d inventory.Declaration) bool { return paths[d.Member.Path] }) {
					names[name] = true
				}
			}
		}
	}
}

func (m *members) addToolPaths(n *inventory.Namespace) {
	for name, declarations := range n.Tools {
		for _, d := range declarations {
			if m.paths[d.Member.Path] {
				m.toolPaths[name] = append(m.toolPaths[name], d.Member.Path)
			}
		}
	}
}

func (m *members) addModule(export *source.Value) {
	for kind, names := range m.names {
		ids, complete := expect.Set(export, kind+"s")
		m.complete = m.complete && complete
		for id := range ids {
			names[strings.Clone(notation.PlainName(id))] = true
		}
	}
}

// nameIn returns the name of the skill in a file, if it has a well-formed one.
func nameIn(r *catalog.Resolver, path string) string {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) string {
		_, file := r.Parse(path)
		if name := file.Exports.Get("skill", "name").Text(); expect.IsKebabCase(name) {
			return strings.Clone(name)
		}
		return ""
	})
}

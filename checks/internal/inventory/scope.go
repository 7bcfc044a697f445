package inventory

import (
	"iter"
	"maps"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// ID is a reference to a tool, a resource, a prompt or a selection.
type ID struct {
	Owner string // a namespace or an agent; empty for the owner of the file that refers
	Type  string
	Name  string
}

// ParseID reads namespace/type/name.
func ParseID(text string) (ID, bool) {
	parts := strings.SplitN(text, "/", 4)
	if len(parts) != 3 || parts[0] == "" || parts[1] == "" || strings.TrimSpace(parts[2]) == "" {
		return ID{}, false
	}
	return ID{parts[0], parts[1], parts[2]}, true
}

// Scope is what the references of an agent or a prompt can reach.
type Scope struct {
	resolver *catalog.Resolver
	Root     string // empty if the catalog's other files are not at hand

	// At most one of these two is set.
	Namespace string
	AgentDir  string
}

// ScopeOf tells a file's scope by its place.
func ScopeOf(file *rules.File) Scope {
	s := Scope{resolver: file.Resolver}
	switch dir := AgentDir(file.Path); {
	case file.History: // an island need not hold what a snapshot refers to
	case file.Namespace != "" && file.Kind != catalog.Agent:
		s.Root, s.Namespace = file.Root, file.Namespace
	case dir != "" && file.Kind != catalog.Schema:
		s.Root, s.AgentDir = filepath.Dir(filepath.Dir(dir)), dir
	}
	return s
}

// AgentOf returns the folder of the agent that an id belongs to, or "" if that is not an agent.
// A provider of the same name comes first.
func (s Scope) AgentOf(id ID) string {
	if id.Owner == "" {
		return s.AgentDir
	}
	if s.has("agents", id.Owner) && !s.has("providers", id.Owner) {
		return filepath.Join(s.Root, "agents", id.Owner)
	}
	return ""
}

func (s Scope) has(side, name string) bool {
	dir := filepath.Join(s.Root, side)
	return s.Root != "" && IsFolderName(name) && s.resolver.IsDir(dir) && s.resolver.IsDir(filepath.Join(dir, name))
}

// namespaceOf returns "" if the id's provider cannot be looked up.
func (s Scope) namespaceOf(id ID) string {
	switch {
	case id.Owner == "":
		return s.Namespace
	case strings.Contains(id.Owner, ":") || !s.resolver.HasProviders(s.Root): // a colon follows another catalog's name
		return ""
	}
	return id.Owner
}

// Prompts returns the prompts of an id's owner.
func (s Scope) Prompts(id ID) *Prompts {
	if dir := s.AgentOf(id); dir != "" {
		return AgentPrompts(s.resolver, dir)
	}
	if namespace := s.namespaceOf(id); IsFolderName(namespace) {
		return ProviderPrompts(s.resolver, s.Root, strings.Clone(namespace))
	}
	return &Prompts{}
}

// Missing names the owner that lacks a tool, a resource or a prompt, and gives the names that it has.
// It is empty if the id resolves, or might.
func (s Scope) Missing(id ID) (where string, names iter.Seq[string]) {
	if id.Type == "prompt" {
		if _, exists := s.Prompts(id).HasReferences[id.Name]; exists {
			return "", nil
		}
	}
	if dir := s.AgentOf(id); dir != "" {
		agent := AgentIn(s.resolver, dir)
		if !agent.Complete || agent.Names[id.Type][id.Name] || id.Type == "prompt" && !s.Prompts(id).Complete {
			return "", nil
		}
		return "the agent " + source.Quote(agent.Name), maps.Keys(agent.Names[id.Type])
	}
	namespace := s.namespaceOf(id)
	if namespace == "" {
		return "", nil
	}
	where = "the namespace " + source.Quote(namespace)
	if id.Type == "prompt" {
		if prompts := s.Prompts(id); prompts.Complete {
			return where, maps.Keys(prompts.HasReferences)
		}
	} else if n := Of(s.resolver, s.Root, namespace); n.Complete && n.Declared(id.Type)[id.Name] == nil {
		return where, maps.Keys(n.Declared(id.Type))
	}
	return "", nil
}

// ScopeAt is the scope of a file that belongs to no provider and no agent.
func ScopeAt(r *catalog.Resolver, root string) Scope { return Scope{resolver: r, Root: root} }

package skills

import (
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/rules/catalog"
)

// The rules that the checks of agents and prompts report too.
var (
	OtherName           = otherName
	EmptyPlaceholder    = emptyPlaceholder
	BadInputPlaceholder = badInputPlaceholder
)

// inAgent sets what the skill of an agent can reach: the catalog by whole ids, and the agent's own
// tools, resources and skills by name.
func (s *scope) inAgent(dir string) {
	if root := filepath.Dir(filepath.Dir(dir)); s.resolver.HasProviders(root) {
		s.root = root
	}
	agent := inventory.AgentIn(s.resolver, dir)
	s.members = &members{names: agent.Names, complete: agent.Complete}
	type key string
	s.peers = catalog.Memo(s.resolver, key(dir), func(r *catalog.Resolver) *peers {
		p := &peers{where: "the agent", hasSkillReference: map[string]bool{}, complete: agent.Skills != nil}
		for name, file := range agent.Skills {
			p.hasSkillReference[name] = false
			if path, exists := inventory.FileAt(r, dir, file); exists {
				_, module := r.Parse(path)
				p.add(name, module.Exports.Get("skill"))
			}
		}
		return p
	})
}

package catalog

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

// The companions of schemas and selections are shared lists, registries, agents and prompts. Other
// projects use the same names for files and folders, so a path alone never makes a file one of them:
// [Resolver.Locate] calls it a script, and [Resolver.Open] decides by what it holds.

const (
	listsDir   = "_lists"
	agentsDir  = "agents"
	promptsDir = "prompts"
)

var companionExport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export` + gap + exportStart + `(list|agent|prompt|content)\b`)
})

// companionByPlace gives the kind that a catalog keeps at a module's path, or Other.
func (r *Resolver) companionByPlace(p Place) Kind {
	dir, name := filepath.Dir(p.Path), filepath.Base(p.Path)
	switch {
	case p.Kind != Script || isHelperModule(name) || strings.HasPrefix(name, "."):
	case filepath.Base(dir) == listsDir && r.IsRoot(filepath.Dir(dir)):
		return List
	case name == "agent.mjs" && r.isInAgents(dir):
		return Agent
	case filepath.Base(dir) == promptsDir && (p.Namespace != "" || r.isInAgents(filepath.Dir(dir)) && r.isOurAgent(filepath.Dir(dir))):
		return Prompt
	}
	return Other
}

// isInAgents reports whether a folder is agents/<name> in a root.
func (r *Resolver) isInAgents(dir string) bool {
	agents := filepath.Dir(dir)
	return filepath.Base(agents) == agentsDir && r.IsRoot(filepath.Dir(agents))
}

// isOurAgent tells FlowMCP's agent from another kind in the same place: its manifest reads like
// one, or the registry lists it.
func (r *Resolver) isOurAgent(dir string) bool {
	type key string
	return Memo(r, key(dir), func(r *Resolver) bool {
		// What cannot be read proves nothing.
		for _, name := range []string{"agent.mjs", "manifest.json"} {
			if text, _ := r.Read(filepath.Join(dir, name)); readsLikeAgent(text) {
				return true
			}
		}
		registry, _ := r.Read(filepath.Join(dir, "..", "..", "registry.json"))
		return strings.Contains(registry, `"manifest"`) && strings.Contains(registry, agentsDir+"/"+filepath.Base(dir)+`/agent.mjs"`)
	})
}

// unreadableKind gives the kind of a file that cannot be read, where only its place can tell.
func (r *Resolver) unreadableKind(p Place) Kind {
	if p.Kind == Script && filepath.Base(p.Path) == "registry.json" && r.IsRoot(filepath.Dir(p.Path)) {
		return Registry
	}
	if kind := r.companionByPlace(p); kind != Other && filepath.Ext(p.Path) == ".mjs" {
		return kind
	}
	return p.Kind
}

// mayBeCompanion reports whether a script is worth parsing as a module.
func (r *Resolver) mayBeCompanion(p Place, text string) bool {
	return r.companionByPlace(p) != Other || strings.Contains(text, "export") && companionExport().MatchString(text)
}

// companionModule gives the kind of a module that is a companion, or Other.
func (r *Resolver) companionModule(p Place, file *source.File) Kind {
	if p.History {
		return Other
	}
	byPlace := r.companionByPlace(p)
	if byPlace == Agent && r.isOurAgent(filepath.Dir(p.Path)) {
		return Agent
	}
	if file.Broken() {
		return brokenCompanion(p, byPlace, file.Text)
	}
	main, agent, list, prompt := file.Exports.Get("main"), file.Exports.Get("agent"), file.Exports.Get("list"), file.Exports.Get("prompt")
	isOurs := p.Kind != Script // it lies where only FlowMCP's files do
	switch {
	case main != nil && isOldAgent(main, byPlace):
		return Agent
	case main != nil || file.Exports.Get("skill") != nil || file.Exports.Get("selection") != nil:
	case agent.Is(source.Object) && (isOurs || hasFlowVersion(agent) || readsLikeAgent(file.Text) || byPlace == Agent && agent.IsPlain() && hasAny(agent, "systemPrompt", "tests")):
		return Agent
	case list != nil && (isOurs || list.Get("meta", "fields") != nil && list.Get("entries") != nil), byPlace == List:
		return List
	case prompt.Is(source.Object) && (isOurs || hasFlowVersion(prompt) || byPlace == Prompt):
		return Prompt
	case file.Exports.Get("content") != nil && (isOurs || byPlace == Prompt):
		return Prompt
	case byPlace == Prompt && (p.Namespace == "" || len(file.Exports.Properties()) == 0): // a provider's may be a helper
		return Prompt
	}
	return Other
}

// brokenCompanion takes a module that does not parse for a companion only if it plainly meant to be.
func brokenCompanion(p Place, byPlace Kind, text string) Kind {
	if p.Kind != Script {
		return Other
	}
	var export string
	if match := companionExport().FindStringSubmatch(text); match != nil {
		export = match[1]
	}
	switch {
	case byPlace == List, export == "list" && strings.Contains(text, "meta") && strings.Contains(text, "fields") && strings.Contains(text, "entries"):
		return List
	case export == "agent" && readsLikeAgent(text):
		return Agent
	case byPlace == Prompt, export == "prompt" && strings.Contains(text, "flowmcp-prompt/"):
		return Prompt
	}
	return Other
}

// isOldAgent knows an agent from before version 4, which exported main as a schema does.
func isOldAgent(main *source.Value, byPlace Kind) bool {
	return main.Get("namespace") == nil && hasAny(main, "systemPrompt", "model") && (hasFlowVersion(main) || byPlace == Agent && main.Get("tools") != nil)
}

// agentMark is FlowMCP's version of the format, or a tool that is named by its id.
var agentMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"]flowmcp/\d|['"][a-z][a-z0-9-]*/tool/\w+['"]\s*:\s*null`)
})

func readsLikeAgent(text string) bool { return agentMark().MatchString(text) }

func hasFlowVersion(v *source.Value) bool {
	return strings.HasPrefix(v.Get("version").Text(), "flowmcp")
}

func hasAny(v *source.Value, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return v.Get(key) != nil })
}

// companionJSON parses a registry, or an agent's manifest.json of version 3. For any other file it returns nil.
func (r *Resolver) companionJSON(p Place, text string) (Kind, *source.File) {
	dir := filepath.Dir(p.Path)
	switch name := filepath.Base(p.Path); {
	case p.Kind != Script:
	case name == "registry.json":
		if file := source.Parse(source.JSON, text); r.isRegistry(dir, file) {
			return Registry, file
		}
	case name == "_registry.json" && filepath.Base(dir) == listsDir:
		if file := source.Parse(source.JSON, text); r.IsRoot(filepath.Dir(dir)) || hasAny(file.Document, "specVersion") {
			return Registry, file
		}
	case name == "manifest.json" && filepath.Base(filepath.Dir(dir)) == agentsDir && strings.Contains(text, `"flowmcp/`):
		if file := source.Parse(source.JSON, text); file.Broken() || hasFlowVersion(file.Document) || hasFlowVersion(file.Document.Get("agent")) {
			return Agent, file
		}
	}
	return Other, nil
}

var providerModule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:file|schemaPath)"\s*:\s*"(?:[^"]*/)?(?:providers|selections|_lists)/[^"]*\.mjs"`)
})

// isRegistry leaves a registry.json in a root to another tool only if it is an object with that tool's keys.
func (r *Resolver) isRegistry(dir string, file *source.File) bool {
	top := file.Document
	if len(top.Properties()) == 0 && r.IsRoot(dir) {
		return true
	}
	if file.Broken() {
		return strings.Contains(file.Text, `"schemaSpec"`) || providerModule().MatchString(file.Text)
	}
	if top.Get("schemaSpec") != nil {
		return true
	}
	if !hasAny(top, "schemas", "shared", "providers", "selections") {
		return false
	}
	return providerModule().MatchString(file.Text) || top.Get("schemas") != nil && hasAny(top, "shared", "agents") && r.IsRoot(dir)
}

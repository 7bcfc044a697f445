package inventory

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Manifest returns the object that defines an agent, in any of the forms that agents have had.
func Manifest(file *source.File) *source.Value {
	for _, v := range []*source.Value{file.Exports.Get("agent"), file.Exports.Get("main"), file.Document.Get("agent")} {
		if v != nil {
			return v
		}
	}
	return file.Document
}

// AgentDir returns the agents/<name> that a file lies in, at most two folders down, or "".
func AgentDir(path string) string {
	dir := filepath.Dir(path)
	for range 3 {
		if filepath.Base(filepath.Dir(dir)) == "agents" {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// ManifestPath returns the manifest in an agent's folder, or "".
func ManifestPath(r *catalog.Resolver, dir string) string {
	for _, name := range []string{"agent.mjs", "manifest.json"} {
		if path, exists := FileAt(r, filepath.Dir(dir), filepath.Base(dir)+"/"+name); exists {
			return path
		}
	}
	return ""
}

// Agent is what an agent's manifest registers. Do not change it.
type Agent struct {
	Name string // of its folder
	// Names has the tools, resources and prompts by their type and the last part of their id.
	Names map[string]map[string]bool
	// Complete is false if it may have more, as through a selection.
	Complete bool
	// Skills has the relative path of each skill by its key. It is nil unless all of them are known.
	Skills map[string]string
}

// AgentIn reads the manifest in an agent's folder. Where there is none, nothing is known.
func AgentIn(r *catalog.Resolver, dir string) *Agent {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *Agent {
		agent := &Agent{Name: filepath.Base(dir), Names: map[string]map[string]bool{}}
		if path := ManifestPath(r, dir); path != "" {
			r.Peek(path, func(place catalog.Place, file *source.File) {
				if manifest := Manifest(file); place.Kind == catalog.Agent && isWhole(manifest) {
					agent.read(manifest)
				}
			})
		}
		return agent
	})
}

func (a *Agent) read(manifest *source.Value) {
	selections := manifest.Get("selections")
	hasSelections := selections != nil && (!selections.Is(source.Array) || selections.Open || len(selections.Items) > 0)
	a.Complete = !hasSelections
	for _, kind := range []string{"tool", "resource", "prompt"} {
		entries := manifest.Get(kind + "s")
		a.Complete = a.Complete && (entries == nil || isWhole(entries))
		a.Names[kind] = map[string]bool{}
		for _, field := range entries.Properties() {
			a.Names[kind][strings.Clone(field.Key[strings.LastIndexByte(field.Key, '/')+1:])] = true
		}
	}
	if skills := manifest.Get("skills"); !hasSelections && (skills == nil || isWhole(skills)) {
		a.Skills = map[string]string{}
		for _, field := range skills.Properties() {
			a.Skills[strings.Clone(field.Key)] = strings.Clone(field.Value.Get("file").Text())
		}
	}
}

func isWhole(v *source.Value) bool { return v.Is(source.Object) && !v.Open }

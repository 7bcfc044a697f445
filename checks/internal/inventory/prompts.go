package inventory

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Prompts are the prompts of a namespace or an agent. Do not change them.
type Prompts struct {
	// HasReferences has each prompt by its key and by its name: whether it refers to others itself.
	HasReferences map[string]bool
	Complete      bool
}

// ProviderPrompts reads a namespace's prompts: those in its schemas, and those with a file of their own.
func ProviderPrompts(r *catalog.Resolver, root, namespace string) *Prompts {
	dir := filepath.Join(root, "providers", namespace)
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *Prompts {
		declared := Of(r, root, namespace)
		p := &Prompts{HasReferences: map[string]bool{}, Complete: declared.Complete}
		schemas := map[string]bool{}
		for _, declarations := range declared.Prompts {
			for _, d := range declarations {
				schemas[d.Member.Path] = true
			}
		}
		for path := range schemas {
			r.Peek(path, func(_ catalog.Place, file *source.File) { p.addAll(file.Exports.Get("main", "prompts")) })
		}
		if IsFolderName(namespace) && r.IsDir(dir) {
			p.addFiles(r, filepath.Join(dir, "prompts"))
		}
		return p
	})
}

// AgentPrompts reads an agent's own prompts: those in its manifest, and those with a file of their own.
func AgentPrompts(r *catalog.Resolver, dir string) *Prompts {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) *Prompts {
		p := &Prompts{HasReferences: map[string]bool{}}
		if path := ManifestPath(r, dir); path != "" {
			r.Peek(path, func(_ catalog.Place, file *source.File) {
				manifest := Manifest(file)
				p.Complete = manifest.Lacks("prompts") || isWhole(manifest.Get("prompts"))
				p.addAll(manifest.Get("prompts"))
			})
		}
		p.addFiles(r, filepath.Join(dir, "prompts"))
		return p
	})
}

func (p *Prompts) addAll(prompts *source.Value) {
	for _, field := range prompts.Properties() {
		if !strings.Contains(field.Key, "/") {
			p.add(field.Key, field.Value)
			p.add(field.Value.Get("name").Text(), field.Value)
			p.Complete = p.Complete && isWhole(field.Value)
		}
	}
}

func (p *Prompts) addFiles(r *catalog.Resolver, dir string) {
	for _, path := range Modules(r, dir) {
		r.Peek(path, func(_ catalog.Place, file *source.File) {
			prompt := file.Exports.Get("prompt")
			name := prompt.Get("name").Text()
			p.add(name, prompt)
			p.Complete = p.Complete && !file.Broken() && (prompt == nil || name != "")
		})
	}
}

func (p *Prompts) add(name string, prompt *source.Value) {
	if name != "" {
		p.HasReferences[strings.Clone(name)] = p.HasReferences[name] || len(prompt.Get("references").Elements()) > 0
	}
}

// Package inventory tells what namespaces, agents and shared lists declare, for the rules that look across files.
package inventory

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Declaration is where a schema declares a tool, a resource or a prompt.
type Declaration struct {
	Member catalog.Member
	At     source.Span
	// Namespace is the one that the schema declares, which should be the name of its folder.
	Namespace string
}

// Namespace is what the schemas of one folder in providers/ declare. Do not change it.
type Namespace struct {
	Tools, Resources, Prompts map[string][]Declaration
	// Complete is false if a schema is broken or absent, or may declare more than can be read.
	Complete bool
}

// Of reads a namespace once for each run. One that does not exist is empty, and complete.
func Of(r *catalog.Resolver, root, namespace string) *Namespace {
	type key struct{ root, namespace string }
	namespace = strings.Clone(namespace)
	return catalog.Memo(r, key{root, namespace}, func(r *catalog.Resolver) *Namespace {
		n := &Namespace{
			Tools: map[string][]Declaration{}, Resources: map[string][]Declaration{}, Prompts: map[string][]Declaration{}, Complete: true,
		}
		if !IsFolderName(namespace) {
			return n
		}
		for _, member := range r.Members(root, namespace) {
			if member.Path == "" {
				n.Complete = false
				continue
			}
			r.Peek(member.Path, func(place catalog.Place, file *source.File) {
				if place.Kind == catalog.Schema {
					n.add(member, file.Exports.Get("main"))
				}
			})
		}
		return n
	})
}

func (n *Namespace) add(member catalog.Member, main *source.Value) {
	n.Complete = n.Complete && main.Is(source.Object) && !main.Open
	namespace := strings.Clone(main.Get("namespace").Text())
	add := func(into map[string][]Declaration, key string) {
		entries := main.Get(key)
		n.Complete = n.Complete && (entries == nil || entries.Is(source.Object) && !entries.Open)
		for _, field := range entries.Properties() {
			name := strings.Clone(field.Key)
			into[name] = append(into[name], Declaration{member, field.KeySpan, namespace})
		}
	}
	add(n.Tools, "tools")
	add(n.Tools, "routes")
	add(n.Resources, "resources")
	add(n.Prompts, "prompts")
}

// Declared returns the declarations of a type of id: "tool", "resource" or "prompt".
func (n *Namespace) Declared(kind string) map[string][]Declaration {
	switch kind {
	case "tool":
		return n.Tools
	case "resource":
		return n.Resources
	}
	return n.Prompts
}

// IsFolderName reports whether text from a file names one entry of a folder, and no path elsewhere.
func IsFolderName(name string) bool {
	return name != "." && filepath.IsLocal(name) && !strings.ContainsAny(name, "/\\:\x00")
}

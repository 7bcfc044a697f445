package assist

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Location is a span of a file.
type Location struct {
	Path string
	source.Span
}

// declaredTool is a tool of a schema, located at its name.
type declaredTool struct {
	Location
	namespace, name string
	detail, doc     string
}

func (t declaredTool) id() string { return t.namespace + "/tool/" + t.name }

func toolsIn(r *catalog.Resolver, path string) []declaredTool {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) (tools []declaredTool) {
		place, file := r.Parse(path)
		schema := view.Read(file)
		keys := notation.KeysOf(schema.Main)
		for _, t := range schema.Tools {
			tools = append(tools, declaredTool{
				Location: Location{path, t.NameSpan}, namespace: place.Namespace, name: t.Name,
				detail: endpoint(t.Value), doc: strings.TrimSpace(t.Description.Text() + " " + inputSentence(keys, t.Value)),
			})
		}
		return tools
	})
}

func inputSentence(keys notation.Keys, tool *source.Value) string {
	var inputs []string
	parameters, _ := keys.Parameters(nil, tool)
	for _, p := range parameters {
		if p.Required {
			inputs = append(inputs, p.Key+" (required)")
		} else if p.IsInput() {
			inputs = append(inputs, p.Key)
		}
	}
	if inputs == nil {
		return ""
	}
	return "Inputs: " + strings.Join(inputs, ", ") + "."
}

func toolsOf(r *catalog.Resolver, members []catalog.Member) (tools []declaredTool) {
	for _, member := range members {
		if member.Path != "" {
			tools = append(tools, toolsIn(r, member.Path)...)
		}
	}
	return tools
}

// ownSchemas are those whose tools a skill is meant to use: its namespace's, or its selection's members.
func ownSchemas(r *catalog.Resolver, place catalog.Place) (members []catalog.Member) {
	if place.Namespace != "" {
		return r.Members(place.Root, place.Namespace)
	}
	if path, ok := selection.DefinitionPath(r, place.OwnerDir()); ok && place.Kind == catalog.Skill {
		_, definition := r.Parse(path)
		for _, id := range selection.MemberIDs(definition.Document) {
			if member, ok := r.Member(place.Root, id); ok && !slices.Contains(members, member) {
				members = append(members, member)
			}
		}
	}
	return members
}

// resolve finds a tool as the rules do: a whole id in its namespace, and a plain name among the skill's own schemas.
func resolve(r *catalog.Resolver, place catalog.Place, id string) (declaredTool, bool) {
	members := ownSchemas(r, place)
	if namespace, _, isWhole := strings.Cut(id, "/"); isWhole {
		if !slices.Contains(r.Namespaces(place.Root), namespace) {
			return declaredTool{}, false
		}
		// Of two tools with one name, that of a member is meant.
		all := r.Members(place.Root, namespace)
		members = slices.Concat(slices.DeleteFunc(slices.Clone(members), func(m catalog.Member) bool { return !slices.Contains(all, m) }), all)
	}
	for _, tool := range toolsOf(r, members) {
		if tool.name == notation.PlainName(id) {
			return tool, true
		}
	}
	return declaredTool{}, false
}

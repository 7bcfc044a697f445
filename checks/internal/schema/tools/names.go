package tools

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Names reports two tools of one name, and a name in a description that is not a tool's. It is
// separate from [Check] because only it reads other files.
var Names = expect.Check("toolnames", "compares a schema's tools with those of other files", names, []*rules.Rule{repeatedID, hidesTool, missingTool})

const maxMCPName = 63

// mcpName is the name under which FlowMCP offers a tool.
func mcpName(tool, namespace string) string {
	name := appendSnakeCase(append(appendSnakeCase(make([]byte, 0, 2*maxMCPName), tool), '_'), namespace)
	return strings.ReplaceAll(string(name[:min(len(name), maxMCPName)]), ":", "")
}

func appendSnakeCase(b []byte, name string) []byte {
	for i := range len(name) {
		c := name[i]
		if 'A' <= c && c <= 'Z' {
			if i > 0 && ('a' <= name[i-1] && name[i-1] <= 'z' || '0' <= name[i-1] && name[i-1] <= '9') {
				b = append(b, '_')
			}
			c += 'a' - 'A'
		} else if c == '-' || c == '/' {
			c = '_'
		}
		b = append(b, c)
	}
	return b
}

// namedTool is a tool at its place in a catalog.
type namedTool struct {
	inventory.Declaration
	name string
}

// compare orders tools as `flowmcp call` searches them: folder by folder, then down the file.
func (t namedTool) compare(other namedTool) int {
	steps := func(path string) []string { return strings.Split(path, string(filepath.Separator)) }
	return cmp.Or(slices.Compare(steps(t.Member.Path), steps(other.Member.Path)), cmp.Compare(t.At.Start, other.At.Start))
}

func names(c *expect.Checker) {
	descriptions(c)
	namespace := c.Main.Get("namespace").Text()
	if namespace == "" {
		return
	}
	others := neighboursOf(c)
	own := make(map[string]namedTool, len(c.Tools))
	for _, t := range c.Tools {
		name := mcpName(t.Name, namespace)
		this := namedTool{inventory.Declaration{Member: catalog.Member{Path: c.Path}, At: t.NameSpan}, t.Name}
		clash, found := others.firstClash(c, t.Name, name, namespace)
		// A tool that is in both tools and routes is VAL017.
		if earlier, repeated := own[name]; !repeated {
			own[name] = this
		} else if earlier.name != t.Name {
			clash, found = earlier, true
		}
		if found {
			reportClash(c, name, this, clash)
		}
	}
}

func reportClash(c *expect.Checker, name string, this, clash namedTool) {
	other := "tool " + source.Quote(clash.name)
	if clash.Member.ID != "" {
		other += " of " + source.Quote(clash.Member.ID)
	}
	rule, format := repeatedID, "%s also gets the name %s and comes first, so `flowmcp call` never reaches this tool"
	if this.compare(clash) < 0 {
		rule, format = hidesTool, "%s also gets the name %s and comes later, so this tool hides it from `flowmcp call`"
	}
	d := rule.Diagnostic(c.Pass, this.At, format, other, source.Quote(name))
	d.Related = c.Related(clash.Member.Path, clash.At, "the other tool")
	c.Pass.Report(d)
}

// neighbours are what one schema's tools are compared with.
type neighbours struct {
	folders  map[string][]string    // of its root, by their names in snake case
	siblings map[string][]namedTool // of its own folder; nil if it is alone there
}

func neighboursOf(c *expect.Checker) (n neighbours) {
	if c.Namespace == "" {
		return n
	}
	n.folders = foldersBySnakeCase(c.Resolver, c.Root)
	entries := c.Resolver.List(c.OwnerDir())
	isAlone := len(entries) == 1 && !entries[0].IsDir // as most are, and that is quicker to tell
	if !isAlone && len(c.Resolver.Members(c.Root, c.Namespace)) > 1 {
		n.siblings = toolsOfFolder(c.Resolver, c.Root, c.Namespace)
	}
	return n
}

// firstClash finds the first tool of another file that has an MCP name.
func (n neighbours) firstClash(c *expect.Checker, tool, name, namespace string) (first namedTool, found bool) {
	if c.Namespace == "" {
		return first, false
	}
	search := func(byName map[string][]namedTool) {
		tools := byName[name]
		at := slices.IndexFunc(tools, func(t namedTool) bool {
			return t.Member.Path != c.Path && (!c.History || t.Member.Dir != filepath.Dir(filepath.Dir(c.Path)))
		})
		if at >= 0 && (!found || tools[at].compare(first) < 0) {
			first, found = tools[at], true
		}
	}
	// A name ends in its namespace, which tells the folders to search, unless that is cut off whole or is
	// not its folder's. Such a tool is compared with all others, so it is the one that reports the clash.
	isCut := len(name) == maxMCPName
	if isCut && len(mcpName(tool, "")) == maxMCPName || namespace != c.Namespace {
		search(toolsOfRoot(c.Resolver, c.Root))
		return first, found
	}
	search(n.siblings)
	for _, ending, more := strings.Cut(name, "_"); more; _, ending, more = strings.Cut(ending, "_") {
		for _, folder := range n.foldersFor(ending, isCut) {
			if folder != c.Namespace {
				search(toolsOfFolder(c.Resolver, c.Root, folder))
			}
		}
	}
	return first, found
}

// foldersFor gives the folders whose name is the ending of an MCP name, or starts with one that was cut.
func (n neighbours) foldersFor(ending string, isCut bool) (found []string) {
	if !isCut || ending == "" { // a tool that loses all of its namespace reports the clash itself
		return n.folders[ending]
	}
	for name, folders := range n.folders {
		if strings.HasPrefix(name, ending) {
			found = append(found, folders...)
		}
	}
	return found
}

func foldersBySnakeCase(r *catalog.Resolver, root string) map[string][]string {
	type key string
	return catalog.Memo(r, key(root), func(r *catalog.Resolver) map[string][]string {
		folders := map[string][]string{}
		for _, folder := range r.Namespaces(root) {
			name := string(appendSnakeCase(nil, folder))
			folders[name] = append(folders[name], folder)
		}
		return folders
	})
}

// toolsOfFolder gives the tools of a folder in providers/ by MCP name, each list in the order of compare.
func toolsOfFolder(r *catalog.Resolver, root, folder string) map[string][]namedTool {
	type key struct{ root, folder string }
	return catalog.Memo(r, key{root, folder}, func(r *catalog.Resolver) map[string][]namedTool {
		byName := map[string][]namedTool{}
		for _, member := range r.Members(root, folder) {
			if member.Path == "" {
				continue
			}
			r.Peek(member.Path, func(place catalog.Place, file *source.File) {
				main := file.Exports.Get("main")
				namespace := main.Get("namespace").Text()
				if place.Kind != catalog.Schema || namespace == "" {
					return
				}
				for _, field := range cmp.Or(main.Get("tools"), main.Get("routes")).Properties() {
					name := mcpName(field.Key, namespace)
					byName[name] = append(byName[name], namedTool{inventory.Declaration{Member: member, At: field.KeySpan}, strings.Clone(field.Key)})
				}
			})
		}
		for _, tools := range byName {
			slices.SortFunc(tools, namedTool.compare)
		}
		return byName
	})
}

func toolsOfRoot(r *catalog.Resolver, root string) map[string][]namedTool {
	type key string
	return catalog.Memo(r, key(root), func(r *catalog.Resolver) map[string][]namedTool {
		byName := map[string][]namedTool{}
		for _, folder := range r.Namespaces(root) {
			for name, tools := range toolsOfFolder(r, root, folder) {
				byName[name] = append(byName[name], tools...)
			}
		}
		return byName
	})
}

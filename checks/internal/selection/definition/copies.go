package definition

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// original is something that a member has, and a selection could have copied.
type original struct {
	member string
	what   string // as a message names it
}

// copies reports the selection's own files and primitives that repeat a member's. Members are read
// only if the selection has something of its own to compare.
func (c *checker) copies(ids []string) {
	if !c.Resolver.HasProviders(c.Root) {
		return
	}
	at := c.Document.Field("members").KeySpan
	for _, path := range ownFiles(c.Resolver, nil, c.OwnerDir(), 0) {
		for _, p := range partsOf(c.Resolver, path) {
			if found, ok := c.originalOf(ids, p.mark); ok {
				d := copiedMember.Diagnostic(c.pass, at, "%s is a copy of %s of member %s; expected only the reference in members",
					source.Quote(filepath.ToSlash(path[len(c.OwnerDir())+1:])), found.what, source.Quote(found.member))
				d.Related = c.Related(path, source.Span{}, "the copy")
				c.pass.Report(d)
				break
			}
		}
	}
	for _, key := range []string{"resources", "prompts", "tools"} {
		list := c.Document.Get(key)
		items := list.Elements()
		for _, field := range list.Properties() {
			items = append(items, field.Value)
		}
		for _, item := range items {
			if found, ok := c.originalOf(ids, fingerprint{"primitive", primitiveFingerprint(item)}); ok {
				copiedMember.Reportf(c.pass, item.Head(), "this is a copy of %s of member %s; expected only the reference in members", found.what, source.Quote(found.member))
			}
		}
	}
}

// fingerprint is equal for a thing and its copy.
type fingerprint struct{ kind, value string }

func (c *checker) originalOf(ids []string, mark fingerprint) (original, bool) {
	if mark.value == "" {
		return original{}, false
	}
	if c.originals[mark.kind == "file"] == nil {
		c.originals[mark.kind == "file"] = c.indexOriginals(ids, mark.kind == "file")
	}
	found, ok := c.originals[mark.kind == "file"][mark]
	return found, ok
}

// indexOriginals fingerprints either the members' skills and resource files, or their schemas.
func (c *checker) indexOriginals(ids []string, files bool) map[fingerprint]original {
	index, seen := map[fingerprint]original{}, map[string]bool{}
	for _, id := range ids {
		member, ok := c.Resolver.Member(c.Root, id)
		namespace, _, _ := catalog.SplitMemberID(id)
		switch dir := cmp.Or(member.Dir, filepath.Join(c.Root, "providers", namespace)); {
		case ok && files && !seen[dir]:
			seen[dir] = true
			for _, folder := range []string{"skills", "resources"} {
				if c.Resolver.IsDir(filepath.Join(dir, folder)) {
					for _, path := range ownFiles(c.Resolver, nil, filepath.Join(dir, folder), 0) {
						for _, p := range partsOf(c.Resolver, path) {
							index[p.mark] = original{id, "the file " + source.Quote(filepath.Base(path))}
						}
					}
				}
			}
		case ok && !files && member.Path != "":
			for _, p := range partsOf(c.Resolver, member.Path) {
				index[p.mark] = original{id, p.what}
			}
		}
	}
	return index
}

// ownFiles lists the modules and documents below a folder, without history that is superseded.
func ownFiles(r *catalog.Resolver, found []string, dir string, depth int) []string {
	const maxDepth = 6
	for _, entry := range r.List(dir) {
		path := filepath.Join(dir, entry.Name)
		switch ext := filepath.Ext(entry.Name); {
		case entry.Name[0] == '.' || entry.Name[0] == '_' || entry.Name == "node_modules":
		case entry.IsDir && depth < maxDepth:
			found = ownFiles(r, found, path, depth+1)
		case !entry.IsDir && (ext == ".mjs" || ext == ".md") && !r.Superseded(r.Locate(path)):
			found = append(found, path)
		}
	}
	return found
}

// part is a file, or something in a schema, with its fingerprint.
type part struct {
	mark fingerprint
	what string // as a message names it; empty for a file
}

func partsOf(r *catalog.Resolver, path string) []part {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) []part {
		_, file := r.Parse(path)
		if file.Exports.Get("main") != nil {
			return schemaParts(view.Read(file))
		}
		text := file.Text
		if file.Exports != nil {
			text = file.Exports.Get("skill", "content").Text()
		}
		// Short texts can be equal by chance.
		const minLength = 40
		text = strings.Join(strings.Fields(text), " ")
		if len(text) < minLength {
			return nil
		}
		return []part{{mark: fingerprint{"file", source.HashBytes(text) + source.HashBytes(" "+text)}}}
	})
}

// schemaParts gives a schema as a whole, then its tools and resources.
func schemaParts(schema *view.Schema) (parts []part) {
	add := func(mark fingerprint, what string) { parts = append(parts, part{mark, what}) }
	if hash, err := source.SchemaHash(schema.Main); err == nil {
		add(fingerprint{"schema", hash}, "the schema")
	}
	for _, tool := range schema.Tools {
		add(fingerprint{"primitive", primitiveFingerprint(tool.Value)}, "the tool "+source.Quote(tool.Name))
	}
	for _, resource := range schema.Main.Get("resources").Properties() {
		add(fingerprint{"primitive", primitiveFingerprint(resource.Value)}, "the resource "+source.Quote(resource.Key))
	}
	return parts
}

// primitiveFingerprint leaves out the keys that a copy would gain or lose when it moves into a list.
func primitiveFingerprint(v *source.Value) string {
	if len(v.Properties()) < 3 {
		return ""
	}
	hash, _ := source.Hash8(v, "name", "id", "tests")
	return hash
}

package diff

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// users finds the selections, skills and agents of the working tree that a change touches.
type users struct {
	resolver *catalog.Resolver
	mutex    sync.Mutex
	// indexes are by root. A [catalog.Memo] would record all of a catalog's reads again at each look-up.
	indexes map[string]*index
}

func newUsers(resolver *catalog.Resolver) *users {
	return &users{resolver: resolver, indexes: map[string]*index{}}
}

// use is a place that refers to a schema or a tool.
type use struct {
	noun, name string
	how        string
	path       string
	at         source.Span
}

func (u use) String() string { return u.noun + " " + source.Quote(u.name) }

// index has the uses in one catalog.
type index struct {
	members map[string][]use // by member id
	ids     map[string][]use // by namespace/name, without a tool's or a resource's type
	words   map[string][]use // by an owner's folder and a word: a skill may use a plain name
}

var (
	idPattern   = regexp.MustCompile(`([a-z][a-z0-9-]*)/(?:(?:tool|resource)/)?(\w+)`)
	wordPattern = regexp.MustCompile(`\{\{\s*(?:tool|resource):\s*(\w+)|^(\w+)$|\b([a-z]+[A-Z]\w*)`)
)

func (u *users) indexOf(root string) *index {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.indexes[root] == nil {
		u.indexes[root] = readIndex(u.resolver, root)
	}
	return u.indexes[root]
}

func readIndex(r *catalog.Resolver, root string) *index {
	x := &index{members: map[string][]use{}, ids: map[string][]use{}, words: map[string][]use{}}
	for _, owner := range r.List(filepath.Join(root, "selections")) {
		dir := filepath.Join(root, "selections", owner.Name)
		x.addDefinition(r, dir)
		x.addModules(r, dir, dir, 0)
	}
	for _, owner := range r.List(filepath.Join(root, "agents")) {
		dir := filepath.Join(root, "agents", owner.Name)
		x.addModules(r, dir, dir, 0)
	}
	for _, namespace := range r.Namespaces(root) {
		dir := filepath.Join(root, "providers", namespace)
		x.addModules(r, dir, filepath.Join(dir, "skills"), 1)
	}
	return x
}

func (x *index) addDefinition(r *catalog.Resolver, dir string) {
	path := filepath.Join(dir, "selection.json")
	if !r.IsFile(path) {
		return
	}
	_, file := r.Parse(path)
	for _, id := range selection.Members(file.Document) {
		key := norm.NFC.String(id.Str)
		x.members[key] = append(x.members[key], use{"selection", filepath.Base(dir), "lists the schema", path, id.Span})
	}
}

func (x *index) addModules(r *catalog.Resolver, owner, dir string, depth int) {
	const deepest = 2 // skills/NAME/NAME.mjs
	for _, entry := range r.List(dir) {
		path := filepath.Join(dir, entry.Name)
		if entry.IsDir && depth < deepest {
			x.addModules(r, owner, path, depth+1)
		} else if !entry.IsDir && filepath.Ext(path) == ".mjs" && !r.Locate(path).History {
			x.addModule(r, owner, path)
		}
	}
}

func (x *index) addModule(r *catalog.Resolver, owner, path string) {
	_, file := r.Parse(path)
	for _, noun := range []string{"skill", "selection", "agent"} {
		export := file.Exports.Get(noun)
		name := filepath.Base(owner)
		if noun == "skill" {
			name = strings.TrimSuffix(filepath.Base(path), ".mjs")
		}
		add := func(into map[string][]use, key string, at source.Span) {
			if uses := into[key]; len(uses) == 0 || uses[len(uses)-1].path != path {
				into[key] = append(uses, use{noun, name, "names it", path, at})
			}
		}
		for v := range export.All() {
			for _, field := range v.Fields {
				if match := idPattern.FindStringSubmatch(field.Key); match != nil {
					add(x.ids, match[1]+"/"+match[2], field.KeySpan)
				}
			}
			text := v.Text()
			for _, at := range idPattern.FindAllStringSubmatchIndex(text, -1) {
				add(x.ids, text[at[2]:at[3]]+"/"+text[at[4]:at[5]], file.Within(v, at[0], at[1]))
			}
			for _, at := range wordPattern.FindAllStringSubmatchIndex(text, -1) {
				start := max(at[2], at[4], at[6])
				if start == 0 || text[start-1] != '/' {
					add(x.words, filepath.Join(owner, text[start:at[1]]), file.Within(v, start, at[1]))
				}
			}
		}
	}
}

func (u *users) listing(s *change.Schema) []use {
	if s == nil || s.ID == "" || s.Catalog == "" {
		return nil
	}
	return u.indexOf(s.Catalog).members[s.ID]
}

func (u *users) selectionsOf(s *change.Schema) (names []string) {
	for _, use := range u.listing(s) {
		names = append(names, use.name)
	}
	return names
}

// touchedBy lists the selections of the schema, and then whatever names one of the change's tools.
func (u *users) touchedBy(c change.Change) []use {
	if c.Of == nil || c.Of.ID == "" || c.Of.Catalog == "" {
		return nil
	}
	x, touched := u.indexOf(c.Of.Catalog), slices.Clone(u.listing(c.Of))
	owners := []string{filepath.Join(c.Of.Catalog, "providers", c.Of.Namespace)}
	for _, selection := range touched {
		owners = append(owners, filepath.Dir(selection.path))
	}
	for _, name := range c.Names {
		touched = append(touched, x.ids[c.Of.Declared["namespace"]+"/"+name]...)
		for _, owner := range owners {
			touched = append(touched, x.words[filepath.Join(owner, name)]...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(touched, func(use use) bool {
		isRepeat := seen[use.path]
		seen[use.path] = true
		return isRepeat
	})
}

// describeUses ends a message, as some formats have no room for related places.
func describeUses(uses []use) string {
	const most = 6
	if len(uses) == 0 {
		return ""
	}
	var names []string
	for _, use := range uses[:min(len(uses), most)] {
		names = append(names, use.String())
	}
	if len(uses) > most {
		names = append(names, fmt.Sprintf("and %d more", len(uses)-most))
	}
	return "; this touches " + strings.Join(names, ", ")
}

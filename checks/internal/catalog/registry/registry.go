// Package registry checks a catalog's registry.json against the files around it: the CAT rules.
package registry

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a registry.
var Check = expect.Check("registry", "checks a catalog's registry.json", run, []*rules.Rule{
	otherName, listNotFound, schemaNotFound, agentNotFound, unlisted, badSpec, malformed, incomplete, selectionNotFound, staleHash, gradeOfOtherVersion, staleListIndex,
}, catalog.Registry)

type checker struct {
	*expect.Checker
	registry expect.Object
	shape    shape
	dir      string
	listed   map[string]bool // the files that it lists and that exist, by absolute path
}

func run(base *expect.Checker) {
	c := &checker{
		Checker: base, registry: expect.Describe("the registry", base.Document), shape: shapeOf(base.Document),
		dir: filepath.Dir(base.Path), listed: map[string]bool{},
	}
	if !c.Is(malformed, c.registry, source.Object) {
		return
	}
	if filepath.Base(c.Path) == "_registry.json" {
		c.listIndex()
		return
	}
	c.identity()
	c.sections()
	files := map[string]string{} // by the path as it is written
	entries, missing := entriesOf(c.Document), false
	for _, e := range entries {
		o := expect.Describe("the "+e.noun, e.value)
		c.Is(malformed, o, source.Object)
		if file := c.file(e.notFound, o, e.pathKey, c.dir); file != "" {
			files[e.path().Str] = file
			c.gradedVersion(e, file)
		} else {
			missing = true
		}
		if c.shape == manifest {
			c.details(e.section, o)
		}
	}
	c.reportUnlisted()
	if hash := c.Optional(malformed, c.registry, "contentHash", source.String); hash != nil && !missing {
		c.contentHash(hash, files)
	}
}

func (c *checker) identity() {
	if c.shape == manifest {
		c.require(c.registry, "description", source.String)
		if v := c.require(c.registry, "version", source.String); v != nil && !expect.IsSemver(v.Str) {
			c.Wrong(incomplete, c.registry, "version", `three numbers, such as "1.0.0"`)
		}
	}
	if name := c.registry.Get("name"); name != nil || c.shape == manifest {
		folder := filepath.Base(c.dir)
		switch {
		case name.Text() == folder:
		case !c.Resolver.IsRepository(c.dir): // each clone of a repository chooses its own name
			c.Wrong(otherName, c.registry, "name", source.Quote(folder)+", the name of its folder")
		default:
			c.NonBlank(otherName, c.registry, "name")
		}
	}
	if v := c.registry.Get("schemaSpec"); (v != nil || c.shape == manifest) && !isSpecVersion(v.Text()) {
		c.Wrong(badSpec, c.registry, "schemaSpec", `a version of the specification, such as "4.3.0"`)
	}
}

func isSpecVersion(text string) bool {
	return text == "2.0.0" || text == "3.0.0" || strings.HasPrefix(text, "4.") && expect.IsVersion(text)
}

func (c *checker) sections() {
	for _, key := range []string{"shared", "schemas", "agents"} {
		if c.shape == manifest {
			c.require(c.registry, key, source.Array)
		} else {
			c.Optional(malformed, c.registry, key, source.Array)
		}
	}
	if !c.registry.Get("selections").Is(source.Object) {
		c.Optional(malformed, c.registry, "selections", source.Array)
	}
	for _, field := range c.Optional(malformed, c.registry, "providers", source.Object).Properties() {
		provider := expect.Object{Value: field.Value, Noun: "the provider", Name: field.Key, At: field.KeySpan}
		c.Is(malformed, provider, source.Object)
		c.require(provider, "schemas", source.Array)
	}
}

// require tells a field that is missing, which FlowMCP passes over, from one of the wrong type.
func (c *checker) require(o expect.Object, key string, kind source.Kind) *source.Value {
	if o.Lacks(key) {
		c.Wrong(incomplete, o, key, kind.String())
	}
	return c.Optional(malformed, o, key, kind)
}

// details checks the fields that the specification requires of an entry, beside its path.
func (c *checker) details(s *section, o expect.Object) {
	switch s {
	case listSection:
		c.require(o, "name", source.String)
	case agentSection:
		c.require(o, "name", source.String)
		c.require(o, "description", source.String)
	case schemaSection:
		c.require(o, "namespace", source.String)
		c.require(o, "name", source.String)
		c.require(o, "hasHandlers", source.Bool)
		for _, key := range []string{"requiredServerParams", "sharedLists"} {
			if c.require(o, key, source.Array) != nil {
				c.Strings(malformed, o, key)
			}
		}
	}
}

// file returns the file that an entry names, or reports it and returns "".
func (c *checker) file(rule *rules.Rule, o expect.Object, key, root string) string {
	v := c.NonEmpty(rule, o, key)
	if v == nil {
		return ""
	}
	if !inventory.IsRelative(v.Str) || strings.HasPrefix(path.Clean(v.Str)+"/", "../") {
		c.Reportf(rule, v.Span, "%s is %s; expected a relative path that stays inside the catalog", key, v)
		return ""
	}
	file, exists := inventory.FileAt(c.Resolver, root, v.Str)
	if !exists {
		c.Reportf(rule, v.Span, "there is no file %s", v)
		return ""
	}
	c.listed[file] = true
	return file
}

// contentHash follows the specification: each file as "path:text\n", in the order of the paths.
// A checkout that has turned LF into CRLF has changed no file.
func (c *checker) contentHash(stated *source.Value, files map[string]string) {
	asWritten, withLF := sha256.New(), sha256.New()
	for _, written := range slices.Sorted(maps.Keys(files)) {
		text, err := c.Resolver.Read(files[written])
		if err != nil {
			return // that file has its own finding
		}
		fmt.Fprintf(asWritten, "%s:%s\n", written, text)
		fmt.Fprintf(withLF, "%s:%s\n", written, lineends.LF(text))
	}
	expected := fmt.Sprintf("sha256:%x", withLF.Sum(nil))
	if stated.Str != expected && stated.Str != fmt.Sprintf("sha256:%x", asWritten.Sum(nil)) {
		c.Reportf(staleHash, stated.Span, "contentHash is not the hash of the listed files; expected %q", expected)
	}
}

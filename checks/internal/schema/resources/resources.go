// Package resources checks a schema's resources and their queries: the RES rules.
package resources

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the RES rules, but for those about tests.
var Check = expect.Check("resources", "checks a schema's resources", run, []*rules.Rule{
	badSource, noDescription, tooMany, badName, noFile, badURL, badMode, badOrigin, badFileName, tooManyQueries, gtfsMode, noAddon,
	unknownVariable, noCachePath, sharedWritable, markdownMode, markdownQueries, inlineDatabase, incomplete, urlMode, badDatasetURL,
	noParseConfig, noDatabase,
	noSQL, noQueryDescription, noParameters, badOutput, wrongCount, location, serverParam, badQueryName, notScalar, notRows, notSelect,
}, catalog.Schema, catalog.Agent)

const (
	maxResources = 2
	maxQueries   = 7
)

func run(c *expect.Checker) {
	if c.Kind == catalog.Agent {
		inAgent(c)
		return
	}
	main := expect.Describe("the schema", c.Main)
	c.Optional(incomplete, main, "resources", source.Object)
	c.AtMost(tooMany, main, "resources", maxResources)
	for _, r := range c.Resources {
		if c.Main.Get("resources").Is(source.Object) && !expect.IsCamelCase(r.Name) {
			c.Reportf(badName, r.NameSpan, "a resource is named %s; expected %s", source.Quote(r.Name), expect.CamelCase)
		}
		if o := (expect.Object{Value: r.Value, Noun: "resource", Name: r.Name, At: r.NameSpan}); c.Is(incomplete, o, source.Object) {
			resource(c, o, r.Queries)
		}
	}
}

func resource(c *expect.Checker, o expect.Object, queries []view.Tool) {
	c.NonBlank(noDescription, o, "description")
	kind := c.OneOf(badSource, o, "source", notation.ResourceSources...)
	mode := o.Get("mode")
	if mode.Text() == "url" && (kind == "sqlite" || kind == "http" || kind == "sqlite-gtfs") {
		c.Reportf(urlMode, mode.Span, `a resource from %q cannot have the mode "url"; expected that only for "geo-geojson" and "geo-csv"`, kind)
	}
	switch kind {
	case "markdown":
		markdown(c, o)
	case "sqlite":
		sqlite(c, o)
	case "http":
		c.NonBlank(noCachePath, o, "path")
		https(c, badURL, o)
	case "sqlite-gtfs":
		gtfs(c, o)
	case "geo-geojson", "geo-csv":
		dataset(c, o, kind)
	}
	if kind == "sqlite" || kind == "http" {
		c.Required(incomplete, o, "queries", source.Object)
		c.AtMost(tooManyQueries, o, "queries", maxQueries)
	}
	readOnly := kind == "http" || kind == "sqlite" && (mode.Text() == "in-memory" || o.Lacks("mode"))
	for i := range queries {
		query(c, &queries[i], readOnly)
	}
}

func https(c *expect.Checker, rule *rules.Rule, o expect.Object) {
	if !expect.IsHTTPS(o.Get("url").Text()) {
		c.Wrong(rule, o, "url", `a URL that starts with "https://"`)
	}
}

func origin(c *expect.Checker, o expect.Object) string {
	return c.OneOf(badOrigin, o, "origin", notation.ResourceOrigins...)
}

// fileName returns the field if it names a file with the extension.
func fileName(c *expect.Checker, o expect.Object, key, extension string) *source.Value {
	if v := o.Get(key); strings.HasSuffix(v.Text(), extension) {
		return v
	}
	c.Wrong(badFileName, o, key, "the name of a "+extension+" file")
	return nil
}

func markdown(c *expect.Checker, o expect.Object) {
	if from, name := origin(c, o), fileName(c, o, "name", ".md"); from == "inline" {
		checkInlineFile(c, name)
	}
	if o.Get("mode") != nil {
		c.Fixf(markdownMode, o.Field("mode").KeySpan, c.RemoveField("remove mode", o.Field("mode")), "%s is Markdown, which has no mode", o)
	}
	for _, key := range []string{"queries", "database"} {
		if o.Get(key) != nil {
			c.Reportf(markdownQueries, o.Field(key).KeySpan, "%s is Markdown, which has no %s", o, key)
		}
	}
}

// sqlite accepts the specification's mode, origin and name, FlowMCP's database, or both.
func sqlite(c *expect.Checker, o expect.Object) {
	hasDatabase := !o.Lacks("database")
	if hasDatabase || o.Lacks("mode") && o.Lacks("origin") && o.Lacks("name") {
		fileName(c, o, "database", ".db")
		hasDatabase = true
	} else if c.Kind == catalog.Schema {
		c.Reportf(noDatabase, o.At, "%s has no database, without which FlowMCP rejects it", o)
	}
	var mode, from string
	var name *source.Value
	if v := o.Get("mode"); (v != nil || !hasDatabase) && v.Text() != "url" {
		mode = c.OneOf(badMode, o, "mode", notation.SQLiteModes...)
	}
	if o.Get("lifecycle") != nil {
		c.OneOf(badMode, o, "lifecycle", "persistent", "transient")
	}
	if o.Get("origin") != nil || !hasDatabase {
		from = origin(c, o)
	}
	if o.Get("name") != nil || !hasDatabase {
		name = fileName(c, o, "name", ".db")
	}
	switch {
	case mode == "file-based" && from != "" && from != "project":
		c.Wrong(sharedWritable, o, "origin", `"project" for a database that is written to`)
	case from == "inline":
		c.Reportf(inlineDatabase, o.Get("origin").Span, `%s ships its database with the schema; expected the origin "global" or "project"`, o)
		checkInlineFile(c, name)
	}
}

// checkInlineFile looks for an inline resource's file. An island keeps none beside a snapshot.
func checkInlineFile(c *expect.Checker, name *source.Value) {
	if name == nil || c.History || !inventory.IsFolderName(name.Str) {
		return
	}
	dir := filepath.Join(filepath.Dir(c.Path), "resources")
	about := filepath.Join(dir, "about")
	if !c.Resolver.IsDir(dir) || !c.Resolver.IsFile(filepath.Join(dir, name.Str)) && (!c.Resolver.IsDir(about) || !c.Resolver.IsFile(filepath.Join(about, name.Str))) {
		c.Reportf(noFile, name.Span, "there is no file %s beside the schema", source.Quote("resources/"+name.Str))
	}
}

func gtfs(c *expect.Checker, o expect.Object) {
	c.NonEmpty(noAddon, o, "addon")
	if o.Get("mode").Text() == "url" {
		return
	}
	c.OneOf(gtfsMode, o, "mode", "file-based")
	path := c.NonEmpty(incomplete, o, "path")
	const opening = "${FLOWMCP_"
	for rest := path.Text(); strings.Contains(rest, opening); {
		_, rest, _ = strings.Cut(rest, opening)
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
		if name := rest[:len(rest)-len(after)]; name != "" && name != "RESOURCES" && strings.HasPrefix(after, "}") {
			start, end := len(path.Str)-len(rest)-len(opening), len(path.Str)-len(after)+1
			c.Reportf(unknownVariable, c.Within(path, start, end), `FlowMCP does not know the variable %s; expected "${FLOWMCP_RESOURCES}"`, source.Quote(path.Str[start:end]))
		}
	}
}

func dataset(c *expect.Checker, o expect.Object, kind string) {
	c.NonEmpty(noAddon, o, "addon")
	if c.OneOf(urlMode, o, "mode", "url") == "" && o.Lacks("url") {
		return // it is written for another mode, and that is one problem
	}
	https(c, badDatasetURL, o)
	if kind == "geo-csv" {
		c.Required(noParseConfig, o, "parseConfig", source.Object)
	}
}

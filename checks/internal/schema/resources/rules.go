package resources

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter    = spec.Schemas + "13-resources.md"
	stillLoads = " FlowMCP still loads the schema, so this is a warning."

	guide     = "guide: { source: 'markdown', origin: 'project', name: 'guide.md', description: 'How to read a tide table.' }"
	remote    = "ports: {\n    source: 'http', url: 'https://tidewatch.example/ports.db', path: 'ports.db',\n    description: 'All ports.', queries: {}\n}"
	timetable = "ferries: {\n    source: 'sqlite-gtfs', mode: 'file-based', addon: 'geo-gtfs-toolkit',\n    path: '${FLOWMCP_RESOURCES}/ferries.db', description: 'Ferry times.'\n}"
	buoys     = "buoys: {\n    source: 'geo-csv', mode: 'url', url: 'https://tidewatch.example/buoys.csv',\n    addon: 'geo-csv-tsv-toolkit', parseConfig: { delimiter: ',' }, description: 'Buoys.'\n}"
)

var database = sample.Database

// edited shows a resource with old replaced by text.
func edited(resource, old, text string) rules.Example {
	return sample.InResources(strings.Replace(resource, old, text, 1))
}

var (
	goodGuide     = sample.InResources(guide)
	goodRemote    = sample.InResources(remote)
	goodTimetable = sample.InResources(timetable)
	goodBuoys     = sample.InResources(buoys)
)

var badSource = &rules.Rule{
	Code: "RES001", Name: "bad-resource-source", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A resource's `source` is missing or unknown.",
	Help:    "Use sqlite, markdown or http, or an add-on's sqlite-gtfs, geo-geojson or geo-csv.",
	Why:     "The source decides which other fields the resource needs, so those are not checked until it is right. The fix corrects the letter case.",
	Bad:     edited(guide, "'markdown'", "«'Markdown'»"),
	Good:    goodGuide,
}

var noDescription = &rules.Rule{
	Code: "RES002", Name: "missing-resource-description", Severity: rules.Error, Spec: chapter,
	Summary: "A resource's `description` is missing or blank.",
	Help:    "Say what data the resource holds.",
	Why:     "Agents find a resource by it, and FlowMCP rejects one without it.",
	Bad:     edited(guide, "'How to read a tide table.'", "«' '»"),
	Good:    goodGuide,
}

var tooMany = &rules.Rule{
	Code: "RES005", Name: "too-many-resources", Severity: rules.Error, Spec: chapter,
	Summary: "A schema has more than 2 resources.",
	Help:    "Move some to another file of the same namespace.",
	Why:     "FlowMCP rejects the schema.",
	Bad:     withGuide.Edit("requiredServerParams: [],", "«resources»: { tides: guide, currents: guide, locks: guide },"),
	Good:    withGuide.Edit("requiredServerParams: [],", "resources: { tides: guide, currents: guide },"),
}

var withGuide = sample.Schema.Changed("export", "const guide = "+guide[len("guide: "):]+"\nexport")

var badName = &rules.Rule{
	Code: "RES017", Name: "malformed-resource-name", Severity: rules.Error, Spec: chapter,
	Summary: "A resource's name is not in camelCase.",
	Help:    "Use letters and digits, starting with a lower-case letter.",
	Why:     "FlowMCP rejects any other when it loads the schema.",
	Bad:     edited(guide, "guide:", "«'tide-guide'»:"),
	Good:    goodGuide,
}

var noFile = &rules.Rule{
	Code: "RES020", Name: "missing-resource-file", Severity: rules.Warning, Spec: chapter,
	Summary: "An inline resource's file is not in `resources/` beside the schema.",
	Help:    "Commit the file there, or correct `name`.",
	Why:     "Only the origin `inline` is checked, as the other two are on each user's own machine. A file in `resources/about/` counts, and snapshots are not checked.",
	Bad:     edited(guide, "'project', name: 'guide.md'", "'inline', name: «'guide.md'»"),
	Good:    goodGuide,
}

var badURL = &rules.Rule{
	Code: "RES024", Name: "bad-resource-url", Severity: rules.Warning, Spec: chapter,
	Summary: "An http resource has no HTTPS `url`.",
	Help:    "Give the URL of the database, with https://.",
	Why:     "Over plain HTTP, anyone on the network path can replace the data." + stillLoads,
	Bad:     edited(remote, "'https://tidewatch.example/ports.db'", "«'http://tidewatch.example/ports.db'»"),
	Good:    goodRemote,
}

var badMode = &rules.Rule{
	Code: "RES025", Name: "bad-sqlite-mode", Severity: rules.Error, Spec: chapter,
	Summary: "An sqlite resource's `mode` is not in-memory or file-based.",
	Help:    "Use in-memory for data that is only read, and file-based for data that is written.",
	Why:     "A resource that has FlowMCP's `database` field may leave `mode` out. This also reports a `lifecycle` other than persistent or transient.",
	Bad:     database.Edit("mode: 'in-memory',", "mode: «'read-only'»,"),
	Good:    database.Show("mode: 'in-memory',"),
}

var badOrigin = &rules.Rule{
	Code: "RES026", Name: "bad-resource-origin", Severity: rules.Error, Spec: chapter,
	Summary: "A resource's `origin` is not inline, project or global.",
	Help:    "Use inline for a file beside the schema, project for one in the project, and global for one in the home folder.",
	Why:     "It says where to look for the file. An sqlite resource that has FlowMCP's `database` field may leave it out.",
	Bad:     edited(guide, "'project'", "«'remote'»"),
	Good:    goodGuide,
}

var badFileName = &rules.Rule{
	Code: "RES027", Name: "bad-resource-file-name", Severity: rules.Error, Spec: chapter,
	Summary: "A resource's `name` or `database` is missing, or has the wrong extension.",
	Help:    "Give the file's whole name, with .md for Markdown and .db for SQLite.",
	Why:     "FlowMCP rejects the schema. An sqlite resource that has `database` may leave `name` out.",
	Bad:     edited(guide, "'guide.md'", "«'guide'»"),
	Good:    goodGuide,
}

var withQuery = database.Changed("export", "const query = { sql: 'SELECT 1', description: 'One.', parameters: [], output: { mimeType: 'application/json', schema: { type: 'array' } } }\nexport")

var tooManyQueries = &rules.Rule{
	Code: "RES028", Name: "too-many-queries", Severity: rules.Error, Spec: chapter,
	Summary: "A resource has more than 7 queries.",
	Help:    "Keep the common ones; FlowMCP adds `runSql` for the rest.",
	Why:     "FlowMCP rejects the schema.",
	Bad:     withQuery.Edit("queries: {", "«queries»: {\n    a: query, b: query, c: query, d: query, e: query, f: query, g: query,\n    // and byCode"),
	Good:    withQuery.Edit("queries: {", "queries: {\n    a: query, b: query, c: query, d: query, e: query, f: query,\n    // and byCode"),
}

var gtfsMode = &rules.Rule{
	Code: "RES030", Name: "bad-gtfs-mode", Severity: rules.Error, Spec: chapter,
	Summary: "An sqlite-gtfs resource's `mode` is not file-based.",
	Help:    "Set `mode` to file-based.",
	Why:     "The add-on checks a seal that is stored in the file.",
	Bad:     edited(timetable, "'file-based'", "«'in-memory'»"),
	Good:    goodTimetable,
}

var noAddon = &rules.Rule{
	Code: "RES031", Name: "missing-addon", Severity: rules.Error, Spec: chapter,
	Summary: "A resource from an add-on's source has no `addon`.",
	Help:    "Name the add-on, such as geo-gtfs-toolkit.",
	Why:     "The add-on reads the data and supplies the tools. As in FlowMCP, this covers sqlite-gtfs, geo-geojson and geo-csv.",
	Bad:     edited(timetable, "'geo-gtfs-toolkit'", "«''»"),
	Good:    goodTimetable,
}

var unknownVariable = &rules.Rule{
	Code: "RES035", Name: "unknown-path-variable", Severity: rules.Error, Spec: chapter,
	Summary: "An sqlite-gtfs resource's `path` has a `${FLOWMCP_…}` variable that FlowMCP does not know.",
	Help:    "Use ${FLOWMCP_RESOURCES}.",
	Why:     "That is the only one, and it has a default, so the environment does not matter.",
	Bad:     edited(timetable, "${FLOWMCP_RESOURCES}", "«${FLOWMCP_DATA}»"),
	Good:    goodTimetable,
}

var noCachePath = &rules.Rule{
	Code: "RES036", Name: "missing-cache-path", Severity: rules.Error, Spec: chapter,
	Summary: "An http resource has no `path`.",
	Help:    "Name the local file that keeps the download.",
	Why:     "FlowMCP rejects the schema without it.",
	Bad:     edited(remote, "path: 'ports.db'", "path: «''»"),
	Good:    goodRemote,
}

var sharedWritable = &rules.Rule{
	Code: "RES037", Name: "writable-outside-project", Severity: rules.Warning, Spec: chapter,
	Summary: "A file-based database has an origin other than project.",
	Help:    "Set `origin` to project, or `mode` to in-memory.",
	Why:     "Several projects would write to one file." + stillLoads,
	Bad:     database.Edit("mode: 'in-memory',\n            origin: 'global',", "mode: 'file-based',\norigin: «'global'»,"),
	Good:    database.Edit("mode: 'in-memory',\n            origin: 'global',", "mode: 'file-based',\norigin: 'project',"),
}

var markdownMode = &rules.Rule{
	Code: "RES038", Name: "mode-on-markdown", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A Markdown resource has a `mode`.",
	Help:    "Remove `mode`.",
	Why:     "Markdown is only ever read, and FlowMCP rejects the key when it loads the schema.",
	Bad:     edited(guide, "origin:", "«mode»: 'in-memory', origin:"),
	Good:    goodGuide,
}

var markdownQueries = &rules.Rule{
	Code: "RES039", Name: "queries-on-markdown", Severity: rules.Error, Spec: chapter,
	Summary: "A Markdown resource has `queries` or a `database`.",
	Help:    "Remove the key, or change the source to sqlite.",
	Why:     "FlowMCP rejects the schema. It offers sections, lines and search on a document by itself.",
	Bad:     edited(guide, "origin:", "«queries»: {}, origin:"),
	Good:    goodGuide,
}

var inlineDatabase = &rules.Rule{
	Code: "RES040", Name: "inline-database", Severity: rules.Warning, Spec: chapter,
	Summary: "An sqlite resource has the origin inline.",
	Help:    "Use the origin global or project, and let users fetch the file.",
	Why:     "A committed database goes to every user of the catalog, with whatever personal or licensed data it holds.",
	Bad:     database.Edit("origin: 'global',", "origin: «'inline'»,"),
	Good:    database.Show("origin: 'global',"),
}

var incomplete = &rules.Rule{
	Code: "RES041", Name: "malformed-resource", Severity: rules.Error, Spec: chapter,
	Summary: "`resources` or a resource is not an object, or lacks a field that has no code of its own.",
	Help:    "Put each resource under its name; give sqlite and http their `queries`, and sqlite-gtfs its `path`.",
	Why:     "FlowMCP rejects an array of resources, although one example in the specification has it. The resources in it are still checked.",
	Bad:     edited(remote, "queries: {}", "queries: «[»]"),
	Good:    goodRemote,
}

var urlMode = &rules.Rule{
	Code: "RES043", Name: "url-mode-mismatch", Severity: rules.Error, Spec: chapter,
	Summary: "A geo-geojson or geo-csv resource lacks the mode url, or another resource has it.",
	Help:    "Use `mode: 'url'` for those two sources, and only for them.",
	Why:     "Their add-ons fetch the whole dataset, and have no other mode and no default.",
	Bad:     edited(buoys, "'url'", "«'file-based'»"),
	Good:    goodBuoys,
}

var badDatasetURL = &rules.Rule{
	Code: "RES044", Name: "bad-dataset-url", Severity: rules.Error, Spec: chapter,
	Summary: "A resource with the mode url has no HTTPS `url`.",
	Help:    "Give the URL of the whole dataset, with https://.",
	Why:     "FlowMCP rejects any other.",
	Bad:     edited(buoys, "'https://tidewatch.example/buoys.csv'", "«'http://tidewatch.example/buoys.csv'»"),
	Good:    goodBuoys,
}

var noParseConfig = &rules.Rule{
	Code: "RES045", Name: "missing-parse-config", Severity: rules.Error, Spec: chapter,
	Summary: "A geo-csv resource has no `parseConfig` object.",
	Help:    "Give the delimiter, the columns, and which of them are the coordinates.",
	Why:     "The add-on guesses nothing about a CSV file.",
	Bad:     edited(buoys, "{ delimiter: ',' }", "«','»"),
	Good:    goodBuoys,
}

var noDatabase = &rules.Rule{
	Code: "RES901", Name: "missing-database", Severity: rules.Warning, Spec: chapter,
	Summary: "An sqlite resource follows the specification, but has no `database`.",
	Help:    "Add `database` with the file's name, beside `mode`, `origin` and `name`.",
	Why:     "The specification asks for `mode`, `origin` and `name`. FlowMCP ignores those, and rejects the schema without `database`. With all four it suits both.",
	Bad:     database.Changed("database: 'ports.db',", "").Edit("ports: {", "«ports»: {\n    // mode, origin and name, but no database"),
	Good:    database.Show("name: 'ports.db',\n            database: 'ports.db',"),
}

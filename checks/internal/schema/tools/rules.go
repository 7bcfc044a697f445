package tools

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter        = spec.Schemas + "01-schema-format.md"
	preloadChapter = spec.Schemas + "11-preload.md"
	metaChapter    = spec.Schemas + "19-mcp-integration.md"

	pathLine  = "path: '/ports/{{port}}/tides',"
	aboutLine = "description: 'High and low water at one port.',"

	goodPreload = "preload: { enabled: true, ttl: 3600, description: 'Cached for each port.' },"
	goodMeta    = "meta: {\n    isReadOnly: true,\n    isConcurrencySafe: true,\n    isDestructive: false,\n" +
		"    searchHint: 'tide times',\n    aliases: [ 'tides' ],\n    alwaysLoad: false\n},"
)

var (
	schema    = sample.Schema
	withTool  = schema.Changed("export", "const tool = { method: 'GET', path: '/now', description: 'The level now.', parameters: [] }\nexport")
	withMeta  = schema.Changed("output:", goodMeta+"\noutput:")
	withCache = sample.InTool(goodPreload)
)

func preloadWith(old, text string) rules.Example {
	return sample.InTool(strings.Replace(goodPreload, old, text, 1))
}

var badName = &rules.Rule{
	Code: "VAL030", Name: "malformed-tool-name", Severity: rules.Info, Spec: chapter,
	Summary: "A tool's name is not in camelCase.",
	Help:    "Use letters and digits, starting with a lower-case letter.",
	Why:     "The name becomes part of an id and of an MCP tool's name. FlowMCP loads and calls other names, so this is a note. There is no fix, since callers use the name.",
	Bad:     schema.Edit("getTides: {", "«get_tides»: {"),
	Good:    schema.Show("getTides: {"),
}

var tooMany = &rules.Rule{
	Code: "VAL031", Name: "too-many-tools", Severity: rules.Error, Spec: chapter,
	Summary: "A schema has more than 8 tools.",
	Help:    "Split it into several files of the same namespace.",
	Why:     "FlowMCP rejects the schema. The limit is for each file, not for the namespace.",
	Bad:     withTool.Edit("tools: {", "«tools»: {\n    a: tool, b: tool, c: tool, d: tool, e: tool, f: tool, g: tool, h: tool,\n    // and getTides"),
	Good:    withTool.Edit("tools: {", "tools: {\n    a: tool, b: tool, c: tool, d: tool, e: tool, f: tool, g: tool,\n    // and getTides"),
}

var badMethod = &rules.Rule{
	Code: "VAL032", Name: "bad-method", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A tool's `method` is not GET, POST, PUT or DELETE.",
	Help:    "Write one of the four, in capitals.",
	Why:     "FlowMCP rejects any other, PATCH and HEAD included. The fix corrects the letter case.",
	Bad:     schema.Edit("method: 'GET',", "method: «'get'»,"),
	Good:    schema.Show("method: 'GET',"),
}

var badPath = &rules.Rule{
	Code: "VAL033", Name: "bad-path", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A tool's `path` is missing, or does not start with a slash.",
	Help:    "Write the path below `root`, starting with a slash.",
	Why:     "FlowMCP joins `root` and `path` with nothing between them, so without the slash the path becomes part of the host's name.",
	Bad:     schema.Edit(pathLine, "path: «'ports/{{port}}/tides'»,"),
	Good:    schema.Show(pathLine),
}

var noDescription = &rules.Rule{
	Code: "VAL034", Name: "missing-tool-description", Severity: rules.Error, Spec: chapter,
	Summary: "A tool's `description` is missing, empty or not a string.",
	Help:    "Say what the tool returns.",
	Why:     "An agent chooses a tool by it, and FlowMCP rejects a tool without one.",
	Bad:     schema.Edit(aboutLine, "description: «''»,"),
	Good:    schema.Show(aboutLine),
}

var badParameters = &rules.Rule{
	Code: "VAL035", Name: "missing-parameters", Severity: rules.Error, Spec: chapter,
	Summary: "A tool's `parameters` is missing, or is not an array.",
	Help:    "List the parameters in an array, which may be empty.",
	Why:     "FlowMCP rejects the schema, even if the tool takes none.",
	Bad:     schema.Edit("tools: {", "tools: {\n    «getPorts»: { method: 'GET', path: '/ports', description: 'All ports.' },"),
	Good:    schema.Edit("tools: {", "tools: {\n    getPorts: { method: 'GET', path: '/ports', description: 'All ports.', parameters: [] },"),
}

var reservedAsync = &rules.Rule{
	Code: "VAL037", Name: "reserved-async", Severity: rules.Info, Spec: spec.Schemas + "07-tasks.md",
	Summary: "A tool has the reserved key `async`.",
	Help:    "Remove it, and poll for the result in a second tool.",
	Why:     "The specification keeps the key for long-running tasks, which nothing runs yet. FlowMCP rejects it as an unknown key, which is VAL076.",
	Bad:     sample.InTool("«async»: { enabled: true },"),
	Good:    withCache,
}

var unknownKey = &rules.Rule{
	Code: "VAL076", Name: "unknown-tool-key", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A tool has a key that FlowMCP does not know.",
	Help:    "Correct the key, or remove it.",
	Why:     "FlowMCP rejects the whole schema. A tool may have `method`, `path`, `description`, `parameters`, `tests`, `output`, `outputSchema`, `preload` and `meta`.",
	Bad:     preloadWith("preload", "«cache»"),
	Good:    withCache,
}

var badPreload = &rules.Rule{
	Code: "VAL060", Name: "malformed-preload", Severity: rules.Error, Spec: preloadChapter,
	Summary: "A tool's `preload` is not an object.",
	Help:    "Write an object with `enabled` and `ttl`, or leave `preload` out.",
	Why:     "FlowMCP rejects the schema. Version 4.2 of the specification used VAL060 to VAL065 for output schemas, which are the OUT rules here.",
	Bad:     sample.InTool("preload: «true»,"),
	Good:    withCache,
}

var badEnabled = &rules.Rule{
	Code: "VAL061", Name: "bad-preload-enabled", Severity: rules.Error, Spec: preloadChapter,
	Summary: "`preload.enabled` is missing, or is not a boolean.",
	Help:    "Set it to true or false.",
	Why:     "It has no default, and FlowMCP rejects the schema without it.",
	Bad:     preloadWith("true", "«'yes'»"),
	Good:    withCache,
}

var badTTL = &rules.Rule{
	Code: "VAL062", Name: "bad-preload-ttl", Severity: rules.Error, Spec: preloadChapter,
	Summary: "`preload.ttl` is not a whole number above 0.",
	Help:    "Give the seconds for which an answer stays fresh.",
	Why:     "FlowMCP requires it even where `enabled` is false.",
	Bad:     preloadWith("3600", "«0»"),
	Good:    withCache,
}

var badPreloadDescription = &rules.Rule{
	Code: "VAL063", Name: "bad-preload-description", Severity: rules.Error, Spec: preloadChapter,
	Summary: "`preload.description` is not a string.",
	Help:    "Write a sentence, or leave it out.",
	Why:     "The specification only warns, but FlowMCP rejects the schema.",
	Bad:     preloadWith("'Cached for each port.'", "«null»"),
	Good:    withCache,
}

var idealPreload = &rules.Rule{
	Code: "VAL064", Name: "parameterless-preload", Severity: rules.Off, Spec: preloadChapter,
	Summary: "A cached tool takes no parameters.",
	Help:    "Leave it as it is; such a tool can be fetched ahead of its first call.",
	Why:     "This is not a problem, so the rule is off. Select it to list the tools that suit a cache best.",
	Bad:     withTool.Edit("tools: {", "tools: {\n    getLevel: { ...tool, parameters: [], preload: «{» enabled: true, ttl: 60 } },"),
	Good:    withCache,
}

var unexplainedPreload = &rules.Rule{
	Code: "VAL065", Name: "unexplained-preload", Severity: rules.Info, Spec: preloadChapter,
	Summary: "A cached tool has required parameters, and its `preload` has no description.",
	Help:    "Say in `preload.description` what is cached for each value.",
	Why:     "Each set of values gets its own entry in the cache, which a reader of the schema should know.",
	Bad:     sample.InTool("preload: «{» enabled: true, ttl: 3600 },"),
	Good:    withCache,
}

var badMeta = &rules.Rule{
	Code: "VAL100", Name: "malformed-meta", Severity: rules.Error, Spec: metaChapter,
	Summary: "A tool's `meta` is not an object.",
	Help:    "Write all six fields, or leave `meta` out.",
	Why:     "FlowMCP derives `meta` for a tool that has none, and rejects one that is malformed or incomplete.",
	Bad:     sample.InTool("meta: «[» 'isReadOnly' ],"),
	Good:    sample.InTool(goodMeta),
}

// metaRule is the rule for one field of meta, all of which are required.
func metaRule(code, name, key, expected, meaning, good, bad string) *rules.Rule {
	return &rules.Rule{
		Code: code, Name: name, Severity: rules.Error, Spec: metaChapter,
		Summary: "`meta." + key + "` is missing, or is not " + expected + ".",
		Help:    "Set it to " + expected + ".",
		Why:     meaning + " A tool that has `meta` must have all of its fields.",
		Bad:     withMeta.Edit(key+": "+good, key+": «"+bad+"»"),
		Good:    withMeta.Show(key + ": " + good),
	}
}

var (
	badReadOnly    = metaRule("VAL101", "bad-meta-read-only", "isReadOnly", "a boolean", "It tells a client that the tool changes nothing.", "true", "'yes'")
	badConcurrency = metaRule("VAL102", "bad-meta-concurrency", "isConcurrencySafe", "a boolean", "It tells a client that calls may overlap.", "true", "1")
	badDestructive = metaRule("VAL103", "bad-meta-destructive", "isDestructive", "a boolean", "It tells a client to ask before a call.", "false", "null")
	badSearchHint  = metaRule("VAL104", "bad-meta-search-hint", "searchHint", "a string with some words", "A search for tools matches it.", "'tide times'", "''")
	badAliases     = metaRule("VAL105", "bad-meta-aliases", "aliases", "an array of strings", "A search finds the tool under these names too; there may be none.", "[ 'tides' ]", "'tides'")
	badAlwaysLoad  = metaRule("VAL106", "bad-meta-always-load", "alwaysLoad", "a boolean", "It tells a client to offer the tool without a search.", "false", "'never'")
)

var longDescription = &rules.Rule{
	Code: "RUN033", Name: "long-tool-description", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool's description is longer than 1,024 characters.",
	Help:    "Shorten it, and move the details to the parameters' descriptions or to a skill.",
	Why:     "Some clients reject every request while one of their tools has a longer description, and others cut it. In the bad example `manual` is a constant of 1,200 characters.",
	Bad:     schema.Changed("export", "const manual = '"+strings.Repeat("High water. ", 100)+"'\nexport").Edit(aboutLine, "«description»: manual,"),
	Good:    schema.Show(aboutLine),
}

const (
	idChapter = spec.Schemas + "16-id-schema.md"
	mcpNames  = "That name is the tool's and the namespace's in snake case, cut at 63 characters, so `getUTCOffset` and `getUtcoffset` share one. "
)

func besideTides(path, name string) sample.File {
	return schema.Beside(sample.File{Path: "providers/tidewatch/" + path, Text: schema.Changed("getTides", name).Text})
}

var repeatedID = &rules.Rule{
	Code: "RUN006", Name: "repeated-tool-id", Severity: rules.Error, Spec: idChapter,
	Summary: "An earlier tool has the name that MCP gets for this one.",
	Help:    "Rename or remove one of the two.",
	Why: mcpNames + "`flowmcp call` takes the first tool of a name, in the order of the files' paths, and never reaches this one. " +
		"The first is RUN034. In the examples, `forecast.mjs` has `getTides`.",
	Bad:  besideTides("forecast.mjs", "getTides").Edit("getTides: {", "«getTides»: {"),
	Good: besideTides("forecast.mjs", "getTides").Edit("getTides: {", "getPastTides: {"),
}

var hidesTool = &rules.Rule{
	Code: "RUN034", Name: "tool-hides-another", Severity: rules.Warning, Spec: idChapter, Formerly: []string{"RUN006"},
	Summary: "A later tool has the name that MCP gets for this one.",
	Help:    "Rename or remove one of the two.",
	Why:     "This tool works, and the other, which gets RUN006, cannot be called. It is reported so that a check of this file alone shows the clash. In the examples, `weekly.mjs` has `getTides`.",
	Bad:     besideTides("weekly.mjs", "getTides").Edit("getTides: {", "«getTides»: {"),
	Good:    besideTides("weekly.mjs", "getTides").Edit("getTides: {", "getPastTides: {"),
}

var missingTool = &rules.Rule{
	Code: "RUN035", Name: "description-names-no-tool", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A description sends the agent to a tool that the namespace does not have.",
	Help:    "Name a tool that exists, or remove the sentence.",
	Why: "The agent looks for the tool, or makes up a call. A word counts if it is in camelCase, starts with a verb such as get or list, and follows \"use\", \"call\", \"see\" or the like. " +
		"One that the schema has for something else, such as a parameter or the API's own method, does not.",
	Bad:  schema.Edit(aboutLine, "description: 'High and low water. Use «listPorts» for the names.',"),
	Good: besideTides("ports.mjs", "listPorts").Edit(aboutLine, "description: 'High and low water. Use listPorts for the names.',"),
}

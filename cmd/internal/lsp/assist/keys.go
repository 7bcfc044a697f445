package assist

import "github.com/flowvet/flowvet/internal/notation"

// keys are those of each part of a schema. Where a part may have further keys, the rules have no list
// and check each key by itself. TestTheRulesKnowEachKey holds these to them.
var keys = map[string][]string{
	"main":      notation.MainKeys,
	"tool":      notation.ToolKeys,
	"parameter": notation.ParameterKeys,
	"handler":   notation.Hooks,
	"position":  {"key", "value", "location"},
	"z":         {"primitive", "options"},
	"output":    {"mimeType", "schema"},
	"schema":    {"type", "description", "properties", "items", "nullable", "format"},
	"preload":   {"enabled", "ttl", "description"},
	"meta":      {"isReadOnly", "isConcurrencySafe", "isDestructive", "searchHint", "aliases", "alwaysLoad"},
	"resource":  {"source", "description", "mode", "origin", "name", "database", "url", "path", "addon", "parseConfig", "queries"},
	"query":     {"sql", "description", "parameters", "output", "tests"},
}

// resourceKinds says, for each source, which modes a resource may have, and which keys besides source and description.
var resourceKinds = map[string]struct{ modes, keys []string }{
	"sqlite":      {notation.SQLiteModes, []string{"mode", "origin", "name", "database", "queries"}},
	"markdown":    {nil, []string{"origin", "name"}},
	"http":        {nil, []string{"url", "path", "queries"}},
	"sqlite-gtfs": {[]string{"file-based"}, []string{"mode", "path", "addon"}},
	"geo-geojson": {[]string{"url"}, []string{"mode", "url", "addon"}},
	"geo-csv":     {[]string{"url"}, []string{"mode", "url", "addon", "parseConfig"}},
}

var (
	values = map[string][]string{
		"tool.method": notation.Methods, "position.location": notation.Locations,
		"output.mimeType": notation.MIMETypes, "schema.type": notation.OutputTypes,
		"resource.source": notation.ResourceSources, "resource.origin": notation.ResourceOrigins,
	}
	flags = []string{"meta.isReadOnly", "meta.isConcurrencySafe", "meta.isDestructive", "meta.alwaysLoad", "preload.enabled", "schema.nullable"}
	// discouraged keys load, but a new schema has no use for them.
	discouraged = []string{"main.handlers", "main.meta", "tool.outputSchema"}
	// onlyForTools is what FlowMCP refuses in a resource's query.
	onlyForTools  = []string{"location", "array()", "object()"}
	typeOfKeyword = map[string]string{"properties": "object", "items": "array", "format": "string"}
)

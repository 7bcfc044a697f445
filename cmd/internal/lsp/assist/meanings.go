package assist

import "github.com/flowvet/flowvet/internal/notation"

// keys are those of each part of a schema. The rules have no list of a part that may have further keys.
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
}

var (
	values = map[string][]string{
		"tool.method": notation.Methods, "position.location": notation.Locations,
		"output.mimeType": notation.MIMETypes, "schema.type": notation.OutputTypes,
	}
	flags = []string{"meta.isReadOnly", "meta.isConcurrencySafe", "meta.isDestructive", "meta.alwaysLoad", "preload.enabled", "schema.nullable"}
	// discouraged keys load, but a new schema has no use for them.
	discouraged   = []string{"main.handlers", "main.meta", "tool.outputSchema"}
	typeOfKeyword = map[string]string{"properties": "object", "items": "array", "format": "string"}
)

func explained(kind string, names ...string) (items []Item) {
	for _, name := range names {
		items = append(items, Item{Label: name, Doc: meanings[kind+"."+name]})
	}
	return items
}

var meanings = map[string]string{
	"main.namespace":               "The provider's name in kebab-case. It is the name of the schema's folder, and starts each tool's id.",
	"main.name":                    "The schema's name, for people.",
	"main.description":             "What the schema's tools offer.",
	"main.version":                 "The version of FlowMCP's format: 4.x.y, such as 4.0.0.",
	"main.root":                    "The API's base URL. It starts with https:// and has no slash at its end.",
	"main.tools":                   "Each tool under its name in camelCase. A schema has at most 8.",
	"main.docs":                    "The URLs of the API's documentation.",
	"main.tags":                    "Words by which a search finds the schema.",
	"main.requiredServerParams":    "The names of the keys that the server must have, such as an API key. Only these fill a placeholder.",
	"main.headers":                 "The headers of every request. A value may hold one {{SERVER_PARAM:KEY}}.",
	"main.schemaVersion":           "The version of this schema's own content.",
	"main.resources":               "Local data, such as a SQLite database, with its queries.",
	"main.requiredLibraries":       "The packages that the handlers factory is given as libraries.",
	"main.sharedLists":             "The shared lists that enums and handlers use, each with its ref and version.",
	"main.meta":                    "FlowMCP accepts this key. What a client is told of a tool belongs in that tool's meta.",
	"main.handlers":                "FlowMCP accepts this key, but calls only the hooks of the handlers export.",
	"main.termsOfService":          "The HTTPS URL of the API's terms, or no-tos-found.",
	"main.termsOfServiceCheckedAt": "The date on which the terms were last read.",
	"main.termsOfServiceLanguage":  "The language of the terms, such as en.",
	"main.dataLicense":             "The URL of the license of the API's data.",
	"main.dataLicenseName":         "The name of the license of the API's data.",

	"tool.method":       "The request's HTTP method. Only POST and PUT send a body.",
	"tool.path":         "What follows the root, starting with a slash. An insert parameter fills {{key}} or :key, never {key}.",
	"tool.description":  "What the tool returns. An agent chooses the tool by it.",
	"tool.parameters":   "The values that go into the request. The list may be empty.",
	"tool.tests":        "Example calls, each with a _description and the caller's values. Live tests send them to the API.",
	"tool.output":       "The type and shape of what the tool returns, after its hooks.",
	"tool.outputSchema": "FlowMCP accepts this key. Describe the result in output.",
	"tool.preload":      "Lets the tool's answer be cached.",
	"tool.meta":         "What a client is told of the tool. Write all six fields, or leave it out.",

	"parameter.position":    "The parameter's name, its value, and where in the request it goes.",
	"parameter.z":           "The type and the limits of the value. A fixed value needs one too.",
	"parameter.description": "What the value means.",
	"position.key":          "The name of the value, in the request and in the tool's input.",
	"position.value":        "{{USER_PARAM}} for the caller's value, {{SERVER_PARAM:KEY}} for a declared key, or a fixed text.",
	"position.location":     "Where the value goes: insert, query or body. A header belongs in main's headers.",
	"z.primitive":           "The value's type.",
	"z.options":             "Limits, a default, or optional(). Without a default or optional(), the caller must give the value.",

	"method.GET":      "Sends no body.",
	"method.POST":     "Sends the body parameters as JSON.",
	"method.PUT":      "Sends the body parameters as JSON.",
	"method.DELETE":   "Sends no body.",
	"location.insert": "Fills {{key}} or :key in the root or the path.",
	"location.query":  "Is added to the URL as key=value.",
	"location.body":   "Becomes a field of the JSON body, which only POST and PUT send.",

	"primitive.string":  "A text.",
	"primitive.number":  "A number, whole or not.",
	"primitive.boolean": "true or false.",
	"primitive.enum":    "One of some texts, with commas between them and no quotes: enum(day,week). A shared list's field is {{list:field}}.",
	"primitive.array":   "A list. Under MCP it holds only strings.",
	"primitive.object":  "An object. Under MCP it arrives empty, so prefer one parameter for each field.",
	"option.optional":   "The caller may leave the value out.",
	"option.default":    "The value under MCP when the caller gives none, without quotes. One that looks like a number or a boolean becomes one.",
	"option.min":        "The lowest number, or the least length of a string or an array.",
	"option.max":        "The highest number, or the greatest length of a string or an array.",
	"option.length":     "The exact length of a string or an array.",
	"option.regex":      "A JavaScript pattern that the string must match, without slashes or flags.",

	"placeholder." + notation.UserParam: "Takes the value that the caller gives for this parameter's key.",
	"placeholder.key":                   "A key from requiredServerParams. The server supplies its value.",
	"placeholder.slot":                  "A slot in the tool's URL. A parameter with this key and the location insert fills it.",

	"persona": "A base persona. After the two hyphens comes your lens, a role such as harbour-master. The selection is graded from its first persona's view.",

	"test._description": "What this test shows. It is not sent.",

	"output.mimeType":    "The type of the result. JSON is an object or an array, and the other types are strings.",
	"output.schema":      "The shape of the result, in a small part of JSON Schema.",
	"schema.type":        "The value's type. A whole number is a number too.",
	"schema.description": "What the value means, with its unit.",
	"schema.properties":  "The schema of each field of an object.",
	"schema.items":       "The schema of an array's items.",
	"schema.nullable":    "Whether the value may be null.",
	"schema.format":      "How a string is encoded. An image/png needs base64.",

	"preload.enabled":        "Whether the answer is cached.",
	"preload.ttl":            "The seconds for which an answer stays fresh.",
	"preload.description":    "What is cached.",
	"meta.isReadOnly":        "Tells a client that the tool changes nothing.",
	"meta.isConcurrencySafe": "Tells a client that calls may overlap.",
	"meta.isDestructive":     "Tells a client to ask before a call.",
	"meta.searchHint":        "Words that a search for tools matches.",
	"meta.aliases":           "Other names under which a search finds the tool. There may be none.",
	"meta.alwaysLoad":        "Tells a client to offer the tool without a search.",

	"handler.preRequest":     "Changes the request before it is sent. It is given { struct, payload }, and returns { struct }.",
	"handler.executeRequest": "Runs in place of FlowMCP's own request. It is given { struct, payload }, and returns { struct } or { response }.",
	"handler.postRequest":    "Shapes the reply. It is given { response, struct, payload }, and returns { response }.",

	"preRequest.struct":      "The request. FlowMCP sends the url, headers and body of the struct that this hook returns.",
	"postRequest.struct":     "The request that was sent. The reply is in response.",
	"executeRequest.struct":  "The result, for this hook to fill in and return.",
	"executeRequest.payload": "The request that FlowMCP would have sent. The caller's values are in its userParams.",
	"given.payload":          "The caller's values, each under its parameter's key.",
	"given.response":         "The API's reply, parsed as JSON, or what executeRequest gave.",
	"given.url":              "The request's whole URL, with its inserts and its query.",
	"given.method":           "The tool's HTTP method.",
	"given.headers":          "The request's headers, with the keys filled in.",
	"given.body":             "The body parameters. FlowMCP turns them into JSON when it sends them.",
	"given.userParams":       "The caller's values, each under its parameter's key.",
	"given.serverParams":     "The values of the keys in requiredServerParams.",
	"given.status":           "Starts as true. Set it to false to fail the call.",
	"given.messages":         "Starts empty. Add the reasons for a failure.",
	"given.data":             "Starts as null. Set it to the tool's result.",
	"given.dataAsString":     "Starts as null. It stands for the result as text.",
	"given.libraries":        "The packages in requiredLibraries, each under its name.",
	"given.sharedLists":      "The entries of each list in sharedLists. They are frozen.",
}

package notation

// The keys that each part of a schema may have.
var (
	MainKeys = []string{
		"namespace", "name", "description", "version", "root", "tools", "docs", "tags", "requiredServerParams", "headers",
		"schemaVersion", "resources", "requiredLibraries", "sharedLists", "meta", "handlers",
		"termsOfService", "termsOfServiceCheckedAt", "termsOfServiceLanguage", "dataLicense", "dataLicenseName",
	}
	ToolKeys      = []string{"method", "path", "description", "parameters", "tests", "output", "outputSchema", "preload", "meta"}
	ParameterKeys = []string{"position", "z", "description"}
	// Hooks are in the order in which FlowMCP calls them.
	Hooks = []string{"preRequest", "executeRequest", "postRequest"}
)

// The values that a key may have.
var (
	Methods     = []string{"GET", "POST", "PUT", "DELETE"}
	Locations   = []string{"insert", "query", "body"}
	Options     = []string{"optional", "default", "min", "max", "length", "regex"}
	MIMETypes   = []string{"application/json", "image/png", "text/plain"}
	OutputTypes = []string{"string", "number", "boolean", "object", "array"}

	ResourceSources = []string{"sqlite", "markdown", "http", "sqlite-gtfs", "geo-geojson", "geo-csv"}
	ResourceOrigins = []string{"inline", "project", "global"}
	SQLiteModes     = []string{"in-memory", "file-based"}
)

// OptionApplies reports whether Zod has an option's method for a type, which is empty if it is not known.
func OptionApplies(option, kind string) bool {
	switch {
	case option == "optional", option == "default", kind == "", kind == "string":
		return true
	case kind == "number":
		return option == "min" || option == "max"
	}
	return kind == "array" && option != "regex"
}

package manifest

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter = spec.Schemas + "01-schema-format.md"

	exportLine    = "export const main = {"
	namespaceLine = "namespace: 'tidewatch',"
	nameLine      = "name: 'Tides',"
	aboutLine     = "description: 'Tide tables for North Sea ports.',"
	versionLine   = "version: '4.0.0',"
	rootLine      = "root: 'https://api.tidewatch.example',"
	docsLine      = "docs: [ 'https://tidewatch.example/docs' ],"
	termsLine     = "termsOfService: 'https://tidewatch.example/terms',"
)

var (
	schema = sample.Schema
	// Its tools are kept out of main, so that an example can show another value in their place.
	withoutTools = schema.Changed("    tools: {", "    TOOLS\n}\nconst tools = { all: {")
)

var noMain = &rules.Rule{
	Code: "VAL001", Name: "missing-main", Severity: rules.Error, Spec: chapter,
	Summary: "A module in a schema's location does not export `main`.",
	Help:    "Export the schema as `main`, or start the file's name with `_` if it is not a schema.",
	Why:     "FlowMCP reads a schema from the named export `main`, and never from a default export. Other exports are allowed.",
	Bad:     schema.Edit(exportLine, "export const «schema» = {"),
	Good:    schema.Show(exportLine),
}

var mainNotObject = &rules.Rule{
	Code: "VAL002", Name: "main-not-object", Severity: rules.Error, Spec: chapter,
	Summary: "`main` is not an object.",
	Help:    "Export one object, and give each further schema a file of its own.",
	Why:     "FlowMCP rejects an array, a function or any other value.",
	Bad:     schema.Whole("export const main = «[» { namespace: 'tidewatch' } ]"),
	Good:    schema.Show(exportLine),
}

var unknownKey = &rules.Rule{
	Code: "VAL003", Name: "unknown-main-key", Severity: rules.Error, Spec: chapter, Fixable: true, UnsafeFixable: true,
	Summary: "`main` has a key that FlowMCP does not know.",
	Help:    "Correct the key, or remove it.",
	Why:     "FlowMCP rejects the whole schema for one unknown key. The fix removes only `schemaHash`, which grading derives from the file.",
	Bad:     sample.InMain("«schemaHash»: '0a1b2c3d',"),
	Good:    sample.InMain("schemaVersion: '1.0.0',"),
}

var noNamespace = &rules.Rule{
	Code: "VAL010", Name: "missing-namespace", Severity: rules.Error, Spec: chapter,
	Summary: "`namespace` is missing, or is not a string.",
	Help:    "Set `namespace` to the name of the provider's folder.",
	Why:     "It is the first part of every tool's id, and FlowMCP rejects a schema without it.",
	Bad:     schema.Edit(namespaceLine, "namespace: «null»,"),
	Good:    schema.Show(namespaceLine),
}

var badNamespace = &rules.Rule{
	Code: "VAL011", Name: "malformed-namespace", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`namespace` is not lower-case letters, digits and hyphens.",
	Help:    "Write it in lower case, starting with a letter.",
	Why:     "FlowMCP rejects any other. There is a fix where it differs from the folder's name only in case, or by `_` for `-`.",
	Bad:     schema.Edit(namespaceLine, "namespace: «'TideWatch'»,"),
	Good:    schema.Show(namespaceLine),
}

var noName = &rules.Rule{
	Code: "VAL012", Name: "missing-schema-name", Severity: rules.Error, Spec: chapter,
	Summary: "A schema's `name` is missing, or is not a string.",
	Help:    "Give the schema a short name.",
	Why:     "FlowMCP rejects a schema without one.",
	Bad:     schema.Edit(nameLine, "name: «[» 'Tides' ],"),
	Good:    schema.Show(nameLine),
}

var noDescription = &rules.Rule{
	Code: "VAL013", Name: "missing-schema-description", Severity: rules.Error, Spec: chapter,
	Summary: "A schema's `description` is missing, or is not a string.",
	Help:    "Say in a sentence what the schema offers.",
	Why:     "Agents find a schema by it, and FlowMCP rejects a schema without one.",
	Bad:     schema.Edit(aboutLine, "description: «null»,"),
	Good:    schema.Show(aboutLine),
}

var badVersion = &rules.Rule{
	Code: "VAL014", Name: "bad-schema-format-version", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A schema's `version` is not 4.x.y.",
	Help:    "Write the version of the format, such as '4.0.0'; convert an older schema with `flowmcp migrate`.",
	Why: "The specification only warns of 3.x, but FlowMCP rejects it. The rest of such a file is still checked. " +
		"The fix normalizes other spellings of a 4.x.y version, and never upgrades one.",
	Bad:  schema.Edit(versionLine, "version: «'v4.0'»,"),
	Good: schema.Edit(versionLine, "version: '4.3.0',"),
}

var badRoot = &rules.Rule{
	Code: "VAL015", Name: "bad-root", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`root` is missing, is not an HTTPS URL, or ends with a slash.",
	Help:    "Write the API's base URL, with https:// and without a final slash.",
	Why:     "A request goes to `root` followed by the tool's path. A schema without tools needs no root. The fix removes the slash, once every path starts with its own.",
	Bad:     schema.Edit(rootLine, "root: «'https://api.tidewatch.example/'»,"),
	Good:    schema.Show(rootLine),
}

var badTools = &rules.Rule{
	Code: "VAL016", Name: "bad-tools", Severity: rules.Error, Spec: chapter,
	Summary: "`tools` is missing or is not an object of objects, or `main` has `skills`.",
	Help:    "Put each tool in `tools` under its name, and each skill in a file of its own.",
	Why:     "A schema needs `tools` or `resources`. Since version 4 a skill belongs to a namespace, a selection or an agent, and not to a schema.",
	Bad:     withoutTools.Edit("TOOLS", "tools: «[» 'getTides' ],\n«skills»: { report: { file: './skills/report.mjs' } }"),
	Good:    schema.Show("tools: {\n        getTides: {"),
}

var toolsAndRoutes = &rules.Rule{
	Code: "VAL017", Name: "tools-and-routes", Severity: rules.Error, Spec: chapter,
	Summary: "`main` has both `tools` and `routes`.",
	Help:    "Move what is in `routes` into `tools`.",
	Why:     "`routes` is the old name of `tools`, and FlowMCP rejects it.",
	Bad:     schema.Edit("tools: {", "«routes»: {},\ntools: {"),
	Good:    schema.Show("tools: {"),
}

var oldRoutes = &rules.Rule{
	Code: "VAL018", Name: "deprecated-routes", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`main` has its tools under the old name `routes`.",
	Help:    "Rename `routes` to `tools`.",
	Why:     "The specification keeps it as an alias, but FlowMCP rejects it. The tools in it are still checked.",
	Bad:     schema.Edit("tools: {", "«routes»: {"),
	Good:    schema.Show("tools: {"),
}

var wrongFolder = &rules.Rule{
	Code: "VAL019", Name: "namespace-not-folder", Severity: rules.Error, Spec: spec.Schemas + "16-id-schema.md",
	Summary: "`namespace` is not the name of the schema's folder in `providers/`.",
	Help:    "Correct the namespace, or move the file.",
	Why:     "Ids are built from the namespace and resolved by the folder, so the two must agree. A schema outside `providers/` is not checked.",
	Bad:     schema.Edit(namespaceLine, "namespace: «'tide-watch'»,"),
	Good:    schema.Show(namespaceLine),
}

var badDocs = &rules.Rule{
	Code: "VAL020", Name: "malformed-docs", Severity: rules.Error, Spec: chapter,
	Summary: "`docs` is not an array of strings.",
	Help:    "List the URLs in an array, even if there is only one.",
	Why:     "Graders and catalogs read it as a list. If it is missing or empty, that is VAL027.",
	Bad:     schema.Edit(docsLine, "docs: «'https://tidewatch.example/docs'»,"),
	Good:    schema.Show(docsLine),
}

var badTags = &rules.Rule{
	Code: "VAL021", Name: "malformed-tags", Severity: rules.Error, Spec: chapter,
	Summary: "`tags` is not an array of strings.",
	Help:    "List the tags in an array.",
	Why:     "FlowMCP rejects a `tags` that is not an array. It may be left out.",
	Bad:     sample.InMain("tags: «'tides, ports'»,"),
	Good:    sample.InMain("tags: [ 'tides', 'ports' ],"),
}

var badServerParams = &rules.Rule{
	Code: "VAL022", Name: "malformed-server-params", Severity: rules.Error, Spec: chapter,
	Summary: "`requiredServerParams` is not an array of strings.",
	Help:    "List the names of the environment variables in an array.",
	Why:     "FlowMCP looks each name up before it offers the schema's tools. It may be left out.",
	Bad:     sample.InMain("requiredServerParams: «'TIDEWATCH_KEY'»,"),
	Good:    sample.InMain("requiredServerParams: [ 'TIDEWATCH_KEY' ],"),
}

var badHeaders = &rules.Rule{
	Code: "VAL023", Name: "malformed-headers", Severity: rules.Error, Spec: chapter,
	Summary: "`headers` is not an object of strings.",
	Help:    "Give each header a string under its name.",
	Why:     "FlowMCP searches each value for placeholders, and every call throws if one is a number.",
	Bad:     sample.InMain("headers: { 'X-Api-Version': «2» },"),
	Good:    sample.InMain("headers: { 'X-Api-Version': '2' },"),
}

var badLibraries = &rules.Rule{
	Code: "VAL025", Name: "malformed-libraries", Severity: rules.Error, Spec: chapter,
	Summary: "`requiredLibraries` is not an array of strings.",
	Help:    "List the names of the packages in an array.",
	Why:     "FlowMCP loads each one for the handlers. Whether a package is allowed is SEC020.",
	Bad:     sample.InMain("requiredLibraries: «'moment'»,"),
	Good:    sample.InMain("requiredLibraries: [ 'moment' ],"),
}

var noDocs = &rules.Rule{
	Code: "VAL027", Name: "missing-docs", Severity: rules.Warning, Spec: chapter,
	Summary: "`docs` is missing or empty.",
	Help:    "Link the provider's documentation of these endpoints.",
	Why:     "Only documented endpoints may be graded, and FlowMCP says that this will become an error.",
	Bad:     schema.Edit(docsLine, "docs: «[»],"),
	Good:    schema.Show(docsLine),
}

var noTerms = &rules.Rule{
	Code: "VAL028", Name: "missing-terms-of-service", Severity: rules.Info, Spec: spec.Schemas + "23-license-and-tos.md",
	Summary: "`termsOfService` is neither an HTTPS URL nor 'no-tos-found'.",
	Help:    "Link the provider's terms, or write 'no-tos-found' if you looked and found none.",
	Why:     "Users need it to tell whether they may call the API, and FlowMCP says that this will become an error. There is no fix, since 'no-tos-found' records a search.",
	Bad:     schema.Edit(termsLine, "termsOfService: «'unknown'»,"),
	Good:    schema.Edit(termsLine, "termsOfService: 'no-tos-found',"),
}

var emptyRoot = &rules.Rule{
	Code: "VAL901", Name: "empty-root", Severity: rules.Info, Spec: chapter,
	Summary: "`root` is the empty string.",
	Help:    "Write the API's base URL, even if handlers make every request.",
	Why:     "FlowMCP loads such a schema with a warning, so this is not the error VAL015.",
	Bad:     schema.Edit(rootLine, "root: «''»,"),
	Good:    schema.Show(rootLine),
}

var emptySchema = &rules.Rule{
	Code: "VAL902", Name: "empty-schema", Severity: rules.Warning, Spec: chapter,
	Summary: "`tools` is empty, and there is no `resources`.",
	Help:    "Add a tool or a resource, or delete the file.",
	Why:     "The schema loads and offers nothing.",
	Bad:     withoutTools.Edit("TOOLS", "tools: «{»}"),
	Good:    schema.Show("tools: {\n        getTides: {"),
}

var unsupportedPrompts = &rules.Rule{
	Code: "VAL903", Name: "prompts-in-main", Severity: rules.Warning, Spec: spec.Schemas + "12-prompt-architecture.md",
	Summary: "`main` has `prompts`, which FlowMCP rejects.",
	Help:    "Remove `prompts` if the schema must load in FlowMCP today.",
	Why:     "The specification defines the key, but FlowMCP's validator does not know it. flowvet does not check what is in it.",
	Bad:     sample.InMain("«prompts»: { about: { contentFile: './prompts/about.mjs' } },"),
	Good:    sample.InMain("tags: [ 'prompts' ],"),
}

var noSchemaVersion = &rules.Rule{
	Code: "VAL904", Name: "missing-content-version", Severity: rules.Off, Spec: chapter,
	Summary: "`schemaVersion` is missing, or is not three numbers.",
	Help:    "Add `schemaVersion: '1.0.0'`, and raise it when the schema changes.",
	Why:     "The specification requires it as the version of the schema's content. FlowMCP does not, so the rule is off.",
	Bad:     sample.InMain("schemaVersion: «'1'»,"),
	Good:    sample.InMain("schemaVersion: '1.0.0',"),
}

var unconventionalName = &rules.Rule{
	Code: "VAL905", Name: "unconventional-name", Severity: rules.Off, Spec: chapter,
	Summary: "A schema's name, a tag or a parameter's key is not in the specification's case.",
	Help:    "Write the name in PascalCase, tags in kebab-case and keys in camelCase.",
	Why:     "Nothing enforces these, and a key often has to be spelled as the API spells it, so the rule is off.",
	Bad:     schema.Edit(nameLine, "name: «'Tide tables'»,\ntags: [ «'northSea'» ],"),
	Good:    schema.Edit(nameLine, "name: 'TideTables',\ntags: [ 'north-sea' ],"),
}

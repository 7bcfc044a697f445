package registry

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter = spec.Schemas + "15-catalog.md"

	specLine  = `"schemaSpec": "4.3.0",`
	pathRules = " The path starts at the registry's folder and stays inside it, and upper and lower case must match."
)

var (
	northSea      = sample.Registry
	withSelection = northSea.Beside(sample.SelectionModule.In("north-sea"))
	listIndex     = sample.File{
		Path: "_lists/_registry.json",
		Text: `{ "specVersion": "2.0.0", "lists": [{ "file": "_lists/sea-ports.mjs", "name": "seaPorts", "version": "1.0.0", "entryCount": 3 }] }`,
	}.Beside(sample.Schema, sample.List)
	listedSchema = sample.Schema.In("north-sea").Beside(northSea, sample.List.In("north-sea"), sample.Agent.In("north-sea"))
	emptyCatalog = sample.File{
		Path: northSea.Path,
		Text: `{ "name": "north-sea", "version": "1.0.0", "description": "Empty.", "schemaSpec": "4.3.0", HASH "shared": [], "schemas": [], "agents": [] }`,
	}
)

var otherName = &rules.Rule{
	Code: "CAT002", Name: "catalog-name-mismatch", Severity: rules.Error, Spec: chapter,
	Summary: "A registry's `name` is missing, or is not its folder's.",
	Help:    "Give the catalog and its folder one name.",
	Why:     "`flowmcp validate-catalog` rejects the catalog. At the top of a repository any name passes, as each clone chooses the folder's.",
	Bad:     northSea.Edit(`"name": "north-sea",`, `"name": «"North Sea"»,`),
	Good:    northSea.Show(`"name": "north-sea",`),
}

var listNotFound = &rules.Rule{
	Code: "CAT003", Name: "listed-list-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "A registry names a shared list's file that does not exist.",
	Help:    "Correct the path, or remove the entry.",
	Why:     "The catalog cannot be loaded." + pathRules,
	Bad:     northSea.Edit(`"file": "_lists/sea-ports.mjs"`, `"file": «"lists/sea-ports.mjs"»`),
	Good:    northSea.Show(`"file": "_lists/sea-ports.mjs"`),
}

var schemaNotFound = &rules.Rule{
	Code: "CAT004", Name: "listed-schema-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "A registry names a schema's file that does not exist.",
	Help:    "Correct the path, or remove the entry.",
	Why:     "The catalog cannot be loaded." + pathRules + " This also covers `providers.*.schemas[].file` and `schemas[].schemaPath`, in the other shapes of a registry.",
	Bad:     northSea.Edit(`"file": "providers/tidewatch/tides.mjs",`, `"file": «"providers/tidewatch/Tides.mjs"»,`),
	Good:    northSea.Edit(`"file": "providers/tidewatch/tides.mjs",`, `"file": "./providers/tidewatch/tides.mjs",`),
}

var agentNotFound = &rules.Rule{
	Code: "CAT005", Name: "listed-agent-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "A registry names an agent's manifest that does not exist.",
	Help:    "Correct the path, or remove the entry.",
	Why:     "The catalog cannot be loaded." + pathRules,
	Bad:     northSea.Edit(`"manifest": "agents/pilot/agent.mjs"`, `"manifest": «"agents/pilot"»`),
	Good:    northSea.Show(`"manifest": "agents/pilot/agent.mjs"`),
}

var unlisted = &rules.Rule{
	Code: "CAT006", Name: "file-not-in-registry", Severity: rules.Warning, Spec: chapter,
	Summary: "A catalog has a schema, a list, an agent or a selection module that its registry does not name.",
	Help:    "Add an entry, or delete the file.",
	Why:     "Whatever loads the catalog by its registry does not see the file. Only the kinds of file that the registry's shape has a place for are looked for, and none that git ignores or the config excludes.",
	Bad:     northSea.Edit(`"shared": [{ "file": "_lists/sea-ports.mjs", "name": "seaPorts" }],`, `«"shared"»: [],`),
	Good:    northSea.Show(`"shared": [{ "file": "_lists/sea-ports.mjs", "name": "seaPorts" }],`),
}

var badSpec = &rules.Rule{
	Code: "CAT007", Name: "bad-schema-spec", Severity: rules.Error, Spec: chapter,
	Summary: "A registry's `schemaSpec` is missing, or is not a version of the specification.",
	Help:    "Write the version that the catalog follows, such as `4.3.0`.",
	Why:     "It decides how the catalog is loaded. 2.0.0, 3.0.0 and any 4.x.y pass, although `flowmcp validate-catalog` knows only the first two.",
	Bad:     northSea.Edit(specLine, `"schemaSpec": «"4.x"»,`),
	Good:    northSea.Show(specLine),
}

var malformed = &rules.Rule{
	Code: "CAT901", Name: "malformed-registry", Severity: rules.Error, Spec: chapter,
	Summary: "A registry, or a field of it, has the wrong type.",
	Help:    "Write the type that the message names.",
	Why:     "A reader of the registry fails on it, or misreads it.",
	Bad:     northSea.Edit(`"hasHandlers": false`, `"hasHandlers": «"no"»`),
	Good:    northSea.Show(`"hasHandlers": false`),
}

var incomplete = &rules.Rule{
	Code: "CAT902", Name: "incomplete-registry", Severity: rules.Warning, Spec: chapter,
	Summary: "A registry lacks a field that the specification requires, or its `version` is not a semantic version.",
	Help:    "Add the field; an array may be empty.",
	Why:     "FlowMCP does not check these. The shapes of the specification's example for version 4 and of the public catalog have no such fields, and need none.",
	Bad:     northSea.Edit(`{ "file": "_lists/sea-ports.mjs", "name": "seaPorts" }`, `«{» "file": "_lists/sea-ports.mjs" }`),
	Good:    northSea.Show(`{ "file": "_lists/sea-ports.mjs", "name": "seaPorts" }`),
}

var selectionNotFound = &rules.Rule{
	Code: "CAT903", Name: "listed-selection-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "A registry names a selection's file that does not exist.",
	Help:    "Correct the path, or remove the entry.",
	Why:     "The selection cannot be loaded." + pathRules,
	Bad:     withSelection.Edit(specLine, specLine+"\n"+`"selections": [{ "file": «"selections/coast.mjs"» }],`),
	Good:    withSelection.Edit(specLine, specLine+"\n"+`"selections": [{ "file": "selections/coast/port-call.mjs" }],`),
}

var staleEntry = &rules.Rule{
	Code: "CAT904", Name: "stale-registry-entry", Severity: rules.Warning, Spec: chapter,
	Summary: "A file and its entry in the registry disagree.",
	Help:    "Update the entry.",
	Why: "Readers of the registry trust it without opening the file, so a key that is missing there is never asked for. It compares a schema's " +
		"`namespace`, `requiredServerParams`, `hasHandlers` and `sharedLists`, and the `name` of a list or an agent. In the examples, the entry has no server parameters.",
	Bad:  listedSchema.Edit("requiredServerParams: [],", "requiredServerParams: «[» 'TIDEWATCH_KEY' ],"),
	Good: listedSchema.Show("requiredServerParams: [],"),
}

var staleHash = &rules.Rule{
	Code: "CAT905", Name: "stale-content-hash", Severity: rules.Warning, Spec: chapter,
	Summary: "A registry's `contentHash` is not the hash of the files that it lists.",
	Help:    "Review what changed, then write the hash that the message gives.",
	Why:     "The hash says that the catalog was validated as it is. It is SHA-256 over `path:text` and a line feed for each file, in the byte order of the paths. The examples list no file.",
	Bad:     emptyCatalog.Edit("HASH", `"contentHash": «"sha256:0000"»,`),
	Good:    emptyCatalog.Edit("HASH", `"contentHash": "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",`),
}

var staleListIndex = &rules.Rule{
	Code: "LST905", Name: "stale-list-registry", Severity: rules.Info, Spec: spec.Schemas + "03-shared-lists.md",
	Summary: "`_lists/_registry.json` does not match the lists beside it.",
	Help:    "Give each list one entry, with its file, name, version and number of entries.",
	Why:     "The specification requires the two to agree; FlowMCP loads lists without this file. Its `hash` is not checked, as the specification does not say how a list is serialized.",
	Bad:     listIndex.Edit(`"version": "1.0.0"`, `"version": «"0.9.0"»`),
	Good:    listIndex.Show(`"version": "1.0.0"`),
}

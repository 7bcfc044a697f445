package listfile

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter         = spec.Schemas + "03-shared-lists.md"
	securityChapter = spec.Schemas + "05-security.md"

	nameLine     = "name: 'seaPorts',"
	slugField    = "{ key: 'slug', type: 'string', description: 'The name in a URL.' },"
	firstEntry   = "{ slug: 'cuxhaven', berths: 12 },"
	noDependency = "dependsOn: []"
	inListFolder = " Other lists are looked for only beside a list in `_lists/` or `_shared/`."
	onlyData     = "A list is imported to be read, so any code in it runs, and FlowMCP's scanner does not look at lists."
)

var (
	ports    = sample.List
	withCode = ports.Changed("export", "CODE\nexport")
	goodData = ports.Edit(firstEntry, "{ slug: 'a function => of ${tides}', berths: 12 },")
)

// listNamed is another list, which depends on the given one, if any.
func listNamed(name, dependsOn string) sample.File {
	f := ports.Changed("seaPorts", name)
	f.Path = "_lists/" + name + ".mjs"
	if dependsOn != "" {
		f = f.Changed(noDependency, dependingOn("'"+dependsOn+"'"))
	}
	return f
}

func dependingOn(ref string) string { return "dependsOn: [ { ref: " + ref + ", version: '1.0.0' } ]" }

// withEmpty moves the items of an array to another key, for an example that shows it empty.
func withEmpty(key string) sample.File { return ports.Changed(key+": [", "EMPTY\nformer: [") }

var noList = &rules.Rule{
	Code: "LST001", Name: "no-list-export", Severity: rules.Error, Spec: chapter,
	Summary: "A list's file does not export `list`, as an object with `meta`.",
	Help:    "Write export const list = { meta, entries }.",
	Why:     "Every schema that declares the list fails to load. Each module in a catalog's `_lists/` is taken for a list, unless its name starts with `_`.",
	Bad:     ports.Edit("export const list = {", "export const «seaPorts» = {"),
	Good:    ports.Show("export const list = {"),
}

var badName = &rules.Rule{
	Code: "LST002", Name: "bad-list-name", Severity: rules.Error, Spec: chapter,
	Summary: "A list's `meta.name` is missing, is not in camel case, or is another list's.",
	Help:    "Give the list a name of its own, such as `seaPorts`.",
	Why:     "Handlers and placeholders reach the list by this name." + inListFolder,
	Bad:     ports.Edit(nameLine, "name: «'sea-ports'»,"),
	Good:    ports.Show(nameLine),
}

var badVersion = &rules.Rule{
	Code: "LST003", Name: "bad-list-meta-version", Severity: rules.Error, Spec: chapter,
	Summary: "A list's `meta.version` is missing, or is not a semantic version.",
	Help:    "Write three numbers, and the same in each schema that declares the list.",
	Why:     "FlowMCP loads a schema only if it asks for exactly this version.",
	Bad:     ports.Edit("version: '1.0.0',", "version: «'1.0'»,"),
	Good:    ports.Edit("version: '1.0.0',", "version: '1.1.0-beta.1',"),
}

var noFields = &rules.Rule{
	Code: "LST004", Name: "no-list-fields", Severity: rules.Error, Spec: chapter,
	Summary: "A list's `meta.fields` is missing, is empty, or is not an array of objects.",
	Help:    "Declare each field of the entries as { key, type, description }.",
	Why:     "Without them, neither the entries nor a schema's placeholders and filters can be checked.",
	Bad:     withEmpty("fields").Edit("EMPTY", "fields: «[»],"),
	Good:    ports.Show("fields: [\n            " + slugField),
}

var badField = &rules.Rule{
	Code: "LST005", Name: "bad-list-field", Severity: rules.Warning, Spec: chapter,
	Summary: "A list's field lacks a `key`, a valid `type` or a `description`, or is declared twice.",
	Help:    "Give it all three; the type is `string`, `number` or `boolean`.",
	Why:     "The values of a field without a valid type are not checked. FlowMCP loads such a list, and one of its own has no description, so this is a warning.",
	Bad:     ports.Edit(slugField, "{ key: 'slug', type: «'text'», description: 'The name in a URL.' },"),
	Good:    ports.Show(slugField),
}

var noEntries = &rules.Rule{
	Code: "LST006", Name: "no-list-entries", Severity: rules.Error, Spec: chapter,
	Summary: "A list's `entries` is missing, is empty, or is not an array of objects.",
	Help:    "Add an object for each entry.",
	Why:     "FlowMCP throws without `entries`, and an enum that is filled from an empty list accepts nothing.",
	Bad:     withEmpty("entries").Edit("EMPTY", "entries: «[»],"),
	Good:    ports.Show("entries: [\n        " + firstEntry),
}

var missingValue = &rules.Rule{
	Code: "LST007", Name: "missing-list-value", Severity: rules.Error, Spec: chapter,
	Summary: "A list's entry has no value for a field that is not optional.",
	Help:    "Add the value, or give the field `optional: true`.",
	Why:     "The entry drops out of every enum of that field, and a handler reads `undefined`. `null` counts as no value. An entry's first missing field is reported.",
	Bad:     ports.Edit(firstEntry, "«{» berths: 12 },"),
	Good:    ports.Edit(firstEntry, "{ slug: 'cuxhaven' },"),
}

var wrongType = &rules.Rule{
	Code: "LST008", Name: "wrong-list-value-type", Severity: rules.Error, Spec: chapter,
	Summary: "A value in a list's entry is not of its field's type.",
	Help:    "Correct the value, or the field's `type`.",
	Why:     "Filters and handlers compare strictly, so `'12'` never matches `12`.",
	Bad:     ports.Edit(firstEntry, "{ slug: 'cuxhaven', berths: «'12'» },"),
	Good:    ports.Edit(firstEntry, "{ slug: 'cuxhaven', berths: null },"),
}

var unresolved = &rules.Rule{
	Code: "LST009", Name: "unresolved-list-dependency", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An item of a list's `dependsOn` is malformed, or no list has its name, its version and an entry that meets its condition.",
	Help:    "Write { ref, version } with the name and the version of a list in the same folder.",
	Why:     "The list rests on data that is not there." + inListFolder,
	Bad:     ports.Beside(listNamed("coasts", "")).Edit(noDependency, dependingOn("«'coast'»")),
	Good:    ports.Beside(listNamed("coasts", "")).Edit(noDependency, dependingOn("'coasts'")),
}

var cycle = &rules.Rule{
	Code: "LST010", Name: "list-dependency-cycle", Severity: rules.Error, Spec: chapter,
	Summary: "A list depends on itself, directly or through others.",
	Help:    "Remove one dependency of the cycle.",
	Why:     "No list of a cycle can be resolved before the others. In the bad example, `coasts` depends on `seaPorts`.",
	Bad:     ports.Beside(listNamed("coasts", "seaPorts").Changed("'seaPorts'", "«'seaPorts'»")).Edit(noDependency, dependingOn("«'coasts'»")),
	Good:    ports.Beside(listNamed("coasts", "")).Edit(noDependency, dependingOn("'coasts'")),
}

var withChain = ports.Beside(listNamed("coasts", "seas"), listNamed("seas", "oceans"), listNamed("oceans", ""))

var tooDeep = &rules.Rule{
	Code: "LST011", Name: "list-dependency-too-deep", Severity: rules.Error, Spec: chapter,
	Summary: "A chain of dependencies has more than three lists.",
	Help:    "Depend on a list further up the chain, or merge two.",
	Why:     "The specification allows three levels. In the examples, `coasts` depends on `seas`, and `seas` on `oceans`.",
	Bad:     withChain.Edit(noDependency, dependingOn("«'coasts'»")),
	Good:    withChain.Edit(noDependency, dependingOn("'seas'")),
}

var otherExport = &rules.Rule{
	Code: "LST901", Name: "extra-list-export", Severity: rules.Info, Spec: chapter,
	Summary: "A list's file exports more than `list`.",
	Help:    "Remove the export, or move a second list to a file of its own.",
	Why:     "The specification allows one export, and FlowMCP ignores any other.",
	Bad:     withCode.Edit("CODE", "export const «country» = 'DE'"),
	Good:    withCode.Edit("CODE", "const country = 'DE'"),
}

var otherFileName = &rules.Rule{
	Code: "LST902", Name: "list-file-name-mismatch", Severity: rules.Warning, Spec: chapter,
	Summary: "A list's file is not named after the list.",
	Help:    "Rename one of the two, so that `seaPorts` is in `sea-ports.mjs`.",
	Why:     "FlowMCP finds the file by a schema's `ref`, and then hands the list over under `meta.name`. If the two differ, no one name does both.",
	Bad:     ports.Edit(nameLine, "name: «'harbours'»,"),
	Good:    ports.Show(nameLine),
}

var undeclaredField = &rules.Rule{
	Code: "LST903", Name: "undeclared-list-field", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A list's entry has a key that is not in `meta.fields`.",
	Help:    "Correct the key, or declare the field.",
	Why:     "A typo in an optional field otherwise passes, and the entry drops out of that field's enums and filters.",
	Bad:     ports.Edit(firstEntry, "{ slug: 'cuxhaven', «berth»: 12 },"),
	Good:    ports.Show(firstEntry),
}

var noDescription = &rules.Rule{
	Code: "LST904", Name: "no-list-description", Severity: rules.Info, Spec: chapter,
	Summary: "A list has no `meta.description`.",
	Help:    "Say what the list holds.",
	Why:     "The specification requires it, and FlowMCP loads a list without it.",
	Bad:     ports.Edit("description: 'Ports on the North Sea.',", "description: «''»,"),
	Good:    ports.Show("description: 'Ports on the North Sea.',"),
}

var code = &rules.Rule{
	Code: "SEC019", Name: "code-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file has a statement or a value that is code, not data.",
	Help:    "Write the values out.",
	Why:     onlyData + " Constants of plain data, spread and `Object.freeze` are accepted.",
	Bad:     ports.Edit(firstEntry, "{ slug: «'Cuxhaven'.toLowerCase()», berths: 12 },"),
	Good:    ports.Show(firstEntry),
}

var function = &rules.Rule{
	Code: "SEC200", Name: "function-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file defines a function or a class.",
	Help:    "Write the values out, and move the logic to a schema's handler.",
	Why:     onlyData + " A word in a string, a comment or a key is not code.",
	Bad:     withCode.Edit("CODE", "«function» slugOf( name ) { return name }"),
	Good:    goodData,
}

var arrow = &rules.Rule{
	Code: "SEC201", Name: "arrow-function-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file has an arrow function.",
	Help:    "Write the values out, and move the logic to a schema's handler.",
	Why:     onlyData,
	Bad:     withCode.Edit("CODE", "const slugOf = ( name ) «=>» name"),
	Good:    goodData,
}

var async = &rules.Rule{
	Code: "SEC202", Name: "async-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file uses `async` or `await`.",
	Help:    "Write the values out.",
	Why:     onlyData,
	Bad:     withCode.Edit("CODE", "const berths = «await» 12"),
	Good:    withCode.Edit("CODE", "const modes = { async: true, await: false }"),
}

var template = &rules.Rule{
	Code: "SEC203", Name: "template-expression-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file has a template with `${…}`.",
	Help:    "Write the text out.",
	Why:     onlyData + " A template without an expression is a plain string.",
	Bad:     ports.Edit(firstEntry, "{ slug: `pier-«${» 1 }`, berths: 12 },"),
	Good:    ports.Edit(firstEntry, "{ slug: `pier-1`, berths: 12 },"),
}

var runtimeName = &rules.Rule{
	Code: "SEC204", Name: "runtime-access-in-list", Severity: rules.Error, Spec: securityChapter,
	Summary: "A list's file imports a module, or uses a global such as `process`, `fetch` or `Date`.",
	Help:    "Write the values out.",
	Why:     onlyData + " This covers all that SEC001 to SEC016 forbid in a schema.",
	Bad:     ports.Edit(firstEntry, "{ slug: «process».env.HOME_PORT, berths: 12 },"),
	Good:    ports.Edit(firstEntry, "{ slug: 'process.env', berths: 12 },"),
}

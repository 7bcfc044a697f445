package lists

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter = spec.Schemas + "03-shared-lists.md"

	declaration = "sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ],"
	use         = "primitive: 'enum({{seaPorts:slug}})'"
	needsLists  = " It is checked only where there are lists, in the nearest `_lists/` or `_shared/` above the schema."
)

var (
	withList        = sample.Schema.Changed("requiredServerParams: [],", declaration).Changed("primitive: 'string()'", use).Beside(sample.List)
	goodDeclaration = withList.Show(declaration)
	goodUse         = withList.Show(use)
)

func declared(entry string) rules.Example {
	return withList.Edit(declaration, "sharedLists: [ "+entry+" ],")
}

var malformed = &rules.Rule{
	Code: "VAL024", Name: "malformed-shared-lists", Severity: rules.Error, Spec: chapter,
	Summary: "`sharedLists` is not an array of objects.",
	Help:    "Declare each list as { ref, version }.",
	Why:     "FlowMCP rejects the schema.",
	Bad:     declared("«'seaPorts'»"),
	Good:    goodDeclaration,
}

var outsideEnum = &rules.Rule{
	Code: "VAL047", Name: "list-outside-enum", Severity: rules.Error, Spec: chapter,
	Summary: "A `{{list:field}}` is outside `enum(…)`.",
	Help:    "Use it as the values of an enum, or read the list in a handler.",
	Why:     "FlowMCP fills it nowhere else: not in another primitive, an option or a parameter's value.",
	Bad:     withList.Edit(use, "primitive: 'string(«{{seaPorts:slug}}»)'"),
	Good:    goodUse,
}

var undeclared = &rules.Rule{
	Code: "VAL048", Name: "undeclared-list", Severity: rules.Error, Spec: chapter,
	Summary: "An enum uses a list that is not in `sharedLists`.",
	Help:    "Add the list to `sharedLists`, with its version.",
	Why:     "The placeholder stays as it is, and becomes the enum's only value.",
	Bad:     withList.Edit(use, "primitive: 'enum(«{{riverPorts:slug}}»)'"),
	Good:    goodUse,
}

var unknownField = &rules.Rule{
	Code: "VAL049", Name: "unknown-list-field", Severity: rules.Error, Spec: chapter,
	Summary: "An enum uses a field that its shared list does not have.",
	Help:    "Use one of the keys in the list's `meta.fields`.",
	Why:     "The enum ends up with no values." + needsLists,
	Bad:     withList.Edit(use, "primitive: 'enum(«{{seaPorts:code}}»)'"),
	Good:    goodUse,
}

var badRef = &rules.Rule{
	Code: "VAL070", Name: "missing-list-ref", Severity: rules.Error, Spec: chapter,
	Summary: "An entry of `sharedLists` has no `ref` string.",
	Help:    "Set `ref` to the list's name.",
	Why:     "FlowMCP rejects the schema. Some examples in the specification write `name`, which does not load.",
	Bad:     declared("«{» name: 'seaPorts', version: '1.0.0' }"),
	Good:    goodDeclaration,
}

var badVersion = &rules.Rule{
	Code: "VAL071", Name: "bad-list-version", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "An entry of `sharedLists` has no `version` of three numbers.",
	Help:    "Write the list's exact version.",
	Why:     "FlowMCP compares it with the list's as text, so a range never matches. The fix normalizes other spellings of a version.",
	Bad:     declared("{ ref: 'seaPorts', version: «'v1.0'» }"),
	Good:    goodDeclaration,
}

var notFound = &rules.Rule{
	Code: "VAL072", Name: "list-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "A declared shared list has no file.",
	Help:    "Correct the `ref`, or add the list.",
	Why:     "FlowMCP looks for `seaPorts` in `sea-ports.mjs`, and throws without it." + needsLists,
	Bad:     declared("{ ref: «'seaPort'», version: '1.0.0' }"),
	Good:    goodDeclaration,
}

var otherVersion = &rules.Rule{
	Code: "VAL073", Name: "list-version-mismatch", Severity: rules.Error, Spec: chapter,
	Summary: "A schema asks for another version of a shared list than the one that is there.",
	Help:    "Check the schema against the current list, then write that version.",
	Why:     "FlowMCP throws unless the two are equal." + needsLists,
	Bad:     declared("{ ref: 'seaPorts', version: «'2.0.0'» }"),
	Good:    goodDeclaration,
}

var badFilter = &rules.Rule{
	Code: "VAL074", Name: "bad-list-filter", Severity: rules.Error, Spec: chapter,
	Summary: "A shared list's `filter` has no `key` that is a field of the list, or an `in` that is not an array.",
	Help:    "Set `key` to the field to filter by.",
	Why:     "Such a filter keeps no entry, or makes loading throw.",
	Bad:     declared("{ ref: 'seaPorts', version: '1.0.0', filter: «{» field: 'slug', exists: true } }"),
	Good:    declared("{ ref: 'seaPorts', version: '1.0.0', filter: { key: 'slug', exists: true } }"),
}

var unused = &rules.Rule{
	Code: "VAL075", Name: "unused-list", Severity: rules.Info, Spec: chapter,
	Summary: "A declared shared list is used by no parameter and no handler.",
	Help:    "Remove it from `sharedLists`.",
	Why:     "The schema fails to load whenever that list's version changes, although it does not use the list. Code that passes `sharedLists` on whole counts as using every list.",
	Bad:     sample.InMain("sharedLists: [ { ref: «'seaPorts'», version: '1.0.0' } ],"),
	Good:    goodUse,
}

var copied = &rules.Rule{
	Code: "VAL906", Name: "enum-copies-list", Severity: rules.Info, Spec: spec.Schemas + "02-parameters.md",
	Summary: "An enum has exactly the values of a shared list's field.",
	Help:    "Keep the values in step with the list, or take a string() and look it up in `sharedLists` in a handler.",
	Why: "The copy is not updated when the list changes. The specification asks for `enum({{list:field}})` instead, under VAL107, but FlowMCP does not fill that in the input schema " +
		"of an MCP tool, which then rejects every real value. So the copy is the form that works, and this is a note. Enums of one or two values are skipped." + needsLists,
	Bad: withList.Edit(use, "primitive: «'enum(cuxhaven,delfzijl,helgoland)'»"),
	Good: sample.File{
		Path: withList.Path, With: withList.With,
		Text: withList.Changed(use, "primitive: 'string()'").Text + "GAP",
	}.Edit("GAP", `export const handlers = ( { sharedLists } ) => ( { getTides: { preRequest: async ( { struct, payload } ) => {
    if( !sharedLists.seaPorts.some( ( { slug } ) => slug === payload.port ) ) { throw new Error( 'Unknown port.' ) }
    return { struct }
} } } )`),
}

// Unchecked is the note for a schema or an agent whose lists are not at hand.
var Unchecked = &rules.Rule{
	Code: "LST900", Name: "lists-not-checked", Severity: rules.Info, Spec: chapter,
	Summary: "A schema or an agent declares shared lists, and cannot load as there are none.",
	Help:    "Put the lists in `_lists/` beside `providers/`, or turn this note off if they are kept elsewhere.",
	Why: "FlowMCP takes lists from the nearest `_lists/` or `_shared/` above a schema, and fails to load the schema without them. They may be added " +
		"when the catalog is installed, so this is a note, and VAL072, VAL073 and VAL049 stay silent.",
	Bad:  sample.InMain("«sharedLists»: [ { ref: 'seaPorts', version: '1.0.0' } ],"),
	Good: goodDeclaration,
}

var noCondition = &rules.Rule{
	Code: "LST906", Name: "filter-without-condition", Severity: rules.Warning, Spec: chapter,
	Summary: "A shared list's `filter` has none of `exists`, `value` and `in`.",
	Help:    "Add the condition, or remove the filter.",
	Why:     "FlowMCP then keeps every entry, also those that the provider does not support.",
	Bad:     declared("{ ref: 'seaPorts', version: '1.0.0', filter: «{» key: 'berths', equals: 12 } }"),
	Good:    declared("{ ref: 'seaPorts', version: '1.0.0', filter: { key: 'berths', value: 12 } }"),
}

var withFactory = withList.Changed("export const main", "export const handlers = ( { sharedLists } ) => {\nCODE\nreturn {}\n}\nexport const main")

var frozen = &rules.Rule{
	Code: "SEC102", Name: "shared-list-changed", Severity: rules.Error, Spec: spec.Schemas + "05-security.md",
	Summary: "A handler changes a shared list.",
	Help:    "Change a copy, as in `[ ...list ].sort()`.",
	Why: "FlowMCP freezes the lists, so the change throws. This finds an assignment, or a call such as `sort` or `push`, on `sharedLists.name` " +
		"or on a constant that holds it. Such a call is also found through destructuring and the module's own functions.",
	Bad:  withFactory.Edit("CODE", "const ports = «sharedLists».seaPorts.reverse()"),
	Good: withFactory.Edit("CODE", "const ports = [ ...sharedLists.seaPorts ].reverse()"),
}

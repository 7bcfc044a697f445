package skills

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	selectionChapter = spec.Schemas + "17-selections.md"
	idChapter        = spec.Schemas + "16-id-schema.md"

	toolsLine = "tools: [ 'tidewatch/tool/getTides' ],"
	whereIDs  = " Ids are checked in a selection module and in a skill's `prefill`."
)

var (
	module    = sample.SelectionModule
	goodTools = module.Show(toolsLine)
)

func tool(id string) rules.Example { return module.Edit(toolsLine, "tools: [ «'"+id+"'» ],") }

var noSelectionTrigger = &rules.Rule{
	Code: "SEL001", Name: "missing-selection-trigger", Severity: rules.Error, Spec: selectionChapter,
	Summary: "A selection module's `whenToUse` is missing or blank.",
	Help:    "Say in which situation an agent should activate the selection.",
	Why:     "FlowMCP rejects the selection. The SEL rules but SEL903 are for a selection that is an `.mjs` file; a `selection.json` has the DEF rules.",
	Bad:     module.Edit("whenToUse: 'Use before a ship is due.',", "whenToUse: «''»,"),
	Good:    module.Show("whenToUse: 'Use before a ship is due.',"),
}

var noMembers = &rules.Rule{
	Code: "SEL002", Name: "empty-selection", Severity: rules.Error, Spec: selectionChapter,
	Summary: "A selection module has no tool, skill, resource or prompt.",
	Help:    "List at least one id.",
	Why:     "FlowMCP rejects the selection.",
	Bad:     module.Changed(toolsLine, "tools: [],").Edit("export const selection = {", "export const selection = «{»\n    // tools, skills, resources and prompts are all []"),
	Good:    goodTools,
}

var unresolvedID = &rules.Rule{
	Code: "SEL003", Name: "unresolved-id", Severity: rules.Error, Spec: selectionChapter, UnsafeFixable: true,
	Summary: "An id in a selection module names nothing in the catalog.",
	Help:    "Correct the id, or remove it.",
	Why: "The selection fails to load. Nothing is reported where the root has no `providers/`, where a schema of that namespace cannot be read, " +
		"or for an id that starts with another catalog's name.",
	Bad:  tool("tidewatch/tool/getTide"),
	Good: goodTools,
}

var inlineSkill = &rules.Rule{
	Code: "SEL004", Name: "inline-skill", Severity: rules.Info, Spec: selectionChapter,
	Summary: "A selection module has a skill written inline.",
	Help:    "Move it to a file in `skills/` if it is to be graded or shared.",
	Why:     "This is not a problem. The specification asks a validator to say so, and to apply the SKL rules to the skill.",
	Bad: module.Edit("skills: [],", "skills: [ «{»\n    name: 'tide-check', version: 'flowmcp/4.0.0', type: 'selection', description: 'Checks the tide.',\n"+
		"    whenToUse: 'Use before docking.', output: 'A time.', content: 'Find the next high water.'\n} ],"),
	Good: module.Beside(sample.ProviderSkill).Edit("skills: [],", "skills: [ 'tidewatch/skill/tide-report' ],"),
}

var malformedSelection = &rules.Rule{
	Code: "SEL901", Name: "malformed-selection", Severity: rules.Error, Spec: selectionChapter,
	Summary: "A selection module lacks its export or a required string, or a list in it is not an array.",
	Help:    "Export `selection` with `namespace`, `name`, `version` and `description`, and list ids in arrays.",
	Why:     "FlowMCP rejects the selection, under the codes SEL000 and STRUCT. `skills` may also be an object of names and files.",
	Bad:     module.Edit("description: 'What a port call needs.',", "description: «''»,"),
	Good:    module.Show("description: 'What a port call needs.',"),
}

var selectionVersion = &rules.Rule{
	Code: "SEL902", Name: "bad-selection-version", Severity: rules.Warning, Spec: selectionChapter, Fixable: true,
	Summary: "A selection module's `version` is not 'flowmcp/4.0.0'.",
	Help:    "Write 'flowmcp/4.0.0'.",
	Why:     "FlowMCP accepts any text, so this is a warning. The fix normalizes other spellings of 4.0.0.",
	Bad:     module.Edit(versionLine, "version: «'4.0.0'»,"),
	Good:    module.Show(versionLine),
}

var slashRule = &rules.Rule{
	Code: "VAL110", Name: "bare-name-in-selection", Severity: rules.Error, Spec: selectionChapter,
	Summary: "A selection module lists a tool, a resource or a prompt by its bare name, or has a slash in its own `name` or `namespace`.",
	Help:    "Write the whole id, as namespace/type/name. In the selection's own name, use a hyphen.",
	Why: "FlowMCP rejects the selection. A skill may be listed by its id, as the specification shows, or by its name, as FlowMCP wants; " +
		"only the key of a skill that the selection defines must have no slash.",
	Bad:  tool("getTides"),
	Good: goodTools,
}

var noSeparator = &rules.Rule{
	Code: "ID001", Name: "id-without-slash", Severity: rules.Warning, Spec: idChapter,
	Summary: "An id has no slash.",
	Help:    "Write it as namespace/type/name.",
	Why:     "A bare name does not identify its namespace. FlowMCP lets one pass in a skill's `prefill`, so this is a warning. In a selection module it is the error VAL110.",
	Bad:     skill.Edit(outputLine, "prefill: [ { tool: «'getTides'», params: { port: '{{input:port}}' } } ],\n"+outputLine),
	Good:    skill.Edit(outputLine, "prefill: [ { tool: 'tidewatch/tool/getTides', params: { port: '{{input:port}}' } } ],\n"+outputLine),
}

var badIDNamespace = &rules.Rule{
	Code: "ID002", Name: "bad-id-namespace", Severity: rules.Error, Spec: idChapter,
	Summary: "An id's namespace is not lower-case letters, digits and hyphens.",
	Help:    "Write the name of the provider's folder.",
	Why:     "No schema can have such a namespace." + whereIDs,
	Bad:     tool("TideWatch/tool/getTides"),
	Good:    goodTools,
}

var badIDType = &rules.Rule{
	Code: "ID003", Name: "bad-id-type", Severity: rules.Error, Spec: idChapter,
	Summary: "An id's type is unknown, or is not that of the list that contains it.",
	Help:    "Write tool, resource, prompt or skill, in the singular.",
	Why:     "The id resolves to nothing." + whereIDs,
	Bad:     tool("tidewatch/tools/getTides"),
	Good:    goodTools,
}

var noIDName = &rules.Rule{
	Code: "ID004", Name: "id-without-name", Severity: rules.Error, Spec: idChapter,
	Summary: "An id does not end in exactly one name.",
	Help:    "Write one name after the type, and one id for each tool.",
	Why:     "There is no id for all of a namespace's tools." + whereIDs,
	Bad:     tool("tidewatch/tool/"),
	Good:    goodTools,
}

var shortID = &rules.Rule{
	Code: "ID005", Name: "short-id", Severity: rules.Error, Spec: idChapter, Fixable: true,
	Summary: "An id has the short form namespace/name.",
	Help:    "Put the type between the two.",
	Why:     "Since version 4 the type is never inferred; with one slash, an id names a schema's file. This covers ID006 too. The fix adds the type of the list." + whereIDs,
	Bad:     tool("tidewatch/getTides"),
	Good:    goodTools,
}

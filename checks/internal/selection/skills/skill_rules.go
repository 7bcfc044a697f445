package skills

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter            = spec.Schemas + "14-skills.md"
	placeholderChapter = spec.Schemas + "02-parameters.md"

	nameLine     = "name: 'tide-report',"
	versionLine  = "version: 'flowmcp/4.0.0',"
	aboutLine    = "description: 'Reports the tides at one port.',"
	triggerLine  = "whenToUse: 'Use when asked about high water.',"
	requiresLine = "requires: { tools: [ 'getTides' ], resources: [] },"
	inputLine    = "input: [ { key: 'port', type: 'string', description: 'The name of the port.', required: true } ],"
	outputLine   = "output: 'A table of times and heights.',"
	contentLine  = "content: 'Call {{tool:getTides}} for {{input:port}}.'"

	reach = " A provider's skill reaches every schema of its namespace, a selection's skill its members, and `namespace/name` that namespace. " +
		"Nothing is reported for a snapshot, or where a schema cannot be read."
)

var (
	skill        = sample.ProviderSkill
	goodInput    = skill.Show(inputLine)
	goodContent  = skill.Show(contentLine)
	goodRequires = skill.Show(requiresLine)
	readsPorts   = skill.Changed("Call", "Read {{resource:ports}}. Call").Edit(requiresLine, "requires: { tools: [ 'getTides' ], resources: [ 'ports' ] },")
	withPeer     = skill.Beside(peer("gauge-list", "List the gauges."), peer("day-plan", "Follow {{skill:gauge-list}}."))
	goodPeer     = withPeer.Edit(contentLine, "content: 'Follow {{skill:gauge-list}}, then call {{tool:getTides}}.'")
)

func peer(name, content string) sample.File {
	return sample.File{Path: "providers/tidewatch/skills/" + name + ".mjs", Text: skill.Changed("tide-report", name).Changed("Call", content+" Call").Text}
}

func inputWith(old, text string) rules.Example {
	return skill.Edit(inputLine, strings.Replace(inputLine, old, text, 1))
}

func content(text string) rules.Example { return skill.Edit(contentLine, "content: '"+text+"'") }

var noSkill = &rules.Rule{
	Code: "SKL001", Name: "missing-skill-export", Severity: rules.Error, Spec: chapter,
	Summary: "A module in a skill's location does not export a `skill` object.",
	Help:    "Export the skill as `skill`.",
	Why:     "FlowMCP reads a skill from that named export, and never from a default export.",
	Bad:     skill.Edit("export const skill = {", "export const «tideReport» = {"),
	Good:    skill.Show("export const skill = {"),
}

var badName = &rules.Rule{
	Code: "SKL002", Name: "bad-skill-name", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `name` is missing, or is not at most 64 lower-case letters, digits and hyphens.",
	Help:    "Write it in kebab-case, starting with a letter.",
	Why:     "It becomes the name of an MCP prompt, and FlowMCP rejects any other.",
	Bad:     skill.Edit(nameLine, "name: «'tideReport'»,"),
	Good:    skill.Show(nameLine),
}

var otherName = &rules.Rule{
	Code: "SKL003", Name: "skill-name-mismatch", Severity: rules.Warning, Spec: chapter,
	Summary: "A skill's `name` is not the one that it is registered under.",
	Help:    "Give the skill and its file, or its key in a selection, the same name.",
	Why:     "A provider's skill is registered by its file's name, and one in a selection's `skills` object by its key. FlowMCP does not check this, so it is a warning.",
	Bad:     skill.Edit(nameLine, "name: «'tide-summary'»,"),
	Good:    skill.Show(nameLine),
}

var badVersion = &rules.Rule{
	Code: "SKL004", Name: "bad-skill-version", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A skill's `version` is not 'flowmcp/4.0.0'.",
	Help:    "Write 'flowmcp/4.0.0'; it is the format's version, not the skill's.",
	Why:     "FlowMCP rejects any other, including the old 'flowmcp-skill/1.0.0' that the specification still accepts. The fix normalizes other spellings of 4.0.0.",
	Bad:     skill.Edit(versionLine, "version: «'4.0.0'»,"),
	Good:    skill.Show(versionLine),
}

var unknownTool = &rules.Rule{
	Code: "SKL005", Name: "unknown-required-tool", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A skill requires a tool that does not exist.",
	Help:    "Correct the name, or remove it from `requires.tools`.",
	Why:     "FlowMCP rejects the skill. The tools in `prefill` count too." + reach,
	Bad:     skill.Edit(requiresLine, "requires: { tools: [ 'getTides', «'getWaves'» ] },"),
	Good:    goodRequires,
}

var unknownResource = &rules.Rule{
	Code: "SKL006", Name: "unknown-required-resource", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A skill requires or uses a resource that does not exist.",
	Help:    "Correct the name, or remove it.",
	Why:     "FlowMCP rejects the skill." + reach,
	Bad:     skill.Edit(requiresLine, "requires: { tools: [ 'getTides' ], resources: [ «'port'» ] },"),
	Good:    readsPorts,
}

var badDescription = &rules.Rule{
	Code: "SKL007", Name: "bad-skill-description", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `description` is missing, is not a string, or is longer than 1,024 characters.",
	Help:    "Say in a sentence or two what the skill does, and keep the steps in `content`.",
	Why:     "It is shown in the list of prompts, and FlowMCP rejects the skill.",
	Bad:     skill.Edit(aboutLine, "description: «[» 'Reports the tides.' ],"),
	Good:    skill.Show(aboutLine),
}

var unknownInput = &rules.Rule{
	Code: "SKL008", Name: "unknown-input", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An `{{input:key}}` names no entry of the skill's `input`.",
	Help:    "Correct the key, or add the input.",
	Why:     "Nobody is asked for the value, and FlowMCP rejects the skill.",
	Bad:     content("Call {{tool:getTides}} for «{{input:harbour}}»."),
	Good:    goodContent,
}

var badValues = &rules.Rule{
	Code: "SKL009", Name: "bad-input-values", Severity: rules.Error, Spec: chapter,
	Summary: "An enum input has no `values`, or another input has them.",
	Help:    "Give `values` to each enum input, and to no other.",
	Why:     "An enum without values cannot be answered, and values on another type restrict nothing.",
	Bad:     inputWith("{ key: 'port', type: 'string'", "«{» key: 'port', type: 'enum'"),
	Good:    inputWith("'string'", "'enum', values: [ 'cuxhaven', 'emden' ]"),
}

var noContent = &rules.Rule{
	Code: "SKL010", Name: "missing-skill-content", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `content` is missing or blank.",
	Help:    "Write the steps that an agent is to follow.",
	Why:     "FlowMCP rejects the skill. The text may be in a top-level constant of any name.",
	Bad:     skill.Edit(contentLine, "content: «''»"),
	Good:    goodContent,
}

var noOutput = &rules.Rule{
	Code: "SKL011", Name: "missing-skill-output", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `output` is missing, blank or not a string.",
	Help:    "Say in a sentence what the skill produces.",
	Why:     "Unlike a tool's, it is prose, not a schema. FlowMCP rejects the skill without it.",
	Bad:     skill.Edit(outputLine, "output: «{» mimeType: 'text/plain' },"),
	Good:    skill.Show(outputLine),
}

var badInputKey = &rules.Rule{
	Code: "SKL012", Name: "bad-input-key", Severity: rules.Error, Spec: chapter,
	Summary: "An input's `key` is missing, or is not in camelCase.",
	Help:    "Use letters and digits, starting with a lower-case letter.",
	Why:     "The key names the prompt's argument, and its `{{input:key}}`.",
	Bad:     inputWith("'port'", "«'port_name'»"),
	Good:    goodInput,
}

var badInputType = &rules.Rule{
	Code: "SKL013", Name: "bad-input-type", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "An input's `type` is not string, number, boolean or enum.",
	Help:    "Use one of the four, without parentheses.",
	Why:     "FlowMCP rejects the skill. It prints this code for the skill's own `type`, which is SKL901 here. The fix corrects the letter case.",
	Bad:     inputWith("'string'", "«'String'»"),
	Good:    goodInput,
}

var badInputDescription = &rules.Rule{
	Code: "SKL014", Name: "missing-input-description", Severity: rules.Error, Spec: chapter,
	Summary: "An input's `description` is missing or blank.",
	Help:    "Say what the user is to give.",
	Why:     "A client shows it when it asks for the value, and FlowMCP rejects the skill without it.",
	Bad:     inputWith("'The name of the port.'", "«''»"),
	Good:    goodInput,
}

var badRequired = &rules.Rule{
	Code: "SKL015", Name: "bad-input-required", Severity: rules.Error, Spec: chapter,
	Summary: "An input's `required` is missing, or is not a boolean.",
	Help:    "Set it to true or false.",
	Why:     "It has no default, and FlowMCP rejects the skill without it.",
	Bad:     inputWith("true", "«'yes'»"),
	Good:    goodInput,
}

var noTrigger = &rules.Rule{
	Code: "SKL019", Name: "missing-skill-trigger", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `whenToUse` is missing or blank.",
	Help:    "Say in which situation an agent should load the skill.",
	Why:     "The specification requires the field and gives it no code; this is the one that FlowMCP prints.",
	Bad:     skill.Edit(triggerLine, "whenToUse: «' '»,"),
	Good:    skill.Show(triggerLine),
}

var unlistedTool = &rules.Rule{
	Code: "SKL020", Name: "unlisted-tool", Severity: rules.Warning, Spec: chapter,
	Summary: "A skill's content uses a tool that is not in `requires.tools`.",
	Help:    "Add the tool to `requires.tools`.",
	Why:     "A client reads that list to tell whether it can run the skill. Each tool is reported once.",
	Bad:     skill.Changed("tools: [ 'getTides' ]", "tools: []").Edit(contentLine, "content: 'Call «{{tool:getTides}}».' // and requires.tools is empty"),
	Good:    goodRequires,
}

var unlistedResource = &rules.Rule{
	Code: "SKL021", Name: "unlisted-resource", Severity: rules.Warning, Spec: chapter,
	Summary: "A skill's content uses a resource that is not in `requires.resources`.",
	Help:    "Add the resource to `requires.resources`.",
	Why:     "A client reads that list to tell whether it can run the skill. Each resource is reported once.",
	Bad:     content("Read «{{resource:ports}}», then call {{tool:getTides}}."),
	Good:    readsPorts,
}

var unknownSkill = &rules.Rule{
	Code: "SKL022", Name: "unknown-skill", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A `{{skill:name}}` names no skill of the same namespace or selection.",
	Help:    "Correct the name, or add the skill.",
	Why:     "FlowMCP rejects the skill. In a skill that a `selection.json` binds, this is SKC003.",
	Bad:     withPeer.Edit(contentLine, "content: 'Follow «{{skill:gauges}}», then call {{tool:getTides}}.'"),
	Good:    goodPeer,
}

var nestedSkill = &rules.Rule{
	Code: "SKL023", Name: "nested-skill-reference", Severity: rules.Warning, Spec: chapter,
	Summary: "A `{{skill:name}}` leads to a skill that has such a placeholder itself.",
	Help:    "Name one of the skills in plain text, which also links a selection's levels.",
	Why:     "The specification allows one level, which rules out cycles. FlowMCP does not check this, so it is a warning. In the examples `day-plan` has `{{skill:gauge-list}}`.",
	Bad:     withPeer.Edit(contentLine, "content: 'Follow «{{skill:day-plan}}», then call {{tool:getTides}}.'"),
	Good:    goodPeer,
}

var unusedTool = &rules.Rule{
	Code: "SKL024", Name: "unused-required-tool", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool in `requires.tools` has no `{{tool:…}}` in the skill's content.",
	Help:    "Use the placeholder where the tool is called, or remove the tool.",
	Why:     "The placeholder brings the tool's description and parameters into the text, which its plain name does not. A tool in `prefill` counts as used.",
	Bad:     skill.Changed("{{tool:getTides}}", "the API").Edit(requiresLine, "requires: { tools: [ «'getTides'» ] }, // and content has no placeholder"),
	Good:    goodContent,
}

var unusedResource = &rules.Rule{
	Code: "SKL025", Name: "unused-required-resource", Severity: rules.Warning, Spec: chapter,
	Summary: "A resource in `requires.resources` has no `{{resource:…}}` in the skill's content.",
	Help:    "Use the placeholder where the resource is read, or remove the resource.",
	Why:     "An agent is not told to read it.",
	Bad:     skill.Edit(requiresLine, "requires: { tools: [ 'getTides' ], resources: [ «'ports'» ] }, // and content has no placeholder"),
	Good:    goodRequires,
}

var badType = &rules.Rule{
	Code: "SKL901", Name: "bad-skill-type", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A skill's `type` is not namespace, selection or agent.",
	Help:    "Set `type` to what owns the skill.",
	Why:     "FlowMCP rejects the skill under SKL013, a code that the specification gives to an input's type. The fix corrects the letter case.",
	Bad:     skill.Edit("type: 'namespace',", "type: «'Namespace'»,"),
	Good:    skill.Show("type: 'namespace',"),
}

var malformed = &rules.Rule{
	Code: "SKL902", Name: "malformed-skill-field", Severity: rules.Error, Spec: chapter,
	Summary: "A skill's `requires`, `input` or `prefill` has the wrong shape.",
	Help:    "Write `requires` as an object of arrays, and `input` and `prefill` as arrays of objects.",
	Why:     "FlowMCP rejects the skill, or cannot run the prefill. Each of the three may be left out.",
	Bad:     skill.Edit(requiresLine, "requires: «[» 'getTides' ],"),
	Good:    goodRequires,
}

var emptyPlaceholder = &rules.Rule{
	Code: "PH001", Name: "empty-placeholder", Severity: rules.Error, Spec: placeholderChapter,
	Summary: "A placeholder in a skill has a type and no name.",
	Help:    "Write the name after the colon.",
	Why:     "The agent gets an error message in its place.",
	Bad:     content("Call «{{tool:}}» for {{input:port}}."),
	Good:    goodContent,
}

var unresolvedTool = &rules.Rule{
	Code: "PH002", Name: "unknown-tool-placeholder", Severity: rules.Error, Spec: placeholderChapter, UnsafeFixable: true,
	Summary: "A `{{tool:name}}` names a tool that does not exist.",
	Help:    "Correct the name.",
	Why:     "FlowMCP rejects the skill. Where `requires.tools` has the same name, that is reported instead, as SKL005." + reach,
	Bad:     content("Call «{{tool:getTide}}» for {{input:port}}."),
	Good:    content("Call {{tool:tidewatch/getTides:parameters}} for {{input:port}}."),
}

var badInputPlaceholder = &rules.Rule{
	Code: "PH003", Name: "malformed-input-placeholder", Severity: rules.Error, Spec: placeholderChapter,
	Summary: "The key in an `{{input:key}}` is not letters and digits.",
	Help:    "Write the key of one of the skill's inputs.",
	Why:     "No input can have such a key. A well-formed one that the skill lacks is SKL008.",
	Bad:     content("Call {{tool:getTides}} for «{{input:port name}}»."),
	Good:    goodContent,
}

var (
	seaSkill = sample.Skill("port-call", "L1", "Call {{tool:tidewatch/tool/getTides}}.").Changed("tools: []", "tools: [ 'tidewatch/tool/getTides' ]")
	// The definition's member is tidewatch.tides, which here has other tools.
	otherSchemas = []sample.File{
		sample.Schema.Changed("getTides", "getLevels"), {Path: "providers/tidewatch/tables.mjs", Text: sample.Schema.Text},
	}
)

var notOfMember = &rules.Rule{
	Code: "SKL903", Name: "tool-of-no-member", Severity: rules.Warning, Spec: chapter,
	Summary: "A selection's skill uses a tool or a resource of a schema that is not one of the selection's members.",
	Help:    "Add the schema to `members`, or use a member's tool.",
	Why: "An agent that loads the selection does not get that tool, and its schema has not passed the gate. " +
		"Each one is reported once, where it is first named. Nothing is reported for a snapshot, or where a member cannot be read.",
	Bad:  seaSkill.Beside(append(otherSchemas, sample.Definition)...).Edit("tools: [ 'tidewatch/tool/getTides' ]", "tools: [ «'tidewatch/tool/getTides'» ]"),
	Good: seaSkill.Beside(sample.Schema, sample.Definition).Show("tools: [ 'tidewatch/tool/getTides' ]"),
}

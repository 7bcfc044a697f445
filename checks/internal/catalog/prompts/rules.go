package prompts

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter = spec.Schemas + "12-prompt-architecture.md"

	modelLine       = "testedWith: 'example/navigator-1',"
	dependsOnLine   = "dependsOn: [ 'tidewatch/tool/getTides' ],"
	referencesLine  = "references: [],"
	contentLine     = "content: 'Call {{tool:tidewatch/getTides}} for {{input:port}}.'"
	contentFileLine = "contentFile: './prompts/about.mjs'"
	needsCatalog    = " It is looked up only where the catalog's `providers/` is at hand, and a provider's prompt reaches only its own namespace."
)

var (
	ofAgent     = sample.AgentPrompt
	inSchema    = sample.SchemaWithPrompt
	besideAbout = ofAgent.Beside(inSchema, sample.PromptContent)
	goodUse     = besideAbout.Edit(referencesLine, "references: [ 'tidewatch/prompt/about' ],")
)

var badName = &rules.Rule{
	Code: "PRM001", Name: "bad-prompt-name", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's `name` is missing, or is not in kebab case.",
	Help:    "Use lower-case letters, digits and hyphens, starting with a letter.",
	Why:     "FlowMCP rejects the prompt.",
	Bad:     ofAgent.Edit("name: 'arrival',", "name: «'arrivalTime'»,"),
	Good:    ofAgent.Edit("name: 'arrival',", "name: 'arrival-time',"),
}

var badVersion = &rules.Rule{
	Code: "PRM002", Name: "bad-prompt-version", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's `version` is not `flowmcp-prompt/1.0.0`.",
	Help:    "Write that version, which is the format's and not the prompt's.",
	Why:     "FlowMCP rejects any other, also the `flowmcp/4.0.0` of skills and agents.",
	Bad:     ofAgent.Edit("version: 'flowmcp-prompt/1.0.0',", "version: «'flowmcp/4.0.0'»,"),
	Good:    ofAgent.Show("version: 'flowmcp-prompt/1.0.0',"),
}

var badOwner = &rules.Rule{
	Code: "PRM003", Name: "bad-prompt-owner", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt does not name exactly one owner, the `namespace` or the `agent` that it lies in.",
	Help:    "Keep `namespace` in a provider's prompt, and `agent` in an agent's.",
	Why:     "The owner decides which fields the prompt needs, and what its references mean.",
	Bad:     ofAgent.Edit("agent: 'pilot',", "agent: 'pilot',\n«namespace»: 'tidewatch',"),
	Good:    ofAgent.Show("agent: 'pilot',"),
}

var misplacedModel = &rules.Rule{
	Code: "PRM004", Name: "misplaced-tested-with", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's prompt lacks `testedWith`, or a provider's has it.",
	Help:    "Name the model in an agent's prompt only.",
	Why:     "An agent's prompt is written for one model, and a provider's for any. FlowMCP rejects both mistakes.",
	Bad:     inSchema.Edit(referencesLine, referencesLine+"\n«testedWith»: 'example/navigator-1',"),
	Good:    ofAgent.Show(modelLine),
}

var badModel = &rules.Rule{
	Code: "PRM005", Name: "bad-tested-with", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's `testedWith` is not of the form vendor/model.",
	Help:    "Write the model's id as OpenRouter does.",
	Why:     "FlowMCP rejects the prompt.",
	Bad:     ofAgent.Edit(modelLine, "testedWith: «'navigator-1'»,"),
	Good:    ofAgent.Show(modelLine),
}

var unknownDependency = &rules.Rule{
	Code: "PRM006", Name: "unknown-prompt-dependency", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A prompt's `dependsOn` is missing, or has an item that is not a tool or resource of the catalog.",
	Help:    "List plain names in a provider's prompt, and whole ids in an agent's.",
	Why:     "The prompt teaches the use of something that cannot be called." + needsCatalog,
	Bad:     ofAgent.Edit(dependsOnLine, "dependsOn: [ «'tidewatch/tool/getTide'» ],"),
	Good:    ofAgent.Show(dependsOnLine),
}

var unknownReference = &rules.Rule{
	Code: "PRM007", Name: "unknown-prompt-reference", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An item of a prompt's `references` is not the whole id of a prompt of the catalog.",
	Help:    "Write namespace/prompt/name, or agent/prompt/name.",
	Why:     "The other prompt cannot be loaded along with this one." + needsCatalog,
	Bad:     besideAbout.Edit(referencesLine, "references: [ «'tidewatch/prompt/abuot'» ],"),
	Good:    goodUse,
}

var nestedReference = &rules.Rule{
	Code: "PRM008", Name: "nested-prompt-reference", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt refers to one that has references of its own.",
	Help:    "Refer to each prompt directly, and leave their `references` empty.",
	Why:     "The specification allows one level, which rules out cycles and bounds the text that is loaded. In the bad example, the prompt refers to itself.",
	Bad:     ofAgent.Edit(referencesLine, "references: [ «'pilot/prompt/arrival'» ],"),
	Good:    goodUse,
}

var unknownPlaceholder = &rules.Rule{
	Code: "PRM009", Name: "unresolved-prompt-placeholder", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A placeholder in a prompt's text names a tool, a resource or a prompt that does not exist.",
	Help:    "Correct the name; without a namespace it means the prompt's own provider or agent.",
	Why:     "The model is told to use something that it does not have. The older `[[namespace/tool/name]]` is checked too." + needsCatalog,
	Bad:     ofAgent.Edit(contentLine, "content: 'Call «{{tool:tidewatch/getTide}}» for {{input:port}}.'"),
	Good:    ofAgent.Show(contentLine),
}

var badContent = &rules.Rule{
	Code: "PRM010", Name: "bad-prompt-content", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt has no `content` where it needs one, or has it in a schema.",
	Help:    "Put the text in `content`; in a schema, name a `contentFile` instead.",
	Why:     "FlowMCP rejects the prompt. A provider's prompt in a file of its own may have `content`, as FlowMCP's example does.",
	Bad:     ofAgent.Edit(contentLine, "content: «''»"),
	Good:    ofAgent.Show(contentLine),
}

var badContentFile = &rules.Rule{
	Code: "PRM011", Name: "bad-content-file", Severity: rules.Error, Spec: chapter,
	Summary: "A schema's prompt has no `contentFile` that leads to an `.mjs` file, or an agent's prompt has one.",
	Help:    "Write the path from the schema's folder, such as `./prompts/about.mjs`.",
	Why:     "The prompt has no text, and fails to load.",
	Bad:     inSchema.Edit(contentFileLine, "contentFile: «'./about.mjs'»"),
	Good:    inSchema.Show(contentFileLine),
}

var noContentExport = &rules.Rule{
	Code: "PRM012", Name: "no-content-export", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's content file does not export `content`, as a string that is not blank.",
	Help:    "Write export const content = '…', and nothing else.",
	Why:     "FlowMCP reads no other export, and fails to load the prompt.",
	Bad:     sample.PromptContent.Whole("export const content = «''»"),
	Good:    sample.PromptContent.Whole("export const content = 'Start with {{tool:getTides}}.'"),
}

var noReferences = &rules.Rule{
	Code: "PRM013", Name: "no-prompt-references", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's `references` is missing, or is not an array of strings.",
	Help:    "Write `references: []` if it has none.",
	Why:     "The specification requires it. A provider's prompt in a file of its own may leave it out, as FlowMCP's example does.",
	Bad:     ofAgent.Edit(referencesLine, "references: «null»,"),
	Good:    ofAgent.Show(referencesLine),
}

var badDescription = &rules.Rule{
	Code: "PRM901", Name: "bad-prompt-description", Severity: rules.Error, Spec: chapter,
	Summary: "A prompt's `description` is missing, blank, or longer than 1,024 characters.",
	Help:    "Say in a sentence what the prompt teaches.",
	Why:     "Clients show it in their list of prompts, and FlowMCP rejects the prompt.",
	Bad:     ofAgent.Edit("description: 'How to choose an arrival time.',", "description: «''»,"),
	Good:    ofAgent.Show("description: 'How to choose an arrival time.',"),
}

var malformed = &rules.Rule{
	Code: "PRM902", Name: "malformed-prompts", Severity: rules.Error, Spec: chapter,
	Summary: "A schema's `prompts` is not an object of at most five prompts with keys in camel case.",
	Help:    "Write each prompt as an object, under a key such as `tideTables`.",
	Why:     "FlowMCP's validator of prompts rejects it.",
	Bad:     inSchema.Edit("about: {", "«'tide-tables'»: {"),
	Good:    inSchema.Edit("about: {", "tideTables: {"),
}

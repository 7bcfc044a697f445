package agents

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter      = spec.Schemas + "06-agents.md"
	testsChapter = spec.Schemas + "10-tests.md"

	toolsLine    = "tools: { 'tidewatch/tool/getTides': null },"
	versionLine  = "version: 'flowmcp/4.0.0',"
	firstTools   = "expectedTools: [ 'tidewatch/tool/getTides' ]"
	firstInput   = "input: 'When is high water in Cuxhaven?'"
	inlineTool   = "getBerths: { method: 'GET', path: '/berths', description: 'Free berths.' }"
	needsCatalog = " It is looked up where the agent is in `agents/`, beside the catalog's `providers/`."
)

var (
	pilot     = sample.Agent
	withFiles = pilot.Beside(
		sample.File{Path: "agents/pilot/prompts/about.mjs", Text: "export const content = 'The pilot reads tide tables.'\n"},
		sample.File{Path: "agents/pilot/notes.mjs", Text: "export const text = 'The pilot reads tide tables.'\n"},
		sample.File{Path: "agents/pilot/skills/tide-report.mjs", Text: sample.ProviderSkill.Changed("type: 'namespace'", "type: 'agent'").Text},
	)
	withTwoTools = pilot.Changed(toolsLine, "tools: { 'tidewatch/tool/getTides': null, "+inlineTool+" },")
	goodPrompts  = with(withFiles, "prompts: { about: { file: './prompts/about.mjs' } },")
	goodSkills   = with(withFiles, "skills: { 'tide-report': { file: './skills/tide-report.mjs' } },")
)

// with shows more fields of an agent.
func with(agent sample.File, fields string) rules.Example { return agent.Edit("maxRounds: 5,", fields) }

var badName = &rules.Rule{
	Code: "AGT001", Name: "bad-agent-name", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's `name` is missing, is not in kebab case, or is not its folder's.",
	Help:    "Give the agent and its folder one name, of lower-case letters, digits and hyphens.",
	Why:     "The registry and the agent's prompts refer to it by this name.",
	Bad:     pilot.Edit("name: 'pilot',", "name: «'harbour-pilot'»,"),
	Good:    pilot.Show("name: 'pilot',"),
}

var noDescription = &rules.Rule{
	Code: "AGT002", Name: "no-agent-description", Severity: rules.Error, Spec: chapter,
	Summary: "An agent has no `description`.",
	Help:    "Say in a sentence what the agent is for.",
	Why:     "People choose an agent by it.",
	Bad:     pilot.Edit("description: 'Plans when a ship can enter a port.',", "description: «''»,"),
	Good:    pilot.Show("description: 'Plans when a ship can enter a port.',"),
}

var badModel = &rules.Rule{
	Code: "AGT003", Name: "bad-agent-model", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's `model` is missing, or is not of the form vendor/model.",
	Help:    "Write the model's id as OpenRouter does.",
	Why:     "The part before the slash decides where a request is sent.",
	Bad:     pilot.Edit("model: 'example/navigator-1',", "model: «'navigator-1'»,"),
	Good:    pilot.Show("model: 'example/navigator-1',"),
}

var badVersion = &rules.Rule{
	Code: "AGT004", Name: "bad-agent-version", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's `version` is not `flowmcp/4.0.0`.",
	Help:    "Write that version, which is the format's and not the agent's.",
	Why:     "It says which rules the manifest follows. The deprecated `flowmcp/3.0.0` is the warning AGT901.",
	Bad:     pilot.Edit(versionLine, "version: «'4.0.0'»,"),
	Good:    pilot.Show(versionLine),
}

var noSystemPrompt = &rules.Rule{
	Code: "AGT005", Name: "no-system-prompt", Severity: rules.Error, Spec: chapter,
	Summary: "An agent has no `systemPrompt`.",
	Help:    "Describe the agent's role, and how it should answer.",
	Why:     "It is the only instruction that the model gets in every conversation.",
	Bad:     pilot.Edit("systemPrompt: 'You advise ship masters. Give every time in UTC.',", "systemPrompt: «''»,"),
	Good:    pilot.Show("systemPrompt: 'You advise ship masters. Give every time in UTC.',"),
}

var noTools = &rules.Rule{
	Code: "AGT006", Name: "no-agent-tools", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's `tools` is missing, is empty, or is not an object.",
	Help:    "Write each tool's id as a key, with the value `null`.",
	Why:     "The agent has nothing to call. An array of ids is accepted only in an agent of the old format.",
	Bad:     pilot.Edit(toolsLine, "tools: «[» 'tidewatch/tool/getTides' ],"),
	Good:    pilot.Show(toolsLine),
}

var badToolID = &rules.Rule{
	Code: "AGT007", Name: "unknown-agent-tool", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A key with a slash in an agent's `tools` is not the whole id of a tool of the catalog.",
	Help:    "Write namespace/tool/name.",
	Why:     "The agent cannot start without the tool." + needsCatalog,
	Bad:     pilot.Edit(toolsLine, "tools: { «'tidewatch/tool/getTide'»: null },"),
	Good:    pilot.Show(toolsLine),
}

var tooFewTests = &rules.Rule{
	Code: "AGT008", Name: "too-few-agent-tests", Severity: rules.Error, Spec: chapter,
	Summary: "An agent has fewer than three tests.",
	Help:    "Test a simple question, a hard one, and one that needs several providers.",
	Why:     "The tests are the only evidence that the model picks the right tools.",
	Bad:     pilot.Changed("tests: [", "TESTS\nformer: [").Edit("TESTS", "«tests»: [],"),
	Good:    pilot.Show(pilot.Text[strings.Index(pilot.Text, "tests: ["):strings.LastIndex(pilot.Text, "\n}")]),
}

var badPrompts = &rules.Rule{
	Code: "AGT013", Name: "bad-agent-prompts", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An entry of an agent's `prompts` is neither a `file` nor the id of a prompt of the catalog.",
	Help:    "Write name: { file }, or 'namespace/prompt/name': null.",
	Why:     "The prompt cannot be loaded. A whole prompt with `content` is accepted too, and gets the PRM rules.",
	Bad:     with(withFiles, "prompts: { about: «'./prompts/about.mjs'» },"),
	Good:    goodPrompts,
}

var badSkills = &rules.Rule{
	Code: "AGT014", Name: "bad-agent-skills", Severity: rules.Error, Spec: chapter,
	Summary: "An entry of an agent's `skills` has a slash in its key, or no `file`.",
	Help:    "Keep the skill in the agent's folder, and write name: { file }.",
	Why:     "An agent's skill is written for its model, so it cannot be borrowed from elsewhere.",
	Bad:     with(pilot, "skills: { «'tidewatch/skill/tide-report'»: null },"),
	Good:    goodSkills,
}

var badResources = &rules.Rule{
	Code: "AGT015", Name: "bad-agent-resources", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An entry of an agent's `resources` has no `source`, and is not the id of a resource of the catalog.",
	Help:    "Define the resource as a schema does, or write 'namespace/resource/name': null.",
	Why:     "The resource cannot be loaded. One whose `source` is a string gets the RES rules; the specification also shows `source: { type, path }`.",
	Bad:     with(pilot, "resources: { «charts»: { path: 'charts.db' } },"),
	Good:    with(pilot, "resources: { charts: { source: { type: 'sqlite', path: 'charts.db' } } },"),
}

var noFile = &rules.Rule{
	Code: "AGT016", Name: "agent-file-not-found", Severity: rules.Error, Spec: chapter,
	Summary: "The `file` of an agent's prompt or skill is not an `.mjs` file that exists.",
	Help:    "Write the path from the agent's folder.",
	Why:     "The agent cannot start without it. Upper and lower case must match, as they must on Linux.",
	Bad:     with(withFiles, "prompts: { about: { file: «'./about.mjs'» } },"),
	Good:    goodPrompts,
}

var noContent = &rules.Rule{
	Code: "AGT017", Name: "agent-prompt-without-content", Severity: rules.Error, Spec: chapter,
	Summary: "The file of an agent's prompt exports no `content`.",
	Help:    "Write export const content = '…' in it.",
	Why:     "The prompt has no text. A file that exports a whole `prompt` is accepted too, as in FlowMCP's example. In the bad example, the file exports `text`.",
	Bad:     with(withFiles, "prompts: { notes: { file: «'./notes.mjs'» } },"),
	Good:    goodPrompts,
}

var noSkill = &rules.Rule{
	Code: "AGT018", Name: "agent-skill-without-export", Severity: rules.Error, Spec: chapter,
	Summary: "The file of an agent's skill exports no `skill`.",
	Help:    "Write export const skill = { … } in it, or move the entry to `prompts`.",
	Why:     "No other export is read.",
	Bad:     with(withFiles, "skills: { about: { file: «'./prompts/about.mjs'» } },"),
	Good:    goodSkills,
}

var badInlineTool = &rules.Rule{
	Code: "AGT019", Name: "bad-inline-tool", Severity: rules.Error, Spec: chapter,
	Summary: "A key without a slash in an agent's `tools` has no object with `method`, `path` and `description`.",
	Help:    "Define the tool, or write a provider's tool by its whole id.",
	Why:     "Without a slash, the key is a tool that the agent defines itself.",
	Bad:     pilot.Edit(toolsLine, "tools: { getTides: «null» },"),
	Good:    pilot.Edit(toolsLine, "tools: { "+inlineTool+" },"),
}

var definedReference = &rules.Rule{
	Code: "AGT020", Name: "reference-with-value", Severity: rules.Error, Spec: chapter,
	Summary: "A key with a slash in an agent's `tools`, `prompts` or `resources` has a value other than `null`.",
	Help:    "Write `null`, or give the agent's own definition a key without a slash.",
	Why:     "The key refers to a provider's definition, which the agent cannot change.",
	Bad:     pilot.Edit(toolsLine, "tools: { 'tidewatch/tool/getTides': «true» },"),
	Good:    pilot.Show(toolsLine),
}

var unknownSelection = &rules.Rule{
	Code: "AGT030", Name: "unknown-agent-selection", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "An item of an agent's `selections` is not the whole id of a selection of the catalog.",
	Help:    "Write namespace/selection/name.",
	Why:     "The agent cannot start without the selection." + needsCatalog,
	Bad:     with(pilot.Beside(sample.SelectionModule), "selections: [ «'coast/selection/port-calls'» ],"),
	Good:    with(pilot.Beside(sample.SelectionModule), "selections: [ 'coast/selection/port-call' ],"),
}

var badRounds = &rules.Rule{
	Code: "AGT031", Name: "bad-elicitation-rounds", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's `elicitation.maxRounds` is not a whole number of at least 1.",
	Help:    "Set how often the agent may ask the user in one conversation.",
	Why:     "The limit is what ends a loop of questions.",
	Bad:     with(pilot, "elicitation: { enabled: true, maxRounds: «0» },"),
	Good:    with(pilot, "elicitation: { enabled: true, maxRounds: 1 },"),
}

var oldFormat = &rules.Rule{
	Code: "AGT901", Name: "old-agent-format", Severity: rules.Warning, Spec: spec.Schemas + "08-migration.md",
	Summary: "An agent is a `manifest.json`, is exported as `main`, or has the version `flowmcp/3.0.0`.",
	Help:    "Export it as `agent` from `agent.mjs`, with the version `flowmcp/4.0.0`.",
	Why:     "These forms are deprecated. The file is still checked as an agent, and may have arrays of tools and prompts, and tests that are only a question.",
	Bad:     pilot.Edit("export const agent = {", "export const «main» = {"),
	Good:    pilot.Show("export const agent = {"),
}

var malformed = &rules.Rule{
	Code: "AGT902", Name: "malformed-agent", Severity: rules.Error, Spec: chapter,
	Summary: "An agent's file exports no `agent`, or an optional field has the wrong type.",
	Help:    "Write the value that the message names.",
	Why:     "This covers `maxRounds`, `maxTokens`, `sharedLists`, `inputSchema`, `hash`, `elicitation` and a test's `expectedContent`, which have no code in the specification.",
	Bad:     with(pilot, "maxRounds: «'5'»,"),
	Good:    with(pilot, "maxRounds: 5,"),
}

var unknownList = &rules.Rule{
	Code: "AGT903", Name: "unknown-agent-list", Severity: rules.Error, Spec: chapter,
	Summary: "A name in an agent's `sharedLists` has no file.",
	Help:    "Correct the name, or add the list.",
	Why:     "The lists are loaded when the agent starts. It is checked only where there are lists in `_lists/` or `_shared/`.",
	Bad:     with(pilot.Beside(sample.List), "sharedLists: [ «'seaPort'» ],"),
	Good:    with(pilot.Beside(sample.List), "sharedLists: [ 'seaPorts' ],"),
}

var undescribedTest = &rules.Rule{
	Code: "AGT904", Name: "undescribed-agent-test", Severity: rules.Warning, Spec: chapter,
	Summary: "An agent's test has no `_description`.",
	Help:    "Say what the test shows.",
	Why:     "The specification requires it, as the tests are also the agent's examples.",
	Bad:     pilot.Edit("_description: 'High water'", "_description: «''»"),
	Good:    pilot.Show("_description: 'High water'"),
}

var foreignTool = &rules.Rule{
	Code: "AGT905", Name: "test-expects-missing-tool", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "An agent's test expects a tool that is not in its `tools`.",
	Help:    "Correct the id, or add the tool.",
	Why:     "The model cannot call it, so the test never passes. A tool that the agent defines goes by agent/tool/name. An agent with `selections` is not checked.",
	Bad:     pilot.Edit(firstTools, "expectedTools: [ «'tidewatch/tool/getCurrents'» ]"),
	Good:    pilot.Show(firstTools),
}

var noInput = &rules.Rule{
	Code: "TST009", Name: "no-test-input", Severity: rules.Error, Spec: testsChapter,
	Summary: "An agent's test has no `input` string.",
	Help:    "Write the question as a user would ask it.",
	Why:     "There is nothing to send to the agent. The specification also calls this AGT009.",
	Bad:     pilot.Edit(firstInput, "input: «{» port: 'cuxhaven' }"),
	Good:    pilot.Show(firstInput),
}

var noExpectedTools = &rules.Rule{
	Code: "TST010", Name: "no-expected-tools", Severity: rules.Error, Spec: testsChapter,
	Summary: "An agent's test has no `expectedTools`, or an empty array.",
	Help:    "List the tools that the agent must call.",
	Why:     "That is the one part of an agent's behaviour that a test can judge exactly. The specification also calls this AGT010.",
	Bad:     pilot.Edit(firstTools, "expectedTools: «[»]"),
	Good:    pilot.Show(firstTools),
}

var badExpectedTool = &rules.Rule{
	Code: "TST011", Name: "bad-expected-tool", Severity: rules.Error, Spec: testsChapter,
	Summary: "An item of a test's `expectedTools` is not an id.",
	Help:    "Write namespace/tool/name.",
	Why:     "Calls are compared by id, so a plain name never matches. The specification also calls this AGT011.",
	Bad:     pilot.Edit(firstTools, "expectedTools: [ «'getTides'» ]"),
	Good:    pilot.Show(firstTools),
}

var sameTools = &rules.Rule{
	Code: "TST012", Name: "tests-expect-same-tools", Severity: rules.Info, Spec: testsChapter,
	Summary: "An agent has several tools, and all its tests expect the same ones.",
	Help:    "Add a test that needs another tool, or another combination.",
	Why:     "Nothing shows that the model can choose between the tools. The specification also calls this AGT012.",
	Bad:     withTwoTools.Edit("tests: [", "«tests»: [\n    // each expects only tidewatch/tool/getTides"),
	Good:    withTwoTools.Edit(firstTools, "expectedTools: [ 'tidewatch/tool/getTides', 'pilot/tool/getBerths' ]"),
}

var noExpectedContent = &rules.Rule{
	Code: "TST013", Name: "no-expected-content", Severity: rules.Info, Spec: testsChapter,
	Summary: "An agent's test has no `expectedContent`.",
	Help:    "List words that any right answer has.",
	Why:     "Without them, the test passes on a wrong answer as long as the right tools were called.",
	Bad:     pilot.Edit("tests: [", "tests: [\n    «{» _description: 'Slack water', input: 'When is slack water?', "+firstTools+" },"),
	Good:    pilot.Show("expectedContent: [ 'UTC' ]"),
}

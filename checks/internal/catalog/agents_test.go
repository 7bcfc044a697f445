package catalog

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

const toolsLine = "tools: { 'tidewatch/tool/getTides': null },"

var (
	agent       = sample.Agent
	agentPrompt = sample.AgentPrompt
	withAbout   = sample.SchemaWithPrompt
	agentSkill  = moved(sample.ProviderSkill.Changed("type: 'namespace'", "type: 'agent'"), "agents/pilot/skills/tide-report.mjs")
)

func inAgent(fields string, others ...sample.File) rules.Example {
	return agent.Beside(others...).Edit("maxRounds: 5,", fields)
}

func TestAgents(t *testing.T) {
	run(t, []verdict{
		{whole(agent), ""},
		{whole(file("agent.mjs", agent.Text)), ""},
		{agent.Edit("maxRounds: 5,", "maxRounds: 5,,"), "SRC001"},
		{agent.Edit("export const agent", "export const pilot"), "AGT902"},
		{agent.Edit("export", "import fs from 'fs'\nexport"), "SEC001 SEC008"},
		{agent.Edit("'example/navigator-1'", "String( Date.now() )"), "SRC003"},
		{agent.Whole("export const agent = { version: 'flowmcp/4.0.0' }"), "AGT001 AGT002 AGT003 AGT005 AGT006 AGT008"},
		{agent.Edit(toolsLine, "tools: {},"), "AGT006"},
		{agent.Edit("tools: {", "tools: { 'tidewatch/getTides': null, 'tidewatch/prompt/getTides': null, 'Tides/tool/a': null,"), "AGT007 AGT007 AGT007 TST012"},
		{agent.Edit("tools: {", "tools: { 'other:ships/tool/getShips': null,"), "TST012"},
		{agent.Edit("tools: {", "tools: { getBerths: { method: 'FETCH' },"), "AGT019 AGT019 AGT019 TST012"},
		{whole(agent.Beside(file(sample.Schema.Path, "export const main = {"))), "SRC001"},
		{agent.Edit("tests: [", "tests: [ 'high water',"), "TST009"},
		{agent.Edit("[ 'UTC' ]", "'UTC'"), "AGT902"},
		{whole(moved(agent.Changed("'pilot'", "'shared'"), "agents/shared/agent.mjs")), "ID901"},
		{inAgent("maxTokens: 0.5,"), "AGT902"},
		{inAgent("elicitation: { enabled: true, maxRounds: 1.5 },"), "AGT031"},
		{inAgent("elicitation: {},"), "AGT031 AGT902"},
		{inAgent("elicitation: { enabled: true, maxRounds: 1, requestedSchemas: [ { message: 'Port?', requestedSchema: { properties: { a: { type: 'array' } } } } ] },"), "AGT902"},
		{inAgent("sharedLists: [ 'seaPorts' ],"), "LST900"},
		{inAgent("selections: [ 'coast' ],"), "AGT030"},
		{inAgent("selections: [ 'coast/selection/coast' ],", sample.Definition), ""},
	})
}

func TestOldAgentsAreNoSchemas(t *testing.T) {
	old := agent.Changed("export const agent", "export const main").Changed("flowmcp/4.0.0", "flowmcp/3.0.0")
	const test = `{ "_description": "Tides", "input": "When?", "expectedTools": ["tidewatch/tool/getTides"], "expectedContent": ["UTC"] }`
	manifest := file("agents/pilot/manifest.json", `{ "agent": {
    "name": "pilot", "description": "Plans port calls.", "version": "flowmcp/3.0.0", "model": "example/navigator-1", "systemPrompt": "Advise.",
    "tools": { "tidewatch/tool/getTides": null }, "tests": [`+test+","+test+","+test+`]
} }`).Beside(sample.Schema)
	run(t, []verdict{
		{whole(old), "AGT901"},
		{whole(file("pilot.mjs", old.Text)), "AGT901"},
		{old.Edit(toolsLine, "tools: [ 'tidewatch/tool/getTides' ], prompts: [],"), "AGT901"},
		{old.Edit(toolsLine, "tools: [ 'tidewatch/tool/getTides', 'tidewatch/tool/getWinds' ],"), "AGT007 AGT901 TST012"},
		{old.Edit("tests: [", "tests: [ 'When is high water?',"), "AGT901"},
		{agent.Edit("flowmcp/4.0.0", "flowmcp/3.0.0"), "AGT901"},
		{agent.Edit("flowmcp/4.0.0", "flowmcp/2.0.0"), "AGT004"},
		{whole(manifest), "AGT901"},
		{manifest.Edit("example/navigator-1", "navigator-1"), "AGT003 AGT901"},
	})
}

func TestAnAgentsParts(t *testing.T) {
	const (
		skills = "skills: { 'tide-report': { file: './skills/tide-report.mjs' } },"
		about  = "prompts: { about: { file: './prompts/about.mjs' } },"
	)
	content := func(text string) sample.File { return file("agents/pilot/prompts/about.mjs", text) }
	run(t, []verdict{
		{inAgent("prompts: { arrival: { file: './prompts/arrival.mjs' } },", agentPrompt), ""},
		{inAgent("prompts: { 'tidewatch/prompt/about': null },", withAbout, sample.PromptContent), ""},
		{inAgent("prompts: { 'tidewatch/prompt/about': null },"), "AGT013"},
		{inAgent("prompts: { 'tidewatch/prompt/about': {} },", withAbout, sample.PromptContent), "AGT020"},
		{inAgent("prompts: [],"), "AGT013"},
		{inAgent("prompts: { about: { file: './prompts/about.md' } },"), "AGT016"},
		{inAgent("prompts: { about: { name: 'about', content: 'Hello.' } },"), "PRM002 PRM003 PRM004 PRM006 PRM013 PRM901"},
		{inAgent(about, content("export const content = 'Use {{tool:getTides}}.'")), ""},
		{inAgent(about, content("export const content = 'Use {{tool:getWinds}}.'")), "PRM009"},
		{inAgent(about, content("export const content = ' '")), "PRM012"},
		{inAgent(about, content("export const content = '")), "SRC001"},
		{inAgent(about, content("const content = 'Hello.'")), "AGT017 PRM012"},
		{inAgent("", content("const content = 'Hello.'")), "PRM012"},
		{inAgent("", file("agents/pilot/prompts/_draft.mjs", "const content = 'Hello.'")), ""},
		{inAgent("prompts: { about: { file: './about.mjs' } },", file("agents/pilot/about.mjs", "const text = '")), "AGT017"},
		{inAgent(skills, agentSkill), ""},
		{inAgent("skills: { report: { file: './skills/tide-report.mjs' } },", agentSkill), "SKL003"},
		{inAgent(skills, agentSkill.Changed("content: '", "content: '{{skill:other}} ")), "SKL022"},
		{inAgent(skills, agentSkill.Changed("content: '", "content: '{{tool:getWinds}} ")), "PH002"},
		{inAgent("skills: { a: {}, b: {}, c: {}, d: {}, e: {} },"), "AGT014 AGT014 AGT014 AGT014 AGT014 SKL018"},
		{inAgent("resources: { 'tidewatch/resource/ports': null },"), "AGT015"},
		{inAgent("resources: { guide: { source: 'markdown', origin: 'inline', name: 'guide.md', description: 'A guide.' } },"), "RES020"},
	})
}

func TestPrompts(t *testing.T) {
	const references = "references: [],"
	standalone := moved(agentPrompt, "providers/tidewatch/prompts/arrival.mjs").Changed("agent: 'pilot'", "namespace: 'tidewatch'").
		Changed("testedWith: 'example/navigator-1',", "").Changed(references, "").Changed("'tidewatch/tool/getTides'", "'getTides'")
	elsewhere := func(text string) rules.Example {
		return withAbout.Beside(file("texts/about.mjs", text)).Edit("./prompts/about.mjs", "../../texts/about.mjs")
	}
	run(t, []verdict{
		{whole(agentPrompt), ""},
		{whole(withAbout), ""},
		{whole(standalone), ""},
		{whole(file("arrival.mjs", agentPrompt.Text)), ""},
		{whole(file("arrival.mjs", agentPrompt.Changed("agent: 'pilot',", "").Text)), "PRM003"},
		{agentPrompt.Edit("'pilot'", "'navigator'"), "PRM003"},
		{agentPrompt.Edit("testedWith: 'example/navigator-1',", ""), "PRM004"},
		{agentPrompt.Edit("'tidewatch/tool/getTides'", "'getTides'"), "PRM006"},
		{agentPrompt.Edit(references, ""), "PRM013"},
		{agentPrompt.Edit(references, "references: [ 'about' ],"), "PRM007"},
		{agentPrompt.Edit(references, references+" contentFile: './a.mjs',"), "PRM011"},
		{agentPrompt.Edit("Call", "{{tool:}} {{input:a-b}} {{USER_PARAM}}"), "PH001 PH003"},
		{agentPrompt.Edit("Call", "[[port]] [[tidewatch/tool/getTides]] [[tidewatch/tool/getWinds]]"), "PRM009"},
		{agentPrompt.Edit("Call", "{{resource:charts}} {{prompt:arrival}} {{prompt:tidewatch/about}}"), "PRM009 PRM009"},
		{agentPrompt.Beside(standalone).Edit(references, "references: [ 'tidewatch/prompt/arrival' ],"), ""},
		{sample.SelectionModule.Beside(sample.Schema, standalone, agent, agentPrompt).Edit("prompts: []", "prompts: [ 'tidewatch/prompt/arrival', 'pilot/prompt/arrival' ]"), ""},
		{sample.SelectionModule.Beside(sample.Schema, standalone).Edit("prompts: []", "prompts: [ 'tidewatch/prompt/departure' ]"), "SEL003"},
		{standalone.Edit("Call", "{{tool:weather/getWinds}}"), "PRM009"},
		{withAbout.Edit(`"tidewatch"`, "'weather'"), "PRM003"},
		{withAbout.Edit("[ 'getTides' ]", "[ 'getWinds' ]"), "PRM006"},
		{withAbout.Beside(agent, agentPrompt).Edit(references, "references: [ 'pilot/prompt/arrival' ],"), "PRM007"},
		{withAbout.Edit(references, references+" content: 'Hello.',"), "PRM010"},
		{withAbout.Edit("./prompts/about.mjs", "/prompts/about.mjs"), "PRM011"},
		{withAbout.Edit("prompts: {", "prompts: { a: 1, b: 1, c: 1, d: 1, e: 1,"), "PRM902 PRM902 PRM902 PRM902 PRM902 PRM902"},
		{whole(withAbout.Beside(file(sample.PromptContent.Path, "export const prompt = 'Hello.'"))), "PRM012"},
		{whole(withAbout.Beside(file(sample.PromptContent.Path, "export const content = process.title"))), "SEC006 SRC003"},
		{elsewhere("export const content = 'Hello.'"), ""},
		{elsewhere("export const content = '{{tool:getWinds}}'"), "PRM009"},
		{elsewhere("export const content = 1"), "PRM012"},
		{elsewhere("import 'fs'\nexport const content = 'Hello.'"), "PRM012"},
		{elsewhere("export const content = '"), "PRM012"},
	})
}

func TestAFolderThatDiffersFromItsNamespaceIsNamedAsTheCause(t *testing.T) {
	const cause = `its schema is in the folder "providers/tide-watch" and has the namespace "tidewatch"`
	for tool, isCause := range map[string]bool{"getTides": true, "getWinds": false} {
		files := map[string]string{
			"providers/tide-watch/tides.mjs":              sample.Schema.Text,
			"providers/tide-watch/skills/tide-report.mjs": sample.ProviderSkill.Changed("[ 'getTides' ]", "[ 'tidewatch/tool/"+tool+"' ]").Text,
			agent.Path:       strings.ReplaceAll(agent.Text, "getTides", tool),
			agentPrompt.Path: strings.ReplaceAll(agentPrompt.Text, "getTides", tool),
		}
		for _, code := range []string{"AGT007", "SKL005", "PRM006"} {
			o := linttest.Options(t, checks.All(), files)
			o.Select = []string{code}
			if found := linttest.Findings(t, o); len(found) != 1 || strings.Contains(found[0].Message, cause) != isCause {
				t.Errorf("%s for %s: %v", code, tool, found)
			}
		}
	}
}

package conformance

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

var forecast = sample.File{Path: "providers/tidewatch/forecast.mjs", Text: schema.Changed("getTides", "getForecast").Text}

func TestSkills(t *testing.T) {
	renamed := skill.Changed("'getTides'", "'getForecast'").Changed(":getTides", ":getForecast")
	lone := skill
	lone.Path, lone.With = "tide-report.mjs", nil
	run(t, []verdict{
		{skill.Whole("export const skill = 'text'"), "SKL001"},
		{skill.Edit("'tide-report'", "'"+strings.Repeat("a", 65)+"'"), "SKL002"},
		{skill.Edit("flowmcp/4.0.0", "flowmcp-skill/1.0.0"), "SKL004"},
		{skill.Edit("Reports the tides at one port.", strings.Repeat("ä", 1024)), ""},
		{skill.Edit("Reports the tides at one port.", strings.Repeat("a", 1025)), "SKL007"},
		{skill.Edit("type: 'namespace',", ""), "SKL901"},
		{skill.Edit("[ 'getTides' ]", "'getTides'"), "SKL005"},
		{skill.Edit("[ 'getTides' ]", "[ 'getTide' ]"), "SKL005"},
		{skill.Edit("{{tool:getTides}}", "{{tool:getTide}}"), "PH002"},
		{skill.Edit("{{tool:getTides}}", "{{tool: }}"), "PH001"},
		{skill.Edit("{{tool:getTides}}", "{{tool:tidewatch/tool/getTides:call}} {{seaPorts:slug}} {{name}}"), ""},
		{skill.Edit("{{tool:getTides}}", "{{tool:ferries/getTides}}"), "PH002"},
		{skill.Edit("Call", "{{resource:berths}}"), "SKL006"},
		{skill.Edit("Call", "{{skill:tide-report}}"), "SKL023"},
		{skill.Edit("required: true", "required: true, values: [ 'a' ]"), "SKL009"},
		{skill.Edit("'string'", "'enum', values: []"), "SKL009"},
		{skill.Edit("key: 'port', ", ""), "SKL012"},
		{skill.Edit("input: [", "input: [ 'port',"), "SKL902"},
		{renamed.Show("skill"), "SKL005"},
		{renamed.Beside(forecast).Show("skill"), ""},
		{renamed.Beside(sample.File{Path: forecast.Path, Text: "export const main = {"}).Show("skill"), "SRC001"},
		{skill.Beside(sample.File{Path: "providers/tidewatch/tides/skills/gauges/gauges.mjs", Text: skill.Changed("tide-report", "gauges").Text}).
			Edit("Call", "{{skill:gauges}} {{skill:tidewatch/skill/gauges}} {{skill:locks}}"), "SKL022"},
		{skill.Changed("{{tool:getTides}}", "{{prefill:getTides}}").Edit("output:", "prefill: [ { tool: 'getTides' } ], output:"), "ID001"},
		{skill.Edit("output:", "prefill: [ { tool: 'tidewatch/tool/getWaves', params: { a: '{{input:day}}' } } ], output:"), "SKL005 SKL008"},
		{lone.Show("skill"), ""},
	})
}

func TestSkillsOfASelection(t *testing.T) {
	uses := func(tool string) sample.File {
		s := sample.Skill("port-call", "L1", "Call {{tool:"+tool+"}}.").Changed("tools: []", "tools: [ '"+tool+"' ]")
		return sample.Bound(s).Beside(schema, forecast)
	}
	run(t, []verdict{
		{uses("getTides").Show("skill"), ""},
		{uses("tidewatch/tool/getTides").Show("skill"), ""},
		{uses("getForecast").Show("skill"), "SKL005"}, // its schema is not a member
		{uses("getTides").Edit("Call", "{{skill:other}}"), "SKC003"},
		{sample.Bound(sample.Skill("port-call", "L1", "{{tool:getTides}}").Changed("tools: []", "tools: [ 'getTides' ]")).Show("skill"), ""},
	})
}

func TestSkillKeysOfADefinition(t *testing.T) {
	keyed := func(key string) rules.Example {
		own := sample.Skill("port-call", "L1", "Start here.")
		entry := `"skills": {"` + key + `": {"file": "` + strings.TrimPrefix(own.Path, "selections/coast/") + `"}}`
		return own.Beside(sample.Definition.Changed(`"skills": []`, entry)).Show("skill")
	}
	run(t, []verdict{{keyed("port-call"), ""}, {keyed("start"), "SKL003"}})
}

func TestSelectionModules(t *testing.T) {
	const id, skills = "tidewatch/tool/getTides", "skills: []"
	own := sample.File{Path: "selections/coast/skills/tide-report.mjs", Text: skill.Changed("'namespace'", "'selection'").Text}
	noProviders := module
	noProviders.With = nil
	run(t, []verdict{
		{module.Edit("export const selection", "export const portCall"), "SEL901"},
		{module.Edit("[ '"+id+"' ]", "'"+id+"'"), "SEL901"},
		{module.Edit("'"+id+"'", "7"), "VAL110"},
		{module.Edit(id, "ferries/tool/getTimes"), "SEL003"},
		{module.Edit(id, "other:ferries/tool/getTimes"), ""},
		{noProviders.Edit(id, "ferries/tool/getTimes"), ""},
		{module.Edit(id, "../tool/getTides"), "ID002"},
		{module.Edit(id, "tidewatch/resource/ports"), "ID003"},
		{module.Edit(id, "tidewatch/tool"), "ID004"},
		{module.Edit("resources: []", "resources: [ 'tidewatch/resource/ports' ]"), ""},
		{module.Edit("prompts: []", "prompts: [ 'tidewatch/prompt/about' ]"), "SEL003"},
		{module.Edit(skills, "skills: [ 'tidewatch/skill/tide-report' ]"), "SEL003"},
		{module.Beside(own).Edit(skills, "skills: [ 'tide-report', 'coast/skill/tide-report' ]"), ""},
		{module.Beside(own).Edit(skills, "skills: { 'tide-report': { file: './skills/tide-report.mjs' } }"), ""},
		{module.Beside(own).Edit(skills, "skills: { report: { file: './skills/tide-report.mjs' } }"), "SKL003"},
		{module.Beside(own).Edit(skills, "skills: { 'coast/tide-report': { file: './skills/tide-report.mjs' } }"), "VAL110"},
		{module.Edit(skills, "skills: { a: { file: 'a.md' }, b: { file: 'b.mjs' }, c: { file: '../c.mjs' } }"), "SKL016 SKL017 SKL017"},
		{module.Beside(own).Edit(skills, "skills: ["+strings.Repeat("'tide-report',", 5)+"]"), "SKL018"},
		{module.Edit(skills, "skills: [ "+strings.TrimPrefix(skill.Changed("{{input:port}}", "{{input:day}}").Text, "export const skill =")+" ]"), "SEL004 SKL008"},
	})
}

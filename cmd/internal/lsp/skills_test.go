package lsp

import (
	"slices"
	"strings"
	"testing"
)

const (
	windowSkill = "selections/coast/skills/arrival-window/arrival-window.mjs"
	ownSkill    = "providers/tidewatch/skills/plan.mjs"
	tidesID     = "tidewatch/tool/getTides"
)

func TestCompletionOfToolIDs(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	e.open(definitionFile, `{"members": [{"schemaId": "tidewatch.tides"}]}`)
	const start = "/* 😀 */ export const skill = {\r\n"
	for marked, want := range map[string]string{
		"requires: { tools: [ | ] } }":           "requires: { tools: [ 'ID' ] } }",
		"requires: { tools: [ 'tide|":            "requires: { tools: [ 'ID'",
		"requires: { tools: [ 'a/to|ol/b' ] } }": "requires: { tools: [ 'ID' ] } }",
		"prefill: [ { tool: '|' } ] }":           "prefill: [ { tool: 'ID' } ] }",
		"content: `😀 {{|\r\n{{input:a}}` }":      "content: `😀 {{tool:ID}}\r\n{{input:a}}` }",
		"content: `{{to|}}` }":                   "content: `{{tool:ID}}` }",
		"content: `{{tool:tidewatch/| and` }":    "content: `{{tool:ID}} and` }",
		"content: `{{tool:|}}` }":                "content: `{{tool:ID}}` }",
		"content: `{{tool:g|et:parameters}}` }":  "content: `{{tool:ID:parameters}}` }",
		"content: `{{tool:get:para|meters}}` }":  "",
		"content: `{{input:|}}` }":               "",
		"content: `Call |` }":                    "",
		"requires: { resources: [ '|' ] } }":     "",
		"requires: { tools: [ 'ID', '|' ] } }":   "",
	} {
		text, items := e.offers(windowSkill, start+strings.Replace(marked, "ID", tidesID, 1))
		if len(items) != min(len(want), 1) {
			t.Errorf("%s: got %q", marked, labelsOf(items))
		} else if want != "" {
			same(t, start+strings.Replace(want, "ID", tidesID, 1), e.applied(text, *items[0].TextEdit))
		}
	}

	_, items := e.offers(ownSkill, "export const skill = { requires: { tools: [ '|' ] } }")
	same(t, "getStreams getTides", labelsOf(items))
	_, items = e.offers("selections/other/other.mjs", "export const selection = { tools: [ '|' ] }")
	if got := labelsOf(items); !strings.Contains(got, tidesID) || !strings.Contains(got, "seawind/tool/getWind") {
		t.Errorf("a selection in module form got %q", got)
	}
}

func TestHoverAndDefinitionOfAToolID(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	tool := &location{e.uri(tidesFile), e.at(e.read(tidesFile), "getTides")}
	const described = "**" + tidesID + "**: GET /ports/{{port}}/tides\n\nHigh and low water at one port for the coming days. Inputs: port (required), days."
	for _, c := range []struct {
		text, id string
		want     *location
	}{
		{"requires: { tools: [ 'ID' ", tidesID, tool},
		{"prefill: [ { tool: 'ID' } ]", "getTides", tool},
		{"content: `😀 {{tool:ID:parameters}}`", tidesID, tool},
		{"content: `\r\nCall ID.`", "getTides", tool},
		{"content: `{{input:ID}}`", "getTides", nil},
		{"content: `{{tool:ID}}`", "seawind/tool/getTides", nil},
		{"content: `{{tool:ID}}`", "../providers/getTides", nil},
	} {
		text := "export const skill = { " + strings.Replace(c.text, "ID", c.id, 1)
		e.open(windowSkill, text)
		var got *location
		var h hover
		e.ask("definition", windowSkill, e.at(text, c.id).Start, &got)
		e.ask("hover", windowSkill, e.at(text, c.id).Start, &h)
		same(t, c.want, got)
		same(t, c.want != nil, strings.HasPrefix(h.Contents.Value, described) && h.Range == e.at(text, c.id))
	}
}

func TestReferencesToATool(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	own := "export const skill = { content: `😀\r\n{{tool:getTides}}` }"
	e.write(ownSkill, own, fileCreated)
	e.write("providers/seawind/skills/plan.mjs", own, fileCreated) // there the name means no tool
	schema, skill := e.read(tidesFile), "\n"+e.read(windowSkill)
	e.open(tidesFile, schema)
	e.open(windowSkill, skill)
	references := func(name string, at position, withDeclaration bool) (found []location) {
		p := referenceParams{positionParams: positionParams{documentParams{e.id(name)}, at}}
		p.Context.IncludeDeclaration = withDeclaration
		e.call("textDocument/references", p, &found)
		return found
	}
	declaration := location{e.uri(tidesFile), e.at(schema, "getTides")}
	uses := references(tidesFile, declaration.Range.Start, false)
	var files []string
	for _, use := range uses {
		files = append(files, strings.TrimPrefix(use.URI, uriOf(e.root)+"/"))
	}
	const planning = "selections/coast/skills/tide-planning/tide-planning.mjs"
	same(t, []string{ownSkill, windowSkill, windowSkill, planning, planning}, files)
	same(t, []textRange{e.at(own, "getTides"), e.at(skill, tidesID)}, []textRange{uses[0].Range, uses[1].Range})
	same(t, slices.Insert(uses, 0, declaration), references(windowSkill, e.at(skill, tidesID).End, true))
	same(t, nil, references(tidesFile, e.at(schema, "method").Start, true))
}

func TestGoToASkillFile(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := replaced(t, e.read(definitionFile), "port-call.mjs", "gone.mjs")
	e.open(definitionFile, text)
	for part, want := range map[string]*location{"arrival-window.mjs": {URI: e.uri(windowSkill)}, "gone.mjs": nil, "file": nil} {
		var got *location
		e.ask("definition", definitionFile, e.at(text, part).Start, &got)
		same(t, want, got)
	}
}

func TestCompletionOfPersonas(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	const name, known = "selections/other/selection.json", "decision-maker--harbour-master"
	const bases = "ai-engineer--… decision-maker--… hackathon-builder--… schema-maintainer--…"
	text, items := e.offers(name, `{"name": "😀", "personaIds": [|]}`)
	same(t, known+" "+bases, labelsOf(items))
	same(t, `{"name": "😀", "personaIds": ["`+known+`"]}`, e.applied(text, *items[0].TextEdit))

	text, items = e.offers(name, `{"personaIds": ["`+known+`", "a|`+"\r\n}")
	same(t, bases, labelsOf(items))
	same(t, `{"personaIds": ["`+known+`", "ai-engineer--$0"`+"\r\n}", e.applied(text, *items[0].TextEdit))

	_, items = e.offers(name, `{"prompts": ["|"]}`)
	same(t, "", labelsOf(items))
}

package lsp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestListsRegistriesAgentsAndPromptsFollowWhatTheyDependOn(t *testing.T) {
	const (
		listFile, schemaFile, registryFile = "_lists/sea-ports.mjs", "providers/berths/berths.mjs", "registry.json"
		agentFile, promptFile              = "agents/pilot/agent.mjs", "providers/berths/prompts/about.mjs"

		list   = "export const list = { meta: { name: 'seaPorts', version: '1.0.0', fields: [ { key: 'slug', type: 'string' } ] }, entries: [ { slug: 'emden' } ] }"
		schema = "export const main = { namespace: 'berths', sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ], tools: { getBerths: {} } }"
	)
	e := startEditor(t, testenv.Write(t, example(t), map[string]string{
		listFile: list, schemaFile: schema,
		registryFile: `{ "schemaSpec": "4.3.0", "shared": [{ "file": "_lists/sea-ports.mjs" }] }`,
		agentFile:    "export const agent = { version: 'flowmcp/4.0.0', tools: { 'berths/tool/getBerths': null } }",
		promptFile:   "export const content = 'Use {{tool:getBerths}} at {{input:}}.'",
	}), setup{})
	e.has(listFile, "LST005")
	e.has(registryFile, "CAT002")
	e.has(agentFile, "AGT001")
	e.has(promptFile, "PH001")

	e.open(listFile, replaced(t, list, "1.0.0", "2.0.0"))
	e.has(schemaFile, "VAL073")
	e.close(listFile)
	e.lacks(schemaFile, "VAL073")

	e.open(schemaFile, replaced(t, schema, "getBerths", "getMoorings"))
	e.has(agentFile, "AGT007")
	e.has(promptFile, "PRM009")
	e.set(schemaFile, schema)
	e.lacks(agentFile, "AGT007")
	e.lacks(promptFile, "PRM009")

	e.remove(listFile)
	e.has(registryFile, "CAT003")
	e.has(schemaFile, "LST900")
}

func TestTheNoteOnMissingListsIsOnEachSchema(t *testing.T) {
	files := map[string]string{}
	for i := range filesPerCheck + 1 {
		files[fmt.Sprintf("providers/n%03d/a.mjs", i)] = "export const main = { sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ] }"
	}
	agreesWithTheCommand(t, testenv.Write(t, t.TempDir(), files))
}

func TestNoDiagnosticRepeatsAToken(t *testing.T) {
	const file = "providers/berths/berths.mjs"
	body := strings.Repeat("madeUp00", 5)
	e := startEditor(t, example(t), setup{})
	text := "export const main = { namespace: 'berths', root: 'http://a.example/ghp_" + body + "/' }"
	e.open(file, text)
	e.has(file, "SEC901")
	root := e.has(file, "VAL015")
	shown, err := json.Marshal([]any{e.current(file), e.actions(file, root.Range)})
	must(t, err)
	if !strings.Contains(root.Message, "ghp_*") || strings.Contains(string(shown), body[:10]) {
		t.Errorf("the token is not masked: %s", shown)
	}
}

func TestErrorsOutsideEveryCatalogAreMentioned(t *testing.T) {
	const file, text = "schemas/berths.mjs", "export const main = { namespace: 'berths' }"
	e := startEditor(t, testenv.Write(t, t.TempDir(), map[string]string{file: text, "fixtures/providers/a/a.mjs": text}), setup{})
	e.told("outside every catalog")
	e.open(file, text)
	e.has(file, "VAL014")
}

func TestARegistryAboveItsCatalogAndAGradeAreReportedWhileClosed(t *testing.T) {
	const gradeFile = "schemas/v4/providers/berths/grade.json"
	root := testenv.Write(t, t.TempDir(), map[string]string{
		"schemas/v4/providers/berths/berths.mjs": "export const main = { namespace: 'berths' }",
		"registry.json":                          `{ "schemaSpec": "4.3.0", "schemas": [{ "file": "schemas/v4/providers/berths/gone.mjs" }] }`,
		gradeFile:                                "{",
	})
	e := startEditor(t, root, setup{})
	for _, name := range []string{"registry.json", gradeFile} {
		e.until(name, "a finding", func(found []diagnostic) bool { return len(found) > 0 })
	}
	agreesWithTheCommand(t, root)
}

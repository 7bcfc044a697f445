package catalog

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

var (
	registry    = sample.Registry
	otherSchema = moved(sample.Schema.Changed("getTides", "getCurrents"), "providers/tidewatch/currents.mjs")
)

func TestTheSpecificationsRegistry(t *testing.T) {
	const schemaFile = `"providers/tidewatch/tides.mjs"`
	var hashed strings.Builder
	for _, f := range []sample.File{list, agent, sample.Schema} {
		hashed.WriteString(f.Path + ":" + f.Text + "\n")
	}
	withHash := registry.Changed(`"shared"`, fmt.Sprintf(`"contentHash": "sha256:%x", "shared"`, sha256.Sum256([]byte(hashed.String()))))
	run(t, []verdict{
		{whole(registry), ""},
		{whole(withHash), ""},
		{whole(registry.Beside(file("north-sea/.git/HEAD", ""), file("north-sea/.gitignore", "drafts/\n"), file("north-sea/providers/drafts/a.mjs", "export const main = {}"))), ""},
		{whole(withHash.Beside(file("north-sea/"+list.Path, strings.ReplaceAll(list.Text, "\n", "\r\n")))), ""},
		{whole(withHash.Beside(list.Changed("12", "13").In("north-sea"))), "CAT905"},
		{registry.Edit(`"4.3.0",`, `"4.3.0",,`), "SRC001"},
		{registry.Whole(""), "SRC001"},
		{registry.Whole("{}"), "CAT002 CAT006 CAT006 CAT006 CAT007 CAT902 CAT902 CAT902 CAT902 CAT902"},
		{registry.Edit(`"4.3.0"`, `"3.0.0"`), ""},
		{registry.Edit(`"4.3.0"`, `"5.0.0"`), "CAT007"},
		{registry.Edit(`"1.0.0"`, `"one"`), "CAT902"},
		{registry.Edit(schemaFile, `"../north-sea/providers/tidewatch/tides.mjs"`), "CAT004 CAT006"},
		{registry.Edit(schemaFile, `"/providers/tidewatch/tides.mjs"`), "CAT004 CAT006"},
		{registry.Edit(schemaFile, `"Providers/tidewatch/tides.mjs"`), "CAT004 CAT006"},
		{registry.Edit(schemaFile, "null"), "CAT004 CAT006"},
		{registry.Edit(`"schemas": [`, `"schemas": [null,`), "CAT901"},
		{whole(registry.Beside(otherSchema.In("north-sea"), sample.SelectionModule.In("north-sea"))), "CAT006 CAT006"},
		{whole(registry.Beside(sample.PromptContent.In("north-sea"), sample.ProviderSkill.In("north-sea"))), ""},
		{registry.Edit(`"hasHandlers": false, "sharedLists": []`, `"hasHandlers": true, "sharedLists": ["seaPorts"]`), "CAT904 CAT904"},
		{registry.Edit(`"name": "seaPorts"`, `"name": "ports"`), "CAT904"},
		{whole(registry.Beside(file("north-sea/agents/pilot/agent.mjs", "export default {}"))), "AGT902"},
		{registry.Edit(`"name": "pilot"`, `"name": "navigator"`), "CAT904"},
		{registry.Beside(file("north-sea/.git/HEAD", "")).Edit(`"north-sea"`, `"tides"`), ""},
	})
}

func TestTheOtherShapesOfARegistry(t *testing.T) {
	byProvider := file("registry.json", `{
    "version": "4.0.0",
    "providers": { "tidewatch": { "schemas": [{ "id": "tidewatch/tides", "file": "providers/tidewatch/tides.mjs" }] } },
    "selections": { "coast/selection/port-call": { "file": "selections/coast/port-call.mjs" } }
}`).Beside(sample.Schema, sample.SelectionModule, list, agent)
	gradeIndex := file("registry.json", `{
    "version": "v4.0.0",
    "schemas": [{ "schemaId": "tidewatch/tides", "schemaPath": "schemas/v4/providers/tidewatch/tides.mjs", "grade": "A" }]
}`).Beside(sample.Schema.In("schemas/v4"), sample.Schema.In("archive"))
	hashed := gradeIndex.Changed(`"grade"`, fmt.Sprintf(`"schemaHash": "sha256:%x", "grade"`, sha256.Sum256([]byte(sample.Schema.Text))))
	run(t, []verdict{
		{whole(hashed), ""},
		{whole(hashed.Beside(file("schemas/v4/"+sample.Schema.Path, strings.ReplaceAll(sample.Schema.Text, "\n", "\r\n")))), ""},
		{whole(hashed.Beside(sample.Schema.Changed("Tide tables", "Tides").In("schemas/v4"))), "CAT906"},
		{whole(byProvider), ""},
		{byProvider.Edit("tides.mjs", "tide.mjs"), "CAT004 CAT006"},
		{byProvider.Edit("port-call.mjs", "call.mjs"), "CAT006 CAT903"},
		{byProvider.Edit(`"tidewatch": {`, `"tides": {`), "CAT904"},
		{whole(gradeIndex), ""},
		{gradeIndex.Edit("tides.mjs", "tide.mjs"), "CAT004"},
		{whole(gradeIndex.Beside(otherSchema.In("schemas/v4"))), "CAT006"},
	})
}

func TestAnExcludedFileNeedsNoEntry(t *testing.T) {
	const excluding = "exclude: [currents.mjs]\nrules: {VAL028: off}\n"
	drafted := registry.Beside(otherSchema.In("north-sea"), file("excluding.yml", excluding), file("empty.yml", ""))
	for _, c := range []struct {
		nearest, named string
		want           int
	}{{"", "", 1}, {excluding, "", 0}, {"", "excluding.yml", 0}, {excluding, "empty.yml", 1}} {
		o := linttest.Options(t, checks.All(), rulestest.Files(t, whole(drafted.Beside(file(".flowvet.yml", c.nearest)))))
		o.Select = []string{"CAT006"}
		if c.named != "" {
			o.Config = filepath.Join(o.Paths[0], c.named)
		}
		if got := len(linttest.Findings(t, o)); got != c.want {
			t.Errorf("with the config %q and --config %q: got %d findings, want %d", c.nearest, c.named, got, c.want)
		}
	}
}

func TestTheRegistryOfLists(t *testing.T) {
	index := func(entries string) rules.Example {
		return whole(file("_lists/_registry.json", `{ "specVersion": "2.0.0", "lists": [`+entries+`] }`).Beside(sample.Schema, list))
	}
	run(t, []verdict{
		{index(""), "LST905"},
		{index(`{ "file": "_lists/ports.mjs" }`), "LST905 LST905"},
		{index(`{ "file": "_lists/sea-ports.mjs", "name": "ports", "version": "1.0.0", "entryCount": 4 }`), "LST905 LST905"},
	})
}

func TestAnUnreadableRegistryIsReportedOnlyInACatalog(t *testing.T) {
	var verdicts []verdict
	for text, code := range map[string]string{
		`{ "name": "north-se`: "SRC001", "\xff\xfe{\x00}\x00": "SRC004", strings.Repeat("[", 300): "SRC004", "[]": "CAT901", "null": "CAT901",
	} {
		verdicts = append(verdicts,
			verdict{inCatalog("registry.json", text), code}, verdict{inCatalog("_lists/_registry.json", text), code},
			verdict{whole(file("registry.json", text)), ""}, verdict{inCatalog("app/registry.json", text), ""})
	}
	run(t, verdicts)
}

func TestOtherProjectsFilesGetNothing(t *testing.T) {
	var verdicts []verdict
	for _, f := range []sample.File{
		file("registry.json", `{ "name": "ui", "items": [{ "name": "button", "files": [{ "path": "button.tsx" }] }] }`),
		file("app/registry.json", "{ // with comments\n\"mirrors\": [] }"),
		file("app/registry.json", `["a", "b"]`),
		file("app/registry.json", `{ "schemas": [{ "file": "user.avsc" }], "providers": { "aws": {} } }`),
		file("agents/support/agent.mjs", "import { Agent } from 'sdk'\nexport const agent = new Agent( { name: 'Support' } )"),
		file("agents/support/agent.mjs", "export const agent = { name: 'Support', model: 'small', tools: [ search ] }"),
		file("agents/support/agent.mjs", "import { FlowMCP } from 'flowmcp/v4'\nexport const agent = { systemPrompt: 'Help.', tools: { search: FlowMCP.search } }"),
		file("agents/support/agent.mjs", "export function main( {"),
		file("agents/support/manifest.json", `{ "name": "Support", "version": "1.0.0" }`),
		file("agents/support/prompts/system.mjs", "export const prompt = { role: 'system', text: process.env.PROMPT }"),
		file("agents/support/prompts/system.mjs", "import { rules } from './rules.mjs'\nexport const content = `${rules} {{tool:search}}`"),
		file("prompts/system.mjs", "export const content = process.env.PROMPT"),
		file("src/menu.mjs", "export const list = [ () => 1 ]"),
		file("app/_lists/menu.mjs", "export const list = [ () => 1 ]"),
	} {
		verdicts = append(verdicts, verdict{whole(f), ""}, verdict{whole(f.Beside(sample.Schema)), ""})
	}
	run(t, verdicts)
}

func TestOneFileDoesNotReadTheCatalog(t *testing.T) {
	unrelated := moved(sample.Schema.Changed("'tidewatch'", "'weather'"), "providers/weather/winds.mjs").In("north-sea")
	listed := registry.Beside(unrelated).Changed(`"schemas": [`, `"schemas": [{ "file": "providers/weather/winds.mjs" },`)
	o := linttest.Options(t, checks.All(), rulestest.Files(t, whole(listed)))
	top := o.Paths[0]
	for _, f := range []sample.File{registry, sample.Schema.In("north-sea"), list.In("north-sea"), agent.In("north-sea")} {
		o.Paths, o.TrackReads = []string{filepath.Join(top, f.Path)}, true
		o.Select = []string{"CAT", "LST", "AGT", "PRM"}
		result, err := lint.Run(o)
		if err != nil {
			t.Fatal(err)
		}
		reads := result.Reads[o.Paths[0]]
		if len(reads) == 0 || slices.Contains(reads, filepath.Join(top, unrelated.Path)) {
			t.Errorf("%s reads %q", f.Path, reads)
		}
	}
}

func TestThePublicCatalog(t *testing.T) {
	top := filepath.Join(testenv.Catalog(t), "..", "..")
	var codes []string
	for _, f := range linttest.Findings(t, lint.Options{Checks: checks.All(), Paths: []string{top}, Select: []string{"CAT", "LST", "AGT", "PRM", "SEC102"}}) {
		// A copy of the repository may lack this file, whose name reads as an option.
		if !strings.Contains(f.Message, "--pnlRoutes.mjs") {
			codes = append(codes, f.Rule.Code)
		}
	}
	if !slices.Equal(slices.Compact(codes), []string{"LST900"}) {
		t.Errorf("got %q, want only the note", codes)
	}
}

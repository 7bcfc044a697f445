package checks

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

const (
	membersLine = `"members": [{ "schemaId": "tidewatch.tides" }]`
	skillsLine  = `"skills": []`
)

func mark(when bool, text string) string {
	if when {
		return "«" + text + "»"
	}
	return text
}

func TestTheExampleIsClean(t *testing.T) {
	for _, f := range linttest.Findings(t, lint.Options{Checks: All(), Paths: []string{testenv.Repo(t, "testdata/example")}}) {
		if f.Severity > rules.Info {
			t.Errorf("%s: %s %s", f.Path, f.Rule.Code, f.Message)
		}
	}
}

// The catalog has 364 schemas and a registry.
func TestPublicCatalogIsRead(t *testing.T) {
	result, err := lint.Run(lint.Options{Checks: All(), Paths: []string{filepath.Join(testenv.Catalog(t), "..", "..")}, Select: []string{"SRC"}})
	if err != nil || result.Files != 365 || len(result.Findings) > 0 {
		t.Errorf("%v, %+v", err, result.Result)
	}
}

func TestThresholds(t *testing.T) {
	for _, c := range []struct{ members, namespaces int }{{4, 4}, {5, 5}, {6, 6}, {7, 7}, {7, 4}} {
		var members []string
		for i := range c.members {
			members = append(members, fmt.Sprintf(`{"schemaId": "n%d.s%d"}`, i%c.namespaces, i))
		}
		for code, fires := range map[string]bool{"THR001": c.namespaces == 4, "THR002": c.namespaces == 5 || c.namespaces == 6} {
			rulestest.Expect(t, All(), code, sample.Definition.Edit(membersLine, mark(fires, `"members"`)+": ["+strings.Join(members, ",")+"]"))
		}
	}
}

func TestSkillLimitInEachSpelling(t *testing.T) {
	for _, spelling := range []string{`[{"file": "s#.mjs"}]`, `["s#.mjs"]`, `{"s#": {"file": "s#.mjs"}}`, `{"s#": "s#.mjs"}`} {
		for _, count := range []int{4, 5} {
			var items []string
			for i := range count {
				items = append(items, strings.ReplaceAll(spelling[1:len(spelling)-1], "#", fmt.Sprint(i)))
			}
			example := sample.Definition.Edit(skillsLine, mark(count == 5, `"skills"`)+": "+spelling[:1]+strings.Join(items, ",")+spelling[len(spelling)-1:])
			rulestest.Expect(t, All(), "SKL018", example)
			if count == 4 {
				rulestest.Expect(t, All(), "DEF002", example)
			}
		}
	}
}

// Each edit is one fault, and must give exactly one error.
func TestOneFaultOneError(t *testing.T) {
	base := sample.Definition.Beside(sample.Schema, sample.About)
	for _, c := range []struct{ old, text, code, message string }{
		{`"selectionId": "coast"`, `"selectionId": «"Coast"»`, "DEF002", "lower-case"},
		{`"namespace": "coast"`, `"namespace": «"coast\n"»`, "DEF002", `"coast\n"`},
		{`"flowmcp/4.0.0"`, `«"flowmcp/4x0x0"»`, "DEF002", "flowmcp/4.0.0"},
		{`"Tides, weather and berths along the coast."`, `«"123456789"»`, "DEF002", "10 characters"},
		{`"Use when planning a call at a coastal port."`, `«" \u00a0"»`, "DEF002", "whenToUse"},
		{`["decision-maker--harbour-master"]`, `«[»]`, "DEF002", "an empty array"},
		{membersLine, `"members": «[»]`, "DEF002", "at least one member"},
		{membersLine, `"members": [«"tidewatch.tides"»]`, "DEF002", "members[0]"},
		{membersLine, `"members": [«{»}]`, "DEF001", "members[0].schemaId is missing"},
		{`"tidewatch.tides"`, `«"../x.tides"»`, "DEF002", "namespace.schema"},
		{`"tidewatch.tides"`, `«"tidewach.tides"»`, "DEF006", `did you mean "tidewatch.tides"`},
		{`"tidewatch.tides"`, `"tidewatch.tides", "override": { «"root"»: "x" }`, "DEF003", `"root"`},
		{skillsLine, `"skills": «null»`, "DEF002", "null"},
		{skillsLine, `"skills": [«"../../providers/tidewatch/tides.mjs"»]`, "SKL017", "leads out"},
		{skillsLine, `"skills": [], «"aboutHash"»: 1e999`, "DEF004", "aboutHash"},
		{sample.Definition.Text, `«[»]`, "DEF002", "an object"},
	} {
		example := base.Edit(c.old, c.text)
		if found := rulestest.Expect(t, All(), c.code, example); len(found) != 1 || !strings.Contains(found[0].Message, c.message) {
			t.Errorf("%s: %+v, want %q", c.text, found, c.message)
		}
		for _, f := range linttest.Findings(t, linttest.Options(t, All(), rulestest.Files(t, example))) {
			if f.Severity == rules.Error && f.Rule.Code != c.code {
				t.Errorf("%s: also %s %s", c.text, f.Rule.Code, f.Message)
			}
		}
	}
}

func TestCopies(t *testing.T) {
	const text = "Read the tide table, then add the depth of the berth to each height."
	own := sample.Skill("depths", "L1", text)
	providers := sample.File{Path: "providers/tidewatch/skills/depths.mjs", Text: own.Text}
	renamed := sample.Schema.Changed("namespace: 'tidewatch'", "namespace: 'coast'").Changed("getTides", "tides")
	renamed.Path = "selections/coast/tools/own.mjs"
	for fires, files := range map[bool][][]sample.File{
		true:  {{own, providers}, {renamed}},
		false: {{own, providers.Changed("each height", "the lowest")}, {renamed.Changed("/tides'", "/surges'")}},
	} {
		for _, beside := range files {
			rulestest.Expect(t, All(), "DEF008", sample.Definition.Beside(sample.Schema).Beside(beside...).Edit(`"members"`, mark(fires, `"members"`)))
		}
	}
}

func TestAboutHeadings(t *testing.T) {
	for _, form := range []*strings.Replacer{
		strings.NewReplacer("## ", "### 1. ", "Identity", "**IDENTITY**", "Use Cases", "use-cases:", "Aging Rule", "Ageing rule (90 days)"),
		strings.NewReplacer("# Coastal passage\n", "", "## Identity\n", "Identity\n========\n", "Reference and Lens", "Reference & Lens"),
		strings.NewReplacer("## Identity", `<h2 id="a">Identity</h2>`, "Personas Reference and Lens", "Personas and their use cases", "## Forbidden", "### Forbidden"),
		strings.NewReplacer("\n", "\r\n", "# Coastal", "\ufeff# Coastal"),
	} {
		rulestest.Expect(t, All(), "ABT002", sample.About.Whole(form.Replace(sample.About.Text)))
	}
	titled := sample.About.Changed("Coastal passage", "«Digital identity»")
	for old, text := range map[string]string{"## Conventions": "", "## Identity": "", "## Use Cases": "```\n## Use Cases\n```"} {
		rulestest.Expect(t, All(), "ABT002", titled.Edit(old, text))
	}
	rulestest.Expect(t, All(), "ABT002", titled.Edit("## Conventions", "### Date conventions"))
}

func TestChainStaysSilentWhenUnsure(t *testing.T) {
	useCase, topic := sample.Skill("arrival", "L3", "Go."), sample.Skill("tides", "L2", "Nothing.")
	rulestest.Expect(t, All(), "SKC002", sample.Bound(useCase, topic.Changed("'Nothing.'", "build()")).Whole(useCase.Text))
	rulestest.Expect(t, All(), "SKC002", sample.Bound(useCase, topic.Changed("}\n", "")).Whole(useCase.Text))
	rulestest.Expect(t, All(), "SKC005", sample.Bound(useCase).Edit("'arrival'", "'l2-bridge-fees'"))
	rulestest.Expect(t, All(), "SKC003", sample.Bound(useCase).Edit("'Go.'", "'Use the `«tide-table»` skill, and `low-water` marks.'"))
}

func TestUsesOfRemovedSchemas(t *testing.T) {
	const name = "namespace" + ".schema.json"
	for path, text := range map[string]string{
		"a.json":                            `{"$schema": "../«@»", "note": "@", "x": [{"$ref": "«@»#/a"}]}`,
		"package.json":                      `{"scripts": {"test": "ajv -s «@»"}}`,
		"check.mjs":                         "/* was\n@ */\nload( './«@»' ) // @\nlog( 'do not use @ any more' )",
		"a.go":                              "package a\n// @\n//go:embed «@»\nvar a, b = \"spec/«@»\", \"k8s-@\"",
		".github/workflows/ci.yml":          "steps:\n  - name: drop @\n    run: ajv -s «@» -d x # @",
		"16-selection-lockfile.schema.json": `{"$ref": "@"}`,
		"notes.md":                          "@",
		"spec/" + name:                      `{"$ref": "@"}`,
	} {
		rulestest.Expect(t, All(), "OLD002", rules.Example{Path: path, Text: strings.ReplaceAll(text, "@", name)})
	}
}

func TestASlashInAModulesOwnName(t *testing.T) {
	for _, key := range []string{"namespace", "name"} {
		line := regexp.MustCompile(`\b` + key + `: '[^']*'`).FindString(sample.SelectionModule.Text)
		rulestest.Expect(t, All(), "VAL110", sample.SelectionModule.Edit(line, key+": «'a/b'»"))
	}
	rulestest.Expect(t, All(), "VAL110", sample.SelectionModule.Edit("What a port call needs.", "Ebb/flow."))
}

func TestAMergeConflictInAnAboutIsNamed(t *testing.T) {
	const old = "Times are in UTC, and heights in metres."
	for _, newline := range []string{"\n", "\r\n"} {
		about := func(text string) rules.Example {
			return sample.About.Whole(strings.ReplaceAll(sample.About.Changed(old, text).Text, "\n", newline))
		}
		rulestest.Expect(t, All(), "ABT003", about("«<<<<<<< HEAD»\nUTC.\n||||||| base\nGMT.\n=======\nLocal.\n>>>>>>> other"))
		rulestest.Expect(t, All(), "ABT002", about("<<<<<<< HEAD\nUTC.\n=======\nLocal.\n>>>>>>> other"))
		rulestest.Expect(t, All(), "ABT003", about("UTC.\n\nHeights\n=======\n>>>>>>> a deep quotation"))
		rulestest.Expect(t, All(), "ABT002", about(old))
	}
}

func TestScaffoldText(t *testing.T) {
	const old = "No local time without an offset."
	rulestest.Expect(t, All(), "SEL903", sample.About.Edit(old, "«List the providers' own conventions\r\nthat no member may pass on.»"))
	rulestest.Expect(t, All(), "SEL903", sample.About.Edit(old, old+"\n<!-- List the providers' own conventions that no member may pass on. -->"))
	rulestest.Expect(t, All(), "SEL903", sample.Skill("port-call", "L1", "Go.").Edit("'Go.'", "'Go. «Say what the members cannot answer.»'"))
	rulestest.Expect(t, All(), "SEL903", sample.Skill("port-call", "L1", "Go.").Edit("'Go.'", "'Go.' // Say what the members cannot answer."))
}

func TestAToolOfNoMember(t *testing.T) {
	other := sample.File{Path: "providers/seawind/tides.mjs", Text: strings.ReplaceAll(sample.Schema.Text, "tidewatch", "seawind")}
	skill := sample.Skill("port-call", "L1", "Go.")
	rulestest.Expect(t, All(), "SKL903", skill.Beside(sample.Schema, other, sample.Definition).
		Edit("'Go.'", "'{{tool:tidewatch/tool/getTides}}, «{{tool:seawind/tool/getTides}}», {{tool:seawind/getTides}}, {{tool:seawind/tool/getNothing}}'"))
	// A member that does not resolve might be the schema that was meant.
	rulestest.Expect(t, All(), "SKL903", skill.Beside(other, sample.Definition).Edit("'Go.'", "'{{tool:seawind/tool/getTides}}'"))
}

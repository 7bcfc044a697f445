package checks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
	"github.com/flowvet/flowvet/rules/source"
)

var (
	bareOutput = sample.File{Path: "selections/coast/_gradings/selection-aggregate--2026-06-01T11-00-00Z.json", Text: `{
	"gradingId": "66f50310--2026-06-01T11-00-00Z", "schemaHash": "66f50310", "area": "selection-aggregate", "iteration": 1,
	"timestamp": "2026-06-01T11:00:00.000Z", "persona": {"basePersonaId": "decision-maker", "lensId": "pilot"},
	"answers": [
		{"questionId": "Q-selection-aggregate-01", "score": "pass", "reasoning": "r"},
		{"questionId": "Q-selection-aggregate-02", "score": 4, "reasoning": "r"},
		{"questionId": "Q-selection-aggregate-03", "score": 4, "reasoning": "r"},
		{"questionId": "Q-selection-aggregate-04", "score": 4, "reasoning": "r"},
		{"questionId": "Q-selection-aggregate-05", "score": "pass", "reasoning": "r"},
		{"questionId": "Q-selection-aggregate-06", "score": "pass", "reasoning": "r"}],
	"improvementHints": [], "harness": "claude-code"}`}
	proof = sample.File{Path: "providers/tidewatch/grade.json", Text: `{"proofVersion": 1, "namespace": "tidewatch",
	"generatedAt": "2026-06-01T08:36:00.000Z", "status": "partial", "schemas": {"tides": {"status": "blocked"}},
	"blockers": [{"node": "schemas.tides", "reason": "free text"}], "monitoring": {"githubIssue": null, "boardColumn": null}}`}
	namespaceIndex = sample.File{Path: "providers/tidewatch/index.json", Text: `{"indexVersion": 2, "namespace": "tidewatch",
	"status": "blocked", "githubIssue": "a/b#1", "schemas": {"tides": {"status": "graded", "tools": {"get": {"status": "stable"}}}}}`}
)

// marked makes an example of edits, given as old and new text in turn.
func marked(f sample.File, edits ...string) rules.Example {
	for pair := range slices.Chunk(edits, 2) {
		f = f.Changed(pair[0], pair[1])
	}
	return f.Whole(f.Text)
}

func TestIslandRules(t *testing.T) {
	provider, skill, index := sample.ProviderEntry, sample.SkillEntry, sample.Index
	newer := func(f sample.File) sample.File { return f.At(strings.Replace(f.Path, "2026-06-01", "2026-07-01", 1)) }
	about := func(hash string) sample.File {
		return sample.About.At("selections/coast/resources/about/coast-about--2026-06-01T08-00-00Z--" + hash + ".md")
	}
	const stop = `"namespaces": 7, "cascadeStops": [{"kind": "invalid-about"}],`
	asAggregate := skill.At(bareOutput.Path).Changed(`"area": "selection-skills-L1"`, `"area": "selection-aggregate"`).Changed(`"namespaces": 7,`, stop)
	for name, example := range map[string]rules.Example{
		"SNP001 an unknown Area":       marked(provider.At("providers/a/b/_gradings/tools--2026-06-01T09-00-00Z.json"), "{", "«»{"),
		"SNP001 no such day":           marked(provider.At("providers/a/b/_gradings/single-test--2026-02-30T09-00-00Z.json"), "{", "«»{"),
		"SNP001 another selection's":   marked(sample.DefinitionSnapshot.At("selections/coast/selection/sea--2026-06-01T08-00-00Z--66f50310.json"), "{", "«»{"),
		"SNP001 a name with two --":    marked(sample.SchemaSnapshot.At("providers/a/b--c/schema/b--c--2026-06-01T08-00-00Z--288830f7.mjs")),
		"SNP002 an old snapshot":       marked(sample.SchemaSnapshot.Beside(newer(sample.SchemaSnapshot)), "export", "«»export", "'Tides'", "'T'"),
		"SNP002 handlers do not count": marked(sample.SchemaSnapshot, "export", "export const handlers = () => ({})\nexport"),
		"SNP002 an unknown value":      marked(sample.SchemaSnapshot, "'Tides'", "f()"),
		"SNP002 a syntax error":        marked(sample.SchemaSnapshot, "'Tides'", "'Tides"),
		"SNP002 the importer's About":  marked(about(source.AboutHash(sample.About.Text))),
		"SNP002 an About by its bytes": marked(about(source.HashBytes(sample.About.Text))),
		"SNP002 an edited About":       marked(about("00000000"), "#", "«»#"),
		"SNP004 a leftover":            marked(provider.Beside(provider.At(provider.Path+".tmp")), "{", "«»{"),

		"ENT001 bare output":         marked(bareOutput),
		"ENT001 iteration":           marked(bareOutput, `"iteration": 1`, `"iteration": «6»`),
		"ENT001 persona":             marked(bareOutput, `"decision-maker"`, `«"captain"»`),
		"ENT001 no naReason":         marked(bareOutput, `{"questionId": "Q-selection-aggregate-02", "score": 4`, `«{»"questionId": "Q-selection-aggregate-02", "score": "n/a"`),
		"ENT001 JS drops naReason":   marked(provider, `"score": 4`, `"score": "n/a"`),
		"ENT001 a word":              marked(provider, `"score": 4`, `"score": «"good"»`),
		"ENT001 weight 0":            marked(provider, `"weight": 1`, `"weight": «0»`),
		"ENT001 not an object":       provider.Whole("«[»]"),
		"ENT001 an old entry":        marked(provider.Beside(newer(provider)), `"score": 4`, `"score": 9`),
		"ENT001 a later record":      marked(skill, `"formatVersion": 1, "iteration": 1,`, `"formatVersion": 3,`),
		"ENT002 answered twice":      marked(skill, "5 }\n", `5 }, {"dimension": «"Q-selection-skills-L1-01"», "score": 5}`),
		"ENT002 a partial":           marked(skill, `"full"`, `"partial"`, `L1-01`, `L1-02`),
		"ENT002 deterministic only":  marked(bareOutput, `"answers"`, `«"answers"»`, "4,", `"stale",`, "4,", `"stale",`, "4,", `"stale",`),
		"ENT003 a veto":              marked(provider, "null", `{"triggeredBy": "illegal-content"}`, `"B"`, `«"B"»`),
		"ENT003 a partial":           marked(provider, `"full"`, `"partial"`, `"score": 4`, `"score": 1`),
		"ENT003 the tier trims":      marked(provider, `"score": 4`, `"score": 5`),
		"ENT003 stable with an F":    marked(provider, `"score": 4`, `"score": 1`, `"B"`, `"F", "status": «"stable"»`),
		"ENT003 the mean":            marked(provider, `"B"`, `"B", "normalizedScore": «4.4»`),
		"ENT003 the cap is passed":   marked(skill, `"namespaces": 7,`, `"namespaces": 7, "cap": {"grade": "B", "reasons": ["no-about"]},`, `"A"`, `«"A"»`),
		"ENT003 a B without a cap":   marked(skill, `"A"`, `«"B"»`),
		"ENT003 THR003 says it once": marked(provider, `"B"`, `"A"`),
		"ENT004 another skill":       marked(skill, `"port-call"`, `«"tides"»`),
		"ENT004 another selection":   marked(skill, `"coast"`, `«"sea"»`),
		"ENT004 another Area's name": marked(skill, `"selection-skills-L1"`, `«"selection-skills-L2"»`),
		"ENT005 an invalid About":    marked(asAggregate, `"Q-selection-skills-L1-03", "score": 5`, `"Q-selection-aggregate-03", "score": «5»`),
		"ENT005 n/a":                 marked(asAggregate, `"Q-selection-skills-L1-03", "score": 5`, `"Q-selection-aggregate-03", "score": "n/a"`),

		"THR003 an autonomous A":    marked(provider, `"B"`, `«"A"»`),
		"THR003 an A on 6":          marked(skill, `"namespaces": 7`, `"namespaces": 6`, `"A"`, `«"A"»`),
		"THR003 a B on 5":           marked(skill, `"namespaces": 7`, `"namespaces": 5`, `"A"`, `"B"`),
		"THR003 a B on 4":           marked(skill, `"namespaces": 7`, `"namespaces": 4`, `"A"`, `«"B"»`),
		"THR003 the F for no grade": marked(index, `"n/a"`, `"F"`),
		"THR003 a real F":           marked(index, `"n/a"`, `«"F"»`, `"pending"`, `"graded", "grade": "F"`),

		"IDX001 no manifest":              marked(index, "{", "«{»", `"members": {`, `"was": {`),
		"IDX001 a rollup word on a node":  marked(index, `"pending"`, `«"partial"»`),
		"IDX001 another selection":        marked(index, `"coast"`, `«"sea"»`),
		"IDX001 namespace for the id":     marked(index, `"selectionId"`, `"namespace"`),
		"IDX001 a proof":                  marked(proof),
		"IDX001 a node word on a proof":   marked(proof, `"partial"`, `«"graded"»`),
		"IDX001 a namespace's":            marked(namespaceIndex),
		"IDX001 a tool's status":          marked(namespaceIndex, `"stable"`, `«"operational"»`),
		"IDX001 another project's":        namespaceIndex.Whole(`{"clouds": []}`),
		"IDX002 a member is missing":      marked(index, `"members": { "tidewatch.tides"`, `«"members"»: { "gone.away"`),
		"IDX002 a copy in a catalog":      {Path: index.Path, Text: index.Text, With: map[string]string{sample.Definition.Path: sample.Definition.Text}},
		"IDX002 an edit in the catalog":   marked(index, `"stable", "grade": "B"`, `"pending", `+seenInCatalog),
		"LCK004 an edit in the catalog":   marked(index, `"288830f7"`, `«"288830f7"»`, `"stable", "grade": "B"`, `"pending", `+seenInCatalog),
		"LCK004 another definition":       marked(index, `"66f50310"`, `«"00000000"»`),
		"LCK004 a null proves nothing":    marked(index, `"288830f7"`, `null`),
		"LCK001 empty":                    marked(index, `"members": [{`, `"members": «[»], "was": [{`),
		"LCK001 a time with milliseconds": marked(index, `10-00-00Z`, `10-00-00.000Z`),
		"LCK001 no lock yet":              marked(index, `"lockSnapshot"`, `"was"`),
		"LCK001 frozen twice": marked(index, `"override": null`,
			`"override": null}, {"schemaId": «"tidewatch.tides"», "schemaVersion": null, "schemaHash": null, "gradingStatus": "stable"`),
		"LCK002 empty": marked(index, `"override": null`, `"override": «{»}`),
	} {
		t.Run(name, func(t *testing.T) { rulestest.Expect(t, All(), name[:6], example) })
	}
}

const seenInCatalog = `"schemaHash": "0badc0de", "resolvedArtifact": "tidewatch/tides/schema/tides--2026-06-01T08-00-00Z--288830f7.mjs"`

func TestIslandOfTheJavaScriptToolHasOnlyItsRealErrors(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testenv.Reference(t, "grading"))); err != nil {
		t.Fatal(err)
	}
	paths := []string{filepath.Join(dir, "island"), filepath.Join(dir, "proofs")}
	var got []string
	for _, f := range linttest.Findings(t, lint.Options{Checks: All(), Paths: paths}) {
		if f.Severity == rules.Error {
			got = append(got, f.Rule.Code+" "+f.Excerpt.Marked)
			t.Logf("%s: %s", filepath.Base(f.Path), f.Message)
		}
	}
	if want := []string{`DEF006 "absent.thing"`, `DEF002 "malformed"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

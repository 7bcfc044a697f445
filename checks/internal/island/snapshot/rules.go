package snapshot

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const chapter = spec.Grading + "19-folder-layout.md"

var badName = &rules.Rule{
	Code: "SNP001", Name: "bad-history-name", Severity: rules.Error, Spec: chapter,
	Summary: "The name of a snapshot or a grading entry does not follow the naming pattern.",
	Help:    "Let flowvet grade write the file, and move this one out of the island.",
	Why: "A snapshot is `<name>--<ts>--<hash8>.<ext>` and an entry `<area>[--<persona>--<lens>]--<ts>.json`, with `<ts>` as in `2026-06-01T08-00-00Z`. " +
		"The name alone orders the history, so flowvet skips a file whose name it cannot read.",
	Bad:  sample.DefinitionSnapshot.At("selections/coast/selection/coast--2026-06-01.json").Edit("{\n", "«»{\n"),
	Good: sample.DefinitionSnapshot.Show("{\n"),
}

var wrongHash = &rules.Rule{
	Code: "SNP002", Name: "snapshot-hash-mismatch", Severity: rules.Error, Spec: spec.Grading + "15-versioning-axes.md",
	Summary: "A snapshot's content does not have the hash in its name.",
	Help:    "Restore the snapshot, make the edit in the catalog, and grade it again.",
	Why: "Locks and entries name what was graded by that hash, so an edited snapshot no longer matches its grades. Old snapshots are checked too. " +
		"The hash is over the value, so layout, comments and a schema's handlers do not count. An About may have either of its two hashes, with LF or CRLF. " +
		"A module whose value cannot be known without running it is not checked.",
	Bad:  sample.SchemaSnapshot.Edit("export const main = {\n    namespace: 'tidewatch',\n    name: 'Tides',", "«»export const main = {\n    namespace: 'tidewatch',\n    name: 'TideTables',"),
	Good: sample.SchemaSnapshot.Show("export const main = {\n    namespace: 'tidewatch',\n    name: 'Tides',"),
}

var skillSnapshot = sample.Skill("port-call", "L1", "Start here.")

var wrongSkillHash = &rules.Rule{
	Code: "SNP003", Name: "skill-hash-mismatch", Severity: rules.Warning, Spec: spec.Grading + "15-versioning-axes.md",
	Summary: "A skill snapshot's content does not have the hash in its name.",
	Help:    "If the snapshot was edited, restore it, make the edit in the catalog, and grade it again.",
	Why:     "The specification does not say what a skill's hash covers. flowvet takes its name, content, type and level, as FlowMCP's importer did; another tool may differ.",
	Bad:     skillSnapshot.At("selections/coast/skills/port-call/port-call--2026-06-01T08-00-00Z--00000000.mjs").Edit("export const skill = {", "«»export const skill = {"),
	Good:    skillSnapshot.At("selections/coast/skills/port-call/port-call--2026-06-01T08-00-00Z--a7bbc70d.mjs").Show("export const skill = {"),
}

func entryBy(persona, stamp string) sample.File {
	return sample.SkillEntry.At("selections/coast/skills/port-call/_gradings/selection-skills-L1--" + persona + "--" + stamp + ".json")
}

var misordered = &rules.Rule{
	Code: "SNP004", Name: "newest-is-outranked", Severity: rules.Warning, Spec: chapter,
	Summary: "FlowMCP's tools would treat another file as the newest.",
	Help:    "Remove a stray file; otherwise rebuild this selection's index with flowvet only.",
	Why: "flowvet orders files by their timestamps. FlowMCP's JavaScript tools take the last name in string order, so the persona sorts before the date, " +
		"and a leftover such as `.json.tmp` counts. In the examples an older entry has the persona `decision-maker`.",
	Bad:  entryBy("ai-engineer--pilot", "2026-06-02T11-00-00Z").Beside(entryBy("decision-maker--pilot", "2026-06-01T11-00-00Z")).Edit("{\n", "«»{\n"),
	Good: entryBy("decision-maker--pilot", "2026-06-02T11-00-00Z").Beside(entryBy("decision-maker--pilot", "2026-06-01T11-00-00Z")).Show("{\n"),
}

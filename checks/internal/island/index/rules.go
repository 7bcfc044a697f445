package index

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	indexChapter = spec.Grading + "23-index-json.md"
	lockChapter  = spec.Grading + "16-selection-lockfile.md"
)

var malformed = &rules.Rule{
	Code: "IDX001", Name: "malformed-index", Severity: rules.Error, Spec: indexChapter,
	Summary: "An index.json or a grade.json is malformed.",
	Help:    "Rebuild an index with flowvet grade. Restore a grade.json from git.",
	Why: "A node is `pending`, `blocked`, `graded`, `stable` or `rejected`. The whole is `operational`, `partial`, `blocked`, `pending` or `rejected`, " +
		"and the two sets must not be mixed. A selection's index needs its `members` manifest. Keys of other tools, and reasons in free text, are accepted.",
	Bad:  sample.Index.Edit(`"status": "partial",`, `"status": «"stable"»,`),
	Good: sample.Index.Show(`"status": "partial",`),
}

const manifest = `"members": { "tidewatch.tides": { "status": "stable", "grade": "B" } },`

var outdated = &rules.Rule{
	Code: "IDX002", Name: "outdated-rollup", Severity: rules.Warning, Spec: indexChapter,
	Summary: "A selection's rollup is not what the island's current files give.",
	Help:    "Run flowvet grade on the selection, which rebuilds it.",
	Why: "The rollup must be rebuilt after each new snapshot or entry. Statuses and grades are compared, and the first difference is reported. " +
		"A namespace's index is not compared. In the examples the member has a full grading of B.",
	Bad:  sample.Index.Edit(manifest, `"members": { "tidewatch.tides": { "status": «"pending"» } },`),
	Good: sample.Index.Show(manifest),
}

var malformedLock = &rules.Rule{
	Code: "LCK001", Name: "malformed-lock", Severity: rules.Error, Spec: lockChapter,
	Summary: "An index's lockSnapshot is malformed.",
	Help:    "Run flowvet grade on the selection, which writes it again.",
	Why: "The gate reads only the lock. It needs the selection's id, version, hash and time, and at least one member, each listed once with its " +
		"version, hash and one of the five node statuses. A pin may be null.",
	Bad:  sample.Index.Edit(`"gradingStatus": "stable",`, `"gradingStatus": «"operational"»,`),
	Good: sample.Index.Show(`"gradingStatus": "stable",`),
}

var badOverride = &rules.Rule{
	Code: "LCK002", Name: "bad-lock-override", Severity: rules.Error, Spec: lockChapter,
	Summary: "A frozen member's override goes beyond name and description.",
	Help:    "Keep only name and description in the definition's override, then grade the selection's folder again.",
	Why:     "A selection may rename a member or change its description. Anything more would change a schema that was already graded.",
	Bad:     sample.Index.Edit(`"override": null`, `"override": { «"root"»: "https://mirror.example" }`),
	Good:    sample.Index.Edit(`"override": null`, `"override": { "name": "tideTables" }`),
}

var closedGate = &rules.Rule{
	Code: "LCK003", Name: "member-blocks-gate", Severity: rules.Warning, Spec: spec.Grading + "21-pre-conditions.md",
	Summary: "A frozen member is not stable, so the gate is closed.",
	Help:    "Run flowvet grade with --members; flowvet status says what the member needs.",
	Why:     "No selection Area runs until every member was `stable` at the freeze. A member that has become stable since still blocks, until the lock is rewritten.",
	Bad:     sample.Index.Edit(`"gradingStatus": "stable",`, `"gradingStatus": «"graded"»,`),
	Good:    sample.Index.Show(`"gradingStatus": "stable",`),
}

var drifted = &rules.Rule{
	Code: "LCK004", Name: "lock-drift", Severity: rules.Warning, Spec: lockChapter,
	Summary: "The lock differs from the current definition or members.",
	Help:    "Run flowvet grade on the selection, which locks the current state.",
	Why: "A lock is a point in time, and no rebuild changes it. It has drifted when the definition, the set of members, or a member's hash, snapshot, " +
		"status or override is no longer the frozen one. The current schema is the catalog's if the config names a `catalog`; " +
		"else it is the one that the last rebuild saw, or a snapshot imported since.",
	Bad:  sample.Index.Edit(`"schemaHash": "288830f7",`, `"schemaHash": «"0badc0de"»,`),
	Good: sample.Index.Show(`"schemaHash": "288830f7",`),
}

var unpinned = &rules.Rule{
	Code: "LCK005", Name: "unpinned-lock", Severity: rules.Warning, Spec: lockChapter,
	Summary: "A lock has null where a hash should pin what was frozen.",
	Help:    "Run flowvet grade on the selection's folder.",
	Why:     "FlowMCP's JavaScript tools freeze nulls, so no later edit shows as drift. The selection's hash and those of stable members count, and a lock is reported once.",
	Bad:     sample.Index.Edit(`"schemaHash": "288830f7",`, `"schemaHash": «null»,`),
	Good:    sample.Index.Show(`"schemaHash": "288830f7",`),
}

package entry

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	modelChapter     = spec.Grading + "08-grading-model.md"
	selectionChapter = spec.Grading + "05-phases-selection.md"
	gradeAgain       = "Grade again: an entry is never edited, and only the newest of each Area is judged."
)

var malformed = &rules.Rule{
	Code: "ENT001", Name: "malformed-entry", Severity: rules.Error, Spec: modelChapter,
	Summary: "A grading entry or a stored area output is malformed.",
	Help:    gradeAgain,
	Why: "An entry may have the shape of the specification's annex, the shape that FlowMCP's JavaScript tools write, or be a bare area output. " +
		"Each is checked against its own shape: the envelope, scores from 1 to 5, a `naReason` with `n/a`, the persona, an iteration from 1 to 5.",
	Bad:  sample.ProviderEntry.Edit(`"score": 4, "weight": 1`, `"score": «6», "weight": 1`),
	Good: sample.ProviderEntry.Show(`"score": 4, "weight": 1`),
}

const twoAnswers = `"gradings": [
        { "dimension": "Q-selection-skills-L1-01", "score": 5 },
        { "dimension": "Q-selection-skills-L1-02", "score": 5 },`

var incomplete = &rules.Rule{
	Code: "ENT002", Name: "incomplete-answers", Severity: rules.Error, Spec: spec.Grading + "24-selection-aggregate.md",
	Summary: "A selection Area's answers are incomplete, or deterministic only.",
	Help:    gradeAgain,
	Why: "A full grading answers each of its Area's questions once, and at least one judgment must have a score. " +
		"Partial gradings, vetoes and status records are exempt.",
	Bad:  sample.SkillEntry.Edit(twoAnswers, "«\"gradings\"»: [\n        { \"dimension\": \"Q-selection-skills-L1-02\", \"score\": 5 },"),
	Good: sample.SkillEntry.Show(twoAnswers),
}

const scoredB = `"score": 4, "weight": 1 }],
    "categoricalVeto": null,
    "aggregateGrade": "B"`

var wrongGrade = &rules.Rule{
	Code: "ENT003", Name: "grade-mismatch", Severity: rules.Error, Spec: spec.Grading + "07-scoring-vs-grading.md",
	Summary: "An entry's stored grade is not what its scores and its recorded cap give.",
	Help:    gradeAgain,
	Why: "The grade is the weighted mean of the scores, in bands, lowered to the tier's limit and to the cap that the entry records; a veto gives `REJECTED`. " +
		"The stored mean, and a status of `stable`, must agree too. Another tool has no place to record a cap, so its B for a selection's A is accepted.",
	Bad:  sample.ProviderEntry.Edit(scoredB, "\"score\": 2, \"weight\": 1 }],\n    \"categoricalVeto\": null,\n    \"aggregateGrade\": «\"B\"»"),
	Good: sample.ProviderEntry.Show(scoredB),
}

var misplaced = &rules.Rule{
	Code: "ENT004", Name: "misplaced-entry", Severity: rules.Error, Spec: spec.Grading + "19-folder-layout.md",
	Summary: "An entry sits in the wrong _gradings folder, or under another Area's name.",
	Help:    "Move the entry to the _gradings folder of what it graded.",
	Why:     "A node's grade is read from its own folder, by file name. An entry elsewhere is lost, or is taken for the grade of something else.",
	Bad: sample.ProviderEntry.At("providers/tidewatch/_gradings/tools-aggregate-schema--2026-06-01T09-00-00Z.json").
		Edit(`"area": "tools-aggregate-schema",`, `"area": «"tools-aggregate-schema"»,`),
	Good: sample.ProviderEntry.Show(`"area": "tools-aggregate-schema",`),
}

var pastStop = &rules.Rule{
	Code: "ENT005", Name: "graded-past-cascade-stop", Severity: rules.Error, Spec: selectionChapter,
	Summary: "By its own record, an entry was graded past a cascade stop.",
	Help:    gradeAgain,
	Why: "No selection Area may run while a frozen member is not stable, and `domainConformance` cannot be scored without a valid About. " +
		"The entry is judged by the pins and stops under its `flowvet` key, never by the current files.",
	Bad:  sample.SkillEntry.Edit(`"gradingStatus": "stable"`, `"gradingStatus": «"graded"»`),
	Good: sample.SkillEntry.Show(`"gradingStatus": "stable"`),
}

var unbound = &rules.Rule{
	Code: "ENT006", Name: "unbound-grading", Severity: rules.Warning, Spec: spec.Grading + "21-pre-conditions.md",
	Summary: "The grading that decides a schema's status names no schemaHash.",
	Help:    "Grade the schema with flowvet grade, which first takes a snapshot of what it grades.",
	Why: "An edit voids a grading by changing the hash. Without one, flowvet takes the entry to be of the snapshot that was newest at its time, " +
		"or else of the first, and cannot see an edit made before that.",
	Bad:  sample.ProviderEntry.Edit("\"area\": \"tools-aggregate-schema\",\n    \"schemaHash\": \"288830f7\",", `"area": «"tools-aggregate-schema"»,`),
	Good: sample.ProviderEntry.Show("\"area\": \"tools-aggregate-schema\",\n    \"schemaHash\": \"288830f7\","),
}

// ForbiddenGrade is THR003, which is reported on indexes too.
var ForbiddenGrade = &rules.Rule{
	Code: "THR003", Name: "forbidden-grade", Severity: rules.Error, Spec: selectionChapter,
	Summary: "An index or an entry claims a grade that its namespaces or its tier forbid.",
	Help:    "Run flowvet grade, which rebuilds the index.",
	Why: "Under 5 distinct namespaces a selection has no grade, and under 7 it cannot have an A. Nor can a provider-side grading, whose tier is `autonomous`. " +
		"An index is judged by its lock, and an entry by the count that it records. The F that FlowMCP's tools write for a missing grade does not count as a grade.",
	Bad:  sample.Index.Edit(`"grade": "n/a",`, `"grade": «"A"»,`),
	Good: sample.Index.Show(`"grade": "n/a",`),
}

package judged

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const (
	onlyGrade  = " Only `flowvet grade` reports this."
	oneMember  = `"members": [{ "schemaId": "tidewatch.tides" }],`
	trigger    = `"whenToUse": "Use when planning a call at a coastal port.",`
	agingRule  = "## Aging Rule\nReview after 90 days."
	oneUseCase = "## Use Cases\nChoosing an arrival time."
)

// Grading holds what `grade` reports when it is asked for findings.
var Grading = &rules.Check{
	Kinds: []catalog.Kind{catalog.Definition, catalog.About, catalog.Skill, catalog.Schema}, Broken: true,
	Rules: []*rules.Rule{
		{
			Code: "JDG001", Name: "grading-stopped", Severity: rules.Error, Spec: spec.Grading + "05-phases-selection.md",
			Summary: "A selection or a schema was not graded: a gate is closed, there are too few namespaces, or a part cannot be graded.",
			Help:    "Run flowvet status, which says what to do next.",
			Why:     "A grade over unstable members or a handful of sources would mislead, so the run stops and asks nothing." + onlyGrade,
			Bad:     sample.Definition.Edit(oneMember, `«"members"»: [{ "schemaId": "tidewatch.tides" }],`),
			Good: sample.Definition.Edit(oneMember, `"members": [
        { "schemaId": "tidewatch.tides" }, { "schemaId": "seawind.forecast" }, { "schemaId": "buoynet.waves" },
        { "schemaId": "pilotage.stations" }, { "schemaId": "navwarn.notices" }
    ],`),
		},
		{
			Code: "JDG002", Name: "grade-capped", Severity: rules.Warning, Spec: spec.Grading + "05-phases-selection.md",
			Summary: "A cap keeps the grade of an Area, or of the selection, below what its scores would give.",
			Help:    "Remove the cause that the message names. An A needs a complete About, 7 namespaces, no weak part, and a score on each key question.",
			Why:     "A mean can hide what matters: a false claim among good answers, a poor skill in a good whole, questions without a score, a missing About, or too few namespaces." + onlyGrade,
			Bad:     sample.About.Edit(agingRule, "## «Aging Rule»\n<!-- to be decided -->"),
			Good:    sample.About.Show(agingRule),
		},
		{
			Code: "JDG003", Name: "low-score", Severity: rules.Warning, Spec: spec.Grading + "24-selection-aggregate.md",
			Summary: "The evaluator scored a question below 3.5, where a B starts.",
			Help:    "Read the evaluator's reasoning, edit the file, and grade again.",
			Why:     "An Area needs a B to be stable, and these are the answers that pull it down." + onlyGrade,
			Bad:     sample.About.Edit(oneUseCase, "## «Use Cases»\nMany."),
			Good:    sample.About.Edit(oneUseCase, "## Use Cases\nA ship with 12 m of draught is due tonight: find the tide on which it can enter."),
		},
		{
			Code: "JDG004", Name: "improvement-hint", Severity: rules.Info, Spec: spec.Grading + "25-harness-and-goal.md",
			Summary: "The evaluator suggests an edit.",
			Help:    "Make the edit in the catalog, and grade again.",
			Why:     "Hints drive the improvement loop, which ends when there are none or at iteration 5." + onlyGrade,
			Bad:     sample.Definition.Edit(trigger, `«"whenToUse"»: "Use for things to do with the coast.",`),
			Good:    sample.Definition.Show(trigger),
		},
		{
			Code: "JDG005", Name: "question-unscored", Severity: rules.Warning, Spec: spec.Grading + "07-scoring-vs-grading.md",
			Summary: "The evaluator answered a question with n/a or stale, so the grade does not cover it.",
			Help:    "Read the evaluator's reasoning, add what it lacked, and grade again; or ask another evaluator with --force.",
			Why:     "A question without a score is left out of the mean, so a grade can rest on less than it seems to." + onlyGrade,
			Bad:     sample.About.Edit(oneUseCase, "## «Use Cases»\nSee the team's wiki."),
			Good:    sample.About.Show(oneUseCase),
		},
	},
}

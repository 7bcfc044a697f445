package sample

// At returns the file at another path.
func (f File) At(path string) File {
	f.Path = path
	return f
}

// SchemaSnapshot is [Schema] in an island. The hashes in this file, and in the island rules' examples,
// are those of the samples: after an edit, SNP002 tells the new one.
var SchemaSnapshot = File{Path: "providers/tidewatch/tides/schema/tides--2026-06-01T08-00-00Z--288830f7.mjs", Text: Schema.Text}

// DefinitionSnapshot is [Definition] in an island.
var DefinitionSnapshot = File{Path: "selections/coast/selection/coast--2026-06-01T08-00-00Z--66f50310.json", Text: Definition.Text}

// ProviderEntry makes [SchemaSnapshot] stable. It has the shape of FlowMCP's JavaScript tools.
var ProviderEntry = File{Path: "providers/tidewatch/tides/_gradings/tools-aggregate-schema--2026-06-01T09-00-00Z.json", Text: `{
    "schemaId": "tides",
    "area": "tools-aggregate-schema",
    "schemaHash": "288830f7",
    "gradingTier": "autonomous",
    "gradingMode": "full",
    "grader": { "kind": "script" },
    "gradings": [{ "dimension": "Q-tools-aggregate-schema-01", "score": 4, "weight": 1 }],
    "categoricalVeto": null,
    "aggregateGrade": "B"
}
`}

// SkillEntry grades an L1 skill, and has flowvet's own record.
var SkillEntry = File{Path: "selections/coast/skills/port-call/_gradings/selection-skills-L1--2026-06-01T11-00-00Z.json", Text: `{
    "selectionId": "coast",
    "skillId": "port-call",
    "area": "selection-skills-L1",
    "gradingTier": "group-bound",
    "gradingMode": "full",
    "grader": { "kind": "human" },
    "gradings": [
        { "dimension": "Q-selection-skills-L1-01", "score": 5 },
        { "dimension": "Q-selection-skills-L1-02", "score": 5 },
        { "dimension": "Q-selection-skills-L1-03", "score": 5 },
        { "dimension": "Q-selection-skills-L1-04", "score": 5 }
    ],
    "aggregateGrade": "A",
    "flowvet": {
        "formatVersion": 1, "iteration": 1, "improvementHints": [], "digest": "0",
        "namespaces": 7,
        "pins": {
            "selectionId": "coast", "selectionVersion": null, "selectionHash": null, "generatedAt": "2026-06-01T10-00-00Z",
            "members": [{ "schemaId": "tidewatch.tides", "schemaVersion": null, "schemaHash": null, "gradingStatus": "stable" }]
        }
    }
}
`}

// Index is the index of [DefinitionSnapshot], with an open gate.
var Index = File{Path: "selections/coast/index.json", Text: `{
    "indexVersion": 2,
    "selectionId": "coast",
    "status": "partial",
    "grade": "n/a",
    "selectionAggregate": { "status": "pending" },
    "members": { "tidewatch.tides": { "status": "stable", "grade": "B" } },
    "lockSnapshot": {
        "selectionId": "coast",
        "selectionVersion": "2026-06-01T08-00-00Z",
        "selectionHash": "66f50310",
        "generatedAt": "2026-06-01T10-00-00Z",
        "members": [{
            "schemaId": "tidewatch.tides",
            "schemaVersion": "2026-06-01T08-00-00Z",
            "schemaHash": "288830f7",
            "gradingStatus": "stable",
            "override": null
        }]
    }
}
`, With: map[string]string{
	SchemaSnapshot.Path: SchemaSnapshot.Text, DefinitionSnapshot.Path: DefinitionSnapshot.Text, ProviderEntry.Path: ProviderEntry.Text,
}}

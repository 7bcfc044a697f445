package definition

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter       = spec.Grading + "16-selection-lockfile.md"
	areasChapter  = spec.Grading + "05-phases-selection.md"
	skillsChapter = spec.Schemas + "14-skills.md"

	idLine      = `"selectionId": "coast",`
	triggerLine = `"whenToUse": "Use when planning a call at a coastal port.",`
	membersLine = `"members": [{ "schemaId": "tidewatch.tides" }],`
	skillsLine  = `"skills": []`
)

var (
	base       = sample.Definition
	withSchema = base.Beside(sample.Schema)
	withSkill  = base.Beside(sample.Skill("port-call", "L1", "Start here."))
)

var missingField = &rules.Rule{
	Code: "DEF001", Name: "missing-definition-field", Severity: rules.Error, Spec: chapter,
	Summary: "A mandatory field of the definition is missing.",
	Help:    "Add the field.",
	Why:     "A definition needs `selectionId`, `namespace`, `name`, `version`, `description`, `whenToUse`, `personaIds`, `members` and `skills`. `skills` may be empty.",
	Bad:     base.Whole("«{»" + base.Changed("    "+triggerLine+"\n", "").Text[1:]),
	Good:    base.Whole(base.Text),
}

var badField = &rules.Rule{
	Code: "DEF002", Name: "bad-definition-field", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A field of the definition has the wrong type or format.",
	Help:    "Give the field a value of the expected form.",
	Why: "A pattern must match the whole string. `description` needs 10 characters, `whenToUse` must not be blank, and `personaIds` and " +
		"`members` must not be empty. A version that is clearly 4.x.y in another spelling is fixed.",
	Bad:  base.Edit(`"version": "flowmcp/4.0.0",`, `"version": «"4.0.0"»,`),
	Good: base.Show(`"version": "flowmcp/4.0.0",`),
}

var memberKey = &rules.Rule{
	Code: "DEF003", Name: "extra-member-key", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A member has a key other than `schemaId`.",
	Help:    "Keep only `schemaId`; `flowvet grade` records versions and hashes.",
	Why:     "A definition states intent. A pin written into it goes stale without anyone noticing. A malformed `override` is reported here, a valid one as DEF011.",
	Bad:     base.Edit(membersLine, `"members": [{ "schemaId": "tidewatch.tides", «"schemaHash"»: "a1b2c3d4" }],`),
	Good:    base.Show(membersLine),
}

var removedKey = &rules.Rule{
	Code: "DEF004", Name: "removed-definition-key", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "The definition has `selectionHash`, `aboutHash` or `selectionVersion`.",
	Help:    "Remove the key.",
	Why:     "These keys were removed from the definition in version 2 of the grading specification. A snapshot's name and the lock carry them now, though the specification's own `selection.schema.json` still asks for them.",
	Bad:     base.Edit(idLine, idLine+"\n«\"selectionHash\"»: \"ef67ab12\","),
	Good:    base.Show(idLine),
}

var repeatedMember = &rules.Rule{
	Code: "DEF005", Name: "repeated-member", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A member is listed twice.",
	Help:    "Remove the second one.",
	Why:     "The members manifest has one row for each id, so a repeat makes the counts disagree.",
	Bad:     base.Edit(membersLine, `"members": [{ "schemaId": "tidewatch.tides" }, { "schemaId": «"tidewatch.tides"» }],`),
	Good:    base.Edit(membersLine, `"members": [{ "schemaId": "tidewatch.tides" }, { "schemaId": "tidewatch.currents" }],`),
}

var unresolvedMember = &rules.Rule{
	Code: "DEF006", Name: "unresolved-member", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A member names no schema.",
	Help:    "Use the namespace's folder and the schema's file name without `.mjs`.",
	Why: "The second part of an id is a schema's file stem in a catalog and its folder in an island, never a tool. " +
		"The rule is silent where the root has no `providers/`.",
	Bad:  withSchema.Edit(membersLine, `"members": [{ "schemaId": «"tidewatch.getTides"» }],`),
	Good: withSchema.Show(membersLine),
}

var repeatedDescription = &rules.Rule{
	Code: "DEF007", Name: "trigger-repeats-description", Severity: rules.Warning, Spec: chapter,
	Summary: "`whenToUse` only repeats `description`.",
	Help:    "Say in which situation an agent should pick this selection.",
	Why:     "`description` says what is covered, and `whenToUse` when to use it. Each is graded on its own. Case and punctuation make no difference here.",
	Bad:     base.Edit(triggerLine, `"whenToUse": «"Tides, weather and berths along the coast"»,`),
	Good:    base.Show(triggerLine),
}

var copiedMember = &rules.Rule{
	Code: "DEF008", Name: "copied-member", Severity: rules.Error, Spec: areasChapter,
	Summary: "A member's schema, tool, resource or skill is copied into the selection.",
	Help:    "Delete the copy; listing the member is enough.",
	Why: "A member is graded once, in `providers/`, and a copy drifts from what was graded. A selection keeps only what is its own. " +
		"A copy is detected by equal content, so one that has been edited is not found. In the bad example, `selections/coast/tools/tides.mjs` holds the member's schema.",
	Bad:  withSchema.Beside(sample.File{Path: "selections/coast/tools/tides.mjs", Text: sample.Schema.Text}).Edit(membersLine, `«"members"»: [{ "schemaId": "tidewatch.tides" }],`),
	Good: withSchema.Show(membersLine),
}

var wrongID = &rules.Rule{
	Code: "DEF009", Name: "id-differs-from-folder", Severity: rules.Error, Spec: chapter,
	Summary: "`selectionId` is not the name of the selection's folder.",
	Help:    "Rename the folder or change the id.",
	Why:     "Commands find a selection by its folder, and the lock and the entries record its id.",
	Bad:     base.Edit(idLine, `"selectionId": «"coastal"»,`),
	Good:    base.Show(idLine),
}

var unknownKey = &rules.Rule{
	Code: "DEF010", Name: "unknown-definition-key", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "The definition has a key that nothing reads.",
	Help:    "Correct the key or remove it.",
	Why:     "Most often it is a misspelled field. `$schema` and `domainDocId` are known.",
	Bad:     base.Edit(skillsLine, skillsLine+",\n«\"resorces\"»: []"),
	Good:    base.Edit(skillsLine, skillsLine+",\n\"resources\": []"),
}

var memberOverride = &rules.Rule{
	Code: "DEF011", Name: "member-override", Severity: rules.Warning, Spec: chapter,
	Summary: "A member has an `override`.",
	Help:    "Remove it, unless the member needs another name or description in this selection.",
	Why:     "The specification allows an override only in the lock. FlowMCP's own tool reads it from the definition, so flowvet does too, and this is only a warning.",
	Bad:     base.Edit(membersLine, `"members": [{ "schemaId": "tidewatch.tides", «"override"»: { "name": "portTides" } }],`),
	Good:    base.Show(membersLine),
}

var skillNotModule = &rules.Rule{
	Code: "SKL016", Name: "skill-file-not-module", Severity: rules.Error, Spec: skillsChapter,
	Summary: "A skill's file does not end in `.mjs`.",
	Help:    "Point at the module that exports the skill.",
	Why:     "FlowMCP loads a skill by importing it.",
	Bad:     withSkill.Edit(skillsLine, `"skills": [{ "file": «"skills/port-call/port-call.md"» }]`),
	Good:    withSkill.Edit(skillsLine, `"skills": [{ "file": "skills/port-call/port-call.mjs" }]`),
}

var skillNotFound = &rules.Rule{
	Code: "SKL017", Name: "skill-file-missing", Severity: rules.Error, Spec: skillsChapter,
	Summary: "A skill's file does not exist.",
	Help:    "Create the file, or correct the path.",
	Why:     "The path starts at the selection's folder and may not leave it. Its case must match. In an island, a plain name means that skill's newest snapshot.",
	Bad:     withSkill.Edit(skillsLine, `"skills": [{ "file": «"skills/port-call.mjs"» }]`),
	Good:    skillNotModule.Good,
}

var tooManySkills = &rules.Rule{
	Code: "SKL018", Name: "too-many-skills", Severity: rules.Error, Spec: skillsChapter,
	Summary: "A selection has more than 4 skills.",
	Help:    "Merge skills, or split the selection.",
	Why:     "The limit applies to each form of `skills`: a list of objects, a list of paths, or a map.",
	Bad:     withSkills(`«"skills"»`, "tides", "berths", "pilots", "fuel", "customs"),
	Good:    withSkills(`"skills"`, "tides", "berths", "pilots", "fuel"),
}

var noAbout = &rules.Rule{
	Code: "ABT001", Name: "missing-about", Severity: rules.Warning, Spec: spec.Grading + "10-domain-knowledge.md",
	Summary: "A selection has no About.",
	Help:    "Write `resources/about/<selection>-about.md` in the selection's folder.",
	Why:     "The About is what the members are judged against. Without one, domain conformance is not scored and the grade is capped at B. In the good example, that file exists.",
	Bad:     base.Edit("{\n    "+idLine, "«{»\n    "+idLine),
	Good:    base.Beside(sample.About).Show("{\n    " + idLine),
}

var tooFewNamespaces = &rules.Rule{
	Code: "THR001", Name: "too-few-namespaces", Severity: rules.Warning, Spec: areasChapter,
	Summary: "A selection has fewer than 5 namespaces, so it cannot be graded.",
	Help:    "Add members from other providers.",
	Why:     "Below 5, no selection Area runs and the grade is `n/a`. Namespaces count, not members: two schemas of one provider are one.",
	Bad:     withMembers(`«"members"»`, "tides.levels", "tides.currents", "wind.gusts", "fog.reports", "ports.berths"),
	Good:    withMembers(`"members"`, "tides.levels", "buoys.waves", "wind.gusts", "fog.reports", "ports.berths"),
}

var cappedAtB = &rules.Rule{
	Code: "THR002", Name: "capped-at-b", Severity: rules.Info, Spec: areasChapter,
	Summary: "A selection has 5 or 6 namespaces, so it cannot reach grade A.",
	Help:    "Add members from other providers if A matters.",
	Why:     "At 5 or 6 namespaces a selection is graded with reduced expectations, and B is the most it can get.",
	Bad:     withMembers(`«"members"»`, "tides.levels", "buoys.waves", "wind.gusts", "fog.reports", "ports.berths", "pilots.stations"),
	Good:    withMembers(`"members"`, "tides.levels", "buoys.waves", "wind.gusts", "fog.reports", "ports.berths", "pilots.stations", "locks.hours"),
}

func withMembers(key string, ids ...string) rules.Example {
	return base.Edit(membersLine, key+": [\n    { \"schemaId\": \""+strings.Join(ids, "\" },\n    { \"schemaId\": \"")+"\" }\n],")
}

func withSkills(key string, names ...string) rules.Example {
	var skills []sample.File
	var lines []string
	for _, name := range names {
		skills = append(skills, sample.Skill(name, "L1", "Start here."))
		lines = append(lines, fmt.Sprintf(`    { "file": "skills/%s/%s.mjs" }`, name, name))
	}
	return base.Beside(skills...).Edit(skillsLine, key+": [\n"+strings.Join(lines, ",\n")+"\n]")
}

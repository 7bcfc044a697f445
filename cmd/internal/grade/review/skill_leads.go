package review

import (
	"encoding/json"
	"path/filepath"

	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

func isAboutArguments(rule *rules.Rule) bool { return rule.Code == "SKL904" || rule.Code == "SKL905" }

// SkillLeads lists the faults that code finds in the arguments of a skill's steps, whatever the comments and
// the config silence. schemas has the path of each schema that the evaluator is shown, by its id.
//
// A snapshot is never checked against other files, so the texts are laid out as a catalog that exists only in memory.
func SkillLeads(checks []*rules.Check, r *catalog.Resolver, skillPath string, schemas map[string]string) (leads []string) {
	text, err := r.Read(skillPath)
	if err != nil {
		return nil
	}
	root := filepath.Join(filepath.VolumeName(skillPath)+string(filepath.Separator), "flowvet-leads")
	selection := filepath.Join(root, "selections", "leads")
	skill := filepath.Join(selection, "skills", "skill", "skill.mjs")
	files := map[string]string{skill: withoutSuppressions(lineends.Plain(text))}
	var members []map[string]string
	for id, path := range schemas {
		namespace, name, _ := catalog.SplitMemberID(id)
		if source, err := r.Read(path); err == nil {
			files[filepath.Join(root, "providers", namespace, name+".mjs")] = source
			members = append(members, map[string]string{"schemaId": id})
		}
	}
	definition, err := json.Marshal(map[string]any{"members": members})
	if err != nil {
		return nil
	}
	files[filepath.Join(selection, "selection.json")] = string(definition)

	// Leads only help the evaluator, so a rule that fails does not stop a grading. check reports that failure.
	findings, _ := lint.Gate{Resolver: catalog.NewResolver(files), Checks: checks, Wanted: isAboutArguments}.Findings(skill)
	for _, f := range findings {
		leads = append(leads, f.Message)
	}
	return leads
}

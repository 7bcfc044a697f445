package grade

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/listing"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

// material is what the prompts are made from.
type material struct {
	selection prompt.Selection
	skills    map[string]prompt.Skill // by id
	manifest  []prompt.ManifestRow
}

func readMaterial(r *catalog.Resolver, s *island.Selection) material {
	in := s.Inputs
	m := material{skills: map[string]prompt.Skill{}, selection: prompt.Selection{
		Name: in.Name, Description: in.Description, WhenToUse: in.WhenToUse, PersonaIDs: in.PersonaIDs, Namespaces: s.Lock.Namespaces(),
	}}
	if in.HasAbout {
		m.selection.About = &prompt.About{Text: in.About, Personas: in.Personas}
		if len(s.Stops) > 0 {
			m.selection.About.Fault = s.Stops[0].Detail
		}
	}
	for _, member := range s.Members {
		m.selection.Members = append(m.selection.Members, readMember(r, member))
		m.manifest = append(m.manifest, prompt.ManifestRow{
			ID: member.ID, ResolvedArtifact: string(member.ResolvedArtifact), Hash: string(member.SchemaHash), Status: member.Status, Grade: member.Grade,
		})
	}
	for _, part := range s.Skills {
		if part.Path != "" {
			m.skills[part.SkillID] = readSkill(r, part.Path)
			m.selection.Skills = append(m.selection.Skills, m.skills[part.SkillID])
		}
	}
	return m
}

func readSkill(r *catalog.Resolver, path string) prompt.Skill {
	_, file := r.Parse(path)
	export := file.Exports.Get("skill")
	skill := selection.ReadSkill(path, export)
	var details strings.Builder
	for _, key := range []string{"requires", "input", "output"} {
		if value := export.Get(key); value != nil {
			fmt.Fprintf(&details, "%s: %s\n", key, file.Slice(value.Span))
		}
	}
	return prompt.Skill{
		Name: skill.Name, Level: skill.Level, Description: skill.Description, WhenToUse: skill.WhenToUse,
		Content: skill.Content, Details: details.String(),
	}
}

func readMember(r *catalog.Resolver, member island.MemberState) listing.Member {
	m := listing.Member{ID: member.ID, Note: "its schema is not at hand, so nothing is known of it"}
	if member.Path != "" {
		_, file := r.Parse(member.Path)
		m = listing.Read(member.ID, file)
	}
	if override := member.Override; override != nil {
		m.Name, m.Description = cmp.Or(listing.Line(override.Name), m.Name), cmp.Or(listing.Line(override.Description), m.Description)
	}
	return m
}

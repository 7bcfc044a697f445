package grader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/prompt"
	"github.com/flowvet/flowvet/internal/grading/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// How much of a tool's output schema a prompt shows. The names and units near the top are what conventions are about.
const (
	returnsShown = 24
	returnsDepth = 4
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
		m.selection.About = &prompt.About{Text: in.About}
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

func readMember(r *catalog.Resolver, member island.MemberState) prompt.MemberEvidence {
	m := prompt.MemberEvidence{ID: member.ID}
	if member.Path == "" {
		m.Note = "its schema is not at hand, so its description and tools cannot be shown"
	} else {
		_, file := r.Parse(member.Path)
		schema := view.Read(file)
		m.Name, m.Description = schema.Main.Get("name").Text(), schema.Main.Get("description").Text()
		for _, tool := range schema.Tools {
			m.Tools = append(m.Tools, describeTool(tool))
		}
	}
	if override := member.Override; override != nil {
		m.Name, m.Description = cmp.Or(override.Name, m.Name), cmp.Or(override.Description, m.Description)
	}
	return m
}

func describeTool(tool view.Tool) prompt.Tool {
	described := prompt.Tool{
		Name: tool.Name, Description: tool.Description.Text(),
		Returns: appendFields(nil, tool.Value.Get("output", "schema"), "", returnsDepth),
	}
	for _, parameter := range tool.Parameters {
		// The others are fixed values and keys, which a caller never sees.
		if value := parameter.Value.Text(); !strings.Contains(value, "{{") || strings.Contains(value, "SERVER_PARAM") {
			continue
		}
		words := []string{parameter.Key.Text() + ":", parameter.Z.Get("primitive").Text()}
		for _, option := range parameter.Z.Get("options").Elements() {
			words = append(words, option.Text())
		}
		described.Parameters = append(described.Parameters, strings.Join(words, " "))
	}
	return described
}

// appendFields lists an output schema's fields by their paths, each with its description.
func appendFields(fields []string, schema *source.Value, prefix string, depth int) []string {
	if depth == 0 || schema == nil {
		return fields
	}
	fields = appendFields(fields, schema.Get("items"), prefix, depth-1)
	for _, property := range schema.Get("properties").Properties() {
		if len(fields) >= returnsShown {
			break
		}
		parts := slices.DeleteFunc([]string{prefix + property.Key, property.Value.Get("description").Text()}, func(s string) bool { return s == "" })
		fields = appendFields(append(fields, strings.Join(parts, ": ")), property.Value, prefix+property.Key+".", depth-1)
	}
	return fields
}

package grade

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/listing"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (r *run) selectionRequest(step *Step) (*evaluator.Request, error) {
	asked := prompt.Grading{
		Area: step.Area, SelectionID: r.ID, Persona: r.persona, Iteration: step.iteration(),
		Selection: r.sources.selection, Skill: r.sources.skills[step.SkillID], Manifest: r.sources.manifest,
	}
	for _, need := range step.builtOn {
		earned := prompt.AreaGrade{Area: need.Area, Skill: need.SkillID, Status: need.Status, Grade: need.Grade}
		if need.State == evaluator.Stored {
			earned.Status, earned.Grade = need.Entry().Status, need.Entry().Grade
		}
		asked.Grades = append(asked.Grades, earned)
		if step.Area.IsSkill() {
			predecessor := r.sources.skills[need.SkillID]
			predecessor.Grade = earned.Grade
			asked.Predecessors = append(asked.Predecessors, predecessor)
		}
	}
	request, err := partRequest(asked, step.SkillID, r.Model)
	request.Binding = step.Digest
	return request, err
}

func (s *Step) iteration() int {
	previous := s.Stored.Entry
	if previous != nil && previous.Record != nil && !s.Outdated {
		return grading.SameIteration(previous)
	}
	return grading.NextIteration(previous)
}

func partRequest(asked prompt.Grading, skillID, model string) (*evaluator.Request, error) {
	request := &evaluator.Request{
		Area: string(asked.Area), SelectionID: asked.SelectionID, SkillID: skillID, Iteration: asked.Iteration, Persona: &asked.Persona, Model: model,
	}
	addQuestions(request, "", asked.Questions()...)
	return completeRequest(request, asked.Prompt)
}

// promptSources is what a selection's prompts are made from.
type promptSources struct {
	selection prompt.Selection
	skills    map[string]prompt.Skill // by id
	manifest  []prompt.ManifestRow
}

func readPromptSources(r *catalog.Resolver, s *island.Selection) promptSources {
	in := s.Inputs
	m := promptSources{skills: map[string]prompt.Skill{}, selection: prompt.Selection{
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

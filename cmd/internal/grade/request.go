package grade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/listing"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

func (r *run) selectionPrompt(step *Step) prompt.Grading {
	asked := prompt.Grading{
		Area: step.Area, SelectionID: r.ID, Persona: r.persona, Iteration: step.iteration(), Draft: r.draft,
		Selection: r.sources.selection, Skill: r.sources.skills[step.SkillID], Manifest: r.sources.manifest,
	}
	for _, need := range step.builtOn {
		earned := need.earned()
		asked.Grades = append(asked.Grades, prompt.AreaGrade{Area: need.Area, Skill: need.SkillID, Status: earned.Status, Grade: earned.Grade})
		if step.Area.IsSkill() {
			predecessor := r.sources.skills[need.SkillID]
			predecessor.Grade = earned.Grade
			asked.Predecessors = append(asked.Predecessors, predecessor)
		}
	}
	return asked
}

func (r *run) selectionRequest(step *Step) (*evaluator.Request, error) {
	asked := r.selectionPrompt(step)
	request := &evaluator.Request{
		Area: string(step.Area), SelectionID: r.ID, SkillID: step.SkillID, Iteration: asked.Iteration, Persona: &r.persona, Model: r.Model, Binding: step.Digest,
	}
	addQuestions(request, "", asked.Questions()...)
	return completeRequest(request, asked.Prompt)
}

func (s *Step) iteration() int {
	previous := s.Stored.Entry
	if previous != nil && previous.Record != nil && !s.Outdated {
		return grading.SameIteration(previous)
	}
	return grading.NextIteration(previous)
}

// promptSources is what a selection's prompts are made from.
type promptSources struct {
	selection prompt.Selection
	skills    map[string]prompt.Skill // by id
	manifest  []prompt.ManifestRow
}

func readPromptSources(checks []*rules.Check, r *catalog.Resolver, s *island.Selection) promptSources {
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
	schemas := map[string]string{}
	for _, member := range s.Members {
		schemas[member.ID] = member.Path
		m.selection.Members = append(m.selection.Members, readMember(r, member))
		m.manifest = append(m.manifest, prompt.ManifestRow{
			ID: member.ID, ResolvedArtifact: string(member.ResolvedArtifact), Hash: string(member.SchemaHash), Status: member.Status, Grade: member.Grade,
		})
	}
	for _, part := range s.Skills {
		if part.Path != "" {
			skill := readSkill(r, part.Path)
			skill.Leads = review.SkillLeads(checks, r, part.Path, schemas)
			m.skills[part.SkillID] = skill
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

func (r *run) schemaRequest(s *Schema) (*evaluator.Request, error) {
	facts := s.facts
	asked := prompt.SchemaGrading{
		SchemaID: s.ID, Iteration: iterationAfter(r.view.History(s.Unit(), grading.ToolsAggregateSchema), s.Digest),
		Source: lineends.Plain(s.text), Libraries: facts.libraries, Docs: s.docsText(),
		ToolQuestions: grading.SingleTest.JudgedQuestions(),
	}
	request := &evaluator.Request{
		Area: string(grading.ToolsAggregateSchema), SchemaID: s.ID, Tools: s.toolNames(),
		Iteration: asked.Iteration, Model: r.Model, Binding: s.Digest,
	}
	for _, tool := range s.tests.Tools {
		asked.Tools = append(asked.Tools, s.describeTests(tool))
		for _, question := range asked.ToolQuestions {
			if question.ID != grading.QuestionOutputFits || facts.declaresOutput[tool.Name] && tool.Write != live.JustifiedWrite {
				addQuestions(request, "@"+tool.Name, question)
			}
		}
	}
	for _, question := range grading.ToolsAggregateSchema.JudgedQuestions() {
		if question.ID != grading.QuestionCoverage || asked.Docs != "" {
			asked.Questions = append(asked.Questions, question)
			addQuestions(request, "", question)
		}
	}
	asked.IDs = idsOf(request)
	return completeRequest(request, asked.Prompt)
}

// evidence is empty in a dry run whose tests are yet to be made.
func (s *Schema) evidence() *live.Evidence {
	if s.pretest == nil {
		return &live.Evidence{}
	}
	return &s.pretest.Evidence
}

func (s *Schema) docsText() string {
	if docs := s.evidence().Docs; docs != nil && docs.HTTP == http.StatusOK {
		return strings.TrimSpace(docs.Text)
	}
	return ""
}

func (s *Schema) describeTests(tool live.Tool) prompt.TestedTool {
	tested := prompt.TestedTool{Name: tool.Name}
	if tool.Write == live.JustifiedWrite {
		tested.Note = "it is a justified write, and a write is never called"
	} else if !s.facts.declaresOutput[tool.Name] {
		tested.Note = "it declares no output, which is no fault; hold its description against the responses"
	}
	if evidence := s.evidence().Tools[tool.Name]; evidence != nil {
		tested.Leads = evidence.Leads()
		for _, test := range evidence.Tests {
			tested.Tests = append(tested.Tests, prompt.TestResult{
				Test: test.Test, Working: test.Working, HTTP: test.HTTP, Bytes: int(test.ResponseBytes), Excerpt: test.Excerpt, Error: test.Error,
				Input: inputOf(tool, test.Test), Cut: isCut(test),
			})
		}
	}
	return tested
}

func inputOf(tool live.Tool, number int) json.RawMessage {
	if i := slices.IndexFunc(tool.Tests, func(test live.Test) bool { return test.Number == number }); i >= 0 {
		return tool.Tests[i].Input
	}
	return nil
}

// isCut does not go by the sizes alone, since white space and keys are taken out of a whole response too.
func isCut(test live.TestEvidence) bool {
	return test.Excerpt != "" && test.ResponseBytes > int64(len(test.Excerpt)) && !json.Valid([]byte(test.Excerpt))
}

// listSchemas leaves out the tests, which each schema's own grading has judged.
func (r *run) listSchemas(n *Namespace) []listing.Member {
	var members []listing.Member
	for _, m := range n.Schemas {
		_, file := r.view.Resolver.Parse(m.Path)
		members = append(members, listing.Read(m.ID, file).WithoutTests())
	}
	return members
}

func (r *run) namespacePrompt(n *Namespace, members []listing.Member, parts ...*island.NamespacePart) prompt.NamespaceGrading {
	asked := prompt.NamespaceGrading{Namespace: n.Name, Persona: r.persona, About: lineends.Plain(n.About.Text)}
	schemas := map[string]string{}
	for _, m := range n.Schemas {
		schemas[m.ID] = m.Path
	}
	focus := asked.About
	for _, part := range parts {
		if len(asked.Parts) == 0 || asked.Parts[len(asked.Parts)-1].Area != part.Area {
			asked.Parts = append(asked.Parts, prompt.ProviderPart{Area: part.Area, Questions: part.Area.JudgedQuestions()})
		}
		if part.SkillID != "" {
			leads := review.SkillLeads(r.Workspace.Checks, r.view.Resolver, part.Path, schemas)
			asked.Skills = append(asked.Skills, prompt.NamespaceSkill{ID: part.SkillID, Leads: leads, Source: lineends.Plain(part.Text)})
			focus += part.Text
		}
	}
	asked.Listing = listing.Listing(members, focus)
	return asked
}

func (r *run) namespaceRequest(n *Namespace) (*evaluator.Request, error) {
	request := &evaluator.Request{Area: string(grading.ToolsAggregateNamespace), SchemaID: n.id(), Model: r.Model}
	for _, part := range n.asked {
		addQuestions(request, idSuffix(part), part.Area.JudgedQuestions()...)
		if part.Area.Rubric().NeedsPersona {
			request.Persona = &r.persona
		}
		request.Binding += part.Digest
		request.Iteration = max(request.Iteration, iterationAfter(r.view.History(part.Unit, part.Area), part.Digest))
	}
	asked := r.namespacePrompt(n, r.listSchemas(n), n.asked...)
	asked.IDs = idsOf(request)
	return completeRequest(request, asked.Prompt)
}

// idSuffix tells a skill's questions from those of the namespace's other skills.
func idSuffix(part *island.NamespacePart) string {
	if part.SkillID == "" {
		return ""
	}
	return "@" + part.SkillID
}

func addQuestions(request *evaluator.Request, idSuffix string, questions ...grading.Question) {
	for _, question := range questions {
		request.Questions = append(request.Questions, evaluator.Question{ID: question.ID + idSuffix, Text: question.Text()})
	}
}

func idsOf(request *evaluator.Request) []string {
	ids := make([]string, len(request.Questions))
	for i, question := range request.Questions {
		ids[i] = question.ID
	}
	return ids
}

func completeRequest(request *evaluator.Request, writePrompt func() (string, error)) (_ *evaluator.Request, err error) {
	request.Protocol = evaluator.Protocol
	request.ResponseSchema, err = evaluator.BundleSchema(grading.Area(request.Area), request.Questions)
	if err == nil {
		request.Prompt, err = writePrompt()
	}
	return request, err
}

package grade

import (
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
)

func (r *run) request(step *Step) (*evaluator.Request, error) {
	asked := prompt.Grading{
		Area: step.Area, SelectionID: r.ID, Persona: r.persona, Iteration: step.iteration(),
		Selection: r.material.selection, Skill: r.material.skills[step.SkillID], Manifest: r.material.manifest,
	}
	for _, need := range step.builtOn {
		earned := prompt.AreaGrade{Area: need.Area, Skill: need.SkillID, Status: need.Status, Grade: need.Grade}
		if need.State == evaluator.Stored {
			earned.Status, earned.Grade = need.Entry.Status, need.Entry.Grade
		}
		asked.Grades = append(asked.Grades, earned)
		if step.Area.IsSkill() {
			predecessor := r.material.skills[need.SkillID]
			predecessor.Grade = earned.Grade
			asked.Predecessors = append(asked.Predecessors, predecessor)
		}
	}
	request, err := newRequest(asked, step.SkillID, r.Model)
	if err != nil {
		return nil, err
	}
	request.Binding = step.Digest
	return request, nil
}

func newRequest(asked prompt.Grading, skillID, model string) (*evaluator.Request, error) {
	request := &evaluator.Request{
		Protocol: evaluator.Protocol, Area: string(asked.Area), SelectionID: asked.SelectionID, SkillID: skillID,
		Iteration: asked.Iteration, Persona: &asked.Persona, Model: model,
	}
	for _, question := range asked.Questions() {
		request.Questions = append(request.Questions, evaluator.Question{ID: question.ID, Text: question.Text()})
	}
	var err error
	if request.ResponseSchema, err = evaluator.JudgmentSchema(request.Questions); err != nil {
		return nil, err
	}
	request.Prompt, err = asked.Prompt()
	return request, err
}

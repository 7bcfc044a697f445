package prompt

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flowvet/flowvet/internal/grading"
)

// exchangeFolder is where the skills keep requests and answers. `check` does not walk a dot folder.
const exchangeFolder = ".flowvet/exchange"

// SkillFile is a Claude Code skill: the file <Name>/SKILL.md.
type SkillFile struct {
	Name string
	Text string
}

type frontMatter struct {
	Name         string `yaml:"name"`
	Description  string `yaml:"description"`
	ArgumentHint string `yaml:"argument-hint"`
	AllowedTools string `yaml:"allowed-tools"`
	Context      string `yaml:"context,omitempty"`
	Agent        string `yaml:"agent,omitempty"`
	Background   *bool  `yaml:"background,omitempty"`
}

// isolated makes a skill run in an empty context. The Explore agent cannot edit and is not given
// CLAUDE.md, and a fork would run in the background, where its caller does not wait for the reply.
func (f frontMatter) isolated() frontMatter {
	f.Context, f.Agent, f.Background = "fork", "Explore", new(false)
	return f
}

// eligibilitySkill answers the request that comes before any call to a provider.
const eligibilitySkill = "eligibility-evaluate"

// Triads writes start-grade, evaluate and apply-improvement for each Area, and the skill that judges eligibility.
func Triads() ([]SkillFile, error) {
	var files []SkillFile
	for _, area := range grading.Areas() {
		triad, err := triadOf(area)
		if err != nil {
			return nil, err
		}
		files = append(files, triad...)
	}
	eligibility, err := skillFile("eligibility evaluate", nil, frontMatter{
		Name: eligibilitySkill, ArgumentHint: "[prompt file]",
		Description: "Judges whether one FlowMCP schema is eligible, in an empty context, and replies in JSON. Use for an eligibility request that flowvet wrote with --emit.",
	}.isolated())
	return append(files, eligibility), err
}

// skillName is in lower case, as Claude Code demands.
func skillName(area grading.Area, role string) string {
	return strings.ToLower(string(area)) + "-" + role
}

func triadOf(area grading.Area) ([]SkillFile, error) {
	task, err := execute("task "+string(area), nil, "")
	if err != nil {
		return nil, err
	}
	var needs []string
	for _, earlier := range grading.SelectionAreas() {
		if earlier == area || !area.IsSelection() {
			break
		}
		if area == grading.SelectionAggregate || earlier.IsSkill() {
			needs = append(needs, skillName(earlier, "evaluate"))
		}
	}
	input := struct {
		Hints                                                  grading.HintGuide
		Area                                                   grading.Area
		Questions                                              []grading.Question
		Needs                                                  []string
		Task, Exchange, Start, Evaluate, Improve               string
		EvaluateEligibility, EvaluateSchema, EvaluateNamespace string
		StartSchema                                            string
		MayVeto                                                bool
		MaxIteration                                           int
	}{
		Hints: area.Rubric().Hints, Area: area, Questions: area.JudgedQuestions(), Needs: needs, Task: task, Exchange: exchangeFolder,
		Start: skillName(area, "start-grade"), Evaluate: skillName(area, "evaluate"), Improve: skillName(area, "apply-improvement"),
		EvaluateEligibility: eligibilitySkill,
		StartSchema:         skillName(grading.ToolsAggregateSchema, "start-grade"),
		EvaluateSchema:      skillName(grading.ToolsAggregateSchema, "evaluate"),
		EvaluateNamespace:   skillName(grading.ToolsAggregateNamespace, "evaluate"),
		MayVeto:             area == grading.SingleTest || area == grading.ToolsAggregateSchema,
		MaxIteration:        grading.MaxIteration,
	}

	side, target, argument := "", "selection", "[selection folder]"
	if !area.IsSelection() {
		side, target, argument = "provider ", "schema or namespace", "[schema file or namespace folder]"
	}
	roles := []struct {
		template string
		front    frontMatter
	}{
		{"start-grade", frontMatter{
			Name: input.Start, ArgumentHint: argument,
			Description: fmt.Sprintf("Runs the grading loop of the Area %s for a FlowMCP %s, through flowvet. Use when asked to grade or improve that Area.", area, target),
		}},
		{"evaluate", frontMatter{
			Name: input.Evaluate, ArgumentHint: "[prompt file]",
			Description: fmt.Sprintf("Judges one request of the Area %s in an empty context, and replies in JSON. Use for a request that flowvet grade --emit wrote.", area),
		}.isolated()},
		{"apply-improvement", frontMatter{
			Name: input.Improve, ArgumentHint: argument,
			Description: fmt.Sprintf("Edits a FlowMCP %s by the hints of its latest %s grading, for a new snapshot. Use when that grading left hints.", target, area),
		}},
	}
	files := make([]SkillFile, len(roles))
	for i, role := range roles {
		if files[i], err = skillFile(side+role.template, input, role.front); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func skillFile(template string, input any, front frontMatter) (SkillFile, error) {
	// Commands and edits stay subject to the user's permissions: leave to run `flowvet grade` would,
	// through --evaluator, be leave to run anything.
	front.AllowedTools = "Read"
	head, err := yaml.Marshal(front)
	if err != nil {
		return SkillFile{}, err
	}
	body, err := execute(template, input, "")
	return SkillFile{Name: front.Name, Text: "---\n" + string(head) + "---\n\n" + body}, err
}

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
}

// Triads writes start-grade, evaluate and apply-improvement for each Area that has questions.
func Triads() ([]SkillFile, error) {
	var files []SkillFile
	for _, area := range grading.Areas() {
		if len(area.Questions()) == 0 {
			continue
		}
		triad, err := triadOf(area)
		if err != nil {
			return nil, err
		}
		files = append(files, triad...)
	}
	return files, nil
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
		Hints                                    grading.HintGuide
		Area                                     grading.Area
		Questions                                []grading.Question
		Needs                                    []string
		Task, Exchange, Start, Evaluate, Improve string
		MaxIteration                             int
	}{
		area.Rubric().Hints, area, area.JudgedQuestions(), needs, task, exchangeFolder,
		skillName(area, "start-grade"), skillName(area, "evaluate"), skillName(area, "apply-improvement"), grading.MaxIteration,
	}

	roles := []struct {
		template string
		front    frontMatter
	}{
		{"start-grade", frontMatter{
			Name: input.Start, ArgumentHint: "[selection folder]",
			Description: fmt.Sprintf("Runs the grading loop of the Area %s for a FlowMCP selection, through flowvet. Use when asked to grade or improve that Area.", area),
		}},
		{"evaluate", frontMatter{
			Name: input.Evaluate, ArgumentHint: "[prompt file]", Context: "fork",
			Description: fmt.Sprintf("Judges one request of the Area %s in an empty context, and replies in JSON. Use for a request that flowvet grade --emit wrote.", area),
		}},
		{"apply-improvement", frontMatter{
			Name: input.Improve, ArgumentHint: "[selection folder]",
			Description: fmt.Sprintf("Edits a FlowMCP selection by the hints of its latest %s grading, and takes a new snapshot. Use when that grading left hints.", area),
		}},
	}
	files := make([]SkillFile, len(roles))
	for i, role := range roles {
		// Commands and edits stay subject to the user's permissions: leave to run `flowvet grade` would,
		// through --evaluator, be leave to run anything.
		role.front.AllowedTools = "Read"
		head, err := yaml.Marshal(role.front)
		if err != nil {
			return nil, err
		}
		body, err := execute(role.template, input, "")
		if err != nil {
			return nil, err
		}
		files[i] = SkillFile{Name: role.front.Name, Text: "---\n" + string(head) + "---\n\n" + body}
	}
	return files, nil
}

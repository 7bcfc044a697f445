package prompt

import (
	"encoding/json"

	"github.com/flowvet/flowvet/internal/grading"
)

// ProviderPart is one Area's share of a request that covers several.
type ProviderPart struct {
	Area      grading.Area
	Questions []grading.Question
}

// SchemaGrading asks about a schema and each of its tools at once.
type SchemaGrading struct {
	SchemaID  string
	Iteration int
	Source    string
	Libraries []string
	Tools     []TestedTool
	Docs      string // the start of the documentation's text, or ""
	// ToolQuestions are asked of every tool, and Questions of the schema.
	ToolQuestions, Questions []grading.Question
	IDs                      []string // all that is to be answered
}

// TestedTool is what a tool's live tests gave.
type TestedTool struct {
	Name  string       `json:"tool"`
	Note  string       `json:"note,omitempty"` // why it was not called, or has no question on its output
	Tests []TestResult `json:"tests,omitempty"`
	// Leads are what code found when it held the whole responses against the declared output.
	Leads []string `json:"leads,omitempty"`
}

// TestResult is one live call.
type TestResult struct {
	Test    int             `json:"test"`
	Input   json.RawMessage `json:"input,omitempty"`
	Working bool            `json:"working"`
	HTTP    int             `json:"http,omitempty"`
	Bytes   int             `json:"responseBytes,omitempty"`
	Excerpt string          `json:"responseStart,omitempty"`
	Cut     bool            `json:"cut,omitempty"` // the excerpt is not the whole response
	Error   string          `json:"error,omitempty"`
}

// Prompt writes the prompt.
func (g SchemaGrading) Prompt() (string, error) {
	return render("schema grading", struct {
		SchemaGrading
		Area         grading.Area
		Hints        grading.HintGuide
		MaxIteration int
	}{g, grading.ToolsAggregateSchema, grading.ToolsAggregateSchema.Rubric().Hints, grading.MaxIteration})
}

// NamespaceGrading asks about all the parts of a namespace that are due at once.
type NamespaceGrading struct {
	Namespace string
	Persona   grading.Persona
	Listing   string // of its schemas
	About     string // "" if it has none
	Skills    []NamespaceSkill
	Parts     []ProviderPart
	IDs       []string // all that is to be answered
}

// NamespaceSkill is a skill that is to be judged.
type NamespaceSkill struct {
	ID, Source string
	Leads      []string // what code found wrong in its steps
}

// Prompt writes the prompt.
func (g NamespaceGrading) Prompt() (string, error) { return g.fill(render) }

// Digest identifies what the prompt gives to judge.
func (g NamespaceGrading) Digest() (string, error) { return g.fill(digest) }

func (g NamespaceGrading) fill(template func(name string, input any) (string, error)) (string, error) {
	type part struct {
		ProviderPart
		Task string
	}
	input := struct {
		NamespaceGrading
		Area          grading.Area
		Hints         grading.HintGuide
		PersonaSketch string
		Sections      []part
		Questions     []grading.Question
	}{NamespaceGrading: g, Area: grading.ToolsAggregateNamespace, Hints: grading.ToolsAggregateNamespace.Rubric().Hints}
	for _, p := range g.Parts {
		task, err := execute("task "+string(p.Area), nil, "")
		if err != nil {
			return "", err
		}
		input.Sections, input.Questions = append(input.Sections, part{p, task}), append(input.Questions, p.Questions...)
		if p.Area.Rubric().NeedsPersona {
			input.PersonaSketch = personaSketches[g.Persona.Base]
		}
	}
	return template("namespace grading", input)
}

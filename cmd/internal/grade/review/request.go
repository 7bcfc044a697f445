package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const judgedCodes = "ELG1"

func isJudged(rule *rules.Rule) bool { return strings.HasPrefix(rule.Code, judgedCodes) }
func isStatic(rule *rules.Rule) bool { return strings.HasPrefix(rule.Code, "ELG0") }

// Prepare reads what a schema's request needs. It returns nil for a file that does not parse, or has no main.
//
// The evaluator is shown no suppression comment, and gets every static finding as a lead, whatever the
// comments and the config silence. So a comment neither sways a verdict nor has the question asked again.
func Prepare(checks []*rules.Check, file *rules.File, model string) (*Schema, error) {
	schema := view.Read(file.File)
	if file.Kind != catalog.Schema || schema.Main == nil {
		return nil, nil
	}
	text := lineends.Plain(file.Text)
	shown := withoutSuppressions(text)
	gate := lint.Gate{Resolver: file.Resolver, Checks: checks, Wanted: isStatic}
	if shown != text {
		gate.Resolver = catalog.NewResolver(map[string]string{file.Path: shown})
	}
	findings, err := gate.Findings(file.Path)
	if err != nil {
		return nil, err
	}
	var leads []prompt.Lead
	for _, f := range findings {
		leads = append(leads, prompt.Lead{Code: f.Rule.Code, Line: f.Start.Line, Message: f.Message})
	}
	// A key that a handler reads without declaring it is a key all the same.
	keyed := len(schema.ServerParams) > 0 || strings.Contains(shown, "serverParams")
	s := &Schema{Path: file.Path, Request: newRequest(file, schema), checks: checks, text: file.Text, snapshot: file.History, criteria: prompt.Criteria(keyed)}
	s.asked = prompt.Review{Source: shown, Tools: s.Request.Tools, Leads: leads, Criteria: s.criteria}
	s.Request.Model = model
	for _, criterion := range s.criteria {
		s.Request.Questions = append(s.Request.Questions, evaluator.Question{ID: criterion.ID, Text: criterion.Text()})
	}
	digestOf := func(text string) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %s", s.Request.Questions, text)))
	}
	s.Digest, s.FormerDigests = digestOf(withoutTests(shown)), []string{digestOf(shown), digestOf(lineends.BOM + shown)}
	s.Request.CacheKey = s.Digest
	return s, nil
}

func newRequest(file *rules.File, schema *view.Schema) *evaluator.Request {
	id := cmp.Or(file.Namespace, schema.Main.Get("namespace").Text()) + "." + cmp.Or(file.Schema, strings.TrimSuffix(filepath.Base(file.Path), ".mjs"))
	request := &evaluator.Request{
		Protocol: evaluator.Protocol, Area: evaluator.EligibilityArea, SchemaID: id, Subject: evaluator.EligibilityArea + "--" + id,
	}
	seen := map[string]bool{}
	for _, tool := range schema.Tools {
		if !seen[tool.Name] {
			seen[tool.Name] = true
			request.Tools = append(request.Tools, tool.Name)
		}
	}
	return request
}

// Build completes a copy of the request. The prompt is not kept, as a run may have thousands.
func (s *Schema) Build() (_ *evaluator.Request, err error) {
	request := *s.Request
	if request.ResponseSchema, err = evaluator.VerdictSchema(request.Questions, request.Tools); err != nil {
		return nil, err
	}
	request.Prompt, err = s.asked.Prompt()
	return &request, err
}

package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/rules"
)

const (
	staticCodes = "ELG0"
	judgedCodes = "ELG1"
)

var requires = []*analysis.Analyzer{rules.Input, view.Analyzer}

// Prepare writes the request of each schema in texts, which holds files by their absolute paths. A file
// that does not parse, or has no main, is left out of the result.
//
// The evaluator is shown no suppression comment, and gets every static finding as a lead, whatever the
// comments and the config silence. So a comment neither sways a verdict nor has the question asked again.
func Prepare(checks []*rules.Check, texts map[string]string, model string) (map[string]*Schema, error) {
	shown := make(map[string]string, len(texts))
	for path, text := range texts {
		shown[path] = withoutSuppressions(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	files := newFileSet(checks, texts, judgedCodes)
	var mutex sync.Mutex
	byPath := map[string]*Schema{}
	collect := func(pass *analysis.Pass, _ map[string]*rules.Rule) {
		if view.Of(pass).Main == nil {
			return
		}
		s := read(rules.FileOf(pass), view.Of(pass))
		s.files = files
		mutex.Lock()
		defer mutex.Unlock()
		byPath[s.Path] = s
	}
	findings, err := newFileSet(checks, shown, "ELG").run(slices.Sorted(maps.Keys(shown)), collect)
	if err != nil {
		return nil, err
	}
	leads := map[string][]prompt.Lead{}
	for _, f := range findings {
		if strings.HasPrefix(f.Rule.Code, staticCodes) {
			leads[f.Path] = append(leads[f.Path], prompt.Lead{Code: f.Rule.Code, Line: f.Start.Line, Message: f.Message})
		}
	}
	for path, s := range byPath {
		if err := s.buildRequest(shown[path], leads[path], model); err != nil {
			return nil, err
		}
	}
	return byPath, nil
}

func read(file *rules.File, schema *view.Schema) *Schema {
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
	// A key that a handler reads without declaring it is a key all the same.
	keyed := len(schema.ServerParams) > 0 || strings.Contains(file.Text, "serverParams")
	return &Schema{Path: file.Path, Request: request, snapshot: file.History, criteria: prompt.Criteria(keyed)}
}

func (s *Schema) buildRequest(text string, leads []prompt.Lead, model string) (err error) {
	request := s.Request
	request.Model = model
	for _, criterion := range s.criteria {
		request.Questions = append(request.Questions, evaluator.Question{ID: criterion.ID, Text: criterion.Text()})
	}
	s.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %s", request.Questions, text)))
	if request.ResponseSchema, err = evaluator.VerdictSchema(request.Questions, request.Tools); err != nil {
		return err
	}
	request.Prompt, err = prompt.Review{Source: text, Tools: request.Tools, Leads: leads, Criteria: s.criteria}.Prompt()
	return err
}

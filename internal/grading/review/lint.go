package review

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading/prompt"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

const (
	staticCodes = "ELG0"
	judgedCodes = "ELG1"
)

var requires = []*analysis.Analyzer{rules.Input, view.Analyzer}

// Gather finds the schemas that `check` would, and writes the request of each, with the static
// eligibility findings as leads. A schema with no tool has nothing to review, and an island's snapshot
// gives way to the catalog's file.
func Gather(o lint.Options, model string) ([]*Schema, error) {
	// A typo in --select must show before any call is paid for.
	if len(o.Select) > 0 {
		if _, err := lint.Run(lint.Options{Checks: o.Checks, Select: o.Select}); err != nil {
			return nil, err
		}
	}
	var mutex sync.Mutex
	editable := map[string]bool{}
	byPath := map[string]*Schema{}
	o.Select, o.NoBaseline = []string{"ELG"}, true
	o.Checks = lint.Activate(o.Checks, judgedCodes, requires, func(pass *analysis.Pass, _ map[string]*rules.Rule) {
		if s := read(rules.FileOf(pass), view.Of(pass)); len(s.Request.Tools) > 0 {
			mutex.Lock()
			defer mutex.Unlock()
			byPath[s.Path] = s
			editable[s.Request.SchemaID] = editable[s.Request.SchemaID] || !s.snapshot
		}
	})
	static, err := lint.Run(o)
	if err != nil {
		return nil, err
	}
	leads := map[string][]prompt.Lead{}
	for _, f := range static.Findings {
		if strings.HasPrefix(f.Rule.Code, staticCodes) {
			leads[f.Path] = append(leads[f.Path], prompt.Lead{Code: f.Rule.Code, Line: f.Start.Line, Message: f.Message})
		}
	}
	var schemas []*Schema
	sameSubject := map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		s := byPath[path]
		if s.snapshot && editable[s.Request.SchemaID] {
			continue
		}
		sameSubject[s.Request.Subject]++
		if sameSubject[s.Request.Subject] > 1 {
			s.Request.Subject += fmt.Sprintf(".%d", sameSubject[s.Request.Subject])
		}
		if err := s.buildRequest(leads[path], model); err != nil {
			return nil, err
		}
		schemas = append(schemas, s)
	}
	return schemas, nil
}

func read(file *rules.File, schema *view.Schema) *Schema {
	id := cmp.Or(file.Namespace, schema.Main.Get("namespace").Text()) + "." + cmp.Or(file.Schema, strings.TrimSuffix(filepath.Base(file.Path), ".mjs"))
	request := &evaluator.Request{
		Protocol: evaluator.Protocol, Area: evaluator.EligibilityArea, SchemaID: id, Subject: evaluator.EligibilityArea + "--" + id,
	}
	seen := map[string]bool{}
	for _, tool := range schema.Tools {
		if !seen[tool.Name] {
			seen[tool.Name], request.Tools = true, append(request.Tools, tool.Name)
		}
	}
	// A key that a handler reads without declaring it is a key all the same.
	keyed := len(schema.ServerParams) > 0 || strings.Contains(file.Text, "serverParams")
	return &Schema{Path: file.Path, Request: request, text: file.Text, snapshot: file.History, criteria: prompt.Criteria(keyed)}
}

func (s *Schema) buildRequest(leads []prompt.Lead, model string) (err error) {
	request := s.Request
	request.Model = model
	for _, criterion := range s.criteria {
		request.Questions = append(request.Questions, evaluator.Question{ID: criterion.ID, Text: criterion.Text()})
	}
	if request.ResponseSchema, err = evaluator.VerdictSchema(request.Questions, request.Tools); err != nil {
		return err
	}
	// A checkout's line endings are no reason to ask again.
	text := strings.ReplaceAll(s.text, "\r\n", "\n")
	request.Prompt, err = prompt.Review{Source: text, Tools: request.Tools, Leads: leads, Criteria: s.criteria}.Prompt()
	return err
}

// Findings reports the failing verdicts through the driver, so that the config, suppression comments and
// the baseline apply to them as to any rule. Files that do not parse, and so were not reviewed, are reported too.
func Findings(o lint.Options, schemas []*Schema) (*lint.Result, error) {
	byPath := map[string]*Schema{}
	// A long review leaves time for edits, and a verdict belongs to the text that was judged.
	o.Overlay = map[string]string{}
	for _, s := range schemas {
		byPath[s.Path], o.Overlay[s.Path] = s, s.text
	}
	if len(o.Select) == 0 {
		o.Select = []string{judgedCodes, "SRC001", "SRC004"}
	}
	o.Checks = lint.Activate(o.Checks, judgedCodes, requires, func(pass *analysis.Pass, byCode map[string]*rules.Rule) {
		if s := byPath[rules.FileOf(pass).Path]; s != nil {
			s.report(pass, byCode)
		}
	})
	return lint.Run(o)
}

func (s *Schema) report(pass *analysis.Pass, byCode map[string]*rules.Rule) {
	schema := view.Of(pass)
	for _, criterion := range s.criteria {
		verdict := s.verdict(criterion)
		if verdict.Verdict != evaluator.Fail {
			continue
		}
		rule := byCode[criterion.Code]
		reasoning := evaluator.OneLine(verdict.Reasoning)
		if len(verdict.Tools) == 0 {
			at := schema.Main.Head()
			if field := cmp.Or(schema.Main.Field("tools"), schema.Main.Field("routes")); field != nil {
				at = field.KeySpan
			}
			rule.Reportf(pass, at, "the evaluator fails the schema as a whole: %s", reasoning)
		}
		for _, tool := range schema.Tools {
			if slices.Contains(verdict.Tools, tool.Name) {
				rule.Reportf(pass, tool.NameSpan, "the evaluator fails %s: %s", source.Quote(tool.Name), reasoning)
			}
		}
	}
}

package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// unreadableCodes are the rules that say why a file could not be reviewed.
var unreadableCodes = []string{"SRC001", "SRC004"}

// Gather finds the schemas that `check` would, and prepares their requests. An island's snapshot gives
// way to the catalog's file. It also returns the findings on files that cannot be read or parsed.
func Gather(o lint.Options, model string) (schemas []*Schema, unreadable *lint.Result, err error) {
	// A typo in --select must show before any call is paid for.
	if len(o.Select) > 0 {
		if _, err := lint.Run(lint.Options{Checks: o.Checks, Select: o.Select}); err != nil {
			return nil, nil, err
		}
	}
	checks := o.Checks
	var mutex sync.Mutex
	texts := map[string]string{}
	o.Select, o.NoBaseline = append([]string{judgedCodes}, unreadableCodes...), true
	o.Checks = lint.Activate(checks, judgedCodes, []*analysis.Analyzer{rules.Input}, func(pass *analysis.Pass, _ map[string]*rules.Rule) {
		file := rules.FileOf(pass)
		mutex.Lock()
		defer mutex.Unlock()
		texts[file.Path] = strings.Clone(file.Text)
	})
	found, err := lint.Run(o)
	if err != nil {
		return nil, nil, err
	}
	byPath, err := Prepare(checks, texts, model)
	if err != nil {
		return nil, nil, err
	}
	return distinct(byPath), found, nil
}

// distinct sorts the schemas, drops the snapshots of those that can be edited, and gives each a subject of its own.
func distinct(byPath map[string]*Schema) []*Schema {
	editable := map[string]bool{}
	for _, s := range byPath {
		editable[s.Request.SchemaID] = editable[s.Request.SchemaID] || !s.snapshot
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
		schemas = append(schemas, s)
	}
	return schemas
}

// Findings reports the failing verdicts through the driver, so that the config, suppression comments and
// the baseline apply to them as to any rule. Files that do not parse, and so were not reviewed, are reported too.
func Findings(o lint.Options, schemas []*Schema) (*lint.Result, error) {
	byPath := map[string]*Schema{}
	// A long review leaves time for edits, and a verdict belongs to the text that was judged.
	o.Overlay = map[string]string{}
	for _, s := range schemas {
		byPath[s.Path], o.Overlay[s.Path] = s, s.files.texts[s.Path]
	}
	if len(o.Select) == 0 {
		o.Select = append([]string{judgedCodes}, unreadableCodes...)
	}
	o.Checks = lint.Activate(o.Checks, judgedCodes, requires, func(pass *analysis.Pass, byCode map[string]*rules.Rule) {
		if s := byPath[rules.FileOf(pass).Path]; s != nil {
			s.report(pass, byCode, s.Verdicts)
		}
	})
	return lint.Run(o)
}

func (s *Schema) report(pass *analysis.Pass, byCode map[string]*rules.Rule, verdicts []evaluator.Verdict) {
	schema := view.Of(pass)
	for _, criterion := range s.criteria {
		verdict := evaluator.VerdictOn(verdicts, criterion.ID)
		if verdict.Verdict != evaluator.Fail {
			continue
		}
		rule := byCode[criterion.Code]
		reasoning := evaluator.OneLine(verdict.Reasoning)
		blamed := s.toolsOf(verdict)
		if len(blamed) == 0 {
			at := schema.Main.Head()
			if field := cmp.Or(schema.Main.Field("tools"), schema.Main.Field("routes")); field != nil {
				at = field.KeySpan
			}
			rule.Reportf(pass, at, "the evaluator fails the schema as a whole: %s", reasoning)
		}
		for _, tool := range schema.Tools {
			if slices.Contains(blamed, tool.Name) {
				rule.Reportf(pass, tool.NameSpan, "the evaluator fails %s: %s", source.Quote(tool.Name), reasoning)
			}
		}
	}
}

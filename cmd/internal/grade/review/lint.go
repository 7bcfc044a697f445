package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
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
	o.Select, o.NoBaseline = append([]string{judgedCodes}, unreadableCodes...), true
	judged := slices.DeleteFunc(rules.Of(o.Checks), func(rule *rules.Rule) bool { return !isJudged(rule) })
	byPath := map[string]*Schema{}
	err = lint.Load(o, catalog.Schema, func(file lint.File) error {
		if !slices.ContainsFunc(judged, func(rule *rules.Rule) bool { return file.Settings.Severity(rule) != rules.Off }) {
			return nil
		}
		s, err := Prepare(o.Checks, file.File, model)
		if s != nil {
			s.Path = file.GivenPath
			byPath[s.Path] = s
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	unreadable, err = lint.Run(o)
	return distinct(byPath), unreadable, err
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
		byPath[s.Path], o.Overlay[s.Path] = s, s.text
	}
	if len(o.Select) == 0 {
		o.Select = append([]string{judgedCodes}, unreadableCodes...)
	}
	o.Reporter = reporter(func(pass *lint.Pass) {
		if s := byPath[pass.GivenPath]; s != nil {
			s.report(pass, s.Verdicts)
		}
	})
	return lint.Run(o)
}

func reporter(report func(*lint.Pass)) *lint.Reporter {
	r := &lint.Reporter{Report: report}
	for _, criterion := range prompt.Criteria(true) {
		r.Codes = append(r.Codes, criterion.Code)
	}
	return r
}

func (s *Schema) report(pass *lint.Pass, verdicts []evaluator.Verdict) {
	schema := view.Read(pass.File.File)
	for _, criterion := range s.criteria {
		verdict := evaluator.VerdictOn(verdicts, criterion.ID)
		if verdict.Verdict != evaluator.Fail {
			continue
		}
		reasoning := evaluator.OneLine(verdict.Reasoning)
		blamed := s.toolsOf(verdict)
		if len(blamed) == 0 {
			at := schema.Main.Head()
			if field := cmp.Or(schema.Main.Field("tools"), schema.Main.Field("routes")); field != nil {
				at = field.KeySpan
			}
			pass.Reportf(criterion.Code, at, "the evaluator fails the schema as a whole: %s", reasoning)
		}
		for _, tool := range schema.Tools {
			if slices.Contains(blamed, tool.Name) {
				pass.Reportf(criterion.Code, tool.NameSpan, "the evaluator fails %s: %s", source.Quote(tool.Name), reasoning)
			}
		}
	}
}

package view_test

import (
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

var oneTool = map[string]string{"providers/a/b.mjs": "export const main = { tools: { getTides: {} } }"}

func checkOf(code string, run func(*analysis.Pass), requires ...*analysis.Analyzer) *rules.Check {
	return &rules.Check{
		Rules: []*rules.Rule{{Code: code, Severity: rules.Error}}, Kinds: []catalog.Kind{catalog.Schema},
		Analyzer: &analysis.Analyzer{Name: code, Doc: "test", Requires: requires, Run: func(pass *analysis.Pass) (any, error) {
			run(pass)
			return nil, nil
		}},
	}
}

func TestOfWithoutRequires(t *testing.T) {
	requires := checkOf("AAA001", func(*analysis.Pass) {}, view.Analyzer)
	forgets := checkOf("BBB001", func(pass *analysis.Pass) {
		for _, tool := range view.Of(pass).Tools {
			pass.Reportf(rules.FileOf(pass).Pos(tool.NameSpan.Start), "%s", tool.Name)
		}
	})
	for _, selected := range [][]string{nil, {"BBB001"}} {
		o := linttest.Options(t, []*rules.Check{requires, forgets}, oneTool)
		o.Select = selected
		if found := linttest.Findings(t, o); len(found) != 1 || found[0].Message != "getTides" {
			t.Errorf("--select %v gives %v", selected, found)
		}
	}
}

func TestEveryMethodAcceptsNil(t *testing.T) {
	var file *rules.File
	keep := checkOf("AAA001", func(pass *analysis.Pass) { file = rules.FileOf(pass) })
	linttest.Findings(t, linttest.Options(t, []*rules.Check{keep}, oneTool))

	receivers := []any{
		(*source.Value)(nil), (*source.Field)(nil), (*source.File)(nil), (*view.Schema)(nil), &source.Value{},
		&source.Code{}, &view.Resource{}, &view.Tool{}, &view.Parameter{}, file,
	}
	for _, receiver := range receivers {
		for method, bound := range reflect.ValueOf(receiver).Methods() {
			if receiver == any(file) && method.Name == "Recycle" {
				continue // it would empty the file for the methods after it
			}
			t.Run(reflect.TypeOf(receiver).String()+"."+method.Name, func(t *testing.T) { callWithZeros(t, bound) })
		}
	}
	for _, function := range []any{view.Read, source.Hash8, source.SchemaHash, source.DefinitionHash, source.SkillHash} {
		callWithZeros(t, reflect.ValueOf(function))
	}

	absent := file.Exports.Get("absent")
	fixes := slices.Concat(file.ReplaceString("", absent, "x"), file.RemoveItem("", absent), file.RemoveField("", absent.Field("x")))
	if absent.Head() != (source.Span{}) || len(fixes) > 0 || len(slices.Collect(absent.All())) > 0 {
		t.Errorf("an absent value has the head %v and the fixes %v", absent.Head(), fixes)
	}
}

// callWithZeros passes nil or zero for each parameter, and one such value for a variadic one.
func callWithZeros(t *testing.T, function reflect.Value) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("%s panics: %v", function.Type(), cause)
		}
	}()
	signature := function.Type()
	args := make([]reflect.Value, signature.NumIn())
	for i := range args {
		parameter := signature.In(i)
		if signature.IsVariadic() && i == len(args)-1 {
			parameter = parameter.Elem()
		}
		args[i] = reflect.Zero(parameter)
	}
	function.Call(args)
}

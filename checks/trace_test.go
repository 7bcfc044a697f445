package checks

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// breaksTheTrace runs first, and damages the syntax tree so that the trace panics.
var breaksTheTrace = &rules.Check{
	Rules: []*rules.Rule{{Code: "TEST001", Severity: rules.Error}}, Kinds: []catalog.Kind{catalog.Schema},
	Analyzer: &analysis.Analyzer{Name: "damage", Doc: "test", Run: func(pass *analysis.Pass) (any, error) {
		program := tree.Open(rules.FileOf(pass).Syntax).Program
		program.DeclarationList = append(program.DeclarationList, nil)
		return nil, nil
	}},
}

func TestAPanicInTheTraceCostsOnlyTheRulesThatNeedIt(t *testing.T) {
	schema := sample.Schema.Changed("requiredServerParams: [],", "sharedLists: 1,").Changed("location: 'insert'", "location: 'nowhere'")
	files := map[string]string{schema.Path: schema.Text + `
// sk-` + strings.Repeat("madeUp00", 4) + `
export const handlers = () => ( { getTides: { postRequest: ( { struct } ) => {
    eval( struct.status ) // flowvet-ignore HND004: a test
    return { response: struct.data.tides }
} } } )`}
	run := func(checks []*rules.Check) (codes []string, err error) {
		result, err := lint.Run(linttest.Options(t, checks, files))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Findings {
			codes = append(codes, f.Rule.Code)
		}
		return codes, errors.Join(result.Errors...)
	}
	all, err := run(All())
	if err != nil || !slices.Contains(all, "HND005") {
		t.Fatalf("with a sound tree: %v, %v", all, err)
	}

	left, err := run(append([]*rules.Check{breaksTheTrace}, All()...))
	if err == nil || !strings.Contains(err.Error(), "trace: panic") {
		t.Fatalf("the error is %v", err)
	}
	if want := []string{"VAL024", "VAL043", "SEC901", "SEC003"}; !slices.Equal(left, want) {
		t.Errorf("got %v, want %v", left, want)
	}
	for _, code := range all {
		if slices.Contains(left, code) == strings.Contains(err.Error(), code) {
			t.Errorf("%s should be either reported or named as failed: %v\n%v", code, left, err)
		}
	}
}

func TestTheManualsRuleOnHandlersIsRealCode(t *testing.T) {
	page := testenv.Read(t, testenv.Repo(t, "docs/adding-a-rule.md"))
	example := regexp.MustCompile("(?s)## A rule on handlers.*?```go\n(.*?)```").FindStringSubmatch(page)
	const file = "checks/internal/schema/security/secrets.go"
	if example == nil || !strings.Contains(testenv.Read(t, testenv.Repo(t, file)), example[1]) {
		t.Errorf("the example is not in %s", file)
	}
}

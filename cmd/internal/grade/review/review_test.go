package review

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// scripted fails one question at the first tool, and gives one verdict to the rest.
type scripted struct {
	failing, others string
	calls           atomic.Int64
}

func (s *scripted) Identity() evaluator.Identity {
	return evaluator.Identity{Fingerprint: s.failing + s.others}
}

func (s *scripted) Evaluate(_ context.Context, request *evaluator.Request) (evaluator.Output, error) {
	s.calls.Add(1)
	var reply evaluator.Verdicts
	for _, question := range request.Questions {
		answer := evaluator.Verdict{QuestionID: question.ID, Verdict: s.others, Reasoning: "Scripted."}
		if question.ID == s.failing {
			answer.Verdict, answer.Tools = evaluator.Fail, request.Tools[:1]
		}
		reply.Answers = append(reply.Answers, answer)
	}
	text, err := json.Marshal(reply)
	return evaluator.Output{Text: text}, err
}

type silent struct{}

func (silent) Warn(string)                                 {}
func (silent) Asking(*evaluator.Task)                      {}
func (silent) Settled(*evaluator.Task, evaluator.Progress) {}

func reviewed(t *testing.T, o lint.Options, with *scripted, cache *Cache) []*Schema {
	t.Helper()
	schemas, _, err := Gather(o, "")
	if err != nil {
		t.Fatal(err)
	}
	if err := (evaluator.Scheduler{Evaluator: with, Jobs: 1, Observer: silent{}}).Run(t.Context(), Plan(schemas, cache, cache.Reply, filepath.Base)); err != nil {
		t.Fatal(err)
	}
	return schemas
}

func TestAFailingVerdictMarksTheToolOfEachRulesExample(t *testing.T) {
	byCode := map[string]*rules.Rule{}
	for _, rule := range rules.Of(checks.All()) {
		byCode[rule.Code] = rule
	}
	for _, criterion := range prompt.Criteria(true) {
		rule := byCode[criterion.Code]
		marked := regexp.MustCompile(`«(.*)»`).FindStringSubmatch(rule.Bad.Text)[1]
		for failing, want := range map[string]string{criterion.ID: fmt.Sprint([]string{rule.Code, marked}), "": "[]"} {
			o := linttest.Options(t, checks.All(), rulestest.Files(t, rule.Bad))
			result, err := Findings(o, reviewed(t, o, &scripted{failing: failing, others: evaluator.Pass}, nil))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range result.Findings {
				got = append(got, f.Rule.Code, f.Excerpt.Marked)
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%s: findings %v, want %s", rule.Code, got, want)
			}
		}
	}
}

func catalogOf(t *testing.T, schemas int) lint.Options {
	files := map[string]string{}
	for i := range schemas {
		files[fmt.Sprintf("providers/p/s%d.mjs", i)] = fmt.Sprintf("export const main = { tools: { get%d: {} } }", i)
	}
	return linttest.Options(t, checks.All(), files)
}

func TestCannotTellIsNeverAPass(t *testing.T) {
	schemas := reviewed(t, catalogOf(t, 2), &scripted{failing: "Q-eligibility-02", others: evaluator.CannotTell}, nil)
	if got := Count(schemas); got != (Tally{Failed: 2, NotChecked: 12}) {
		t.Errorf("%+v", got)
	}
}

func TestADamagedCacheFileIsAskedAgain(t *testing.T) {
	o, dir, with := catalogOf(t, 3), t.TempDir(), &scripted{others: evaluator.Pass}
	reviewed(t, o, with, NewCache(dir, with.Identity()))
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*.json"))
	if err := os.WriteFile(files[0], []byte(`{"answers": []}`), 0o600); err != nil {
		t.Fatal(err)
	}
	schemas := reviewed(t, o, with, NewCache(dir, with.Identity()))
	if with.calls.Load() != 4 || Count(schemas) != (Tally{Passed: 21}) {
		t.Errorf("%d calls, %+v", with.calls.Load(), Count(schemas))
	}
}

func TestAnEvaluatorThatAlwaysFailsIsGivenUp(t *testing.T) {
	with := &scripted{others: "nonsense"}
	schemas := reviewed(t, catalogOf(t, 20), with, nil)
	if with.calls.Load() != 2*evaluator.MaxFailuresInARow || Count(schemas) != (Tally{NotChecked: 140}) {
		t.Errorf("%d calls, %+v", with.calls.Load(), Count(schemas))
	}
}

func TestEveryPublicSchemaHasARequestOfItsOwn(t *testing.T) {
	schemas, _, err := Gather(lint.Options{Checks: checks.All(), Paths: []string{testenv.Catalog(t)}}, "")
	if err != nil || len(schemas) < 350 {
		t.Fatalf("%d schemas, error %v", len(schemas), err)
	}
	subjects := map[string]bool{}
	for _, s := range schemas {
		// Windows allows a command line of 32,767 characters, and the schema goes on one.
		if subjects[s.Request.Subject] || len(built(t, s).ResponseSchema) > 16_000 || !strings.Contains(built(t, s).Prompt, "export const main") {
			t.Errorf("%s: a repeated subject, an oversized schema or no source", s.Path)
		}
		subjects[s.Request.Subject] = true
	}
}

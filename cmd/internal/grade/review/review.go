// Package review asks an evaluator the eligibility questions that no rule can decide, one request for
// each schema, and turns failing verdicts into findings.
package review

import (
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/rules"
)

// Schema is one schema under review.
type Schema struct {
	Path    string
	Request *evaluator.Request // without its prompt: see [Schema.Build]

	Verdicts []evaluator.Verdict
	Cached   bool

	// Digest changes when the questions or the file do, but not with a suppression comment, a test or a
	// line ending. Stored verdicts hold for as long as it does.
	Digest string
	// FormerDigests are those that earlier releases stored, which also cover the tests and a byte-order mark.
	FormerDigests []string

	checks   []*rules.Check
	text     string
	asked    prompt.Review
	snapshot bool
	criteria []prompt.Criterion
}

// Undecided lists the codes of the rules on which the schema has neither passed nor failed.
func (s *Schema) Undecided() []string { return s.undecided(s.Verdicts) }

func (s *Schema) undecided(verdicts []evaluator.Verdict) []string {
	var codes []string
	for _, criterion := range s.criteria {
		if verdict := evaluator.VerdictOn(verdicts, criterion.ID).Verdict; verdict != evaluator.Pass && verdict != evaluator.Fail {
			codes = append(codes, criterion.Code)
		}
	}
	return codes
}

// Tally counts questions. One with no verdict, or with "cannot tell", is not checked.
type Tally struct{ Passed, Failed, NotChecked int }

// Count sums up the schemas' verdicts.
func Count(schemas []*Schema) Tally {
	var tally Tally
	for _, s := range schemas {
		for _, criterion := range s.criteria {
			switch evaluator.VerdictOn(s.Verdicts, criterion.ID).Verdict {
			case evaluator.Pass:
				tally.Passed++
			case evaluator.Fail:
				tally.Failed++
			default:
				tally.NotChecked++
			}
		}
	}
	return tally
}

// Plan gives each schema a task, which fills in its Verdicts. earlier gives the reply of an earlier run,
// which counts as absent if it is damaged. name gives a path as messages show it.
func Plan(schemas []*Schema, cache *Cache, earlier func(*evaluator.Request) ([]byte, bool), name func(path string) string) evaluator.Tasks {
	tasks := make(evaluator.Tasks, len(schemas))
	for i, s := range schemas {
		tasks[i] = &evaluator.Task{
			Name: name(s.Path), Subject: s.Request.Subject,
			Build: s.Build,
			Call: evaluator.NewCall(evaluator.Review, func(reply evaluator.Verdicts) error {
				s.Verdicts = reply.Answers
				cache.Store(tasks[i].Request, reply)
				return nil
			}),
		}
		if request, err := s.Build(); err == nil { // else its task reports the error
			if text, found := earlier(request); found {
				reply, valid := evaluator.ParseVerdicts(text, request)
				s.Verdicts, s.Cached = reply.Answers, valid
			}
		}
		if s.Cached {
			tasks[i].State = evaluator.Current
		}
	}
	return tasks
}

// Package review asks an evaluator the eligibility questions that no rule can decide, one request for
// each schema, and turns failing verdicts into findings.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading/prompt"
)

// hopeless is how many calls may fail, with none that succeeded, before the rest are not tried.
const hopeless = 8

// ErrNotTried marks a schema that was left out because the evaluator kept failing.
var ErrNotTried = errors.New("not tried")

// Schema is one schema under review.
type Schema struct {
	Path    string
	Request *evaluator.Request

	Verdicts []evaluator.Verdict
	Cached   bool
	Err      error // why there are no verdicts

	text     string
	snapshot bool
	criteria []prompt.Criterion
}

// Undecided lists the codes of the rules on which the schema has neither passed nor failed.
func (s *Schema) Undecided() []string {
	var codes []string
	for _, criterion := range s.criteria {
		if verdict := s.verdict(criterion).Verdict; verdict != evaluator.Pass && verdict != evaluator.Fail {
			codes = append(codes, criterion.Code)
		}
	}
	return codes
}

func (s *Schema) verdict(criterion prompt.Criterion) evaluator.Verdict {
	if i := slices.IndexFunc(s.Verdicts, func(v evaluator.Verdict) bool { return v.QuestionID == criterion.ID }); i >= 0 {
		return s.Verdicts[i]
	}
	return evaluator.Verdict{}
}

// Tally counts questions. One with no verdict, or with "cannot tell", is not checked.
type Tally struct{ Passed, Failed, NotChecked int }

// Count sums up the schemas' verdicts.
func Count(schemas []*Schema) Tally {
	var tally Tally
	for _, s := range schemas {
		for _, criterion := range s.criteria {
			switch s.verdict(criterion).Verdict {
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

// Asker gets verdicts.
type Asker struct {
	Evaluator evaluator.Evaluator
	Cache     *Cache // nil for none
	Jobs      int
	Done      func(done, total int) // called for one schema at a time
}

// Ask fills in the Verdicts or the Err of each schema that has no verdicts yet. It fails only when interrupted.
func (a Asker) Ask(ctx context.Context, schemas []*Schema) error {
	open := slices.DeleteFunc(slices.Clone(schemas), func(s *Schema) bool { return s.Verdicts != nil })
	_, fromFiles := a.Evaluator.(*evaluator.Exchange)
	var (
		mutex          sync.Mutex
		done, failures int
		workers        sync.WaitGroup
	)
	slots := make(chan struct{}, a.Jobs)
	for _, s := range open {
		slots <- struct{}{}
		mutex.Lock()
		givenUp := !fromFiles && failures >= hopeless && failures == done
		mutex.Unlock()
		if givenUp || ctx.Err() != nil {
			s.Err = fmt.Errorf("%w, as the evaluator's first %d calls all failed", ErrNotTried, hopeless)
			<-slots
			continue
		}
		workers.Go(func() {
			defer func() { <-slots }()
			reply, err := evaluator.Review(ctx, a.Evaluator, s.Request)
			s.Verdicts, s.Err = reply.Answers, err
			mutex.Lock()
			defer mutex.Unlock()
			if done++; err != nil {
				failures++
			} else {
				a.Cache.store(s.Request, reply)
			}
			if ctx.Err() == nil {
				a.Done(done, len(open))
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

const improvementVersion = 1

// Improvement is how far the loop of --improve has got. An exchange keeps it in a file, where whoever answers
// may write. So no path is taken from it, and a text in it is checked again before it is judged.
type Improvement struct {
	FormatVersion int             `json:"formatVersion"`
	Round         int             `json:"round"`
	GradeBefore   grading.Grade   `json:"gradeBefore,omitzero"`
	Parts         []*ImprovedPart `json:"parts,omitempty"` // nil until the first grading is complete
	Turns         []*Turn         `json:"turns,omitempty"` // those that this round has left

	// Of this command alone:
	Ended    bool      `json:"-"`
	Earlier  []*Step   `json:"-"` // the steps before those of the outcome
	Previews []Preview `json:"-"` // in a dry run
	stored   int       // entries
	advanced bool      // a round has begun, or a turn has ended
}

// ImprovedPart is what the loop has done with the About, a skill or the aggregate.
type ImprovedPart struct {
	Name   string `json:"name"`
	Before Mark   `json:"before"`
	Kept   int    `json:"kept,omitzero"` // new texts
	Stop   string `json:"stop,omitzero"` // why it gets no more turns
	Rest   string `json:"rest,omitzero"` // or else, why it has none in this round

	// For the diff, once a text is kept:
	Path     string `json:"path,omitzero"`
	Original string `json:"original,omitzero"`
	Written  string `json:"written,omitzero"`
}

// Mark is an entry's letter and score.
type Mark struct {
	Grade grading.Grade `json:"grade"`
	Score float64       `json:"score"`
}

func (m Mark) String() string { return string(m.Grade) + " " + grading.FormatMean(m.Score) }

// MarkOf reads an entry's mark.
func MarkOf(entry *grading.Entry) Mark { return Mark{entry.StoredGrade(), entry.NormalizedScore} }

// beats reports whether m is a gain. A cap can give the higher score the lower letter, and that is none.
func (m Mark) beats(old Mark) bool {
	return grading.IsHigherMean(m.Score, old.Score) && m.Grade.IsLetter() && m.Grade.AtMost(old.Grade) == old.Grade
}

// Turn is one attempt at a better text for a part.
type Turn struct {
	Name   string         `json:"name"`
	Digest string         `json:"digest"` // of the file that was graded
	ToBeat Mark           `json:"toBeat"`
	Scores []prompt.Score `json:"scores"`
	Hints  []grading.Hint `json:"hints"`

	Text    string          `json:"text,omitzero"` // the new one, once it has come
	Refusal *prompt.Refusal `json:"refusal,omitzero"`

	caughtUp bool // this command has graded the skills that lead to the part
}

// Preview is a request for a new text that a dry run would make.
type Preview struct {
	Name              string
	Hints, PromptSize int
}

// Part finds a part by its step's name, or gives nil.
func (i *Improvement) Part(name string) *ImprovedPart {
	if at := slices.IndexFunc(i.Parts, func(part *ImprovedPart) bool { return part.Name == name }); at >= 0 {
		return i.Parts[at]
	}
	return nil
}

// EarlierTasks lists the tasks that a run with the loop had before those of its outcome. It accepts nil.
func (i *Improvement) EarlierTasks() evaluator.Tasks {
	if i == nil {
		return nil
	}
	return (&Outcome{Steps: i.Earlier}).Tasks()
}

// Advanced reports whether the command has taken the loop further, which it can without an answer. It accepts nil.
func (i *Improvement) Advanced() bool { return i != nil && i.advanced }

// NewEntries counts the entries that the command has stored for a selection.
func (o *Outcome) NewEntries() int {
	if o.Improvement != nil {
		return o.Improvement.stored
	}
	return len(o.In(evaluator.Stored))
}

func (o Options) usesFiles() bool { return o.improvementPath() != "" }

// improvementPath is empty unless a selection is graded through an exchange.
func (o Options) improvementPath() string {
	exchange, ok := o.Evaluator.(*evaluator.Exchange)
	if !ok || island.CheckName("selection id", o.ID) != nil {
		return ""
	}
	return filepath.Join(exchange.Dir(), o.ID+".improve.json")
}

// openImprovement gives nil for a grading without the loop. A --consume goes on with the loop of its --emit.
func (o Options) openImprovement() (*Improvement, error) {
	if exchange, ok := o.Evaluator.(*evaluator.Exchange); ok && o.usesFiles() {
		if exchange.Consumes() {
			if state, err := readImprovement(o.improvementPath()); !errors.Is(err, fs.ErrNotExist) {
				return state, err
			}
		} else if err := o.dropImprovement(); err != nil {
			return nil, err
		}
	}
	if !o.Improve {
		return nil, nil
	}
	return &Improvement{FormatVersion: improvementVersion}, nil
}

// dropImprovement ends the loop of an earlier --emit, and sets its request for a new text aside.
func (o Options) dropImprovement() error {
	if _, err := os.Lstat(o.improvementPath()); err != nil || o.DryRun {
		return nil //nolint:nilerr // there is no loop to end
	}
	if state, err := readImprovement(o.improvementPath()); err == nil && len(state.Turns) > 0 {
		o.withdraw(improveSubject(o.ID, state.Turns[0]))
	}
	return os.Remove(o.improvementPath())
}

// withdraw sets an exchange's open request on a subject aside.
func (o Options) withdraw(subject string) {
	if exchange, ok := o.Evaluator.(*evaluator.Exchange); ok {
		if err := exchange.Withdraw(subject); err != nil {
			o.Observer.Warn(err.Error())
		}
	}
}

func readImprovement(path string) (*Improvement, error) {
	var state Improvement
	text, err := os.ReadFile(path)
	if err == nil {
		err = grading.DecodeJSON(text, &state)
	}
	if err == nil && state.FormatVersion != improvementVersion {
		err = fmt.Errorf("its formatVersion is %d, and this flowvet reads %d", state.FormatVersion, improvementVersion)
	}
	lacksPart := func(turn *Turn) bool { return turn == nil || state.Part(turn.Name) == nil }
	if err == nil && (slices.Contains(state.Parts, nil) || slices.ContainsFunc(state.Turns, lacksPart)) {
		err = errors.New("a part is missing")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; run --emit again to replace it", path, err)
	}
	return &state, nil
}

// save keeps the state for the next --consume, or removes it once the loop has ended.
func (i *Improvement) save(o Options) error {
	path := o.improvementPath()
	if path == "" {
		return nil
	}
	if i.Ended {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	text, err := grading.EncodeJSON(i)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	return atomicfile.Replace(path, text)
}

package grader

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
)

const roundVersion = 1

// round is a grading through files, which takes several commands. It keeps what --emit was told for the
// --consume that follow. A nil round is a grading in one command.
type round struct {
	FormatVersion int      `json:"formatVersion"`
	Persona       string   `json:"persona,omitzero"`
	Model         string   `json:"model,omitzero"`
	Forced        []string `json:"forced,omitempty"` // the steps that --force has yet to ask again

	exchange *evaluator.Exchange
	id       string
}

// openRound makes a --consume go on where the --emit left off.
func openRound(o *Options) (*round, error) {
	exchange, ok := o.Evaluator.(*evaluator.Exchange)
	if !ok {
		return nil, nil
	}
	if err := island.CheckName("selection id", o.ID); err != nil {
		return nil, err
	}
	r := &round{FormatVersion: roundVersion, exchange: exchange, id: o.ID}
	if !exchange.Consumes() {
		return r, nil
	}
	text, err := os.ReadFile(r.path())
	if err == nil {
		err = grading.DecodeJSON(text, r)
	}
	if err == nil && r.FormatVersion != roundVersion {
		err = fmt.Errorf("its formatVersion is %d, and this flowvet reads %d", r.FormatVersion, roundVersion)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w; --emit writes it anew", r.path(), err)
	}
	o.KeepLock, o.Force = true, false
	o.Persona, o.Model = cmp.Or(o.Persona, r.Persona), cmp.Or(o.Model, r.Model)
	return r, nil
}

func (r *round) path() string { return filepath.Join(r.exchange.Dir(), r.id+".state.json") }

func (r *round) forces(step *Step) bool { return r != nil && slices.Contains(r.Forced, step.Name) }

func (r *round) begin(o Options, due []*Step) error {
	if r == nil || r.exchange.Consumes() || o.DryRun {
		return nil
	}
	r.Persona, r.Model = o.Persona, o.Model
	if o.Force {
		for _, step := range due {
			r.Forced = append(r.Forced, step.Name)
		}
	}
	if err := os.MkdirAll(r.exchange.Dir(), 0o777); err != nil {
		return fmt.Errorf("cannot write the requests: %w", err)
	}
	return r.save()
}

// noteStored keeps a later --consume from forcing the step again.
func (r *round) noteStored(step *Step) error {
	if !r.forces(step) {
		return nil
	}
	r.Forced = slices.DeleteFunc(r.Forced, func(name string) bool { return name == step.Name })
	return r.save()
}

func (r *round) save() error {
	text, err := grading.EncodeJSON(r)
	if err != nil {
		return err
	}
	return atomicfile.Replace(r.path(), text)
}

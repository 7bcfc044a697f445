package evaluator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
)

const roundVersion = 1

// Round is a grading through files, which takes several commands. It keeps what --emit was told for the
// --consume that follow. A nil Round is a grading in one command.
type Round struct {
	FormatVersion int      `json:"formatVersion"`
	Persona       string   `json:"persona,omitzero"`
	Model         string   `json:"model,omitzero"`
	Members       bool     `json:"members,omitzero"` // the selection's members are graded first
	Forced        []string `json:"forced,omitempty"` // the tasks that --force has yet to ask again

	exchange *Exchange
	name     string
}

// OpenRound reads, for a --consume, where the --emit left off. name must be safe in a file's name.
func OpenRound(evaluator Evaluator, name string) (*Round, error) {
	exchange, ok := evaluator.(*Exchange)
	if !ok {
		return nil, nil
	}
	r := &Round{FormatVersion: roundVersion, exchange: exchange, name: name}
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
		return nil, fmt.Errorf("cannot read %s: %w; run --emit again to replace it", r.path(), err)
	}
	return r, nil
}

func (r *Round) path() string { return filepath.Join(r.exchange.Dir(), r.name+".state.json") }

// Continues reports whether this command goes on from an earlier one.
func (r *Round) Continues() bool { return r != nil && r.exchange.Consumes() }

// Forces reports whether the task of this name is still to be asked again.
func (r *Round) Forces(task string) bool { return r != nil && slices.Contains(r.Forced, task) }

// Begin keeps the settings of an --emit. forced lists the tasks that --force asks again.
func (r *Round) Begin(persona, model string, members bool, forced Tasks) error {
	if r == nil || r.Continues() {
		return nil
	}
	r.Persona, r.Model, r.Members = persona, model, members
	for _, task := range forced {
		r.Forced = append(r.Forced, task.Name)
	}
	if err := os.MkdirAll(r.exchange.Dir(), 0o777); err != nil {
		return fmt.Errorf("cannot write the requests: %w", err)
	}
	return r.save()
}

// NoteStored keeps a later --consume from forcing the task again.
func (r *Round) NoteStored(task string) error {
	if !r.Forces(task) {
		return nil
	}
	r.Forced = slices.DeleteFunc(r.Forced, func(name string) bool { return name == task })
	return r.save()
}

func (r *Round) save() error {
	text, err := grading.EncodeJSON(r)
	if err != nil {
		return err
	}
	return atomicfile.Replace(r.path(), text)
}

// Package workbench holds the operations on a selection's state that need both the checks and the
// island: new, import, lock, index and status, and the storing of an entry.
package workbench

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Workspace is an island and the catalog that feeds it. Its methods are safe for concurrent use.
type Workspace struct {
	Island  string // absolute; it need not exist yet
	Catalog string // absolute, or "" if there is none
	Checks  []*rules.Check
	Now     func() time.Time
}

// View starts a fresh look at the files, in which an eligibility error blocks a member.
func (w Workspace) View() island.View { return w.ViewOf(catalog.NewResolver(nil)) }

// ViewOf is [Workspace.View] of the files as a resolver shows them.
func (w Workspace) ViewOf(r *catalog.Resolver) island.View {
	return island.View{Resolver: r, Root: w.Island, Catalog: w.Catalog, Fault: w.eligibility(r)}
}

// Read gives a selection's state in the island today.
func (w Workspace) Read(id string) (*island.Selection, error) { return w.read(w.View(), id) }

func (w Workspace) read(view island.View, id string) (*island.Selection, error) {
	s, err := view.Selection(id)
	if errors.Is(err, island.ErrUnknownSelection) {
		return nil, w.unknown(view.Resolver, id)
	}
	return s, err
}

// unknown says what the island holds instead, and what to do.
func (w Workspace) unknown(r *catalog.Resolver, id string) error {
	err := fmt.Errorf("%w %q in the island %s", island.ErrUnknownSelection, id, w.Island)
	known := island.Selections(r, w.Island)
	switch hint := suggest.Hint(id, known); {
	case island.HasSelection(r, w.Catalog, id):
		return fmt.Errorf("%w; grade its folder first: flowvet grade %s", err, ShellWords(filepath.ToSlash(island.SelectionDir(w.Catalog, id))))
	case hint != "":
		return fmt.Errorf("%w%s", err, hint)
	case len(known) == 0:
		return fmt.Errorf("%w, which contains no selection; run flowvet grade on the folder of one, or name the island with --grading-data", err)
	case len(known) <= 10:
		return fmt.Errorf("%w, which contains %s", err, strings.Join(known, ", "))
	}
	return err
}

// eligibility gives a schema's first eligibility error that is not suppressed.
func (w Workspace) eligibility(r *catalog.Resolver) func(path string) (string, error) {
	type key string
	type verdict struct {
		fault string
		err   error
	}
	gate := lint.Gate{Resolver: r, Checks: w.Checks, Wanted: func(rule *rules.Rule) bool { return rule.Family() == "ELG" }}
	return func(path string) (string, error) {
		v := catalog.Memo(r, key(path), func(*catalog.Resolver) verdict {
			findings, err := gate.Errors(path)
			if len(findings) == 0 {
				return verdict{err: err}
			}
			return verdict{fault: findings[0].Rule.Code + " " + findings[0].Message, err: err}
		})
		return v.fault, v.err
	}
}

// Store appends entries in their order. The caller rebuilds the indexes, once for all that it stores.
func (w Workspace) Store(entries ...island.Placed) error {
	return w.write(func(writer *island.Writer) error {
		for _, entry := range entries {
			if err := writer.AppendEntry(entry, w.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Probe fails unless files can be added at and below each of the folders, which are relative to the island.
func (w Workspace) Probe(folders []string) error {
	return w.write(func(writer *island.Writer) error {
		for _, folder := range folders {
			if err := writer.Probe(folder); err != nil {
				return err
			}
		}
		return nil
	})
}

// write runs change while it holds the island's lock.
func (w Workspace) write(change func(*island.Writer) error) error {
	writer, err := island.Open(w.Island)
	if err != nil {
		return err
	}
	return errors.Join(change(writer), writer.Close())
}

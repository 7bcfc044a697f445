package rules

import (
	"github.com/flowvet/flowvet/internal/cataloginternal"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// preparedFile is a file that has been read, and not yet parsed.
type preparedFile interface {
	Text() string
	Kind() catalog.Kind
	Open() (catalog.Place, *source.File)
}

func prepareFile(r *catalog.Resolver, place catalog.Place) preparedFile {
	return cataloginternal.Prepare(r, place).(preparedFile)
}

// unread stands for a file of which only the name is checked. It is never opened.
type unread struct{ preparedFile }

func (unread) Text() string { return "" }

// Package change is what the diff command and the DIF rules exchange. The command finds the two
// versions of each schema; the rules, which share their model of a parameter with the other checks, compare them.
package change

import (
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Family is the letters of the rules' codes.
const Family = "DIF"

// ChangedHandler is the code under which the command reports a change in an imported module.
const ChangedHandler = "DIF022"

// ChangedGrade is the code under which the command reports a change of a committed grade.
const ChangedGrade = "DIF043"

// File is a summary of one version of a file. It holds no tree, as those of a large change do not fit in memory.
type File struct {
	catalog.Place
	Resolver *catalog.Resolver // sees the files of this version

	IsBroken bool
	IsSchema bool   // it exports main, or may
	Digest   string // of its text, whatever its line endings
	Hash     string // of what a selection's grade rests on; empty if that is not known
	// Declared has those of a schema's namespace, root and name that are known, by key.
	Declared map[string]string
	Names    []string // of its tools and resources
	Imports  []source.Import
}

// Open parses the file again.
func (f *File) Open() *rules.File {
	_, file := f.Resolver.Parse(f.Path)
	return &rules.File{Place: f.Place, File: file, Resolver: f.Resolver}
}

// Schema is one version of a schema.
type Schema struct {
	*File
	// ID is <namespace>.<schema>, by which a selection lists it, and is empty outside a catalog.
	ID string
	// Catalog is its root, or for an earlier version the folder that this root has moved to.
	Catalog string
}

// Pair is a schema in the revision and in the working tree. A side that has none is nil.
type Pair struct{ Before, After *Schema }

// Change is one finding.
type Change struct {
	Code    string
	In      *Schema // the later version, if there is one
	At      source.Span
	Message string
	// Of is the earlier version, whose selections and skills the change touches. It is nil for a new schema.
	Of *Schema
	// Names are the tools and resources whose skills it touches.
	Names []string
}

// Compare lists the changes. selectionsOf names the selections that have a schema as a member today.
// Each error is of a part that failed, and the changes stand without it. The package of the rules sets it.
var Compare func(pairs []Pair, selectionsOf func(*Schema) []string) ([]Change, []error)

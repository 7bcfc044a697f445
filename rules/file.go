package rules

import (
	"errors"
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Input is the analyzer whose result is the [File] under check. The driver gives it to every pass.
var Input = &analysis.Analyzer{
	Name:       "input",
	Doc:        "provides the file under check, and a view of the files around it",
	ResultType: reflect.TypeFor[*File](),
	Run: func(*analysis.Pass) (any, error) {
		return nil, errors.New("only flowvet's driver can supply the file")
	},
}

// File is the file under check. Other checks share it, so change nothing in it. A check of your own
// may keep its values for as long as it likes. A built-in check must not, as their memory is reused.
type File struct {
	catalog.Place
	*source.File
	Resolver *catalog.Resolver
	Options  Options

	fset *token.FileSet
	own  *token.File
}

// Options are the settings that some rules take from the config.
type Options struct {
	// AllowedLibraries are packages that a schema may require beside the usual ones.
	AllowedLibraries []string
	// KeyAliases gives, for a server parameter, the domains that may receive it.
	KeyAliases map[string][]string
	// Catalog is the absolute folder of the catalog that an island is compared with, or empty.
	Catalog string
}

// FileOf returns the file of a pass.
func FileOf(pass *analysis.Pass) *File { return pass.ResultOf[Input].(*File) }

// Pos converts a byte offset in the file.
func (f *File) Pos(offset int) token.Pos { return f.own.Pos(offset) }

// Related points at a second place, in this file or another, for a diagnostic's Related.
func (f *File) Related(path string, at source.Span, message string) []analysis.RelatedInformation {
	in := f.own
	if path != f.Path {
		in = f.fset.AddFile(path, -1, at.End)
	}
	return []analysis.RelatedInformation{{Pos: in.Pos(at.Start), End: in.Pos(at.End), Message: message}}
}

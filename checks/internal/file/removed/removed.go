// Package removed finds the files that the grading specification removed, and uses of their
// schemas: the OLD rules.
package removed

import (
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the OLD rules.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "removed", Doc: "finds removed files and uses of their schemas", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{removedFile, deprecatedSchema},
	Kinds:    []catalog.Kind{catalog.Removed, catalog.Script, catalog.Registry, catalog.Definition, catalog.Index, catalog.Proof},
	Broken:   true,
}

const chapter = spec.Grading + "16-selection-lockfile.md"

var removedFile = &rules.Rule{
	Code: "OLD001", Name: "removed-file", Severity: rules.Error, Spec: chapter,
	Summary: "A root holds a `selection.lock.json` or a `namespace.json`.",
	Help:    "Delete the file; `index.json` in the island has taken its place.",
	Why:     "Both were removed in version 2 of the grading specification, and nothing reads them. Their content is not validated.",
	Bad:     rules.Example{Path: "selections/coast/selection.lock.json", Text: `«»{ "selectionId": "coast", "members": [] }`},
	Good:    sample.Definition.Whole(sample.Definition.Text),
}

var deprecatedSchema = &rules.Rule{
	Code: "OLD002", Name: "deprecated-annex-schema", Severity: rules.Error, Spec: chapter,
	Summary: "Something validates against the schema of a removed file.",
	Help:    "Drop that validation; `flowvet check` validates the lock inside `index.json`.",
	Why: "The specification keeps the schemas of `selection.lock.json` and `namespace.json` for history only, and forbids new tools to use them. " +
		"This finds their names in a `$schema` or `$ref`, and in a path or command in a script, a workflow or a Go file. Comments, prose and the specification's own annex files are fine.",
	Bad:  rules.Example{Path: "scripts/validate.sh", Text: "ajv validate -s spec/«" + lockSchema + "» -d selections/coast/lock.json"},
	Good: rules.Example{Path: "scripts/validate.sh", Text: "# " + lockSchema + " is no longer used\nflowvet check"},
}

// The names are split so that this file does not trigger OLD002.
const (
	schemaSuffix    = ".schema.json"
	lockSchema      = "selection.lock" + schemaSuffix
	namespaceSchema = "namespace" + schemaSuffix
	annexIndex      = "16-selection-lockfile" + schemaSuffix // the specification's own list of the two
)

func run(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	switch name := filepath.Base(file.Path); {
	case file.Kind == catalog.Removed && name == "namespace.json":
		removedFile.Reportf(pass, source.Span{}, "%q was removed from the specification; the rollup in the namespace's index.json replaces it", name)
	case file.Kind == catalog.Removed:
		removedFile.Reportf(pass, source.Span{}, `%q was removed from the specification; lockSnapshot in index.json replaces it, and "flowvet grade" writes that`, name)
	case name != lockSchema && name != namespaceSchema && name != annexIndex && len(mentions(file.Text, 0)) > 0:
		for _, at := range uses(name, file.Text) {
			deprecatedSchema.Reportf(pass, at, "%q describes a removed file, and must not be validated against", file.Slice(at))
		}
	}
	return nil, nil
}

// mentions finds the two names as whole file names in text, which starts at offset base.
func mentions(text string, base int) (found []source.Span) {
	for from := 0; ; {
		i := strings.Index(text[from:], schemaSuffix)
		if i < 0 {
			return found
		}
		from += i + len(schemaSuffix)
		for _, name := range []string{lockSchema, namespaceSchema} {
			start := from - len(name)
			if strings.HasSuffix(text[:from], name) && (start == 0 || !inFileName(text[start-1]) && text[start-1] != '.') && (from == len(text) || !inFileName(text[from])) {
				found = append(found, source.Span{Start: base + start, End: base + from})
			}
		}
	}
}

func inFileName(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}

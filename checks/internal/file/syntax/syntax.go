// Package syntax reports what kept a file from being read: the SRC rules.
package syntax

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the SRC rules.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "syntax", Doc: "reports what kept a file from being read", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{syntaxError, duplicateKey, unknownValue, unreadable},
	Kinds: []catalog.Kind{
		catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Definition, catalog.About, catalog.Index, catalog.Proof, catalog.Entry,
		catalog.List, catalog.Registry, catalog.Agent, catalog.Prompt,
	},
	Broken: true,
}

const formatChapter = spec.Schemas + "01-schema-format.md"

var syntaxError = &rules.Rule{
	Code: "SRC001", Name: "syntax-error", Severity: rules.Error, Spec: formatChapter,
	Summary: "A module or a JSON file does not parse.",
	Help:    "Fix the syntax; no other rule can read the file until then.",
	Why: "FlowMCP cannot load the file. JSON is read as strictly as `JSON.parse` reads it, with no comments and no trailing commas. " +
		"A module is read as Node 22 reads it: in strict mode, with no name declared twice, and with valid regular expressions.",
	Bad:  sample.Schema.Edit("docs: [ 'https://tidewatch.example/docs' ],", "tags: [ 'tides' «'»ports' ],"),
	Good: sample.Schema.Edit("docs: [ 'https://tidewatch.example/docs' ],", "tags: [ 'tides', 'ports' ],"),
}

var duplicateKey = &rules.Rule{
	Code: "SRC002", Name: "duplicate-key", Severity: rules.Error, Spec: formatChapter,
	Summary: "An object has the same key twice.",
	Help:    "Remove or rename one of the two.",
	Why:     "The last value silently wins, so a tool that was copied and not renamed replaces the original. Overriding a key that a spread brought in is fine.",
	Bad:     sample.Schema.Edit("name: 'Tides',", "name: 'Tides',\n«name»: 'TideTables',"),
	Good:    sample.Schema.Show("name: 'Tides',"),
}

var unknownValue = &rules.Rule{
	Code: "SRC003", Name: "unknown-value", Severity: rules.Warning, Spec: formatChapter,
	Summary: "A value cannot be known without running code.",
	Help:    "Write the value as a literal, or build it from the module's own literals.",
	Why: "flowvet never runs a module. It works out what is built from the module's own literals: with constants, operators, templates, helper functions, " +
		"classes, prototypes, loops, generators, `Set`, `Map`, `RegExp`, and the usual methods of strings, arrays, `Object` and `JSON`, in up to 300,000 steps and 200 nested calls. " +
		"It does not follow imports, the clock, the environment, locales, `URL`, async functions, setters, a generator's `next`, a `try` block that may throw, " +
		"or a regular expression with a lookaround or a backreference. An object is unknown too once such code could change it. " +
		"Rules that need an unknown value skip it, and the schema has no hash to grade it by.",
	Bad:  sample.Schema.Edit("root: 'https://api.tidewatch.example',", "root: «new URL( 'https://api.tidewatch.example' ).origin»,"),
	Good: sample.Schema.Edit("root: 'https://api.tidewatch.example',", "root: [ 'https://api', 'tidewatch.example' ].join( '.' ),"),
}

var withHelper = sample.Schema.Changed("export", "HELPER\nexport")

var unreadable = &rules.Rule{
	Code: "SRC004", Name: "unreadable-file", Severity: rules.Error, Spec: formatChapter,
	Summary: "A file exceeds a limit, or cannot be read as UTF-8 text.",
	Help:    "Save it as a regular UTF-8 file within the limits, or exclude it.",
	Why: "The limits keep one file from stalling a run, and are far above any real schema: 8 MiB a file, 256 levels of nesting, " +
		"4,096 operators in one expression, 4 levels of arrow functions in parameter defaults, and 1,000,000 nodes or 8 MiB of text in all the values that a file builds from constants. " +
		"A module with many slashes that could each be a division or a regular expression, as after a `}`, is rejected too. The other files are still checked.",
	Bad:  withHelper.Edit("HELPER", "const pick = ( a = ( b = ( c = ( d = ( e ) => 1 ) => 1 ) => 1 ) => 1 ) «=>» 1"),
	Good: withHelper.Edit("HELPER", "const pick = ( a = ( b ) => 1 ) => 1"),
}

func run(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	for _, problem := range file.Problems {
		switch problem.Kind {
		case source.SyntaxError:
			syntaxError.Reportf(pass, problem.Span, "%s", problem.Message)
		case source.Unreadable:
			unreadable.Reportf(pass, problem.Span, "%s", problem.Message)
		case source.DuplicateKey:
			d := duplicateKey.Diagnostic(pass, problem.Span, "%s", problem.Message)
			d.Related = file.Related(file.Path, problem.Earlier, "the earlier one")
			pass.Report(d)
		case source.DuplicateHandler: // the rules for handlers report these
		}
	}
	reportUnknowns(pass, file)
	return nil, nil
}

func reportUnknowns(pass *analysis.Pass, file *rules.File) {
	seen := map[source.Span]bool{}
	for _, name := range []string{"main", "skill", "selection", "agent", "prompt", "content"} {
		export := file.Exports.Get(name)
		if export.IsPlain() {
			continue
		}
		for v := range export.All() {
			if v.Kind == source.Unknown && !seen[v.Span] {
				seen[v.Span] = true
				line, _, _ := strings.Cut(file.Slice(v.Span), "\n")
				unknownValue.Reportf(pass, v.Span, "the value of %s cannot be known without running code, so it is not checked", source.Quote(strings.TrimSpace(line)))
			}
		}
	}
}

package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

const (
	tidesMember  = `{ "schemaId": "tidewatch.tides" },`
	brokenModule = "export const main = {"
)

func withRepeatedMember(tb testing.TB, root string) string {
	return replaced(tb, testenv.Read(tb, filepath.Join(root, definitionFile)), tidesMember, tidesMember+"\n"+tidesMember)
}

func TestOpenChangeSaveClose(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	good, bad := e.read(definitionFile), withRepeatedMember(t, e.root)
	e.open(definitionFile, bad)
	d := e.has(definitionFile, "DEF005")
	same(t, []relatedPlace{{location{e.uri(definitionFile), e.at(bad, `"tidewatch.tides"`)}, "first listed here"}}, d.Related)
	if d.Source != "flowvet" || d.Severity != levelError || !strings.HasPrefix(d.CodeDescription.Href, "https://") {
		t.Errorf("got %+v", d)
	}
	e.set(definitionFile, good)
	e.clean(definitionFile)

	// A save is a moment to look at the other files again, even with no event for them.
	must(t, os.Remove(e.path(tidesFile)))
	e.notify("textDocument/didSave", documentParams{e.id(definitionFile)})
	e.has(definitionFile, "DEF006")

	e.set(definitionFile, bad)
	e.has(definitionFile, "DEF005")
	e.close(definitionFile)
	e.lacks(definitionFile, "DEF005")
	e.has(definitionFile, "DEF006")
}

func agreesWithTheCommand(t *testing.T, root string) {
	result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{root}})
	must(t, err)
	if len(result.Findings) == 0 {
		t.Fatal("there is nothing to compare")
	}
	want := map[string][]string{}
	for _, f := range result.Findings {
		at := textRange{
			position{uint32(f.Start.Line - 1), uint32(f.Start.UTF16Column - 1)}, position{uint32(f.End.Line - 1), uint32(f.End.UTF16Column - 1)},
		}
		want[f.Path] = append(want[f.Path], fmt.Sprint(at, f.Severity, f.Rule.Code, f.Message))
	}
	e := startEditor(t, root, setup{})
	got := map[string][]string{}
	e.await("every file", func() bool {
		for path := range want {
			if _, ok := e.shown[path]; !ok {
				return false
			}
		}
		for path, p := range e.shown {
			for _, d := range p.Diagnostics {
				got[path] = append(got[path], fmt.Sprint(d.Range, rules.Severity(4-d.Severity), d.Code, d.Message))
			}
		}
		return true
	})
	same(t, want, got)
}

func TestWorkspaceAgreesWithTheCommand(t *testing.T) {
	root := example(t)
	agreesWithTheCommand(t, testenv.Write(t, root, map[string]string{
		definitionFile:                 withRepeatedMember(t, root),
		"providers/tidewatch/half.mjs": brokenModule,
		"providers/tidewatch/out.mjs":  brokenModule,
		"providers/draft/a.mjs":        brokenModule,
		"archive/old.mjs":              "export const main = { namespace: 'old', tools: x }",
		".gitignore":                   "out.mjs\n",
		".flowvet.yml":                 "exclude: [providers/draft]\nrules: {DEF005: info}\n",
	}))
}

func TestPublicCatalogAgreesWithTheCommand(t *testing.T) { agreesWithTheCommand(t, testenv.Catalog(t)) }

func TestDiagnosticsDoNotOutliveTheirFile(t *testing.T) {
	for _, deleted := range []string{tidesFile, "providers/tidewatch"} {
		for _, isOpen := range []bool{false, true} {
			t.Run(fmt.Sprint(deleted, " open=", isOpen), func(t *testing.T) {
				e := startEditor(t, testenv.Write(t, example(t), map[string]string{tidesFile: brokenModule}), setup{})
				e.open(definitionFile, e.read(definitionFile))
				if isOpen {
					e.open(tidesFile, brokenModule)
				}
				e.has(tidesFile, "SRC001")
				e.lacks(definitionFile, "DEF006")
				e.remove(deleted)
				e.clean(tidesFile)
				same(t, e.at(e.read(definitionFile), `"tidewatch.tides"`), e.has(definitionFile, "DEF006").Range)

				// Only the file has an event, though its folder may be new too.
				testenv.Write(t, e.root, map[string]string{"providers/tidewatch/currents.mjs": ""})
				e.write(tidesFile, brokenModule, fileCreated)
				e.has(tidesFile, "SRC001")
				e.lacks(definitionFile, "DEF006")
			})
		}
	}
}

func TestEditRevivesADeletedDocument(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := e.read(tidesFile)
	e.open(tidesFile, text)
	e.current(tidesFile)
	e.remove(tidesFile)
	e.has(definitionFile, "DEF006")
	e.set(tidesFile, text+"\n")
	e.lacks(definitionFile, "DEF006")
}

func TestUnsavedBuffersStandInForFiles(t *testing.T) {
	const draft = "providers/ferries/routes.mjs"
	root := example(t)
	text := replaced(t, testenv.Read(t, filepath.Join(root, definitionFile)), tidesMember, tidesMember+`{"schemaId": "ferries.routes"},`)
	e := startEditor(t, testenv.Write(t, root, map[string]string{definitionFile: text}), setup{})
	e.has(definitionFile, "DEF006")
	e.open(draft, brokenModule)
	e.has(draft, "SRC001")
	e.lacks(definitionFile, "DEF006")
	e.close(draft)
	e.lacks(draft, "SRC001")
	e.has(definitionFile, "DEF006")
}

// probe is a check on definitions that reports the text that find gives, if any.
func probe(find func(*rules.File) string) []*rules.Check {
	rule := &rules.Rule{Code: "PROBE001", Name: "probe", Severity: rules.Warning}
	run := func(pass *analysis.Pass) (any, error) {
		file := rules.FileOf(pass)
		if text := find(file); text != "" {
			rule.Reportf(pass, file.Document.Head(), "%s", text)
		}
		return nil, nil
	}
	analyzer := &analysis.Analyzer{Name: "probe", Doc: "probes", Requires: []*analysis.Analyzer{rules.Input}, Run: run}
	return []*rules.Check{{Analyzer: analyzer, Rules: []*rules.Rule{rule}, Kinds: []catalog.Kind{catalog.Definition}}}
}

func TestChangedTextRefreshesItsReaders(t *testing.T) {
	e := startEditor(t, example(t), setup{extra: probe(func(f *rules.File) string {
		text, _ := f.Resolver.Read(filepath.Join(f.Root, tidesFile))
		return text
	})})
	reports := func(text string) {
		e.until(definitionFile, text, func(found []diagnostic) bool {
			return indexOf("PROBE001", found) >= 0 && found[indexOf("PROBE001", found)].Message == text
		})
	}
	e.has(definitionFile, "PROBE001")
	e.write(tidesFile, "// on disk", fileChanged)
	reports("// on disk")
	e.open(tidesFile, "// in the buffer")
	reports("// in the buffer")
	e.close(tidesFile)
	reports("// on disk")
}

func TestResultsForAnOlderVersionAreDropped(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	e := startEditor(t, example(t), setup{extra: probe(func(f *rules.File) string {
		if strings.HasPrefix(f.Text, " ") {
			close(started)
			<-release
		}
		return ""
	})})
	text := e.read(definitionFile)
	e.open(definitionFile, " "+text)
	select {
	case <-started:
	case <-time.After(patience):
		t.Fatal("the check did not start")
	}
	e.set(definitionFile, text)
	e.ask("definition", definitionFile, position{}, nil) // requests do not wait for a check
	close(release)
	e.current(definitionFile)
	e.await("the history", func() bool {
		same(t, []int{3}, e.history[e.path(definitionFile)])
		return true
	})
}

func TestFailingRuleIsReportedAndTheOthersRun(t *testing.T) {
	e := startEditor(t, example(t), setup{extra: probe(func(*rules.File) string { panic("[run](command:x)") })})
	e.open(definitionFile, withRepeatedMember(t, e.root))
	e.has(definitionFile, "DEF005")
	e.told("panic: [run] (command:x)")
}

func TestConfigIsPickedUp(t *testing.T) {
	const name = ".flowvet.yml"
	root := example(t)
	e := startEditor(t, testenv.Write(t, root, map[string]string{definitionFile: withRepeatedMember(t, root)}), setup{})
	hasLevel := func(level int) {
		e.until(definitionFile, fmt.Sprint("level ", level), func(found []diagnostic) bool { return len(found) == 1 && found[0].Severity == level })
	}
	hasLevel(levelError)
	e.write(name, "rules: {DEF005: warning}", fileCreated)
	hasLevel(levelWarning)
	e.write(name, "exclude: [selections]", fileChanged)
	e.clean(definitionFile)
	e.open(name, "rules: {DEF005: info}")
	hasLevel(levelInfo)

	// While it is faulty, its last good text holds.
	faulty := "rules: {DEF005: off, NOPE999: off}"
	e.set(name, faulty)
	same(t, e.at(faulty, "NOPE999"), e.has(name, "").Range)
	e.open(definitionFile, e.read(definitionFile))
	same(t, levelInfo, e.current(definitionFile)[0].Severity)

	e.close(name)
	e.clean(name)
	e.remove(name)
	hasLevel(levelError)
}

func TestFaultyConfigFromTheStart(t *testing.T) {
	e := startEditor(t, testenv.Write(t, example(t), map[string]string{".flowvet.yml": "rules: [", tidesFile: brokenModule}), setup{})
	e.has(".flowvet.yml", "")
	e.told("until it is fixed")
	e.has(tidesFile, "SRC001")
	e.remove(".flowvet.yml")
	e.clean(".flowvet.yml")
}

func TestBaselineIsPickedUp(t *testing.T) {
	root := example(t)
	testenv.Write(t, root, map[string]string{definitionFile: withRepeatedMember(t, root), ".flowvet.yml": "baseline: known.json"})
	e := startEditor(t, root, setup{})
	e.told("cannot read the baseline")
	e.has(definitionFile, "DEF005")
	result, err := lint.Run(lint.Options{Checks: checks.All(), Paths: []string{root}, NoBaseline: true, Anchors: true})
	must(t, err)
	must(t, baseline.Write(e.path("known.json"), result.Findings, result.Scope))
	e.event("known.json", fileCreated)
	e.clean(definitionFile)
}

func TestPollingStandsInForAWatcher(t *testing.T) {
	e := startEditor(t, example(t), setup{bare: true, poll: true})
	e.open(definitionFile, e.read(definitionFile))
	e.clean(definitionFile)
	must(t, os.RemoveAll(e.path("providers/tidewatch")))
	e.has(definitionFile, "DEF006")
	testenv.Write(t, e.root, map[string]string{".flowvet.yml": "rules: {DEF006: off}", "providers/new/a.mjs": brokenModule})
	e.lacks(definitionFile, "DEF006")
	e.has("providers/new/a.mjs", "SRC001")
	e.await("the requests", func() bool { return len(e.requests) == 0 })
}

func TestWatcherIsRegistered(t *testing.T) {
	e := startEditor(t, t.TempDir(), setup{})
	e.await("the registration", func() bool { return len(e.requests) == 1 && strings.Contains(e.requests[0], `"globPattern":"**/*"`) })
}

func TestWorkspaceFoldersComeAndGo(t *testing.T) {
	e := startEditor(t, t.TempDir(), setup{})
	e.root = testenv.Write(t, example(t), map[string]string{tidesFile: brokenModule})
	folder := []workspaceFolder{{uriOf(e.root)}}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folder}})
	e.has(tidesFile, "SRC001")
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": folder}})
	e.clean(tidesFile)
}

func TestOpenFilesOnly(t *testing.T) {
	e := startEditor(t, testenv.Write(t, example(t), map[string]string{tidesFile: brokenModule}), setup{options: object{"openFilesOnly": true}})
	e.open(tidesFile, brokenModule)
	e.has(tidesFile, "SRC001")
	e.close(tidesFile)
	e.clean(tidesFile)
	e.open(definitionFile, e.read(definitionFile))
	e.current(definitionFile)
	e.remove(tidesFile)
	e.has(definitionFile, "DEF006")
}

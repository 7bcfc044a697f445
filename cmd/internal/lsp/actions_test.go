package lsp

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func titles(actions []codeAction, code string) (found []string) {
	for _, action := range actions {
		if strings.HasPrefix(action.Title, code) {
			found = append(found, action.Title)
		}
	}
	return found
}

func TestSuppressionComments(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		e := startEditor(t, example(t), setup{encoding: f.encoding})
		plain := strings.ReplaceAll(replaced(t, e.read(tidesFile), "'tides' ]", "'😀', Date.now() ]"), "\n", f.lineBreak)
		testenv.Write(t, e.root, map[string]string{tidesFile: f.bomOnDisk + plain})
		text := f.bomInBuffer + plain
		e.open(tidesFile, text)
		actions := e.actions(tidesFile, e.at(text, "Date"))
		same(t, []string{"SRC003: suppress on this line", "SRC003: suppress in this file"}, titles(actions, ""))
		onLine, inFile := e.perform(tidesFile, text, actions[0]), e.perform(tidesFile, text, actions[1])
		same(t, replaced(t, text, "    tags:", "    // flowvet-ignore SRC003: state the reason here"+f.lineBreak+"    tags:"), onLine)
		same(t, f.bomInBuffer+"// flowvet-ignore-file SRC003: state the reason here"+f.lineBreak+plain, inFile)
		for _, suppressed := range []string{onLine, inFile} {
			e.set(tidesFile, suppressed)
			e.has(tidesFile, "SRC003")
			same(t, e.at(suppressed, reasonPrompt), e.has(tidesFile, "SUP001").Range)
			e.set(tidesFile, replaced(t, suppressed, reasonPrompt, "the tag is the time of loading"))
			same(t, []diagnostic{}, e.current(tidesFile))
		}
	})
}

func TestNoSuppressionWhereItWouldNotWork(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	inString := "#!/usr/bin/env node\n" + replaced(t, e.read(tidesFile), "'tides' ]", "`two\nlines`, Date.now() ]")
	e.open(tidesFile, inString)
	actions := e.actions(tidesFile, e.at(inString, "Date"))
	same(t, []string{"SRC003: suppress in this file"}, titles(actions, "SRC003"))
	if got := e.perform(tidesFile, inString, actions[0]); !strings.HasPrefix(got, "#!/usr/bin/env node\n// flowvet-ignore-file") {
		t.Errorf("got %s", got)
	}
	for code, text := range map[string]string{"SRC001": brokenModule, "SUP001": "// flowvet-ignore\n" + e.read(tidesFile)} {
		e.set(tidesFile, text)
		same(t, nil, titles(e.actions(tidesFile, e.has(tidesFile, code).Range), code))
	}
}

func TestActionsHonourTheRequest(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	e.open(definitionFile, withRepeatedMember(t, e.root))
	at := e.has(definitionFile, "DEF005").Range
	const one, all = "DEF005: remove the repeated member", "Apply all of flowvet's fixes"
	same(t, []string{one, all}, titles(e.actions(definitionFile, at), ""))
	for only, want := range map[string][]string{"quickfix": {one}, "source": {all}, kindFixAll: {all}, "source.fix": nil, "refactor": nil} {
		same(t, want, titles(e.actions(definitionFile, at, only), ""))
	}
	same(t, nil, titles(e.actions(definitionFile, textRange{}, kindQuickFix), ""))
	if fix := e.actions(definitionFile, at)[0]; !fix.IsPreferred || fix.Diagnostics[0].Range != at {
		t.Errorf("got %+v", fix)
	}
	e.set(definitionFile, e.read(definitionFile))
	same(t, nil, titles(e.actions(definitionFile, at), ""))
}

func TestFixAllWorksWithoutTheBaseline(t *testing.T) {
	e := startEditor(t, testenv.Write(t, example(t), map[string]string{".flowvet.yml": "baseline: missing.json"}), setup{})
	text := withRepeatedMember(t, e.root)
	e.open(definitionFile, text)
	all := e.actions(definitionFile, textRange{}, kindFixAll)
	same(t, 1, len(all))
	same(t, e.read(definitionFile), e.perform(definitionFile, text, all[0]))
}

func TestNoActionsForAClientWithoutLiterals(t *testing.T) {
	e := startEditor(t, example(t), setup{bare: true})
	e.open(definitionFile, withRepeatedMember(t, e.root))
	same(t, nil, e.actions(definitionFile, e.has(definitionFile, "DEF005").Range))
	same(t, nil, e.initialized["capabilities"].(object)["codeActionProvider"])
}

func TestUnsafeFixIsOnlyAQuickFix(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	good := e.read(tidesFile)
	text := replaced(t, good, "days: 14", "days: '14'")
	e.open(tidesFile, text)
	at := e.has(tidesFile, "TST004").Range
	action := e.actions(tidesFile, at, kindQuickFix)[0]
	same(t, false, action.IsPreferred)
	same(t, good, e.perform(tidesFile, text, action))
	same(t, nil, titles(e.actions(tidesFile, at, kindFixAll), ""))
}

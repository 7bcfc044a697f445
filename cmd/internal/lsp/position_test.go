package lsp

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

var encodings = []encoding{utf8Units, utf16Units, utf32Units}

func TestColumnAfterAnEmoji(t *testing.T) {
	for offered, want := range map[encoding]uint32{"": 7, utf16Units: 7, utf8Units: 9, utf32Units: 6} {
		e := startEditor(t, example(t), setup{encoding: offered})
		e.open(tidesFile, replaced(t, e.read(tidesFile), "[ 'maritime', 'tides' ]", "\n['😀', bad]"))
		at := e.has(tidesFile, "SRC003").Range
		same(t, [2]uint32{want, want + 3}, [2]uint32{at.Start.Character, at.End.Character})
	}
}

// form is a way in which a file is saved, and in which the editor holds it.
type form struct {
	encoding               encoding
	lineBreak              string
	bomOnDisk, bomInBuffer string
}

func eachForm(t *testing.T, test func(*testing.T, form)) {
	for _, e := range encodings {
		for _, f := range []form{{e, "\n", "", ""}, {e, "\r\n", "", ""}, {e, "\r", "", ""}, {e, "\r\n", bom, ""}, {e, "\n", bom, bom}} {
			t.Run(fmt.Sprintf("%+q", f), func(t *testing.T) { test(t, f) })
		}
	}
}

// faultyDefinition has fixable faults after emoji and accents: in the first line, and further down.
func faultyDefinition(t *testing.T, root string, f form) string {
	text := replaced(t, withRepeatedMember(t, root), "{\n", `{ "name": "Côte 😀", "version": "4.0",`+"\n")
	text = replaced(t, text, `"name": "North Sea port calls",`, "")
	text = replaced(t, text, `"version": "flowmcp/4.0.0",`, "")
	text = replaced(t, text, `North Sea ports.",`, `é 😀.", "aboutHash": "x",`)
	return strings.ReplaceAll(text, "\n", f.lineBreak)
}

func TestRangesAndFixesInEveryForm(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		root := example(t)
		text := faultyDefinition(t, root, f)
		e := startEditor(t, testenv.Write(t, root, map[string]string{definitionFile: f.bomOnDisk + text}), setup{encoding: f.encoding})
		rangesFit := func(text string) {
			same(t, e.at(text, `"4.0"`), e.has(definitionFile, "DEF002").Range)
			same(t, e.at(text, `"aboutHash"`), e.has(definitionFile, "DEF004").Range)
		}
		rangesFit(text) // closed, it has the positions that it will have once it is opened
		text = f.bomInBuffer + text
		e.open(definitionFile, text)
		e.current(definitionFile)
		rangesFit(text)

		change, err := fix.File(lint.Options{Checks: checks.All()}, e.path(definitionFile))
		must(t, err)
		want := f.bomInBuffer + strings.TrimPrefix(change.After, bom)
		all := e.actions(definitionFile, textRange{}, "source.fixAll")
		same(t, 1, len(all))
		same(t, want, e.perform(definitionFile, text, all[0]))

		for _, code := range []string{"DEF002", "DEF004", "DEF005"} {
			quick := e.actions(definitionFile, e.has(definitionFile, code).Range, kindQuickFix)
			same(t, 1, len(quick))
			text = e.perform(definitionFile, text, quick[0])
			edit := quick[0].Edit.DocumentChanges[0].Edits[0]
			e.change(definitionFile, contentChange{&edit.Range, edit.NewText})
		}
		same(t, want, text)
		e.clean(definitionFile)
	})
}

func TestIncrementalEditsKeepTheText(t *testing.T) {
	pieces := []string{"", "a", "é", "€", "😀", "\n", "\r\n", "\rx"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, unit := range encodings {
		client := &editor{tb: t, setup: setup{encoding: unit}}
		parts, doc := []string{bom}, document{text: bom}
		for range 2000 {
			from := random.IntN(len(parts) + 1)
			to, with := min(from+random.IntN(2), len(parts)), pieces[random.IntN(len(pieces))]
			if from == 0 {
				continue
			}
			at := textRange{client.positionOf(strings.Join(parts[:from], "")), client.positionOf(strings.Join(parts[:to], ""))}
			doc.apply(contentChange{&at, with}, unit)
			parts = append(append(parts[:from:from], with), parts[to:]...)
			if want := strings.Join(parts, ""); doc.text != want {
				t.Fatalf("%s: got %q, want %q", unit, doc.text, want)
			}
		}
	}
}

func TestPositionsOutOfBoundsClamp(t *testing.T) {
	m := newMapper("a😀\r\nb", utf16Units, false)
	for at, want := range map[position]int{{0, 2}: 1, {0, 99}: 5, {1, 1 << 31}: 8, {1<<32 - 1, 0}: 8} {
		same(t, want, m.offset(at))
	}
}

func TestURISpellings(t *testing.T) {
	for _, c := range []struct {
		uri, want string
		windows   bool
	}{
		{"file:///a/my%20api/%C3%BC%231.mjs", "/a/my api/ü#1.mjs", false},
		{"file:///a/my api/ü.mjs", "/a/my api/ü.mjs", false},
		{"file://localhost/a", "/a", false},
		{"file:/a+b", "/a+b", false},
		{"file:///c%3A/a", "C:/a", true},
		{"file:///C:/a", "C:/a", true},
		{"file://host/share/a", "//host/share/a", true},
		{"file://host/share/a", "", false},
		{"untitled:Untitled-1", "", false},
		{"git:/a.mjs?ref", "", false},
		{"file:///a%00", "", false},
		{"file:///%zz", "", false},
	} {
		if got, ok := slashPathOf(c.uri, c.windows); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s gives %q, %v; want %q", c.uri, got, ok, c.want)
		}
	}
}

func TestRepliesUseTheClientsSpelling(t *testing.T) {
	const name = "providers/tidewatch/marée haute.mjs"
	e := startEditor(t, testenv.Write(t, example(t), map[string]string{name: brokenModule}), setup{})
	shownAs := func(uri string) {
		e.await(uri, func() bool { return e.shown[e.path(name)].URI == uri && len(e.shown[e.path(name)].Diagnostics) > 0 })
	}
	shownAs(uriOf(e.root) + "/providers/tidewatch/" + url.PathEscape(filepath.Base(name)))
	odd := strings.ReplaceAll(e.uri(name), "%C3%A9", "%c3%a9")
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": odd, "text": brokenModule}})
	shownAs(odd)
	must(t, os.Remove(e.path(name)))
	e.event(name, fileDeleted)
	e.clean(name)
}

package lsp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
)

const (
	definitionFile = "selections/coast/selection.json"
	tidesFile      = "providers/tidewatch/tides.mjs"
	patience       = 30 * time.Second
)

type object = map[string]any

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func same[T any](tb testing.TB, want, got T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Fatalf("(-want +got)\n%s", diff)
	}
}

// example copies the example's catalog, which is clean, to a path with a space and accents.
func example(tb testing.TB) string {
	tb.Helper()
	root := testenv.Write(tb, filepath.Join(tb.TempDir(), "my café #1"), map[string]string{".git/HEAD": ""})
	must(tb, os.CopyFS(root, os.DirFS(testenv.Repo(tb, "testdata/example/catalog"))))
	return root
}

func replaced(tb testing.TB, text, old, with string) string {
	tb.Helper()
	if !strings.Contains(text, old) {
		tb.Fatalf("the text has no %q", old)
	}
	return strings.Replace(text, old, with, 1)
}

// editor is a client, built on another implementation of the protocol than the server's.
type editor struct {
	tb   testing.TB
	root string
	conn *jsonrpc2.Conn
	setup

	initialized object
	versions    map[string]int

	mutex    sync.Mutex
	shown    map[string]publishParams // by path
	history  map[string][]int         // the versions published, by path
	messages []string
	requests []string
	news     chan struct{}
}

type setup struct {
	encoding  encoding // offered beside none, if set
	bare      bool     // declare no capabilities
	poll      bool
	options   object
	extra     []*rules.Check
	noHistory bool
}

func startEditor(tb testing.TB, root string, with setup) *editor {
	tb.Helper()
	e := &editor{
		tb: tb, root: root, setup: with, versions: map[string]int{},
		shown: map[string]publishParams{}, history: map[string][]int{}, news: make(chan struct{}, 1),
	}
	near, far := net.Pipe()
	s := newServer(far, Options{Checks: append(checks.All(), with.extra...), Version: "1.2.3"})
	if _, isTest := tb.(*testing.T); isTest {
		s.pauseBy = time.Millisecond
		s.pollEvery = time.Hour
		if with.poll {
			s.pollEvery = time.Millisecond
		}
	}
	ended := make(chan error, 1)
	go func() { ended <- s.serve(far); _, _ = io.Copy(io.Discard, far) }()
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), e)
	tb.Cleanup(func() {
		e.call("shutdown", nil, nil)
		e.notify("exit", nil)
		must(tb, <-ended)
		must(tb, e.conn.Close())
		for _, text := range e.messages {
			if strings.Contains(text, internalError) {
				tb.Error(text)
			}
		}
	})
	e.call("initialize", object{"rootUri": uriOf(root), "capabilities": with.capabilities(), "initializationOptions": with.options}, &e.initialized)
	e.notify("initialized", object{})
	return e
}

func (s setup) capabilities() object {
	if s.bare {
		return object{}
	}
	return object{
		"general": object{"positionEncodings": []encoding{"utf-7", s.encoding}},
		"workspace": object{
			"codeLens":      object{"refreshSupport": true},
			"workspaceEdit": object{"documentChanges": true}, "didChangeWatchedFiles": object{"dynamicRegistration": true},
		},
		"textDocument": object{
			"completion": object{"completionItem": object{"snippetSupport": true}},
			"codeAction": object{"codeActionLiteralSupport": object{}}, "hover": object{"contentFormat": []string{"markdown"}},
		},
	}
}

func (e *editor) Handle(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch {
	case !r.Notif:
		request := r.Method
		if r.Params != nil {
			request += " " + string(*r.Params)
		}
		e.requests = append(e.requests, request)
		go func() { _ = conn.Reply(ctx, r.ID, nil) }() // the test may be over
	case r.Method == "textDocument/publishDiagnostics":
		var p publishParams
		if err := json.Unmarshal(*r.Params, &p); err != nil || p.Diagnostics == nil {
			e.tb.Errorf("malformed diagnostics: %s", *r.Params)
		}
		path, _ := pathOf(p.URI)
		e.shown[path] = p
		if p.Version != nil && !e.noHistory {
			e.history[path] = append(e.history[path], *p.Version)
		}
	default:
		e.messages = append(e.messages, string(*r.Params))
	}
	select {
	case e.news <- struct{}{}:
	default:
	}
}

func (e *editor) path(name string) string { return filepath.Join(e.root, filepath.FromSlash(name)) }
func (e *editor) uri(name string) string  { return uriOf(e.path(name)) }
func (e *editor) read(name string) string { return testenv.Read(e.tb, e.path(name)) }
func (e *editor) id(name string) documentID {
	return documentID{e.uri(name), e.versions[name]}
}

func (e *editor) call(method string, params, result any) {
	e.tb.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	must(e.tb, e.conn.Call(ctx, method, params, result))
}

func (e *editor) notify(method string, params any) {
	e.tb.Helper()
	must(e.tb, e.conn.Notify(context.Background(), method, params))
}

func (e *editor) open(name, text string) {
	e.versions[name]++
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "version": e.versions[name], "text": text}})
}

func (e *editor) change(name string, changes ...contentChange) {
	e.versions[name] += 2 // versions may have gaps
	e.notify("textDocument/didChange", didChangeParams{documentParams{e.id(name)}, changes})
}

func (e *editor) set(name, text string) { e.change(name, contentChange{Text: text}) }
func (e *editor) close(name string)     { e.notify("textDocument/didClose", documentParams{e.id(name)}) }

func (e *editor) event(name string, kind int) {
	e.notify("workspace/didChangeWatchedFiles", watchedFilesParams{[]fileEvent{{e.uri(name), kind}}})
}

// write changes a file on disk and sends the event.
func (e *editor) write(name, text string, kind int) {
	testenv.Write(e.tb, e.root, map[string]string{name: text})
	e.event(name, kind)
}

func (e *editor) remove(name string) {
	must(e.tb, os.RemoveAll(e.path(name)))
	e.event(name, fileDeleted)
}

func (e *editor) await(what string, holds func() bool) {
	e.tb.Helper()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		e.mutex.Lock()
		ok := holds()
		e.mutex.Unlock()
		if ok {
			return
		}
		select {
		case <-e.news:
		case <-timeout.C:
			e.mutex.Lock()
			defer e.mutex.Unlock()
			e.tb.Fatalf("still waiting for %s\nshown: %+v\nmessages: %q", what, e.shown, e.messages)
		}
	}
}

// until waits for diagnostics of a file, not for an older version of it, that satisfy a test.
func (e *editor) until(name, what string, holds func([]diagnostic) bool) (found []diagnostic) {
	e.tb.Helper()
	e.await(what+" in "+name, func() bool {
		p, ok := e.shown[e.path(name)]
		found = p.Diagnostics
		return ok && (p.Version == nil || *p.Version == e.versions[name]) && holds(found)
	})
	return found
}

// current waits for the diagnostics of an open document's latest version.
func (e *editor) current(name string) []diagnostic {
	e.tb.Helper()
	return e.until(name, "its latest version", func([]diagnostic) bool { return e.shown[e.path(name)].Version != nil })
}

func indexOf(code string, found []diagnostic) int {
	return slices.IndexFunc(found, func(d diagnostic) bool { return d.Code == code })
}

func (e *editor) has(name, code string) diagnostic {
	e.tb.Helper()
	found := e.until(name, code, func(found []diagnostic) bool { return indexOf(code, found) >= 0 })
	return found[indexOf(code, found)]
}

func (e *editor) lacks(name, code string) {
	e.tb.Helper()
	e.until(name, "no "+code, func(found []diagnostic) bool { return indexOf(code, found) < 0 })
}

func (e *editor) clean(name string) {
	e.tb.Helper()
	e.until(name, "no findings", func(found []diagnostic) bool { return len(found) == 0 })
}

func (e *editor) told(part string) {
	e.tb.Helper()
	e.await("a message with "+part, func() bool { return strings.Contains(strings.Join(e.messages, "\n"), part) })
}

// width, at and applied do a client's arithmetic, and share no code with the server's.
func (e *editor) width(text string) uint32 {
	switch e.encoding {
	case utf8Units:
		return uint32(len(text))
	case utf32Units:
		return uint32(len([]rune(text)))
	}
	return uint32(len(utf16.Encode([]rune(text))))
}

func (e *editor) positionOf(before string) position {
	before = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(before)
	return position{uint32(strings.Count(before, "\n")), e.width(before[strings.LastIndex(before, "\n")+1:])}
}

// at is the range of a part's first occurrence.
func (e *editor) at(text, part string) textRange {
	e.tb.Helper()
	before, _, ok := strings.Cut(text, part)
	if !ok {
		e.tb.Fatalf("the text has no %q", part)
	}
	return textRange{e.positionOf(before), e.positionOf(before + part)}
}

func (e *editor) offsetOf(text string, p position) int {
	e.tb.Helper()
	var now position
	for i, r := range text + "\n" {
		switch {
		case now == p:
			return i
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n"):
			now = position{Line: now.Line + 1}
		default:
			now.Character += e.width(string(r))
		}
	}
	e.tb.Fatalf("%v is not a position in the text", p)
	return 0
}

func (e *editor) applied(text string, edits ...textEdit) string {
	e.tb.Helper()
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offsetOf(text, edit.Range.Start)] + edit.NewText + text[e.offsetOf(text, edit.Range.End):]
	}
	return text
}

func (e *editor) actions(name string, at textRange, only ...string) (actions []codeAction) {
	e.tb.Helper()
	p := codeActionParams{documentParams: documentParams{e.id(name)}, Range: at}
	p.Context.Only = only
	e.call("textDocument/codeAction", p, &actions)
	return actions
}

func (e *editor) perform(name, text string, action codeAction) string {
	e.tb.Helper()
	same(e.tb, e.id(name), action.Edit.DocumentChanges[0].TextDocument)
	return e.applied(text, action.Edit.DocumentChanges[0].Edits...)
}

func (e *editor) ask(method, name string, at position, result any) {
	e.tb.Helper()
	e.call("textDocument/"+method, positionParams{documentParams{e.id(name)}, at}, result)
}

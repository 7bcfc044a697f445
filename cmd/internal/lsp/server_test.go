package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/rules/source"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

var (
	initializeFrame = frame(`{"jsonrpc":"2.0","id":"i","method":"initialize","params":{"capabilities":{},"initializationOptions":[]}}`)
	shutdownFrame   = frame(`{"jsonrpc":"2.0","id":"s","method":"shutdown"}`)
	exitFrame       = frame(`{"jsonrpc":"2.0","method":"exit"}`)
)

// replies lists each response in a server's output as its id and its error code.
func replies(tb testing.TB, output []byte) (found []string) {
	tb.Helper()
	for in := bufio.NewReader(bytes.NewReader(output)); ; {
		var m struct {
			ID, Result json.RawMessage
			Method     string
			Error      *jsonrpc2.Error
		}
		if _, err := in.Peek(1); err != nil {
			return found
		}
		must(tb, jsonrpc2.VSCodeObjectCodec{}.ReadObject(in, &m))
		switch {
		case m.Method != "":
		case (m.Error == nil) == (m.Result == nil):
			tb.Fatalf("a response needs a result or an error: %s", output)
		case m.Error != nil:
			found = append(found, fmt.Sprint(string(m.ID), " ", m.Error.Code))
		default:
			found = append(found, string(m.ID))
		}
	}
}

func session(tb testing.TB, in io.Reader) ([]string, error) {
	var out bytes.Buffer
	err := Serve(in, &out, Options{Checks: checks.All()})
	return replies(tb, out.Bytes()), err
}

func TestLifecycle(t *testing.T) {
	hover := frame(`{"id":1,"method":"textDocument/hover","params":{}}`)
	for name, c := range map[string]struct {
		input string
		want  []string
		err   error
	}{
		"in order":                  {initializeFrame + hover + shutdownFrame + exitFrame + hover, []string{`"i"`, "1", `"s"`}, nil},
		"exit without shutdown":     {initializeFrame + exitFrame + hover, []string{`"i"`}, ErrNoShutdown},
		"exit at once":              {exitFrame + initializeFrame, nil, ErrNoShutdown},
		"input closes":              {initializeFrame, []string{`"i"`}, ErrNoShutdown},
		"input closes in a body":    {initializeFrame + hover[:30], []string{`"i"`}, ErrNoShutdown},
		"input closes at the end":   {initializeFrame + shutdownFrame, []string{`"i"`, `"s"`}, nil},
		"request before initialize": {hover + shutdownFrame, []string{"1 -32002", `"s" -32002`}, ErrNoShutdown},
		"request after shutdown":    {initializeFrame + shutdownFrame + hover, []string{`"i"`, `"s"`, "1 -32600"}, nil},
		"initialize twice":          {initializeFrame + initializeFrame, []string{`"i"`, `"i" -32600`}, ErrNoShutdown},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := session(t, iotest.OneByteReader(strings.NewReader(c.input)))
			same(t, c.want, got)
			if !errors.Is(err, c.err) {
				t.Errorf("got %v, want %v", err, c.err)
			}
		})
	}
}

func TestExitDoesNotWaitForTheInputToClose(t *testing.T) {
	open, w := io.Pipe()
	_, err := session(t, io.MultiReader(strings.NewReader(initializeFrame+shutdownFrame+exitFrame), open))
	must(t, errors.Join(err, w.Close()))
}

func TestBrokenStreamsEndTheServer(t *testing.T) {
	if _, err := session(t, iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	r, w := io.Pipe()
	must(t, r.Close())
	if err := Serve(strings.NewReader(initializeFrame), w, Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestMalformedMessagesAreSurvived(t *testing.T) {
	for input, want := range map[string]string{
		frame(`{"id":1,`):                     "null -32700",
		frame(``):                             "null -32700",
		frame("\xff"):                         "null -32700",
		frame(strings.Repeat("[", 100_000)):   "null -32700",
		frame(`[]`):                           "null -32600",
		frame(`null`):                         "null -32600",
		frame(`{"id":{},"method":"x"}`):       "null -32600",
		frame(`{"id":1}`):                     "1 -32600",
		frame(`{"id":1,"method":7}`):          "1 -32600",
		frame(`{"id":-1,"method":"x"}`):       "-1 -32601",
		frame(`{"id":"é","method":"$/x"}`):    `"é" -32601`,
		frame(`{"method":"x"}`):               "",
		frame(`{"method":"$/cancelRequest"}`): "",
		frame(`{"id":9,"result":null}`):       "",

		frame(`{"id":1,"method":"textDocument/hover"}`):                                    "1 -32602",
		frame(`{"id":1,"method":"textDocument/hover","params":{"position":{"line":-1}}}`):  "1 -32602",
		frame(`{"method":"textDocument/didOpen","params":7}`):                              "",
		frame(`{"method":"textDocument/didChange","params":{"contentChanges":[null,{}]}}`): "",

		"Content-Length: x\r\n\r\n{}":                       "null -32700",
		"Content-Length: -5\r\n\r\n{}":                      "null -32700",
		"Content-Length: 99999999999999\r\n\r\n{}":          "null -32700",
		"Content-Type: a\r\n\r\n{}":                         "null -32700",
		"Content-Length: 3\r\n\r\n{\"id\":1}":               "null -32700",
		"\r\n\r\n" + strings.Repeat("x", 64<<10-9):          "",
		"content-length:8\nContent-Type: a\n\n{\"id\":1}\n": "1 -32600",
	} {
		got, err := session(t, strings.NewReader(initializeFrame+input+shutdownFrame+exitFrame))
		if got, want := strings.Join(got, " "), strings.Join(strings.Fields(`"i" `+want+` "s"`), " "); err != nil || got != want {
			t.Errorf("%.80q: got %s and %v, want %s", input, got, err, want)
		}
	}
}

func TestDocumentPastTheSizeLimit(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	const padding = source.MaxFileSize
	e.open(tidesFile, strings.Repeat(" ", padding)+e.read(tidesFile))
	e.has(tidesFile, "SRC004")
	e.change(tidesFile, contentChange{&textRange{End: position{0, padding}}, ""})
	e.clean(tidesFile)
}

func TestMessagePastTheSizeLimit(t *testing.T) {
	path := filepath.Join(example(t), tidesFile)
	uri := `"uri":"` + uriOf(path) + `"`
	head, tail := `{"method":"textDocument/didOpen","params":{"textDocument":{"text":"\"uri\":\"x\"`, `",`+uri+`}}}`
	parts := []io.Reader{strings.NewReader(fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s", initializeFrame, len(head+tail)+maxMessageSize, head))}
	for block := strings.Repeat("x", maxMessageSize/64); len(parts) <= 64; {
		parts = append(parts, strings.NewReader(block))
	}
	hover := frame(`{"id":1,"method":"textDocument/hover","params":{"textDocument":{` + uri + `}}}`)
	change := func(change string) string {
		return frame(`{"method":"textDocument/didChange","params":{"textDocument":{` + uri + `},"contentChanges":[` + change + `]}}`)
	}
	rest := tail + change(`{"range":{},"text":"}"}`) + hover + change(`{"text":"}"}`) + hover + shutdownFrame
	var out bytes.Buffer
	must(t, Serve(io.MultiReader(append(parts, strings.NewReader(rest))...), &out, Options{Checks: checks.All()}))
	same(t, []string{`"i"`, "null -32600", "1", "1", `"s"`}, replies(t, out.Bytes()))
	if _, after, _ := strings.Cut(out.String(), "SRC004 unreadable-file"); !strings.Contains(after, "SRC001 syntax-error") {
		t.Errorf("want the limit explained, then the new text checked; got %s", &out)
	}
}

func TestHalfTypedFiles(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	for _, name := range []string{definitionFile, tidesFile, "selections/coast/skills/port-call/port-call.mjs"} {
		text := e.read(name)
		e.open(name, "")
		for end := 20; end < len(text)-3; end += len(text) / 40 {
			e.set(name, text[:end])
			at := e.positionOf(text[:end])
			for _, method := range []string{"hover", "completion", "definition"} {
				e.ask(method, name, at, nil)
			}
			e.actions(name, textRange{End: at})
			e.current(name)
		}
		e.has(name, "SRC001")
		e.set(name, text)
		e.clean(name)
	}
}

func TestPanicInAHandlerIsAnswered(t *testing.T) {
	var out bytes.Buffer
	s := newServer(&out, Options{})
	s.pathOf = func(uri string) (string, bool) {
		if uri == "bug:" {
			panic("a bug")
		}
		return "", false
	}
	hover := frame(`{"id":1,"method":"textDocument/hover","params":{"textDocument":{"uri":"bug:"}}}`)
	must(t, s.serve(strings.NewReader(initializeFrame+hover+shutdownFrame)))
	same(t, []string{`"i"`, "1 -32603", `"s"`}, replies(t, out.Bytes()))
}

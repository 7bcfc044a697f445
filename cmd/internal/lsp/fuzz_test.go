package lsp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
)

// FuzzMessages sends each line as a message, or else the bytes as they are. A URI is a path in the
// example, and can lead nowhere else.
func FuzzMessages(f *testing.F) {
	root, all := example(f), checks.All()
	for name, text := range map[string]string{
		definitionFile: `{"version":"4.0","aboutHash":"😀",` + "\r\n" + `"members":[{"schemaId":"tidewatch.tides"},{"schemaId":"tidewatch.tides"}]}`,
		tidesFile:      bom + "export const main = {\n  namespace: 'é', tags: [ '😀', bad ] }",
		".flowvet.yml": "rules: {DEF: off, x: y}",
	} {
		doc := `"textDocument":{"uri":"` + name + `","version":2}`
		at := `{"line":1,"character":31}`
		lines := []string{
			`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"` + name + `","text":` + strconv.Quote(text) + `}}}`,
			`{"id":1,"method":"textDocument/codeAction","params":{` + doc + `,"range":{"start":{},"end":` + at + `}}}`,
			`{"id":2,"method":"textDocument/hover","params":{` + doc + `,"position":` + at + `}}`,
			`{"id":3,"method":"textDocument/definition","params":{` + doc + `,"position":` + at + `}}`,
			`{"method":"textDocument/didChange","params":{` + doc + `,"contentChanges":[{"range":{"start":` + at + `,"end":{"line":2}},"text":"x"}]}}`,
			`{"id":4,"method":"textDocument/completion","params":{` + doc + `,"position":` + at + `}}`,
			`{"id":5,"method":"completionItem/resolve","params":{"label":"tidewatch.tides","data":"` + name + `"}}`,
			`{"method":"workspace/didChangeWatchedFiles","params":{"changes":[{"uri":"providers","type":3}]}}`,
			`{"method":"textDocument/didSave","params":{` + doc + `}}`,
			`{"method":"textDocument/didClose","params":{` + doc + `}}`,
		}
		f.Add(strings.Join(lines, "\n"), true, uint8(len(name)))
		f.Add(frame(lines[0])+"Content-Length: x\r\n\r\n"+frame(lines[1])+shutdownFrame, false, uint8(0))
	}
	f.Fuzz(func(t *testing.T, input string, byLine bool, unit uint8) {
		if byLine {
			var framed strings.Builder
			for line := range strings.SplitSeq(input, "\n") {
				framed.WriteString(frame(line))
			}
			input = framed.String()
		}
		var out bytes.Buffer
		s := newServer(&out, Options{Checks: all})
		s.pathOf = func(uri string) (string, bool) { return filepath.Join(root, uri), filepath.IsLocal(uri) }
		s.phase, s.encoding = running, encodings[int(unit)%len(encodings)]
		s.client.TextDocument.CodeAction.Literals = &struct{}{}
		// Each message is followed by all the work that it calls for, so that a failure repeats.
		for in := bufio.NewReader(strings.NewReader(input)); !s.exited; {
			m, err := readMessage(in)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				break
			}
			must(t, err)
			out.Reset()
			s.handle(m)
			s.pausing = false
			for s.startWork(); s.busy; s.startWork() {
				(<-s.done)()
				s.busy = false
			}
			must(t, s.err)
			want := 0
			if m.fault != nil || m.Method != nil && m.ID != nil {
				want = 1
			}
			if len(replies(t, out.Bytes())) != want || strings.Contains(out.String(), `"message":"`+internalError) {
				t.Fatalf("want %d replies and no internal error; got %s", want, &out)
			}
		}
	})
}

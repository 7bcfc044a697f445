package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/flowvet/flowvet/rules/source"
)

// The framing is our own because a jsonrpc2.Conn closes at the first malformed message.

// maxMessageSize leaves room for the largest file that is checked, however it is escaped.
const maxMessageSize = 8 * source.MaxFileSize

// The error codes of JSON-RPC 2.0, and one of the Language Server Protocol.
const (
	codeParseError     = -32700
	codeInvalidRequest = -32600
	codeMethodNotFound = -32601
	codeInvalidParams  = -32602
	codeInternalError  = -32603
	codeNotInitialized = -32002
)

type responseError struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

// message is a request, a notification or a response from the client, or what stood in place of one.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method *string         `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`

	fault   *responseError
	dropped []byte // the two ends of a body that was too large to keep
}

func fault(code int64, format string, args ...any) *responseError {
	return &responseError{Code: code, Message: fmt.Sprintf(format, args...)}
}

// readMessage fails only if the input does. After a malformed message it finds the next header.
func readMessage(in *bufio.Reader) (*message, error) {
	size, err := readHeader(in)
	switch {
	case err != nil:
		return nil, err
	case size < 0:
		return &message{fault: fault(codeParseError, "the header has no valid Content-Length")}, nil
	case size > maxMessageSize:
		return dropBody(in, size)
	}
	var body bytes.Buffer // grows with what arrives, whatever the header claims
	if _, err := io.CopyN(&body, in, size); err != nil {
		return nil, err
	}
	return decode(body.Bytes()), nil
}

// readHeader gives the Content-Length, or -1. The name may follow what is left of a body whose
// length was wrong.
func readHeader(in *bufio.Reader) (int64, error) {
	const name = "content-length:"
	size, started := int64(-1), false
	for {
		line, err := readLineEnd(in)
		if err != nil {
			return 0, err
		}
		if len(line) == 0 && started {
			return size, nil
		}
		started = started || len(line) > 0
		line = bytes.ToLower(line)
		if at := bytes.LastIndex(line, []byte(name)); at >= 0 {
			if size, err = strconv.ParseInt(string(bytes.TrimSpace(line[at+len(name):])), 10, 32); err != nil {
				size = -1
			}
		}
	}
}

// readLineEnd reads a line of any length, and keeps enough of its end to hold a header field.
func readLineEnd(in *bufio.Reader) ([]byte, error) {
	const keep = 256
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		line = append(line[max(0, len(line)-keep):], part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), err
		}
	}
}

func dropBody(in *bufio.Reader, size int64) (*message, error) {
	const keep = 16 << 10
	ends := make([]byte, 2*keep)
	if _, err := io.ReadFull(in, ends[:keep]); err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, in, size-2*keep); err != nil {
		return nil, err
	}
	_, err := io.ReadFull(in, ends[keep:])
	tooLarge := fault(codeInvalidRequest, "the message is larger than the limit of %d MiB", maxMessageSize>>20)
	return &message{fault: tooLarge, dropped: ends}, err
}

// droppedURI finds the document that a dropped message was about. In a JSON string the quotes
// would be escaped, so the document's own text cannot match.
func (m *message) droppedURI() (uri string) {
	_, rest, _ := bytes.Cut(m.dropped, []byte(`"uri"`))
	if json.NewDecoder(bytes.NewReader(bytes.TrimLeft(rest, ": \t\r\n"))).Decode(&uri) != nil {
		return ""
	}
	return uri
}

func decode(body []byte) *message {
	m := &message{}
	err := json.Unmarshal(body, m)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &message{fault: fault(codeParseError, "the message is not JSON: %v", err)}
	}
	switch {
	case string(m.ID) == "null":
		m.ID = nil
	case m.ID != nil && !bytes.ContainsAny(m.ID[:1], `"-0123456789`):
		return &message{fault: fault(codeInvalidRequest, "the id is neither a number nor a string")}
	}
	if err != nil || m.Method == nil && m.Result == nil && m.Error == nil {
		m.fault = fault(codeInvalidRequest, "the message is no request, notification or response")
	}
	return m
}

// writer sends messages, and keeps the first error.
type writer struct {
	out *bufio.Writer
	err error
}

func (w *writer) send(fields map[string]any) {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields)
	if err == nil {
		fmt.Fprintf(w.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
		err = w.out.Flush()
	}
	if w.err == nil {
		w.err = err
	}
}

// reply answers a request. A nil id is sent as null.
func (w *writer) reply(id json.RawMessage, result any, failure *responseError) {
	if failure != nil {
		w.send(map[string]any{"id": id, "error": failure})
	} else {
		w.send(map[string]any{"id": id, "result": result})
	}
}

func (w *writer) notify(method string, params any) {
	w.send(map[string]any{"method": method, "params": params})
}

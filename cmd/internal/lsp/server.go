// Package lsp is the language server: LSP 3.17 over the same engine and config as the command.
//
// One goroutine owns the state and answers messages in order. Checks, walks and looks at the disk
// run beside it, one at a time, on copies of what they need.
package lsp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/flowvet/flowvet/rules"
)

// Options describe a server.
type Options struct {
	Checks  []*rules.Check
	Version string
	// Island and Home are as in [state.Where], for the grading status of members.
	Island, Home string
}

// ErrNoShutdown means that the client sent exit, or closed its end, without a shutdown request.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Serve answers one client until it sends exit or closes its end.
func Serve(in io.Reader, out io.Writer, o Options) error { return newServer(out, o).serve(in) }

type phase int

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	Options
	writer
	phase  phase
	exited bool

	client        clientCapabilities
	encoding      encoding
	openFilesOnly bool
	pathOf        func(uri string) (string, bool)
	lensRefreshes int // numbers those requests
	told          map[string]bool

	workspace
	schedule
	checker *checker
}

func newServer(out io.Writer, o Options) *server {
	return &server{
		Options: o, writer: writer{out: bufio.NewWriter(out)}, pathOf: pathOf, told: map[string]bool{},
		workspace: newWorkspace(), schedule: newSchedule(), checker: newChecker(o.Checks),
	}
}

func (s *server) serve(in io.Reader) error {
	stop := make(chan struct{})
	defer close(stop)
	inbox := make(chan *message, 16)
	var readError error
	go func() {
		defer close(inbox)
		readError = readAll(bufio.NewReaderSize(in, 64<<10), inbox, stop)
	}()
	for !s.exited && s.err == nil {
		// Messages come first: they may outdate a result that is waiting, or the next check.
		done := s.done
		if len(inbox) > 0 {
			done = nil
		} else if s.phase == running {
			s.startWork()
		}
		select {
		case m, ok := <-inbox:
			if !ok && readError != nil {
				return fmt.Errorf("cannot read from the editor: %w", readError)
			}
			s.exited = !ok
			if ok {
				s.handle(m)
			}
		case finish := <-done:
			s.busy = false
			if s.phase == running {
				s.guard(finish)
			}
		case <-s.pause.C:
			s.pausing = false
		case <-s.pollTimer.C:
			s.pollDue = true
		}
	}
	switch {
	case s.phase == shutDown:
		return nil
	case s.err != nil:
		return fmt.Errorf("cannot write to the editor: %w", s.err)
	}
	return ErrNoShutdown
}

func readAll(in *bufio.Reader, inbox chan<- *message, stop <-chan struct{}) error {
	for {
		m, err := readMessage(in)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		select {
		case inbox <- m:
		case <-stop:
			return nil
		}
	}
}

const internalError = "flowvet met an internal error"

// guard keeps a bug in one feature from ending the server.
func (s *server) guard(do func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.reportPanic(cause, debug.Stack())
		}
	}()
	do()
}

func (s *server) reportPanic(cause any, stack []byte) {
	s.log(fmt.Sprintf("%s: %v\n%s", internalError, cause, stack))
	s.tell(internalError + "; its log has the details")
}

func (s *server) log(text string) {
	s.notify("window/logMessage", messageParams{levelError, text})
}

// tell shows a message once, though its cause may come up at every keystroke.
func (s *server) tell(text string) {
	const mostRemembered = 1000
	if len(s.told) >= mostRemembered {
		clear(s.told)
	}
	if !s.told[text] {
		s.told[text] = true
		s.notify("window/showMessage", messageParams{levelWarning, inert(text)})
	}
}

func stoppedTimer() *time.Timer {
	timer := time.NewTimer(time.Hour)
	timer.Stop()
	return timer
}

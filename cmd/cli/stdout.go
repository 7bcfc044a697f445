package cli

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// watchedWriter remembers its first failure, so that no command has to check each of its writes.
type watchedWriter struct {
	to    io.Writer
	mutex sync.Mutex
	err   error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil {
		w.err = err
	}
	return n, err
}

func (w *watchedWriter) failure() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.err
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

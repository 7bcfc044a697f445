// Package process runs one exchange with a child process: input in, bounded output back,
// and nothing left running afterwards, whatever the child does.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// grace is how long a child has to stop once asked, and how long its leftovers may hold its output open.
const grace = time.Second

// stderrKept is how much of the end of standard error is kept to explain a failure.
const stderrKept = 2048

// The ways in which Run cuts a child short.
var (
	ErrTimeout = errors.New("timed out")
	ErrFlood   = errors.New("too much output")
	ErrStalled = errors.New("the process stalled")
)

// Job describes one run.
type Job struct {
	Path      string
	Args      []string
	Dir       string   // empty for the working folder
	Env       []string // added to this process's environment
	OnlyEnv   bool     // Env is the whole environment
	Input     []byte
	Timeout   time.Duration
	MaxOutput int
	// Heartbeat, if set, is the longest that the child may go without writing to standard error.
	Heartbeat time.Duration
}

// Result is what a child left behind.
type Result struct {
	Stdout    []byte
	Stderr    string // its end only
	ReadInput bool   // whether it took any of its input
}

// Run runs the job and then ends every process that it started. The error is ErrTimeout, ErrFlood,
// ErrStalled, the context's error, an *exec.ExitError, or the reason why the child did not start.
func Run(ctx context.Context, job Job) (Result, error) {
	// On Linux a child is killed when the thread that started it ends, so that thread has to stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	limited, cutShort := context.WithCancelCause(ctx)
	defer cutShort(nil)
	timer := time.AfterFunc(job.Timeout, func() { cutShort(ErrTimeout) })
	defer timer.Stop()

	input, err := offer(job.Input)
	if err != nil {
		return Result{}, err
	}
	stdout := &cappedBuffer{limit: job.MaxOutput, overflow: func() { cutShort(ErrFlood) }}
	stderr := &tailBuffer{}
	if job.Heartbeat > 0 {
		watchdog := time.AfterFunc(job.Heartbeat, func() { cutShort(ErrStalled) })
		defer watchdog.Stop()
		stderr.written = func() { watchdog.Reset(job.Heartbeat) }
	}
	cmd := exec.CommandContext(limited, job.Path, job.Args...)
	cmd.Dir = job.Dir
	cmd.Env = append(cmd.Environ(), job.Env...)
	if job.OnlyEnv {
		cmd.Env = append([]string{}, job.Env...) // nil would mean this process's
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input.reader, stdout, stderr
	cmd.WaitDelay = grace

	err = runInGroup(cmd)
	result := Result{Stdout: stdout.data, Stderr: stderr.String(), ReadInput: input.withdraw() < int64(len(job.Input))}
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case stdout.overflowed:
		return result, ErrFlood
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		// ErrWaitDelay: the child succeeded, and only something it left behind kept its output open.
		return result, nil
	case limited.Err() != nil:
		return result, context.Cause(limited)
	}
	return result, err
}

// offeredInput is a pipe whose reading end this process keeps too, to see afterwards what was left in it.
type offeredInput struct {
	reader *os.File
}

func offer(data []byte) (offeredInput, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return offeredInput{}, fmt.Errorf("make a pipe: %w", err)
	}
	go func() {
		// A write fails only once the reading end is closed, when nobody wants the rest.
		_, _ = writer.Write(data)
		_ = writer.Close()
	}()
	return offeredInput{reader}, nil
}

// withdraw closes the pipe and returns how many bytes nobody read.
func (in offeredInput) withdraw() int64 {
	unread, _ := io.Copy(io.Discard, in.reader)
	_ = in.reader.Close()
	return unread
}

type cappedBuffer struct {
	data       []byte
	limit      int
	overflow   func()
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		b.overflowed = true
		b.overflow()
		return 0, ErrFlood
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

type tailBuffer struct {
	data    []byte
	written func() // may be nil
}

func (b *tailBuffer) Write(p []byte) (int, error) {
	if b.written != nil {
		b.written()
	}
	b.data = append(b.data, p[max(0, len(p)-stderrKept):]...)
	b.data = b.data[max(0, len(b.data)-stderrKept):]
	return len(p), nil
}

func (b *tailBuffer) String() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(b.data), ""))
}

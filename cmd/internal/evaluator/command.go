package evaluator

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator/process"
)

// command starts a fresh process for each request, which is what keeps the evaluator's context empty.
type command struct {
	path     string
	args     []string
	timeout  time.Duration
	identity func() Identity
}

// NewCommand makes an evaluator of a command line. The line is split into words; no shell sees it.
func NewCommand(line string, timeout time.Duration) (Evaluator, error) {
	words, err := process.SplitCommand("evaluator", line, runtime.GOOS == "windows")
	if err != nil {
		return nil, err
	}
	path, err := exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("the evaluator cannot be started: %w", err)
	}
	c := &command{path: path, args: words[1:], timeout: timeout}
	c.identity = sync.OnceValue(c.identify)
	return c, nil
}

func (c *command) Evaluate(ctx context.Context, request *Request) (Output, error) {
	input, err := encode(request, "")
	if err != nil {
		return Output{}, err
	}
	job := process.Job{Path: c.path, Args: c.args, Input: input, Timeout: c.timeout, MaxOutput: MaxReply}
	result, err := process.Run(ctx, job)
	if err := processFailure(ctx, job, result, err); err != nil {
		return Output{}, err
	}
	return Output{Text: result.Stdout}, nil
}

// processFailure names what went wrong with a run, if anything did.
func processFailure(ctx context.Context, job process.Job, result process.Result, err error) error {
	var failure *Failure
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, process.ErrTimeout):
		failure = fail(TimedOut, "no reply within %s (--timeout)", job.Timeout)
	case errors.Is(err, process.ErrFlood):
		failure = fail(Flooded, "a reply may have %d MiB at most", MaxReply>>20)
	case err != nil:
		failure = fail(Crashed, "%v", err)
	case !result.ReadInput:
		failure = fail(Unread, "it ended without taking the request from standard input, so its output is ignored")
	case strings.TrimSpace(string(result.Stdout)) == "":
		failure = fail(Silent, "it ended with no output")
	default:
		return nil
	}
	if result.Stderr != "" {
		failure.Detail += "; its standard error ends: " + strings.Join(strings.Fields(result.Stderr), " ")
	}
	return failure
}

func (c *command) Identity() Identity { return c.identity() }

// identify covers the program, its arguments and any script among them, so that editing the script
// makes it another evaluator. Other files are left out: they may be logs that change with each run.
func (c *command) identify() Identity {
	name := c.path
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", c.path, c.args)
	hashFile(sum, c.path)
	for _, arg := range c.args {
		if isScript(arg) && hashFile(sum, arg) && name == c.path {
			name = arg
		}
	}
	return Identity{Name: strings.TrimSuffix(filepath.Base(name), ".exe"), Fingerprint: hex.EncodeToString(sum.Sum(nil))}
}

func isScript(path string) bool {
	scripts := []string{".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".bash", ".ps1", ".rb", ".pl", ".php", ".go", ".jar"}
	return slices.Contains(scripts, strings.ToLower(filepath.Ext(path)))
}

// hashFile adds a file's size and first megabyte to sum: all of a script, and the build id of a binary.
func hashFile(sum io.Writer, path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	fmt.Fprintf(sum, " %d ", info.Size())
	_, err = io.Copy(sum, io.LimitReader(file, 1<<20))
	return err == nil
}

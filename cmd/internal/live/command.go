package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator/process"
)

// inherited are the only variables that a runner gets, besides its schema's keys.
var inherited = []string{
	"PATH",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy", "NODE_USE_ENV_PROXY",
	"NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// explainedFailure is the exit code with which our script has said all on standard error.
const explainedFailure = 70

// NewCommand makes a runner of a command line. The line is split into words; no shell sees it.
func NewCommand(line string, o Options) (*Runner, error) {
	words, err := process.SplitCommand("runner", line, runtime.GOOS == "windows")
	if err != nil {
		return nil, err
	}
	path, err := exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("the runner cannot be started: %w", err)
	}
	r := NewRunner(line, o)
	r.Exchange = func(ctx context.Context, plan *Plan, request []byte) ([]byte, error) {
		return r.start(ctx, plan, process.Job{Path: path, Args: words[1:], Input: request})
	}
	return r, nil
}

// start runs one process under the limits and in the environment that every runner has.
func (r *Runner) start(ctx context.Context, plan *Plan, job process.Job) ([]byte, error) {
	const otherSteps = 2 // starting up, and the docs link
	job.Timeout = time.Duration(len(plan.Calls)+otherSteps) * r.options.Timeout
	job.Timeout += job.Heartbeat
	job.Dir = r.options.Dir
	job.MaxOutput = MaxReply
	job.OnlyEnv = true
	job.Env = append(inheritedEnvironment(), job.Env...)
	for _, name := range plan.Schema.Keys {
		job.Env = append(job.Env, name+"="+r.keysFor(plan.Schema)[name])
	}
	result, err := process.Run(ctx, job)
	switch {
	case errors.Is(err, process.ErrTimeout):
		err = fmt.Errorf("it gave no reply within %s", job.Timeout)
	case errors.Is(err, process.ErrStalled):
		err = fmt.Errorf("the schema's code did not return within %s, so it may loop forever", r.options.Timeout)
	case errors.Is(err, process.ErrFlood):
		err = fmt.Errorf("its output is over the limit of %d MiB", MaxReply>>20)
	case err == nil && !result.ReadInput:
		err = errors.New("it ended without taking the request from standard input")
	case err == nil && len(result.Stdout) == 0:
		err = errors.New("it ended with no output")
	}
	if err == nil || result.Stderr == "" {
		return result.Stdout, err
	}
	remarks := lastBytes(r.secrets.redact(result.Stderr)) // by itself, as it may start in the middle of a key
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == explainedFailure {
		return nil, errors.New(remarks)
	}
	return nil, fmt.Errorf("%w; its standard error ends: %s", err, remarks)
}

func lastBytes(text string) string {
	const kept = 1000
	return text[len(cut(text, max(0, len(text)-kept))):]
}

func inheritedEnvironment() []string {
	var environment []string
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

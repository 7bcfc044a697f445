package cli

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/live"
)

// runnerFlags are the flags of every command that calls a schema's tests.
type runnerFlags struct {
	cmd      *cobra.Command
	command  string
	keyNames []string
	keyFiles []string
	timeout  time.Duration
	delay    time.Duration
	mock     string            // only test has this flag
	values   map[string]string // of the keys, once they are read
}

func addRunnerFlags(cmd *cobra.Command) *runnerFlags {
	r := &runnerFlags{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&r.command, "runner", "", "make the calls with `COMMAND`, run with no shell, in place of flowvet's own runner")
	flags.StringArrayVar(&r.keyNames, "key", nil, "give the environment variable `NAME` to the schemas that declare it; may be repeated")
	flags.StringArrayVar(&r.keyFiles, "keys", nil, "the same as --key for each name in `FILE`, one on a line, that is set")
	flags.DurationVar(&r.delay, "delay", 0, "wait that long between two calls to one host")
	flags.DurationVar(&r.timeout, "call-timeout", live.DefaultTimeout, "the time that one call of a tool may take")
	return r
}

// named reports whether the user chose a runner of their own.
func (r *runnerFlags) named() bool { return r.cmd.Flags().Changed("runner") }

// openRunner returns the runner that --runner names, or else flowvet's own. It runs nothing of a catalog.
func (a *app) openRunner(r *runnerFlags) (*live.Runner, error) {
	if r.timeout <= 0 {
		return nil, fmt.Errorf("the time for a call is %s; expected a time such as 30s", r.timeout)
	}
	if r.delay < 0 {
		return nil, fmt.Errorf("--delay is %s; expected a time such as 2s", r.delay)
	}
	keys, err := r.keys()
	if err != nil {
		return nil, err
	}
	options := live.Options{Dir: a.dir, Keys: keys, Timeout: r.timeout, Delay: r.delay, Mock: r.mock}
	if r.named() {
		return live.NewCommand(r.command, options)
	}
	runner, err := live.NewNode(options)
	if err == nil && runner.Caveat != "" {
		a.warn(runner.Caveat)
	}
	return runner, err
}

// checkMock also refuses an empty address, as from an unset shell variable, which would let the calls reach the real hosts.
func (r *runnerFlags) checkMock() error {
	if !r.cmd.Flags().Changed("mock") {
		return nil
	}
	address, err := url.Parse(r.mock)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil || address.RawQuery != "" {
		return errors.New("--mock takes a web address with no password or query, such as http://127.0.0.1:4010")
	}
	return nil
}

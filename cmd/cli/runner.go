package cli

import (
	"fmt"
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
	options := live.Options{Dir: a.dir, Keys: keys, Timeout: r.timeout, Delay: r.delay}
	if r.named() {
		return live.NewCommand(r.command, options)
	}
	return live.NewNode(options)
}

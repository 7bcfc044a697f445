package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/live"
)

// runnerFlags are the flags of every command that calls a schema's tests.
type runnerFlags struct {
	cmd      *cobra.Command
	command  string
	keyNames []string
	timeout  time.Duration
	values   map[string]string // of the keys, once they are read
}

func addRunnerFlags(cmd *cobra.Command) *runnerFlags {
	r := &runnerFlags{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&r.command, "runner", "", "make the calls with `COMMAND`, run with no shell, in place of flowvet's own runner")
	flags.StringArrayVar(&r.keyNames, "key", nil, "give the environment variable `NAME` to the schemas that declare it; may be repeated")
	flags.DurationVar(&r.timeout, "call-timeout", live.DefaultTimeout, "the time that one call of a tool may take")
	return r
}

// named reports whether the user chose a runner of their own.
func (r *runnerFlags) named() bool { return r.cmd.Flags().Changed("runner") }

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// keys reads the keys that --key names. It takes them out of flowvet's environment, so that an
// evaluator does not inherit them.
func (r *runnerFlags) keys() (map[string]string, error) {
	if r.values != nil {
		return r.values, nil
	}
	values := map[string]string{}
	var names []string
	for _, list := range r.keyNames { // split here, as the flag parser's errors would quote a key given by mistake
		names = append(names, strings.Split(list, ",")...)
	}
	for _, name := range names {
		if !variableName.MatchString(name) {
			// Not quoted, as it may be the key itself.
			return nil, errors.New("--key takes the name of an environment variable, and never its value")
		}
		values[name] = os.Getenv(name)
		if values[name] == "" {
			return nil, fmt.Errorf("--key %s: that environment variable is empty or not set", name)
		}
	}
	for name := range values {
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	r.values = values
	return values, nil
}

// openRunner returns the runner that --runner names, or else flowvet's own. It runs nothing of a catalog.
func (a *app) openRunner(r *runnerFlags) (*live.Runner, error) {
	if r.timeout <= 0 {
		return nil, fmt.Errorf("the time for a call is %s; expected a time such as 30s", r.timeout)
	}
	keys, err := r.keys()
	if err != nil {
		return nil, err
	}
	options := live.Options{Dir: a.dir, Keys: keys, Timeout: r.timeout}
	if r.named() {
		return live.NewCommand(r.command, options)
	}
	return live.NewNode(options)
}

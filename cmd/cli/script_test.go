package cli

import (
	"errors"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// Other test files add their own programs and script commands to these in an init function.
var (
	scriptPrograms = map[string]func(){"flowvet": func() { os.Exit(Main()) }, "runner": standin.Runner}
	scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "copytree": copyTree}
)

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

// TestScripts runs testdata/scripts/*.txtar. $EXAMPLE is the example's folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 testenv.Repo(t, "testdata/scripts"),
		Cmds:                maps.Clone(scriptCommands),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLE", testenv.Repo(t, "testdata/example"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// exits CODE PROGRAM ARGS... is exec with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// copytree FROM TO copies a folder.
func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(filepath.Clean(ts.MkAbs(args[1])), os.DirFS(ts.MkAbs(args[0]))))
}

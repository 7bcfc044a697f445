package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// releases are the folders of testdata/released.
var releases = []string{"50c285e", "6c979d8"}

func forEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) { test(t, release) })
	}
}

// releasedProject is a folder with the files of an archive in testdata/released.
type releasedProject struct {
	*testing.T
	dir   string
	files map[string]string // as the release left them
}

func readReleased(t *testing.T, name string) string {
	t.Helper()
	return testenv.Read(t, testenv.Repo(t, "testdata/released/"+name))
}

func unpackReleased(t *testing.T, archive string) releasedProject {
	t.Helper()
	files := map[string]string{".git/HEAD": ""}
	for _, file := range txtar.Parse([]byte(readReleased(t, archive))).Files {
		files[file.Name] = string(file.Data)
	}
	return releasedProject{t, testenv.Write(t, t.TempDir(), files), files}
}

// run runs a program that TestMain has put on PATH, and requires one of some exit codes.
func (p releasedProject) run(exitCodes []int, program string, args ...string) string {
	p.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &stdout, &stderr
	cmd.Env = append(os.Environ(), "FLOWMCP_GRADING_DATA=", "FLOWVET_EVALUATOR=", "FLOWVET_CACHE_DIR="+p.TempDir(), "GORACE=atexit_sleep_ms=0")
	err := cmd.Run()
	if !slices.Contains(exitCodes, cmd.ProcessState.ExitCode()) {
		p.Fatalf("%s %s: %v; want an exit code in %v\n%s%s", program, strings.Join(args, " "), err, exitCodes, &stdout, &stderr)
	}
	return stdout.String()
}

func (p releasedProject) flowvet(args ...string) string {
	p.Helper()
	return p.run([]int{0}, "flowvet", args...)
}

func decodeReleased[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		tb.Fatalf("%v in %.300q", err, text)
	}
	return value
}

type releasedFlag struct {
	Name, Shorthand, Default string
	Accepts                  []string // empty for a flag that takes no value
}

func TestReleasedCommandsAndFlagsExist(t *testing.T) { forEachRelease(t, expectReleasedCommands) }

func expectReleasedCommands(t *testing.T, release string) {
	root := (&app{}).rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	for path, flags := range decodeReleased[map[string][]releasedFlag](t, readReleased(t, release+"/commands.json")) {
		t.Run(path, func(t *testing.T) {
			cmd, rest, err := root.Find(strings.Fields(path)[1:])
			if err != nil || len(rest) > 0 {
				t.Fatalf("the command is gone (%v)", err)
			}
			cmd.InitDefaultHelpFlag()
			for _, want := range flags {
				expectReleasedFlag(t, cmd, want)
			}
		})
	}
}

func expectReleasedFlag(t *testing.T, cmd *cobra.Command, want releasedFlag) {
	flag := cmd.Flag(want.Name)
	if flag == nil {
		t.Errorf("--%s is gone", want.Name)
		return
	}
	if want.Shorthand != "" && flag.Shorthand != want.Shorthand {
		t.Errorf("--%s has lost its shorthand -%s", want.Name, want.Shorthand)
	}
	if want.Default != "" && flag.DefValue != want.Default {
		t.Errorf("the default of --%s is %q, and was %q", want.Name, flag.DefValue, want.Default)
	}
	if takesValue := flag.NoOptDefVal == ""; takesValue != (len(want.Accepts) > 0) {
		t.Errorf("--%s has changed in whether it takes a value", want.Name)
	}
	for _, value := range want.Accepts {
		if err := flag.Value.Set(value); err != nil {
			t.Errorf("--%s %s: %v", want.Name, value, err)
		}
	}
}

func TestReleasedRulesExist(t *testing.T) { forEachRelease(t, expectReleasedRules) }

func expectReleasedRules(t *testing.T, release string) {
	p := releasedProject{T: t, dir: t.TempDir()}
	type rule struct{ Code, Name string }
	current := decodeReleased[[]rule](t, p.flowvet("rules", "--format", "json"))
	for line := range strings.Lines(readReleased(t, release+"/rules.txt")) {
		code, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !slices.Contains(current, rule{code, name}) {
			t.Errorf("there is no rule %s named %s, and configs and suppressions use both", code, name)
		}
	}
}

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// flowvetInExample prepares a command in a fresh copy of the example.
func flowvetInExample(t *testing.T, line string) (*exec.Cmd, *strings.Builder) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testenv.Repo(t, "testdata/example"))); err != nil {
		t.Fatal(err)
	}
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`
	stdin := "export const main = {}\n"
	if line == "lsp" {
		stdin = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(initialize), initialize)
	}
	stderr := &strings.Builder{}
	cmd := exec.CommandContext(t.Context(), "flowvet", strings.Fields(line)...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = stderr
	return cmd, stderr
}

func TestEveryCommandExits2WhenItsOutputIsLost(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close() //nolint:errcheck // nothing was written
	lines := []string{
		"--version", "help check", "completion bash", "version", "rules", "explain VAL001", "lsp", "skills out",
		"check", "check --format json", "check --statistics", "check --fix --stdin-filename catalog/providers/a/b.mjs",
		"test --dry-run", "test --runner runner", "review --dry-run", "grade catalog/selections/coast --dry-run",
		"new shore --catalog catalog --member tidewatch.tides --persona decision-maker--harbour-master",
		"import catalog/selections/coast", "lock coast", "index coast", "status", "status coast --format json",
	}
	// A command that this list does not know is at least tried with its help.
	for _, command := range (&app{}).rootCommand().Commands() {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.Fields(line)[0] == command.Name() }) {
			lines = append(lines, command.Name()+" --help")
		}
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			cmd, stderr := flowvetInExample(t, line)
			cmd.Stdout = full
			_ = cmd.Run() // the exit code tells
			if code := cmd.ProcessState.ExitCode(); code != exitUsage || strings.Count(stderr.String(), "cannot write to standard output: no space left") != 1 {
				t.Errorf("exit code %d, want 2 and the cause once, with:\n%s", code, stderr)
			}
		})
	}
}

func TestAClosedPipeExits2WithoutAMessage(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close() //nolint:errcheck // nothing was written
	_ = reader.Close()
	cmd, stderr := flowvetInExample(t, "rules")
	cmd.Stdout = writer
	_ = cmd.Run() // the exit code tells
	if code := cmd.ProcessState.ExitCode(); code != exitUsage || stderr.Len() > 0 {
		t.Errorf("exit code %d, want 2 and no message, with:\n%s", code, stderr)
	}
}

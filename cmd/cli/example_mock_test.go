package cli

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// These tests follow "Trying it without an API" in docs/providers.md.

func needNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("the example's mock needs Node")
	}
}

func TestTheExamplesRunnerLetsTheSelectionBeGraded(t *testing.T) {
	t.Parallel()
	needNode(t)
	e := copyExample(t)
	if err := os.RemoveAll(filepath.Join(e.dir, "../grading-data")); err != nil {
		t.Fatal(err)
	}
	runner := "node '" + testenv.Repo(t, "testdata/mock/runner.mjs") + "'"
	cmd := e.command("grade", "selections/coast", "--members", "--key", "SEAWIND_API_KEY", "--runner", runner, "--evaluator", "evaluator")
	cmd.Env = append(cmd.Env, "SEAWIND_API_KEY=invented-key")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "coast: grade A") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheExamplesServerPassesEveryTest(t *testing.T) {
	t.Parallel()
	needNode(t)
	testenv.Runtime(t)
	server := exec.CommandContext(t.Context(), "node", testenv.Repo(t, "testdata/mock/server.mjs"), "0")
	stdout, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the context kills it
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	if out := copyExample(t).run("test", "--mock", strings.TrimSpace(address), "--fail-on", "info"); !strings.Contains(out, "27 tests in 8 of 8 schemas: 27 worked") {
		t.Error(out)
	}
}

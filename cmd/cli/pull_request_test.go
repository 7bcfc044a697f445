package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheWalkThroughAPullRequest(t *testing.T) {
	t.Parallel()
	e := copyExample(t)
	if err := os.RemoveAll(filepath.Join(e.dir, "../grading-data")); err != nil {
		t.Fatal(err)
	}
	const standIn = "--evaluator=evaluator -model example-model"
	colleague := "--grading-data=" + t.TempDir()
	first := e.command("grade", "selections/coast", "--members", "--key=SEAWIND_API_KEY", "--runner=runner", standIn, colleague)
	first.Env = append(first.Env, "SEAWIND_API_KEY=invented-key")
	if out, err := first.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	e.run("export", colleague)

	leftOut := regexp.MustCompile(`(?m)(^\[GRADING\].*\n)+\n|^  \S+ +stable B .*unchanged.*\n|^  (about-)?selection\S* +stable A .*same answers.*\n|\nTerms\n(  .*\n)+`)
	e.walk("docs/pull-requests.md", "Made 3 calls and had 1 request answered", func(command string) string {
		command, asks := strings.CutSuffix(strings.TrimSpace(command), "--live --harness claude-code")
		args := strings.Fields(command)
		if asks {
			args = append(args, "--runner=runner", standIn)
		}
		cmd := e.command(args...)
		out, _ := cmd.Output()
		shown := leftOut.ReplaceAllString(string(out), "")
		if code := cmd.ProcessState.ExitCode(); code != exitOK {
			shown += fmt.Sprintf("# exit code %d\n", code)
		}
		return shown
	})
	e.run("status", "--require", "A")
}

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestTheWalkThroughANightlyJob(t *testing.T) {
	t.Parallel()
	e := copyExample(t)
	if err := os.RemoveAll(filepath.Join(e.dir, "../grading-data")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, e.dir, map[string]string{"keys.txt": "SEAWIND_API_KEY\n"})
	e.run("grade", "providers/buoynet", "--runner", "runner", "--evaluator", "evaluator -model example-model")
	// What the APIs do during each of the page's commands, and the exit code that the page explains.
	nights := []struct {
		runner string
		exit   int
	}{
		{"-answer 404 -on sealocks", exitOK},
		{`-answer 404 -on buoynet -url https://api.buoynet.example/v1/buoys/nearest -text '{"error":"no such endpoint"}'`, exitFindings},
		{"-answer 404", exitFindings},
	}
	e.walk("docs/nightly.md", "blocked as fewer-than-two-tests", func(command string) string {
		night := nights[0]
		nights = nights[1:]
		cmd := e.command(append(strings.Fields(strings.Replace(command, "--live", "", 1)), "--runner", "runner "+night.runner)...)
		cmd.Env = append(cmd.Env, "SEAWIND_API_KEY=invented-key")
		out, _ := cmd.CombinedOutput()
		if got := cmd.ProcessState.ExitCode(); got != night.exit {
			t.Errorf("flowvet %s: exit code %d, want %d\n%s", command, got, night.exit, out)
		}
		progressAndNamespaces := regexp.MustCompile(`(?m)(^(\[GRADING\]|Making ).*\n)+\n?|\nNamespaces\n(  .*\n)+\n|\nTerms\n(  .*\n)+`)
		return fmt.Sprintf("%s# exit code %d\n", progressAndNamespaces.ReplaceAllString(string(out), ""), night.exit)
	})
	// The page only tells of these two nights.
	down := e.command("test", "providers/buoynet", "--runner", "runner -answer 503")
	if out, _ := down.CombinedOutput(); down.ProcessState.ExitCode() != exitEvaluator {
		t.Errorf("an outage gives exit code %d\n%s", down.ProcessState.ExitCode(), out)
	}
	if out := e.run("grade", "providers/buoynet", "--retest", "--runner", "runner"); !strings.Contains(out, "same answers") {
		t.Errorf("the repaired schema did not get its answers back:\n%s", out)
	}
}

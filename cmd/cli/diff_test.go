package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheWalkThroughADiff(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	e := copyExample(t)
	for _, command := range []string{"init -q", "add -A", "-c user.name=flowvet -c user.email=flowvet@example.com commit -q -m Start"} {
		git := exec.Command("git", strings.Fields(command)...)
		git.Dir, git.Env = e.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", command, err, out)
		}
	}
	e.walk("docs/diff.md", "error DIF006", func(command string) string {
		out, _ := e.command(strings.Fields(command)...).CombinedOutput() // the script tests the exit codes
		return string(out)
	})
}

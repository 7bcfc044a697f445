package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/test/standin"
)

// The stand-ins come first on PATH, so no script can reach a real Claude Code.
func init() {
	scriptPrograms["evaluator"], scriptPrograms["claude"] = standin.Evaluator, standin.Claude
	scriptCommands["reword"], scriptCommands["awaitfile"], scriptCommands["awaitunlocked"] = reword, awaitFile, awaitUnlocked
}

// reword FILE OLD NEW replaces the first OLD. In NEW, \n is a new line.
func reword(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	text = strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// awaitfile FILE waits until a file exists.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	poll(ts, func() bool {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil
	})
}

// awaitunlocked FILE waits until the process that had locked a file is gone.
func awaitUnlocked(ts *testscript.TestScript, _ bool, args []string) {
	lock := flock.New(ts.MkAbs(args[0]))
	poll(ts, func() bool {
		got, err := lock.TryLock()
		return got && err == nil
	})
	ts.Check(lock.Unlock())
}

// poll gives up well before a hanging stand-in would end by itself.
func poll(ts *testscript.TestScript, done func() bool) {
	for tries := 0; !done(); tries++ {
		if tries == 3000 {
			ts.Fatalf("it did not happen")
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestNoScriptedEvaluatorIsShipped(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../flowvet").Output()
	if err != nil || !strings.Contains(string(packages), "cmd/internal/evaluator\n") || strings.Contains(string(packages), "standin") {
		t.Errorf("error %v; the command imports:\n%s", err, packages)
	}
}

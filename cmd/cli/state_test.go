package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/test/islandtest"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

func init() {
	// providergrade ISLAND MEMBER OUTCOME stands in for FlowMCP's CLI.
	scriptCommands["providergrade"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(islandtest.Grade(ts.MkAbs(args[0]), args[1], args[2], time.Now()))
	}
	// rewrite FILE OLD NEW replaces the first OLD.
	scriptCommands["rewrite"] = func(ts *testscript.TestScript, _ bool, args []string) {
		before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
		if !found {
			ts.Fatalf("%s has no %q", args[0], args[1])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
	}
	// lockbytes INDEX OUT copies the text of an index from its lockSnapshot up to its blockers.
	scriptCommands["lockbytes"] = func(ts *testscript.TestScript, _ bool, args []string) {
		_, lock, found := strings.Cut(ts.ReadFile(args[0]), `"lockSnapshot"`)
		if lock, _, _ = strings.Cut(lock, `"blockers"`); !found {
			ts.Fatalf("%s has no lock", args[0])
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(lock), 0o666))
	}
}

// exampleCopy is the catalog's folder in a copy of the example.
type exampleCopy struct {
	*testing.T
	dir string
}

func copyExample(t *testing.T) exampleCopy {
	t.Helper()
	top := testenv.Write(t, t.TempDir(), map[string]string{".git/HEAD": ""})
	if err := os.CopyFS(top, os.DirFS(testenv.Repo(t, "testdata/example"))); err != nil {
		t.Fatal(err)
	}
	return exampleCopy{t, filepath.Join(top, "catalog")}
}

// command is a real process: TestMain has put flowvet on PATH.
func (e exampleCopy) command(args ...string) *exec.Cmd {
	cmd := exec.Command("flowvet", args...)
	cmd.Dir, cmd.Env = e.dir, append(os.Environ(), "FLOWMCP_GRADING_DATA=", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (e exampleCopy) run(args ...string) string {
	e.Helper()
	out, err := e.command(args...).CombinedOutput()
	if err != nil {
		e.Errorf("flowvet %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// editAll gives each schema of the catalog new bytes, so that the next import has much to write.
func (e exampleCopy) editAll(round int) {
	schemas, _ := filepath.Glob(filepath.Join(e.dir, "providers/*/*.mjs"))
	for _, path := range schemas {
		testenv.Write(e, filepath.Dir(path), map[string]string{filepath.Base(path): fmt.Sprintf("%s// %d\n", testenv.Read(e, path), round)})
	}
}

// wantWhole requires a valid index that still has its lock, and that each schema's snapshot is complete.
func (e exampleCopy) wantWhole() (snapshots int) {
	e.Helper()
	root := filepath.Join(e.dir, "../grading-data")
	index, err := island.ParseIndex([]byte(testenv.Read(e, island.IndexPath(root, "coast"))))
	if lock, lockErr := index.Lock(); err != nil || lockErr != nil || lock == nil || !lock.GateOpen() {
		e.Fatalf("index: %v; lock: %v, %v", err, lock, lockErr)
	}
	names, _ := fs.Glob(os.DirFS(root), "providers/*/*/schema/[^.]*")
	for _, name := range names {
		parts := strings.Split(name, "/")
		text := testenv.Read(e, filepath.Join(root, name))
		if !strings.HasSuffix(text, "\n") || !strings.HasPrefix(testenv.Read(e, filepath.Join(e.dir, "providers", parts[1], parts[2]+".mjs")), text) {
			e.Errorf("%s is not a version of its schema", name)
		}
	}
	e.run("check", root)
	return len(names)
}

var writingCommands = [][]string{{"import", "selections/coast"}, {"lock", "coast"}, {"index"}}

func TestEightProcessesAtOnce(t *testing.T) {
	t.Parallel()
	e := copyExample(t)
	for round := range 2 {
		e.editAll(round)
		var processes sync.WaitGroup
		for i := range 8 {
			processes.Go(func() { e.run(writingCommands[i%3]...) })
		}
		processes.Wait()
		// Three imports raced, and only one may have found anything new.
		if got, want := e.wantWhole(), 8*(round+2); got != want {
			t.Errorf("%d snapshots, want %d", got, want)
		}
		if out := e.run("index"); !strings.Contains(out, "is up to date") {
			t.Errorf("the last writer left an old rollup: %s", out)
		}
	}
}

func TestAKillAtAnyMoment(t *testing.T) {
	t.Parallel()
	e := copyExample(t)
	e.editAll(0)
	start := time.Now()
	e.run(writingCommands[0]...)
	const rounds = 24
	step, cutShort := time.Since(start)/rounds, 0
	for round := 1; round <= rounds; round++ {
		e.editAll(round)
		cmd := e.command(writingCommands[[]int{0, 1, 0, 2}[round%4]]...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(round) * step)
		_ = cmd.Process.Kill() // it may have finished
		if cmd.Wait() != nil {
			cutShort++
		}
		e.wantWhole()
	}
	t.Logf("%d of %d processes were cut short", cutShort, rounds)
	for _, args := range writingCommands {
		e.run(args...)
	}
	e.run("check", "--fail-on", "info", "../grading-data")
}

// walk runs a page's console blocks in the example's catalog, and applies its diff blocks there.
// The page must show the given result.
func (e exampleCopy) walk(name, result string, run func(command string) string) {
	stamps := regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d([-:])\d\d[-:]\d\dZ`)
	path := testenv.Repo(e, name)
	page := testenv.Read(e, path)
	current := regexp.MustCompile("(?s)```(console|diff)\n.*?```").ReplaceAllStringFunc(page, func(block string) string {
		if edit, ok := strings.CutPrefix(block, "```diff\n--- "); ok {
			e.applyDiff(strings.Split(edit, "\n"))
			return block
		}
		var out bytes.Buffer
		for line := range strings.Lines(block) {
			if command, ok := strings.CutPrefix(line, "$ flowvet "); ok {
				out.WriteString(line + filepath.ToSlash(run(command)))
			}
		}
		return "```console\n" + stamps.ReplaceAllString(out.String(), "2026-06-02T09${1}00${1}00Z") + "```"
	})
	if *update {
		testenv.Write(e, filepath.Dir(path), map[string]string{filepath.Base(path): current})
	} else if current != page || !strings.Contains(page, result) {
		e.Errorf("%s is stale; run go test ./cmd/cli -run Walk -update. Today's output:\n%s", name, current)
	}
}

// applyDiff takes a file's name, a removed line and an added line.
func (e exampleCopy) applyDiff(lines []string) {
	text := testenv.Read(e, filepath.Join(e.dir, lines[0]))
	if !strings.Contains(text, lines[1][1:]) {
		e.Fatalf("%s has no line %q", lines[0], lines[1][1:])
	}
	testenv.Write(e, e.dir, map[string]string{lines[0]: strings.Replace(text, lines[1][1:], lines[2][1:], 1)})
}

//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// Each line of status is run as a shell without comments would run it.
func TestStatusCanBePastedIntoAShell(t *testing.T) {
	t.Parallel()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("there is no bash")
	}
	e := copyExample(t)
	var members []string
	for _, id := range []string{
		"a.$(mark)", "a.`mark`", "a.b; mark", "a.b | mark", "a.b && mark", "a.b > marked", "a.it's", "a.'$(mark)'", `a."; mark; "`,
		`a.b\`, "a.b\nmark", "mark", "mark a.b", "x=a.b mark", "./bin/mark", "a.<(mark)",
	} {
		members = append(members, `{"schemaId": `+strconv.Quote(id)+"},")
	}
	definition := testenv.Read(t, filepath.Join(e.dir, "selections/coast/selection.json"))
	definition = strings.Replace(definition, `"members": [`, `"members": [`+strings.Join(members, ""), 1)
	definition = strings.Replace(definition, `"skills": [`, `"skills": [{"file": "skills/x; mark $(mark).mjs"},`, 1)
	testenv.Write(t, e.dir, map[string]string{
		"selections/coast/selection.json":        definition,
		"selections/mark $(mark)/selection.json": definition,
		"selections/mark it/selection.json":      definition,
		"selections/coast/grade.json":            `{"status": "$(mark)", "grade": "; mark", "generatedAt": "'"}`,
		"providers/a/$(mark).mjs":                "export const main = { requiredServerParams: [ '$(mark)' ] }",
		"providers/a/b; mark.mjs":                "export const main = { `$(mark)`",
		"../grading-data/selections/coast/selection/coast--2026-06-03T00-00-00Z--00000000.json": definition,
	})
	e.run("lock", "coast")
	status := e.run("status")

	dir := testenv.Write(t, t.TempDir(), map[string]string{"bin/mark": "#!/bin/sh\n: > marked\n"})
	if err := os.Chmod(filepath.Join(dir, "bin/mark"), 0o755); err != nil {
		t.Fatal(err)
	}
	marks := func(pasted string) bool {
		// Only an interactive bash can have comments turned off. Its PATH has no program but ours.
		shell := exec.Command(bash, "--norc", "--noprofile", "+O", "interactive_comments", "-i")
		shell.Dir, shell.Env, shell.Stdin = dir, []string{"PATH=" + filepath.Join(dir, "bin"), "HISTFILE="}, strings.NewReader(pasted)
		shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or it would take over the terminal
		_ = shell.Run()                                        // nearly every line is an unknown command
		return os.Remove(filepath.Join(dir, "marked")) == nil
	}
	if !marks("# fix a.$(mark)\n") {
		t.Fatal("the shell has comments, so it shows nothing")
	}
	lines := slices.Collect(strings.Lines(status))
	if strings.Count(status, "(mark)") < 10 || marks(status) {
		t.Errorf("a shell runs catalog text in line %d of:\n%s", slices.IndexFunc(lines, marks)+1, status)
	}
}

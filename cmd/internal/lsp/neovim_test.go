//go:build clients

package lsp

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// TestClientNeovim drives a real Neovim, set up with the snippet in the manual, through testdata/neovim.lua.
func TestClientNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	must(t, err)
	home := t.TempDir()
	run := func(dir string, env []string, program string, args ...string) string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
		return string(out)
	}
	run(testenv.Repo(t, "."), nil, "go", "build", "-buildvcs=false", "-o", home, "./cmd/flowvet")
	_, snippet, _ := strings.Cut(testenv.Read(t, testenv.Repo(t, "docs/editors.md")), "```lua\n")
	snippet, _, _ = strings.Cut(snippet, "```")
	testenv.Write(t, home, map[string]string{"init.lua": snippet})
	env := []string{"PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"), "FLOWMCP_GRADING_DATA="}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		env = append(env, name+"="+home)
	}

	for _, f := range []form{{encoding: utf8Units, lineBreak: "\n"}, {encoding: utf16Units, lineBreak: "\r\n", bomOnDisk: bom}} {
		root, twin := example(t), example(t)
		broken := map[string]string{definitionFile: f.bomOnDisk + faultyDefinition(t, root, f)}
		testenv.Write(t, root, broken)
		run(testenv.Write(t, twin, broken), env, filepath.Join(home, "flowvet"), "check", "--fix")

		script := testenv.Repo(t, "cmd/internal/lsp/testdata/neovim.lua")
		t.Log(run(root, env, nvim, "--clean", "--headless", "-n", "-l", script, filepath.Join(home, "init.lua"), string(f.encoding)))
		for _, saved := range []string{"quick-fixes.txt", "fix-all.txt"} {
			same(t, testenv.Read(t, filepath.Join(twin, definitionFile)), testenv.Read(t, filepath.Join(root, saved)))
		}
		same(t, broken[definitionFile], testenv.Read(t, filepath.Join(root, definitionFile)))
	}
}

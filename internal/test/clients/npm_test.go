//go:build clients && unix

package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestClientNpm(t *testing.T) {
	clone := t.TempDir()
	// With the settings of TestClientInstalls, the two share one compilation.
	builder := shell{t: t, dir: testenv.Repo(t, "."), env: []string{"GOFLAGS=-trimpath -pgo=off"}}
	builder.run(".ci/release", "1.2.3", filepath.Join(clone, "dist"), runtime.GOOS+"/"+runtime.GOARCH)

	t.Run("check", func(t *testing.T) {
		s := newNodeProject(t, clone)
		s.copyIn("testdata/broken", "catalog")
		s.script(127, nil, "go version")
		s.script(1, []string{"DEF006"}, "npx flowvet check")
		s.script(1, []string{"DEF006"}, codeBlock(t, "docs/adopting.md", "-- flowvet check"))
		s.script(0, []string{"flowvet 1.2.3\n"}, "rm -r node_modules && npm ci && npx flowvet version")
	})
	t.Run("lsp", func(t *testing.T) {
		s := newNodeProject(t, clone)
		for _, message := range []string{`"id":1,"method":"initialize","params":{"capabilities":{}}`, `"id":2,"method":"shutdown"`, `"method":"exit"`} {
			body := `{"jsonrpc":"2.0",` + message + "}"
			s.stdin += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		s.script(0, []string{`"hoverProvider"`, `"id":2`}, "npx flowvet lsp")
	})
	t.Run("interrupt", func(t *testing.T) { testInterrupt(t, newNodeProject(t, clone)) })
	t.Run("husky", func(t *testing.T) { testHusky(t, newNodeProject(t, clone)) })
}

// newNodeProject installs the packages as the manual says, in a repository with no Go and no network.
func newNodeProject(t *testing.T, clone string) shell {
	bin := t.TempDir()
	for _, program := range []string{"node", "npm", "npx", "git", "sh", "basename", "cp", "dirname", "mkdir", "rm", "sleep"} {
		path, err := exec.LookPath(program)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(path, filepath.Join(bin, program)); err != nil {
			t.Fatal(err)
		}
	}
	s := newRepository(t)
	s.env = append(s.env, "PATH="+bin, "HOME="+t.TempDir(), "npm_config_cache="+t.TempDir(), "npm_config_offline=true", "npm_config_update_notifier=false")
	s.write(map[string]string{"package.json": "{}", ".gitignore": "node_modules/\n"})
	s.script(0, nil, strings.ReplaceAll(codeBlock(t, "docs/adopting.md", "--save-optional"), "/path/to/flowvet", clone))
	return s
}

// script is expect for a shell script, which finds its programs on the PATH of s.
func (s shell) script(code int, holds []string, text string) {
	s.t.Helper()
	s.expect(code, holds, "sh", "-ec", text)
}

// One Ctrl-C reaches flowvet from the terminal, and again from each program that passes it on.
func testInterrupt(t *testing.T, s shell) {
	s.copyIn("testdata/example/catalog", ".")
	s.write(map[string]string{"older.cjs": "delete process.execve"})
	for _, options := range []string{"", "--require ./older.cjs"} {
		started := filepath.Join(t.TempDir(), "started")
		cmd := exec.Command("node_modules/.bin/flowvet", "review", "providers/tidewatch", "--evaluator", fmt.Sprintf("sh -c ': > %s; exec sleep 60'", started))
		cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Setpgid: true}
		cmd.Env = append(append(cmd.Environ(), s.env...), "NODE_OPTIONS="+options)
		var output strings.Builder
		cmd.Stderr = &output
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(started); err == nil {
				break
			}
		}
		if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || !strings.Contains(output.String(), "interrupted") {
			t.Errorf("with NODE_OPTIONS=%q: %v, want exit code 130 and a message\n%s", options, err, &output)
		}
	}
}

func testHusky(t *testing.T, s shell) {
	modules := os.Getenv("HUSKY_MODULES_DIR")
	if modules == "" {
		t.Fatal("HUSKY_MODULES_DIR must name a node_modules folder with husky and lint-staged")
	}
	for _, program := range []string{"husky", "lint-staged"} {
		if err := os.Symlink(filepath.Join(modules, ".bin", program), filepath.Join(s.dir, "node_modules", ".bin", program)); err != nil {
			t.Fatal(err)
		}
	}
	s.script(0, nil, "npx --no -- husky init")
	s.write(map[string]string{
		".husky/pre-commit":  codeBlock(t, "docs/adopting.md", "lint-staged\nflowvet"),
		".lintstagedrc.json": codeBlock(t, "docs/adopting.md", `"*.{mjs,json,md}"`),
	})
	s.copyIn("testdata/example/catalog", ".")
	s.run("git", "add", "-A")
	s.write(map[string]string{"providers/tidewatch/draft.mjs": "export const main = {"})
	s.script(0, nil, "git commit -m start")

	s.write(map[string]string{"package.json": "{}"})
	s.script(0, nil, "git commit -am unrelated")

	const tides = "providers/tidewatch/tides.mjs"
	s.replace(tides, "'GET'", "'DELETE'")
	s.run("git", "add", tides)
	s.run("git", "restore", "--source=HEAD", tides) // the fault is only in what is staged
	s.script(1, []string{"ELG001"}, "git commit -m broken")
	s.run("git", "reset", "-q", "--hard")

	s.run("git", "rm", "-q", tides)
	s.script(1, []string{"DEF006"}, "git commit -m deleted")
	s.run("git", "reset", "-q", "--hard")

	const definition = "selections/coast/selection.json"
	s.replace(definition, `"name": "North`, `"aboutHash": "x", "name": "The North`)
	s.script(0, nil, "git commit -am fixable")
	if committed := s.run("git", "show", "HEAD:"+definition); strings.Contains(committed, "aboutHash") || !strings.Contains(committed, "The North") {
		t.Errorf("the commit should hold the edit and its fix:\n%s", committed)
	}
}

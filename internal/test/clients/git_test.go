//go:build clients

package clients

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func newRepository(t *testing.T) shell {
	s := newShell(t)
	s.env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test"}
	s.run("git", "init", "-q")
	return s
}

// publish commits the work tree as it is now to a new repository, and returns its URL and revision.
func publish(t *testing.T) (url, revision string) {
	s := newRepository(t)
	s.run("git", "--work-tree", testenv.Repo(t, "."), "add", "-A")
	s.run("git", "commit", "-qm", "flowvet")
	return "file://" + s.dir, strings.TrimSpace(s.run("git", "rev-parse", "HEAD"))
}

func TestClientPreCommit(t *testing.T) {
	url, revision := publish(t)
	s := newRepository(t)
	s.env = append(s.env, "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+strings.TrimSpace(s.run("go", "env", "GOMODCACHE")))
	s.copyIn("testdata/example/catalog", ".")
	const configFile = ".pre-commit-config.yaml"
	s.write(map[string]string{
		configFile:     strings.NewReplacer("/path/to/flowvet", url, "COMMIT", revision).Replace(codeBlock(t, "docs/adopting.md", "id: flowvet-fix")),
		".flowvet.yml": "exclude: [build/]\n",
		"build/a.mjs":  "export const main = { namespace: 1 ",
	})
	s.run("pre-commit", "install")
	commit := func(code int, holds ...string) {
		t.Helper()
		s.expect(code, holds, "git", "commit", "-m", "change")
	}
	undo := func() { s.run("git", "reset", "-q", "--hard") }

	s.run("git", "add", "-A")
	s.write(map[string]string{"providers/tidewatch/draft.mjs": "export const main = {"})
	commit(0, "Passed")

	const tides = "providers/tidewatch/tides.mjs"
	good := testenv.Read(t, filepath.Join(s.dir, tides))
	s.replace(tides, "'GET'", "'DELETE'")
	s.run("git", "add", tides)
	commit(1, "ELG001")
	undo()

	s.run("git", "rm", "-q", tides)
	commit(1, "DEF006")
	undo()

	const definition = "selections/coast/selection.json"
	s.replace(definition, `"name": "North`, `"aboutHash": "x", "name": "The North`)
	s.run("git", "add", definition)
	commit(1, "files were modified by this hook")
	s.run("git", "add", definition)
	commit(0)

	for _, args := range []string{"", "\n        args: [--fail-on, warning]"} {
		s.replace(configFile, "id: flowvet-fix", "id: flowvet-fix"+args)
		s.write(map[string]string{"--pnlRoutes.mjs": strings.Replace(good, "'GET'", "'PUT'", 1), "providers/tidewatch/--pnlRoutes.mjs": "export const main = {"})
		s.run("git", "add", "--", configFile, "--pnlRoutes.mjs", "providers/tidewatch/--pnlRoutes.mjs")
		output := s.expect(1, []string{"providers/tidewatch/--pnlRoutes.mjs:1:"}, "git", "commit", "-m", "change")
		if strings.Count(output, "\n--pnlRoutes.mjs:13:21: error ELG001") != 2 {
			t.Errorf("both hooks should report the file at the top:\n%s", output)
		}
		undo()
	}
}

func TestClientInstalls(t *testing.T) {
	url, _ := publish(t)
	s := newShell(t)
	s.run("git", "clone", "-q", url, "clone")
	installer := shell{t: t, dir: filepath.Join(s.dir, "clone"), env: []string{"GOBIN=" + filepath.Join(s.dir, "bin")}}
	// With the release's settings, the two builds share one compilation.
	installer.env = append(installer.env, "CGO_ENABLED=0", "GOFLAGS=-trimpath -pgo=off")
	installer.run("go", "install", "./cmd/flowvet")
	installer.run(".ci/release", "1.2.3", s.dir, runtime.GOOS+"/"+runtime.GOARCH)
	if err := os.RemoveAll(installer.dir); err != nil {
		t.Fatal(err)
	}
	name := "flowvet_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	s.run("sha256sum", "--check", "flowvet_1.2.3_checksums.txt")
	s.run("tar", "xzf", name+".tar.gz")
	s.copyIn("testdata/broken", "catalog")

	s.env = []string{"PATH=", "HOME=", "GOROOT="}
	s.expect(0, []string{"flowvet 1.2.3\n"}, filepath.Join(s.dir, name, "flowvet"), "version")
	for _, dir := range []string{name, "bin"} {
		s.expect(1, []string{"DEF006"}, filepath.Join(s.dir, dir, "flowvet"), "check", "catalog")
	}
}

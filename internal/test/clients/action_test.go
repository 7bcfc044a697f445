//go:build clients

package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestClientActionlint(t *testing.T) {
	s := newRepository(t)
	workflow := codeBlock(t, "docs/adopting.md", "security-events")
	s.write(map[string]string{".github/workflows/flowvet.yml": workflow, "action/action.yml": testenv.Read(t, testenv.Repo(t, "action.yml"))})
	s.write(map[string]string{".github/workflows/nightly.yml": codeBlock(t, "docs/nightly.md", "schedule:")})
	s.run("actionlint")
	if !strings.Contains(workflow, "actions: read") {
		t.Error("the workflow lacks the permission that a private repository's upload needs")
	}
	// As a local action, its metadata and the workflow's inputs are checked too.
	s.replace(".github/workflows/flowvet.yml", "OWNER/flowvet@COMMIT", "./action")
	s.run("actionlint")
}

// runAction runs the action's shell steps as a runner would, up to the first that fails.
// Beside the inputs, it takes the values of GitHub's context.
func runAction(s shell, temp string, inputs map[string]string) (log string, code int, values map[string]string, summary string) {
	t := s.t
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run, Uses string
				Env           map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(testenv.Read(t, testenv.Repo(t, "action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	values = map[string]string{}
	for name, input := range action.Inputs {
		values["inputs."+name] = input.Default
	}
	for name, value := range inputs {
		if !strings.HasPrefix(name, "github.") {
			name = "inputs." + name
		}
		values[name] = value
	}
	testenv.Write(t, temp, map[string]string{"output": "", "summary": "", "env": "", "path": ""})
	inherited := s.env
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression reaches the shell as code:\n%s", step.Run)
		}
		if step.Uses != "" && !strings.HasPrefix(step.Uses, "github/codeql-action/upload-sarif@") {
			t.Errorf("%s may change the job's environment", step.Uses)
		}
		s.env = slices.Concat(inherited, []string{"GITHUB_ACTION_PATH=" + testenv.Repo(t, "."), "RUNNER_TEMP=" + temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
			"GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_ENV=" + temp + "/env", "GITHUB_PATH=" + temp + "/path"})
		for name, expression := range step.Env {
			s.env = append(s.env, name+"="+values[strings.Trim(expression, "${} ")])
		}
		var output string
		output, code = s.try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		if log += output; code != 0 {
			break
		}
		for line := range strings.Lines(testenv.Read(t, temp+"/output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
		testenv.Write(t, temp, map[string]string{"output": ""})
	}
	if set := testenv.Read(t, temp+"/env") + testenv.Read(t, temp+"/path"); set != "" {
		t.Errorf("the action changes later steps: %s", set)
	}
	return log, code, values, testenv.Read(t, temp+"/summary")
}

func TestClientActionSteps(t *testing.T) {
	s := newRepository(t)
	s.copyIn("testdata/broken", "$(touch ran) catalog")
	s.copyIn("testdata/example", "clean")
	// The caller's Go is set up for other work, and its caches must stay empty.
	temp, caches := t.TempDir(), t.TempDir()
	shareBuildCache(t, s, filepath.Join(temp, "flowvet-go", "cache"))
	s.env = append(s.env, "GOOS=plan9", "GOFLAGS=-mod=vendor", "GOCACHE="+caches, "GOMODCACHE="+caches, "GOPATH="+caches)

	log, code, values, summary := runAction(s, temp, map[string]string{"paths": "$(touch ran) catalog\nclean\n"})
	if code != 1 || !strings.Contains(log, "::error file=$(touch ran) catalog/selections/coast/selection.json,line=11,") || !strings.Contains(summary, "DEF006") || !strings.Contains(summary, "\n|") {
		t.Errorf("exit code %d\n%s\n%s", code, log, summary)
	}
	if len(requireValidSARIF(t, values["steps.check.outputs.sarif-file"])) == 0 {
		t.Error("there is nothing to upload")
	}
	if _, err := os.Stat(filepath.Join(s.dir, "ran")); err == nil {
		t.Error("an input was run")
	}
	if log, code, _, summary := runAction(s, temp, map[string]string{"paths": "clean"}); code != 0 || !strings.Contains(summary, "No findings") {
		t.Errorf("clean: exit code %d\n%s", code, log)
	}
	if log, code, values, _ := runAction(s, temp, map[string]string{"paths": "absent"}); code != 2 || values["steps.check.outputs.sarif-file"] != "" {
		t.Errorf("absent: exit code %d\n%s", code, log)
	}

	s.write(map[string]string{".gitignore": "wip.mjs\n", "clean/catalog/providers/tidewatch/wip.mjs": "{", "clean/catalog/providers/tidewatch/draft.mjs": "{"})
	s.run("git", "add", "-f", "clean", ":!*/draft.mjs")
	if log, code, _, _ := runAction(s, temp, map[string]string{}); code != 1 || !strings.Contains(log, "wip.mjs") || strings.Contains(log, "draft.mjs") {
		t.Errorf("it should check what is tracked, ignored or not: exit code %d\n%s", code, log)
	}
	if log, _, _, _ := runAction(s, temp, map[string]string{"paths": "clean", "tracked": "false"}); !strings.Contains(log, "draft.mjs") {
		t.Errorf("tracked: false leaves out an untracked file:\n%s", log)
	}
	if written, _ := os.ReadDir(caches); len(written) > 0 {
		t.Errorf("the action wrote %v to the caller's Go caches", written)
	}
	t.Run("diff", func(t *testing.T) { testActionDiff(t, temp) }) // with the build that is in temp
	t.Run("require", func(t *testing.T) { testActionRequire(t, temp) })
}

// The example's schemas are stable, and its selection has no grade.
func testActionRequire(t *testing.T, temp string) {
	s := newRepository(t)
	s.copyIn("testdata/example", ".")
	inputs := map[string]string{"paths": "catalog", "require": "B"}
	if log, code, _, summary := runAction(s, temp, inputs); code != 1 || !strings.Contains(log, "flowvet grade coast") || !strings.Contains(summary, "1 failed") {
		t.Errorf("everything: exit code %d\n%s\n%s", code, log, summary)
	}
	inputs["require-targets"] = "catalog/providers/buoynet\ncatalog/providers/tidewatch\n"
	if log, code, _, summary := runAction(s, temp, inputs); code != 0 || strings.Count(summary, "passed") != 2 {
		t.Errorf("two namespaces: exit code %d\n%s\n%s", code, log, summary)
	}
	inputs["require-targets"] = "$(touch ran)\ncatalog/providers/buoynet"
	if log, code, _, summary := runAction(s, temp, inputs); code != 2 || !strings.Contains(summary, "could not be read") {
		t.Errorf("an unknown target: exit code %d\n%s\n%s", code, log, summary)
	}
}

// shareBuildCache puts the usual build cache at a path. The action builds with the release's settings,
// so it then shares one compilation with TestClientInstalls.
func shareBuildCache(t *testing.T, s shell, path string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(strings.TrimSpace(s.run("go", "env", "GOCACHE")), path); err != nil {
		t.Fatal(err)
	}
}

// The checkout is GitHub's: a shallow clone of a pull request's merge into a base that has moved on.
func testActionDiff(t *testing.T, temp string) {
	origin := newRepository(t)
	git := func(args ...string) string {
		return strings.TrimSpace(origin.run("git", slices.Concat([]string{"-c", "user.name=flowvet", "-c", "user.email=flowvet@example.com"}, args)...))
	}
	commit := func() string {
		git("add", "-A")
		git("commit", "-q", "-m", "A step")
		return git("rev-parse", "HEAD")
	}
	origin.copyIn("testdata/example/catalog", "catalog")
	base := commit()
	git("tag", "v1")
	origin.replace("catalog/providers/tidewatch/tides.mjs", "requiredServerParams: [", "requiredServerParams: [ 'TIDEWATCH_KEY', ")
	head := commit()
	git("checkout", "-q", "-b", "merged", base)
	origin.replace("catalog/providers/buoynet/waves.mjs", "/buoys/nearest", "/buoys/closest")
	commit()
	git("merge", "-q", "--no-ff", "-m", "A merge", head)

	s := newShell(t)
	s.run("git", "clone", "-q", "--depth=1", "file://"+origin.dir, ".")
	inputs := map[string]string{"diff": "true", "paths": "catalog"}
	if log, code, values, _ := runAction(s, temp, inputs); code != 0 || values["steps.diff.outputs.exit-code"] != "" {
		t.Errorf("without a pull request: exit code %d\n%s", code, log)
	}
	inputs["github.event.pull_request.base.sha"], inputs["github.event.pull_request.head.sha"] = base, head
	log, code, _, summary := runAction(s, temp, inputs)
	if code != 1 || !strings.Contains(log, "::error file=catalog/providers/tidewatch/tides.mjs") || !strings.Contains(summary, "DIF005") || strings.Contains(log, "DIF023") {
		t.Errorf("it should report the pull request's change, and not the base's: exit code %d\n%s\n%s", code, log, summary)
	}
	if log, code, _, _ := runAction(s, temp, map[string]string{"diff": "v1"}); code != 1 || !strings.Contains(log, "DIF023") {
		t.Errorf("against a tag: exit code %d\n%s", code, log)
	}
	if log, code, _, summary := runAction(s, temp, map[string]string{"diff": "absent"}); code != 2 || !strings.Contains(summary, "did not finish") {
		t.Errorf("against no revision: exit code %d\n%s", code, log)
	}

	git("config", "uploadpack.allowFilter", "true")
	sparse := newShell(t)
	sparse.run("git", "clone", "-q", "--depth=1", "--filter=blob:none", "--sparse", "file://"+origin.dir, ".")
	sparse.run("git", "sparse-checkout", "set", "catalog")
	if log, code, _, summary := runAction(sparse, temp, inputs); code != 1 || !strings.Contains(summary, "DIF005") {
		t.Errorf("after a sparse checkout: exit code %d\n%s", code, log)
	}
}

// On a runner whose Go is too old to fetch a toolchain, the action downloads one for itself.
func TestClientActionWithOldGo(t *testing.T) {
	s := newShell(t)
	s.write(map[string]string{
		"bin/go":    "#!/bin/sh\necho go version go1.19.1 linux/amd64\n",
		"bin/curl":  "#!/bin/sh\necho curl \"$@\"\nwhile [ \"$1\" != --output ]; do shift; done\ntar -czf \"$2\" -C \"$STAND_IN\" go\n",
		"go/bin/go": "#!/bin/sh\necho downloaded go \"$1\"\nexit 7\n",
	})
	s.run("chmod", "+x", "bin/go", "bin/curl", "go/bin/go")
	s.env = []string{"PATH=" + filepath.Join(s.dir, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"), "STAND_IN=" + s.dir}
	log, code, _, _ := runAction(s, t.TempDir(), nil)
	if code != 7 || !strings.Contains(log, ".linux-amd64.tar.gz") || !strings.Contains(log, "downloaded go build") {
		t.Errorf("exit code %d\n%s", code, log)
	}
}

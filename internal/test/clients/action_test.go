//go:build clients

package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestClientActionlint(t *testing.T) {
	s := newRepository(t)
	workflow := codeBlock(t, "docs/adopting.md", "security-events")
	s.write(map[string]string{".github/workflows/flowvet.yml": workflow, "action/action.yml": testenv.Read(t, testenv.Repo(t, "action.yml"))})
	s.run("actionlint")
	// As a local action, its metadata and the workflow's inputs are checked too.
	s.replace(".github/workflows/flowvet.yml", "OWNER/flowvet@COMMIT", "./action")
	s.run("actionlint")
}

// runAction runs the action's shell steps as a runner would, up to the first that fails.
func runAction(s shell, inputs map[string]string) (log string, code int, values map[string]string, summary string) {
	t := s.t
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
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
		values["inputs."+name] = value
	}
	temp := testenv.Write(t, t.TempDir(), map[string]string{"output": "", "summary": ""})
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression reaches the shell as code:\n%s", step.Run)
		}
		s.env = []string{"GITHUB_ACTION_PATH=" + testenv.Repo(t, "."), "RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary"}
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
	}
	return log, code, values, testenv.Read(t, temp+"/summary")
}

func TestClientActionSteps(t *testing.T) {
	s := newRepository(t)
	s.copyIn("testdata/broken", "$(touch ran) catalog")
	s.copyIn("testdata/example", "clean")

	log, code, values, summary := runAction(s, map[string]string{"paths": "$(touch ran) catalog\nclean\n"})
	if code != 1 || !strings.Contains(log, "::error file=$(touch ran) catalog/selections/coast/selection.json,line=11,") || !strings.Contains(summary, "error DEF006") {
		t.Errorf("exit code %d\n%s\n%s", code, log, summary)
	}
	if len(requireValidSARIF(t, values["steps.check.outputs.sarif-file"])) == 0 {
		t.Error("there is nothing to upload")
	}
	if _, err := os.Stat(filepath.Join(s.dir, "ran")); err == nil {
		t.Error("an input was run")
	}
	if log, code, _, summary := runAction(s, map[string]string{"paths": "clean"}); code != 0 || !strings.Contains(summary, "No findings") {
		t.Errorf("clean: exit code %d\n%s", code, log)
	}
	if log, code, values, _ := runAction(s, map[string]string{"paths": "absent"}); code != 2 || values["steps.check.outputs.sarif-file"] != "" {
		t.Errorf("absent: exit code %d\n%s", code, log)
	}
}

package evaluator

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestTheDocumentedScriptWorks(t *testing.T) {
	_, program, _ := strings.Cut(testenv.Read(t, testenv.Repo(t, "docs/evaluators.md")), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	dir := testenv.Write(t, t.TempDir(), map[string]string{"judge.go": program})
	build := exec.Command(goTool, "build", "-ldflags=-s -w", "-o", "judge.exe", "judge.go")
	build.Dir, build.Env = dir, append(build.Environ(), "PATH="+goToolPath)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	request := aggregateRequest(t)
	request.Model = "large"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Model    string
			Messages []struct{ Content string }
		}
		err := json.NewDecoder(r.Body).Decode(&call)
		if err != nil || r.Header.Get("Authorization") != "Bearer right" || call.Model != "large" || call.Messages[0].Content != request.Prompt {
			http.Error(w, "refused", http.StatusUnauthorized)
			return
		}
		content := "```json\n" + edited(`, "model": "m-1"`, "") + "\n```"
		_ = json.NewEncoder(w).Encode(jsonObject{"choices": []any{jsonObject{"message": jsonObject{"content": content}}}})
	}))
	defer server.Close()
	t.Setenv("JUDGE_URL", server.URL)
	judge := newCommand(t, "'"+filepath.Join(dir, "judge.exe")+"'", time.Minute)

	t.Setenv("JUDGE_KEY", "right")
	if got, err := Judge(t.Context(), judge, request); err != nil || len(got.Answers) != 2 || got.Model != "large" {
		t.Errorf("%+v, error %v", got, err)
	}
	t.Setenv("JUDGE_KEY", "wrong")
	_, err := Judge(t.Context(), judge, request)
	wantFailure(t, err, Crashed, "401 Unauthorized: refused")
}

func TestTheDocumentedClaudeCallIsTheRealOne(t *testing.T) {
	page := testenv.Read(t, testenv.Repo(t, "docs/evaluators.md"))
	for _, arg := range claudeArguments(&Request{}) {
		if !strings.Contains(page, arg) {
			t.Errorf("the page lacks %s", arg)
		}
	}
}

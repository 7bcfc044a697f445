package evaluator

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestTheDocumentedScriptWorks(t *testing.T) {
	if node == "" {
		t.Skip("the script needs Node")
	}
	_, program, _ := strings.Cut(testenv.Read(t, testenv.Repo(t, "docs/evaluators.md")), "```js\n")
	program, _, _ = strings.Cut(program, "```")
	script := filepath.Join(testenv.Write(t, t.TempDir(), map[string]string{"judge.mjs": program}), "judge.mjs")

	request := aggregateRequest(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Model, Prompt string }
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil || call.Model != "large" || call.Prompt != request.Prompt {
			http.Error(w, "no such model", http.StatusNotFound)
			return
		}
		_ = json.NewEncoder(w).Encode(jsonObject{"response": "```json\n" + edited(`, "model": "m-1"`, "") + "\n```"})
	}))
	defer server.Close()
	judge := newCommand(t, "'"+node+"' '"+script+"' "+server.URL, time.Minute)

	request.Model = "large"
	if got, err := Judge(t.Context(), judge, request); err != nil || len(got.Answers) != 2 || got.Model != "large" {
		t.Errorf("%+v, error %v", got, err)
	}
	request.Model = "small"
	_, err := Judge(t.Context(), judge, request)
	wantFailure(t, err, Crashed, "404: no such model")
}

func TestTheDocumentedClaudeCallIsTheRealOne(t *testing.T) {
	page := testenv.Read(t, testenv.Repo(t, "docs/evaluators.md"))
	for _, arg := range claudeArguments(&Request{}) {
		if !strings.Contains(page, arg) {
			t.Errorf("the page lacks %s", arg)
		}
	}
}

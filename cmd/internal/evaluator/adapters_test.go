package evaluator

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/cmd/internal/evaluator/process"
	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// standinsOnly leaves nothing on PATH but the stand-ins, so that no test can reach a real Claude Code.
type standinsOnly struct{ *testing.M }

func (m standinsOnly) Run() int {
	if errors.Join(os.Setenv("PATH", filepath.SplitList(os.Getenv("PATH"))[0]), os.Setenv("GORACE", "atexit_sleep_ms=0")) != nil {
		return 1
	}
	return m.M.Run()
}

// node is looked up before PATH is cut down.
var node string

func TestMain(m *testing.M) {
	node, _ = exec.LookPath("node")
	testscript.Main(standinsOnly{m}, map[string]func(){"evaluator": standin.Evaluator, "claude": standin.Claude})
}

func newCommand(t *testing.T, line string, timeout time.Duration) Evaluator {
	t.Helper()
	evaluator, err := NewCommand(line, timeout)
	if err != nil {
		t.Fatal(err)
	}
	return evaluator
}

func TestSplitWords(t *testing.T) {
	for _, test := range []struct {
		line    string
		windows bool
		want    []string
		fault   string
	}{
		{line: `judge --name "a b" 'c;d' $HOME e\ f ""`, want: []string{"judge", "--name", "a b", "c;d", "$HOME", "e f", ""}},
		{line: `"C:\Program Files\judge.exe" tools\new.py`, windows: true, want: []string{`C:\Program Files\judge.exe`, `tools\new.py`}},
		{line: `judge | tee log`, fault: "without a shell"},
		{line: `judge 2>log`, fault: "without a shell"},
		{line: `judge "a`, fault: "unclosed quote"},
		{line: `  `, fault: "empty"},
	} {
		got, err := process.SplitCommand("evaluator", test.line, test.windows)
		if !slices.Equal(got, test.want) || (err != nil) != (test.fault != "") || err != nil && !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%s: %q, error %v", test.line, got, err)
		}
	}
}

func TestACommandThatCannotStartIsNoFailureOfTheEvaluator(t *testing.T) {
	if _, err := NewCommand("no-such-judge", time.Minute); err == nil || IsFailure(err) || !strings.Contains(err.Error(), "no-such-judge") {
		t.Errorf("error = %v", err)
	}
}

func TestCommand(t *testing.T) {
	for _, test := range []struct {
		fault  string
		cause  Cause
		detail string
	}{
		{"", "", ""},
		{"fenced", "", ""},
		{"six-once", "", ""},
		{"crash", Crashed, "exit status 9; its standard error ends: out of credit"},
		{"hang", TimedOut, "within 100ms"},
		{"flood", Flooded, "4 MiB"},
		{"deaf", Unread, "standard input"},
		{"empty", Silent, "no output"},
	} {
		timeout := map[bool]time.Duration{true: 100 * time.Millisecond, false: time.Minute}[test.cause == TimedOut]
		got, err := Judge(t.Context(), newCommand(t, "evaluator -fault="+test.fault, timeout), aggregateRequest(t))
		if test.cause != "" {
			wantFailure(t, err, test.cause, test.detail)
		} else if err != nil || len(got.Answers) != 2 {
			t.Errorf("%q: %+v, error %v", test.fault, got, err)
		}
	}
}

func TestIdentityFollowsTheScriptAndNotItsLog(t *testing.T) {
	t.Chdir(testenv.Write(t, t.TempDir(), map[string]string{"judge.py": "one", "calls.log": ""}))
	identity := func(args string) Identity { return newCommand(t, "evaluator "+args, time.Minute).Identity() }
	first := identity("judge.py calls.log")
	testenv.Write(t, ".", map[string]string{"calls.log": "a call"})
	if got := identity("judge.py calls.log"); got != first || got.Name != "judge.py" {
		t.Errorf("after a log line: %v, was %v", got, first)
	}
	if identity("judge.py calls.log --large") == first {
		t.Error("another argument gives the same identity")
	}
	testenv.Write(t, ".", map[string]string{"judge.py": "two"})
	if identity("judge.py calls.log") == first {
		t.Error("an edited script has the same identity")
	}
}

func TestClaudeCode(t *testing.T) {
	evaluator, err := NewClaudeCode(time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	for asked, want := range map[string]string{"": "default-model", "large": "large"} {
		request := aggregateRequest(t)
		request.Model = asked
		if got, err := Judge(t.Context(), evaluator, request); err != nil || got.Model != want || len(got.Answers) != 2 {
			t.Errorf("--model %q: %+v, error %v", asked, got, err)
		}
	}
	if got, want := TakeUsage(evaluator), (Usage{Input: 2 * 234, Output: 2 * 900}); got != want {
		t.Errorf("used %+v, want %+v", got, want)
	}
	t.Setenv(standin.ClaudeFault, "verbose:")
	if got, err := Judge(t.Context(), evaluator, aggregateRequest(t)); err != nil || len(got.Answers) != 2 {
		t.Errorf("verbose: %+v, error %v", got, err)
	}
	for _, test := range []struct {
		fault  string
		cause  Cause
		detail string
		calls  int
	}{
		{"rate-limit", ServiceDown, "rate limit reached", 1},
		{"login", ServiceDown, "Not logged in", 1},
		{"verbose:login", ServiceDown, "Not logged in", 1},
		{"retries", ServiceDown, `"error_max_structured_output_retries": "gave up"`, 1},
		{"text-only", Silent, "no structured_output", 1},
		{"token-limit", Truncated, "token limit", 1},
		{"refusal", Refused, "I cannot help", 1},
		{"empty-output", Invalid, "answers is missing", 2},
		{"empty-result", Invalid, "did not print a result message", 1},
		{"good-but-exit-1", Crashed, "exit status 1", 1},
		{"silent", Silent, "no output", 1},
	} {
		log := filepath.Join(t.TempDir(), "log")
		t.Setenv(standin.ClaudeFault, test.fault)
		t.Setenv(standin.ClaudeLog, log)
		_, err := Judge(t.Context(), evaluator, aggregateRequest(t))
		wantFailure(t, err, test.cause, test.detail)
		if calls := strings.Count(testenv.Read(t, log), "\n"); calls != test.calls {
			t.Errorf("%s: %d calls, want %d", test.fault, calls, test.calls)
		}
	}
}

func TestClaudeCodeMustBeInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := NewClaudeCode(time.Minute); err == nil || !strings.Contains(err.Error(), "needs the Claude Code CLI") {
		t.Errorf("error = %v", err)
	}
}

package evaluator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator/process"
)

// ClaudeCode is the name of the one harness that the specification knows.
const ClaudeCode = "claude-code"

type claudeCode struct {
	meter

	path    string
	timeout time.Duration
}

// NewClaudeCode makes an evaluator of the Claude Code CLI on PATH.
func NewClaudeCode(timeout time.Duration) (Evaluator, error) {
	path, err := exec.LookPath("claude")
	if err != nil {
		return nil, fmt.Errorf("--harness %s needs the Claude Code CLI: %w", ClaudeCode, err)
	}
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".cmd" || ext == ".bat" {
		return nil, fmt.Errorf("%s is a batch file, which would mangle the reply schema in its arguments: put claude.exe on PATH", path)
	}
	return &claudeCode{path: path, timeout: timeout}, nil
}

func (c *claudeCode) Identity() Identity {
	return Identity{Name: ClaudeCode, Fingerprint: ClaudeCode}
}

func (c *claudeCode) Evaluate(ctx context.Context, request *Request) (Output, error) {
	// In the working folder, the CLI would run the checked repository's hooks and MCP servers.
	empty, err := os.MkdirTemp("", "flowvet-claude-")
	if err != nil {
		return Output{}, err
	}
	defer func() { _ = os.RemoveAll(empty) }()

	job := process.Job{
		Path: c.path, Args: claudeArguments(request), Dir: empty,
		// Without these, memory files would fill the context, and an @path in a prompt would pull in that file.
		Env:   []string{"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
		Input: []byte(request.Prompt), Timeout: c.timeout, MaxOutput: MaxReply,
	}
	result, runErr := process.Run(ctx, job)
	report, parseErr := parseClaudeResult(result.Stdout)
	usage := report.Usage
	c.count(usage.Input+usage.CacheWritten+usage.CacheRead, usage.Output)
	// A failure inside the run, such as a missing login, is explained on standard output.
	if _, exited := errors.AsType[*exec.ExitError](runErr); parseErr == nil && (exited || runErr == nil) {
		if failure := report.failure(); failure != nil {
			return Output{}, failure
		}
	}
	if err := processFailure(ctx, job, result, runErr); err != nil {
		if failure, ok := errors.AsType[*Failure](err); ok && failure.Cause == Crashed && parseErr != nil && len(result.Stdout) > 0 {
			failure.Detail += "; its output: " + excerpt(string(result.Stdout))
		}
		return Output{}, err
	}
	if parseErr != nil {
		return Output{}, parseErr
	}
	return Output{Text: report.StructuredOutput, Model: report.model()}, nil
}

func claudeArguments(request *Request) []string {
	args := []string{
		"-p", "--output-format", "json", "--json-schema", string(request.ResponseSchema),
		// --tools covers only the built-in ones.
		"--tools", "", "--strict-mcp-config", "--disallowedTools", "mcp__*",
		// --safe-mode keeps the login, and drops the user's own hooks, plugins and output style.
		"--safe-mode", "--setting-sources", "user", "--disable-slash-commands", "--no-session-persistence",
	}
	if request.Model != "" {
		args = append(args, "--model", request.Model)
	}
	return args
}

// claudeResult is the part of the CLI's result message that flowvet reads.
type claudeResult struct {
	Type             string          `json:"type"`
	Subtype          string          `json:"subtype"`
	IsError          bool            `json:"is_error"`
	StopReason       string          `json:"stop_reason"`
	Result           string          `json:"result"`
	Errors           []string        `json:"errors"`
	StructuredOutput json.RawMessage `json:"structured_output"`
	ModelUsage       map[string]struct {
		OutputTokens int `json:"outputTokens"`
	} `json:"modelUsage"`
	Usage struct {
		Input        tokenCount `json:"input_tokens"` // leaves out the cache's
		CacheWritten tokenCount `json:"cache_creation_input_tokens"`
		CacheRead    tokenCount `json:"cache_read_input_tokens"`
		Output       tokenCount `json:"output_tokens"`
	} `json:"usage"`
}

// parseClaudeResult takes the last result message. With "verbose" in its settings, the CLI prints an
// array of all the session's messages.
func parseClaudeResult(stdout []byte) (claudeResult, error) {
	if err := oneJSONValue(stdout); isCutOff(err) {
		return claudeResult{}, fail(Truncated, "Claude Code's result is truncated")
	}
	var messages []json.RawMessage
	if json.Unmarshal(stdout, &messages) != nil {
		messages = []json.RawMessage{stdout}
	}
	for _, message := range slices.Backward(messages) {
		var result claudeResult
		err := json.Unmarshal(message, &result)
		if result.Type != "result" {
			continue
		}
		if err != nil {
			return result, fail(Invalid, "Claude Code's result has an unknown shape: %s", excerpt(string(message)))
		}
		return result, nil
	}
	return claudeResult{}, fail(Invalid, "Claude Code did not print a result message; it printed %s", excerpt(string(stdout)))
}

// failure trusts no single field: a rate limit can arrive under the subtype "success".
func (r claudeResult) failure() *Failure {
	switch {
	case r.StopReason == "max_tokens":
		return fail(Truncated, "the model reached its token limit")
	case r.StopReason == "refusal":
		return fail(Refused, "Claude Code says %s", excerpt(r.Result))
	case r.Subtype != "success":
		return fail(ServiceDown, "Claude Code ended with %s: %s", excerpt(r.Subtype), excerpt(strings.Join(r.Errors, "; ")))
	case r.IsError:
		return fail(ServiceDown, "Claude Code says %s", excerpt(r.Result))
	case len(r.StructuredOutput) == 0 || bytes.Equal(r.StructuredOutput, []byte("null")):
		return fail(Silent, "Claude Code's result has no structured_output; its text is %s", excerpt(r.Result))
	}
	return nil
}

// model picks the model that wrote the most: the CLI also uses a small one for chores.
func (r claudeResult) model() string {
	best := ""
	for _, name := range slices.Sorted(maps.Keys(r.ModelUsage)) {
		if best == "" || r.ModelUsage[name].OutputTokens > r.ModelUsage[best].OutputTokens {
			best = name
		}
	}
	return best
}

package live

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator/process"
)

//go:embed script/runner.mjs
var script []byte

const installNode = "install it with `micromamba install -c conda-forge nodejs=22` or `nvm install 22`"

// node is the installed Node.
type node struct {
	Path  string   `json:"path"`  // of the program itself, as a version manager's shim needs variables that a runner lacks
	Flags []string `json:"flags"` // the options that it knows

	version string
}

// NewNode makes flowvet's own runner: a script that Node runs on FlowMCP's runtime, under --permission.
func NewNode(o Options) (*Runner, error) {
	n, err := findNode()
	if err != nil {
		return nil, err
	}
	r := NewRunner("flowvet", o)
	r.knowsMock = true
	proxy := noProxy()
	if o.Mock == "" {
		if proxy, r.Caveat, err = n.proxySettings(); err != nil {
			return nil, err
		}
	}
	r.ready = func(s *Schema) error {
		_, err := findRuntime(s)
		return err
	}
	r.Exchange = func(ctx context.Context, plan *Plan, request []byte) ([]byte, error) {
		scriptDir, err := os.MkdirTemp("", "flowvet-runner-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scriptDir) }()
		args, err := n.arguments(plan.Schema, scriptDir, r.options.Timeout)
		if err != nil {
			return nil, err
		}
		const slack = 3 * time.Second // for a busy machine
		return r.start(ctx, plan, process.Job{Path: n.Path, Args: args, Env: proxy, Input: request, Heartbeat: r.options.Timeout + slack})
	}
	return r, nil
}

func findNode() (*node, error) {
	const needed = "live tests need Node 22.13 or later"
	path, err := exec.LookPath("node")
	if err != nil {
		return nil, fmt.Errorf("%s, and there is no node on PATH; %s", needed, installNode)
	}
	version, err := askNode(path, "--version")
	if err != nil {
		return nil, fmt.Errorf("%s, and %s does not run (%w); %s", needed, path, err, installNode)
	}
	if !hasPermissionFlag(version) {
		return nil, fmt.Errorf("%s, for its --permission, and %s is %s; %s", needed, path, oneLine(version), installNode)
	}
	n := node{version: oneLine(version)}
	facts, err := askNode(path, "--print", "JSON.stringify({ path: process.execPath, flags: [...process.allowedNodeEnvironmentFlags] })")
	if err == nil {
		err = json.Unmarshal([]byte(facts), &n)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, and %s does not run (%w); %s", needed, path, err, installNode)
	}
	return &n, nil
}

func askNode(path string, args ...string) (string, error) {
	job := process.Job{Path: path, Args: args, Env: []string{"NODE_OPTIONS="}, Timeout: DefaultTimeout, MaxOutput: 1 << 20}
	result, err := process.Run(context.Background(), job)
	return string(result.Stdout), err
}

// hasPermissionFlag knows that --permission came with 22.13 and 23.5.
func hasPermissionFlag(version string) bool {
	major, minor := parseVersion(version)
	return major > 23 || major == 23 && minor >= 5 || major == 22 && minor >= 13
}

// parseVersion gives zeros for what is not one of Node's versions.
func parseVersion(version string) (major, minor int) {
	if _, err := fmt.Sscanf(version, "v%d.%d", &major, &minor); err != nil {
		return 0, 0
	}
	return major, minor
}

// arguments writes the script into scriptDir, and returns the command line that runs it on a schema.
func (n *node) arguments(s *Schema, scriptDir string, timeout time.Duration) ([]string, error) {
	box, err := newSandbox(s)
	if err != nil {
		return nil, err
	}
	box.TimeoutMs = max(timeout.Milliseconds(), 1)
	setup, err := json.Marshal(box)
	if err != nil {
		return nil, err
	}
	scriptPath := filepath.Join(realPath(scriptDir), "runner.mjs")
	if err := os.WriteFile(scriptPath, script, 0o600); err != nil {
		return nil, err
	}
	args := []string{"--permission", "--no-warnings", "--max-old-space-size=1024"}
	if slices.Contains(n.Flags, "--allow-net") { // from Node 25 on, --permission also covers the network
		args = append(args, "--allow-net")
	}
	if slices.Contains(n.Flags, "--no-experimental-sqlite") { // node:sqlite opens files without asking for permission
		args = append(args, "--no-experimental-sqlite")
	}
	for _, path := range outermost(append(box.readable, scriptPath)) {
		if strings.Contains(path, "*") {
			return nil, fmt.Errorf("the * in %s would be a wildcard in Node's permissions; rename it", path)
		}
		args = append(args, "--allow-fs-read="+path)
	}
	return append(args, scriptPath, string(setup)), nil
}

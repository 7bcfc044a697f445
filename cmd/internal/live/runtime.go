package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/paths"
)

const runtimeVariable = "FLOWVET_RUNTIME"

// The runtime is not on npm. FlowMCP's CLI installs it under the name flowmcp, and so does this command.
const installRuntime = "install it with `npm install --ignore-scripts flowmcp@github:FlowMCP/flowmcp-core` in the catalog's folder"

// flowRuntime is an installed flowmcp-core. Its paths have no links.
type flowRuntime struct{ dir, entry string }

// findRuntime looks in FLOWVET_RUNTIME, then where Node would from the schema, then beside the flowmcp on PATH.
func findRuntime(s *Schema) (*flowRuntime, error) {
	if dir := os.Getenv(runtimeVariable); dir != "" {
		found, err := openRuntime(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", runtimeVariable, err)
		}
		return found, nil
	}
	starts := []string{filepath.Dir(s.Path), filepath.Dir(realPath(s.Path))}
	if program, err := exec.LookPath("flowmcp"); err == nil {
		// On Windows, npm puts a script beside node_modules in place of a link.
		starts = append(starts, filepath.Dir(realPath(program)), filepath.Join(filepath.Dir(program), "node_modules", "flowmcp-cli"))
	}
	for _, start := range starts {
		if base := findPackage(start, "flowmcp"); base != "" {
			return openRuntime(filepath.Join(base, "node_modules", "flowmcp"))
		}
	}
	return nil, fmt.Errorf("live tests need FlowMCP's runtime, and none was found; %s, or set %s to a folder of flowmcp-core", installRuntime, runtimeVariable)
}

func openRuntime(dir string) (*flowRuntime, error) {
	var manifest struct {
		Name         string            `json:"name"`
		Main         string            `json:"main"`
		Dependencies map[string]string `json:"dependencies"`
	}
	text, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if manifest.Name == "flowmcp-cli" {
		return openRuntimeOfCLI(dir)
	}
	entry := filepath.Join(dir, cmp.Or(manifest.Main, "src/index.mjs"))
	if err != nil || !isFile(entry) {
		return nil, fmt.Errorf("%s is not a flowmcp-core folder with a package.json and a main module; name another folder, or name none and %s", dir, installRuntime)
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Dependencies)) {
		if findPackage(realPath(dir), name) == "" {
			return nil, fmt.Errorf("the runtime lacks the package %s; install it with `npm install --omit=dev --ignore-scripts` in %s", name, dir)
		}
	}
	return &flowRuntime{dir: realPath(dir), entry: realPath(entry)}, nil
}

// openRuntimeOfCLI takes the runtime that FlowMCP's CLI has installed.
func openRuntimeOfCLI(dir string) (*flowRuntime, error) {
	if base := findPackage(realPath(dir), "flowmcp"); base != "" {
		if core := filepath.Join(base, "node_modules", "flowmcp"); realPath(core) != realPath(dir) {
			return openRuntime(core)
		}
	}
	return nil, fmt.Errorf("%s is FlowMCP's CLI, and its runtime is not installed; run `npm install --omit=dev --ignore-scripts` there, or name a folder of flowmcp-core", dir)
}

// findPackage gives the nearest folder, from start upwards, whose node_modules holds the package, or "".
func findPackage(start, name string) string {
	for _, dir := range upwards(start) {
		if isFile(filepath.Join(dir, "node_modules", name, "package.json")) {
			return dir
		}
	}
	return ""
}

// upwards lists a folder and those above it.
func upwards(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// realPath is absolute and has no links, as Node's permissions need.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return paths.Real(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

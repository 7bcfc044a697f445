package live

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestTheRuntimeIsFoundInOrder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs symbolic links")
	}
	const named, local, global = "core", "catalog/node_modules/flowmcp", "lib/flowmcp-cli/node_modules/flowmcp"
	files := map[string]string{"lib/flowmcp-cli/src/index.mjs": "", "bin/other": ""}
	for _, dir := range []string{named, local, global} {
		files[dir+"/package.json"] = `{"main": "./src/index.mjs"}`
		files[dir+"/src/index.mjs"] = ""
	}
	top := realPath(testenv.Write(t, t.TempDir(), files))
	program := filepath.Join(top, "lib/flowmcp-cli/src/index.mjs")
	must(t, os.Chmod(program, 0o755))
	must(t, os.Symlink(program, filepath.Join(top, "bin/flowmcp")))
	t.Setenv("PATH", filepath.Join(top, "bin"))
	t.Setenv(runtimeVariable, filepath.Join(top, named))
	schema := &Schema{Path: filepath.Join(top, "catalog/providers/tidewatch/tides.mjs")}
	for _, want := range []string{named, local, global} {
		found, err := findRuntime(schema)
		must(t, err)
		if found.dir != filepath.Join(top, want) {
			t.Errorf("found %s, want %s", found.dir, want)
		}
		must(t, os.RemoveAll(found.dir))
		t.Setenv(runtimeVariable, "")
	}
	if _, err := findRuntime(schema); err == nil || !strings.Contains(err.Error(), "npm install") {
		t.Errorf("with no runtime, the error is %v", err)
	}
}

func TestWhichNodeHasThePermissionFlag(t *testing.T) {
	for version, want := range map[string]bool{"v20.20.2": false, "v22.12.0": false, "v22.13.0\n": true, "v23.4.0": false, "v23.5.0": true, "v24.0.0": true, "": false} {
		if hasPermissionFlag(version) != want {
			t.Errorf("%q: want %v", version, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/lineends"
)

func init() {
	// crlf DIR gives every file in a folder the line endings of a checkout on Windows.
	scriptCommands["crlf"] = convertFiles(func(text string) string { return strings.ReplaceAll(lineends.LF(text), "\n", "\r\n") })
	// bom DIR gives each a byte-order mark, and nobom DIR takes it away.
	scriptCommands["bom"] = convertFiles(func(text string) string { return lineends.BOM + text })
	scriptCommands["nobom"] = convertFiles(lineends.Plain)
}

func convertFiles(convert func(text string) string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return os.WriteFile(path, []byte(convert(ts.ReadFile(path))), 0o666)
		}))
	}
}

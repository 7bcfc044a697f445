package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowvet/flowvet/internal/lineends"
)

func init() { scriptCommands["crlf"] = toCRLF }

// crlf DIR gives every file in a folder the line endings of a checkout on Windows.
func toCRLF(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.WriteFile(path, []byte(strings.ReplaceAll(lineends.LF(ts.ReadFile(path)), "\n", "\r\n")), 0o666)
	}))
}

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// grepall PATTERN GLOB requires a match in some file, or with ! in none. A folder stands for all below it.
	scriptCommands["grepall"] = func(ts *testscript.TestScript, negated bool, args []string) {
		pattern, found := regexp.MustCompile("(?m)"+args[0]), ""
		roots, _ := filepath.Glob(ts.MkAbs(args[1]))
		for _, root := range roots {
			ts.Check(filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && pattern.MatchString(ts.ReadFile(path)) {
					found = path
				}
				return err
			}))
		}
		if len(roots) == 0 || negated != (found == "") {
			ts.Fatalf("%d files or folders; %q matches in %q", len(roots), args[0], found)
		}
	}
	// countfiles N GLOB requires that many matches.
	scriptCommands["countfiles"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if found, _ := filepath.Glob(ts.MkAbs(args[1])); strconv.Itoa(len(found)) != args[0] {
			ts.Fatalf("found %v", found)
		}
	}
	// backdate GLOB makes evidence look years old.
	scriptCommands["backdate"] = func(ts *testscript.TestScript, _ bool, args []string) {
		files, _ := filepath.Glob(ts.MkAbs(args[0]))
		for _, file := range files {
			old := regexp.MustCompile(`"checkedAt": "\d{4}`).ReplaceAllString(ts.ReadFile(file), `"checkedAt": "2020`)
			ts.Check(os.WriteFile(file, []byte(old), 0o666))
		}
	}
}

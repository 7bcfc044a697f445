package paths

import (
	"path/filepath"
	"testing"
)

func TestSplitAgreesWithDirAndBase(t *testing.T) {
	for _, path := range []string{"/", "/a", "/a/b", "/a/b/c.mjs", "a", "a/b", "ab/c", ".", "../a", `C:\`, `C:\a`, `C:\a\b`} {
		path = filepath.Clean(path)
		if dir, name := Split(path); dir != filepath.Dir(path) || name != filepath.Base(path) {
			t.Errorf("Split(%q) = %q, %q", path, dir, name)
		}
	}
}

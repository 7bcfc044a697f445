package cli

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestAFileOfKeyNamesAsEditorsSaveIt(t *testing.T) {
	for _, text := range []string{
		"# keys\nA\nB\n", "\ufeff# keys\r\nA\r\nB", "# keys\rA\rB\r", "\xff\xfeA\x00\r\x00\n\x00B\x00",
	} {
		dir := testenv.Write(t, t.TempDir(), map[string]string{"keys.txt": text})
		if names, err := readKeyNames(filepath.Join(dir, "keys.txt")); err != nil || !slices.Equal(names, []string{"A", "B"}) {
			t.Errorf("%q gives %q, %v", text, names, err)
		}
	}
}

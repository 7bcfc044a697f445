package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestInterruptedFixStartsNoFurtherFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tides.mjs")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	a := &app{stderr: io.Discard}
	if err := a.writeChanges(ctx, []fix.Change{{Path: path, Before: "old", After: "new"}}); err != nil || testenv.Read(t, path) != "old" {
		t.Errorf("the file was written after the interrupt (%v)", err)
	}
}

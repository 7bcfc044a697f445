//go:build unix

package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// BenchmarkLimits times the refusal of each input that is past a limit, under a cap of 1 GiB of
// data and 5 seconds of CPU.
func BenchmarkLimits(b *testing.B) {
	flowvet := build(b)
	module := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o644) }
	}
	doubling := func(first, next string) string {
		text := "const c0 = " + first + "\n"
		for i := range 64 {
			text += fmt.Sprintf("const c%d = %s\n", i+1, strings.ReplaceAll(next, "c", fmt.Sprint("c", i)))
		}
		return text + "export const main = c64"
	}
	for _, c := range []struct {
		name   string
		create func(path string) error
	}{
		{"deep-brackets", module("export const main = " + strings.Repeat("[", 1_000_000))},
		{"arrow-defaults", module(strings.Repeat("(a=", 100) + "1" + strings.Repeat(")=>1", 100))},
		{"million-operators", module("export const main = 1" + strings.Repeat("+1", 1_000_000))},
		{"doubling-arrays", module(doubling("[1]", "[...c, ...c]"))},
		{"doubling-text", module(doubling("'x'", "c + c"))},
		{"huge-file", func(path string) error { return errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, 4<<30)) }},
		{"link-loop", func(path string) error { return os.Symlink(filepath.Base(path), path) }},
		{"named-pipe", func(path string) error { return syscall.Mkfifo(path, 0o644) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := testenv.Write(b, b.TempDir(), map[string]string{"providers/a/other.mjs": "export const main = {"})
			if err := c.create(filepath.Join(dir, "providers", "a", "a.mjs")); err != nil {
				b.Fatal(err)
			}
			capped := newJob(dir, "sh", "-c", `ulimit -d 1048576 && ulimit -t 5 && exec "$0" check --format short`, flowvet)
			cmd := exec.Command(capped.command[0], capped.command[1:]...)
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput()
			if text := string(out); !strings.Contains(text, "SRC001") || !strings.Contains(text, "SRC004") && !strings.Contains(text, "a.mjs was skipped") {
				b.Fatalf("not refused, or the other file not checked:\n%.1000s", text)
			}
			race(b, capped)
			b.ReportMetric(capped.ms(), "ms")
			b.ReportMetric(capped.peakMiB, "MiB")
		})
	}
}

//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/standin"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

var standIns = map[string]func(){"runner": standin.Runner, "evaluator": standin.Evaluator}

// TestMain makes this program a stand-in when it is started under the name of one.
func TestMain(m *testing.M) {
	if standIn := standIns[filepath.Base(os.Args[0])]; standIn != nil {
		standIn()
		return
	}
	m.Run()
}

// gradeCommand grades all providers with the stand-ins.
func gradeCommand(b *testing.B, flowvet string) []string {
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	command := []string{flowvet, "grade", "providers"}
	for name := range standIns {
		link := filepath.Join(b.TempDir(), name)
		if err := os.Symlink(self, link); err != nil {
			b.Fatal(err)
		}
		command = append(command, "--"+name, link)
	}
	return command
}

// BenchmarkMemoryOfGrade grades the providers of a catalog and of ten times as many.
func BenchmarkMemoryOfGrade(b *testing.B) {
	command := gradeCommand(b, build(b))
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("times-%02d", times), func(b *testing.B) {
			for b.Loop() {
				grade := newJob(multiplied(b, catalog(b), times), command...)
				grade.run(b)
				b.ReportMetric(grade.peakMiB, "MiB")
			}
		})
	}
}

// BenchmarkMemory checks files that are just within the limits, with as many workers as a run can have.
func BenchmarkMemory(b *testing.B) {
	flowvet := build(b)
	filled := func(size int, before, part, after string) string {
		return before + strings.Repeat(part, size/len(part)) + after
	}
	data := func(size int) string { return filled(size, "const rows = [", "{ id: 1, name: 'x' },\n", "]") }
	code := func(size int) string { return filled(size, "function f( a ) {", "a.b=a(a+1);\n", "}") }
	var spreads strings.Builder
	spreads.WriteString("const c0 = {}\n")
	for i := range 1400 { // each copies all the keys before it, which comes to nearly 1,000,000 nodes
		fmt.Fprintf(&spreads, "const c%d = { ...c%d, k%d: 1 }\n", i+1, i, i)
	}
	for _, c := range []struct {
		name  string
		files int
		text  func() string
	}{
		{"12-data-1MB", 12, func() string { return data(1e6) }},
		{"12-code-1MB", 12, func() string { return code(1e6) }},
		{"12-spread-chains", 12, spreads.String},
		{"4-data-8MB", 4, func() string { return data(8e6) }},
		{"1-code-8MB", 1, func() string { return code(8e6) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir, text := b.TempDir(), "export const main = { namespace: 'a' }\n"+c.text()
			for i := range c.files {
				testenv.Write(b, dir, map[string]string{fmt.Sprintf("providers/a%d/a.mjs", i): text})
			}
			refusals := exec.Command(flowvet, "check", "--select", "SRC", "providers/a0")
			refusals.Dir = dir
			if out, err := refusals.CombinedOutput(); err != nil {
				b.Fatalf("the file is not within the limits: %v\n%.1000s", err, out)
			}
			check := newJob(dir, "env", "GOMAXPROCS=16", flowvet, "check")
			race(b, check)
			b.ReportMetric(check.ms(), "ms")
			b.ReportMetric(check.peakMiB, "MiB")
		})
	}
}

//go:build unix

package bench

import (
	"bytes"
	"cmp"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func build(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "flowvet")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/flowvet")
	cmd.Dir = testenv.Repo(b, ".")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return path
}

// job is a command, and what its runs have cost.
type job struct {
	dir             string
	command         []string
	times, cpuTimes []time.Duration
	peakMiB         float64
}

func newJob(dir string, command ...string) *job { return &job{dir: dir, command: command} }

func (j *job) run(b *testing.B) {
	var stderr bytes.Buffer
	cmd := exec.Command(j.command[0], j.command[1:]...)
	cmd.Dir, cmd.Stderr = j.dir, &stderr
	start := time.Now()
	err := cmd.Run()
	j.times = append(j.times, time.Since(start))
	// For flowvet, 1 means findings.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || j.command[0] == "node") {
		b.Fatalf("%.3q: %v\n%.2000s", j.command, err, &stderr)
	}
	j.cpuTimes = append(j.cpuTimes, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	// On Linux a child starts from its parent's peak, so these benchmarks must stay small themselves.
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	j.peakMiB = max(j.peakMiB, peak)
}

// ms is the median wall time.
func (j *job) ms() float64 { return medianMS(j.times) }

// cpuMS is the median CPU time, which a busy machine changes less.
func (j *job) cpuMS() float64 { return medianMS(j.cpuTimes) }

func medianMS(times []time.Duration) float64 {
	return float64(median(times)) / float64(time.Millisecond)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// timesAsLong is the median of the ratios within each turn of a race. When a machine's speed
// changes, that is steadier than the ratio of two medians.
func (j *job) timesAsLong(other *job) float64 {
	var ratios []float64
	for i := range j.times {
		ratios = append(ratios, float64(j.times[i])/float64(other.times[i]))
	}
	return median(ratios)
}

// race runs the jobs in turn, so that a busy machine slows them alike, after one run to warm the disk cache.
func race(b *testing.B, jobs ...*job) {
	for _, j := range jobs {
		j.run(b)
		j.times, j.cpuTimes = nil, nil
	}
	for b.Loop() {
		for _, j := range jobs {
			j.run(b)
		}
	}
	b.ReportMetric(0, "ns/op")
}

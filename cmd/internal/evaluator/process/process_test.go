package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

const roleVariable = "PROCESS_TEST_ROLE"

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role, os.Args[1:])
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func play(role string, args []string) {
	switch role {
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "deaf":
		fmt.Print("{}")
	case "crash":
		fmt.Fprint(os.Stderr, strings.Repeat("noise ", 100_000), "the real cause")
		os.Exit(7)
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 4096))
		}
	case "holder":
		// The lock is free again exactly when this process is gone.
		signal.Ignore(syscall.SIGTERM)
		lock := flock.New(args[0])
		if lock.Lock() == nil {
			time.Sleep(time.Minute)
		}
		_ = lock.Unlock()
	case "parent-hangs", "parent-leaves":
		child := exec.Command(os.Args[0], args...)
		child.Env = append(os.Environ(), roleVariable+"=holder")
		child.Stdout = os.Stdout
		if child.Start() != nil || !awaitLock(args[0], true) {
			os.Exit(1)
		}
		fmt.Print("started")
		_ = os.WriteFile(args[0]+".ready", nil, 0o600)
		if role == "parent-hangs" {
			time.Sleep(time.Minute)
		}
	}
}

func eventually(done func() bool) bool {
	for range 2000 {
		if done() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func awaitLock(path string, held bool) bool {
	return eventually(func() bool {
		lock := flock.New(path)
		got, err := lock.TryLock()
		_ = lock.Unlock()
		return err == nil && got != held
	})
}

func job(role string, args ...string) Job {
	return Job{
		Path: os.Args[0], Args: args, Env: []string{roleVariable + "=" + role, "GORACE=atexit_sleep_ms=0"},
		Input: []byte("request"), Timeout: time.Minute, MaxOutput: 2 << 20,
	}
}

func TestInputLargerThanAPipeComesBack(t *testing.T) {
	echo := job("echo")
	echo.Input = bytes.Repeat([]byte("0123456789"), 100_000)
	result, err := Run(t.Context(), echo)
	if err != nil || !result.ReadInput || !bytes.Equal(result.Stdout, echo.Input) {
		t.Fatalf("got %d bytes, read %v, error %v", len(result.Stdout), result.ReadInput, err)
	}
}

func TestUnreadInputIsSeenAtAnySize(t *testing.T) {
	for _, size := range []int{10, 1 << 20} {
		deaf := job("deaf")
		deaf.Input = make([]byte, size)
		if result, err := Run(t.Context(), deaf); err != nil || result.ReadInput {
			t.Errorf("%d bytes: read %v, error %v", size, result.ReadInput, err)
		}
	}
}

func TestACrashKeepsTheEndOfStandardError(t *testing.T) {
	result, err := Run(t.Context(), job("crash"))
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 7 {
		t.Fatalf("error = %v, want exit 7", err)
	}
	if !strings.HasSuffix(result.Stderr, "the real cause") || len(result.Stderr) > stderrKept {
		t.Errorf("kept %d bytes of standard error: %q", len(result.Stderr), result.Stderr)
	}
}

func TestAFloodIsCutOff(t *testing.T) {
	flood := job("flood")
	result, err := Run(t.Context(), flood)
	if !errors.Is(err, ErrFlood) || len(result.Stdout) > flood.MaxOutput {
		t.Fatalf("kept %d bytes, error %v", len(result.Stdout), err)
	}
}

func TestAHangTimesOut(t *testing.T) {
	t.Parallel()
	hang := job("holder", filepath.Join(t.TempDir(), "lock"))
	hang.Timeout = 200 * time.Millisecond
	if _, err := Run(t.Context(), hang); !errors.Is(err, ErrTimeout) {
		t.Fatalf("error = %v, want a time-out", err)
	}
}

func TestAnInterruptEndsGrandchildrenThatIgnoreIt(t *testing.T) {
	t.Parallel()
	lock := filepath.Join(t.TempDir(), "lock")
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		eventually(func() bool { _, err := os.Stat(lock + ".ready"); return err == nil })
		interrupt()
	}()
	result, err := Run(ctx, job("parent-hangs", lock))
	if !errors.Is(err, context.Canceled) || string(result.Stdout) != "started" {
		t.Fatalf("output %q, error %v", result.Stdout, err)
	}
	if !awaitLock(lock, false) {
		t.Error("the grandchild is still running")
	}
}

func TestWhatASuccessfulChildLeavesIsEnded(t *testing.T) {
	t.Parallel()
	lock := filepath.Join(t.TempDir(), "lock")
	result, err := Run(t.Context(), job("parent-leaves", lock))
	if err != nil || string(result.Stdout) != "started" {
		t.Fatalf("output %q, error %v", result.Stdout, err)
	}
	if !awaitLock(lock, false) {
		t.Error("the grandchild is still running")
	}
}

func TestAMissingProgramIsAnError(t *testing.T) {
	missing := job("echo")
	missing.Path = filepath.Join(t.TempDir(), "absent")
	if _, err := Run(t.Context(), missing); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Fatalf("error = %v, want the program's name", err)
	}
}

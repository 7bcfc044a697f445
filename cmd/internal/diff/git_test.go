package diff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a shell script")
	}
}

func (r repository) narrow() { r.write(files{tidesPath: edit(r, tides, "max(14)", "max(7)")}) }

func (r repository) clone(args ...string) repository {
	clone := repository{r.TB, paths.Real(r.TempDir())}
	r.git(slices.Concat([]string{"clone", "-q", "--template="}, args, []string{"file://" + filepath.ToSlash(r.dir), clone.dir})...)
	return clone
}

func (r repository) failure(ref string, named ...string) string {
	r.Helper()
	_, err := r.try(ref, named...)
	if err == nil {
		r.Fatalf("diff %q %q succeeds", ref, named)
	}
	return err.Error()
}

func TestWhatCannotBeCompared(t *testing.T) {
	r := committed(t, files{tidesPath: tides})
	for ref, want := range map[string]string{
		"nowhere": `no revision "nowhere"`, "--output=written": "no revision", "-h": "no revision", "^HEAD": "no revision",
		"HEAD@{9}": "no revision", "main...HEAD": "git merge-base main HEAD", tidesPath: "before any path",
	} {
		if got := r.failure(ref); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
	if status := r.git("status", "--porcelain"); status != "" {
		t.Errorf("files were written: %s", status)
	}
	if got := r.failure("HEAD", "provider"); !strings.Contains(got, "cannot compare") {
		t.Errorf("a path that neither side has: %s", got)
	}
}

func TestWorktreeAndOddRevisions(t *testing.T) {
	r := committed(t, files{tidesPath: tides})
	r.git("commit", "-q", "--amend", "-m", "The first step")
	r.git("update-ref", "refs/heads/-dash", "HEAD")
	r.git("tag", "-a", "-m", "A release", "providers")
	linked := repository{t, filepath.Join(paths.Real(t.TempDir()), "linked")}
	r.git("worktree", "add", "-q", linked.dir)
	linked.narrow()
	linked.commit(nil)
	for _, ref := range []string{"-dash", "providers", "HEAD~1", "main", ":/The first"} {
		result, err := linked.try(ref, "providers/tidewatch")
		if err != nil {
			t.Fatal(err)
		}
		expect(t, result, "DIF006")
	}
}

func TestAFolderInASchemasPlace(t *testing.T) {
	r := committed(t, files{tidesPath: tides})
	r.write(files{tidesPath: ""})
	r.write(files{tidesPath + "/notes.txt": "No schema."})
	expect(t, r.diff(), "DIF001")
}

func TestSparseCheckoutRemovesNothing(t *testing.T) {
	r := committed(t, catalogIn(""))
	r.git("sparse-checkout", "set", "providers/buoynet")
	expect(t, r.diff())
}

func TestShallowCloneGetsACommandThatWorks(t *testing.T) {
	origin := committed(t, files{tidesPath: tides})
	first := origin.git("rev-parse", "HEAD")
	origin.git("checkout", "-q", "-b", "topic")
	origin.narrow()
	origin.commit(nil)
	for _, ref := range []string{"origin/main", "main", "HEAD~1", first, first[:8]} {
		clone := origin.clone("--depth=1")
		_, command, _ := strings.Cut(clone.failure(ref), "fetch it with: git ")
		command, _, _ = strings.Cut(command, " (")
		clone.git(strings.Fields(command)...)
		result, err := clone.try(ref)
		if err != nil {
			t.Fatalf("after git %s: %v", command, err)
		}
		expect(t, result, "DIF006")
	}
}

// marker is a program that leaves a file behind.
func marker(t *testing.T) (program string, hasRun func() bool) {
	needShell(t)
	program = filepath.Join(t.TempDir(), "mark")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n: > \"$0.ran\"\nexit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return program, func() bool { return os.Remove(program+".ran") == nil }
}

func TestRepositorySettingsRunNothing(t *testing.T) {
	program, hasRun := marker(t)
	all := catalogIn("")
	all[tidesPath] = tides
	r := committed(t, all)
	r.narrow()
	r.write(files{".gitattributes": "*.mjs filter=a=b diff=x\n*.json filter=plain\n"})
	for _, key := range []string{"filter.a=b.clean", "filter.plain.process", "diff.x.textconv", "diff.x.command", "diff.external", "core.fsmonitor", "core.pager"} {
		r.git("config", key, program)
	}
	// Git filters a file to compare it if the index is no newer.
	past := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(r.dir, ".git", "index"), past, past); err != nil {
		t.Fatal(err)
	}
	r.git("-c", "core.fsmonitor=", "-c", "filter.plain.process=", "diff-index", "HEAD")
	if !hasRun() {
		t.Fatal("plain git runs nothing either, so this test shows nothing")
	}
	expect(t, r.diff(), "DIF006")
	if hasRun() {
		t.Error("a program from the repository's config has run")
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	program, hasRun := marker(t)
	origin := committed(t, files{tidesPath: tides})
	origin.narrow()
	origin.commit(nil)
	origin.git("config", "uploadpack.allowFilter", "true")
	clone := origin.clone("--filter=blob:none")
	clone.git("config", "remote.origin.uploadpack", program)
	result, err := clone.try("HEAD~1")
	if err != nil || hasRun() || len(result.Errors) != 1 || len(result.Findings) > 0 {
		t.Fatalf("got %v and %+v", err, result)
	}
	clone.git("config", "--unset", "remote.origin.uploadpack")
	_, command, _ := strings.Cut(result.Errors[0].Error(), "with: git ")
	clone.git(strings.Fields(command)...)
	if result, err = clone.try("HEAD~1"); err != nil {
		t.Fatal(err)
	}
	expect(t, result, "DIF006")
}

// settled is a catalog of many schemas, whose index is newer than its files.
func settled(tb testing.TB, schemas int) repository {
	all := catalogIn("")
	all[tidesPath] = tides
	for i := range schemas {
		all[fmt.Sprintf("providers/sea%d/waves.mjs", i)] = waves
	}
	r, past := committed(tb, all), time.Now().Add(-time.Hour)
	for path := range all {
		if err := os.Chtimes(filepath.Join(r.dir, path), past, past); err != nil {
			tb.Fatal(err)
		}
	}
	r.git("update-index", "--refresh")
	r.narrow()
	return r
}

func TestOneChangeReadsOneSchema(t *testing.T) {
	needShell(t)
	r := settled(t, 50)
	git, _ := exec.LookPath("git")
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\necho started >> %[1]s/log\ntee -a %[1]s/asked | %[2]s \"$@\"\n", bin, git)
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	result := r.diff()
	expect(t, result, "DIF006")
	count := func(name string) int { return strings.Count(testenv.Read(t, filepath.Join(bin, name)), "\n") }
	if processes, blobs := count("log"), count("asked"); processes != 5 || blobs != 1 {
		t.Errorf("%d git processes were asked for %d files; want 5 and 1", processes, blobs)
	}
	for _, path := range result.Reads {
		if filepath.Base(path) == "waves.mjs" {
			t.Errorf("%s was read", path)
		}
	}
}

func BenchmarkOneChange(b *testing.B) {
	for _, schemas := range []int{10, 1000} {
		b.Run(fmt.Sprintf("among %d schemas", schemas), func(b *testing.B) {
			r := settled(b, schemas)
			for b.Loop() {
				r.diff()
			}
		})
	}
}

package diff

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// repository asks git, with commands that write nothing and with every setting off by which a
// repository could have git start another program.
type repository struct {
	top      string
	settings []string
}

func (r *repository) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", slices.Concat([]string{"-c", "core.fsmonitor="}, r.settings, args)...)
	cmd.Dir = r.top
	// A partial clone would fetch what it lacks, through whatever program its config names.
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0", "FLOWVET_EMPTY=")
	return cmd
}

// errNothingFound is git's failure without a word.
var errNothingFound = errors.New("git found nothing")

func (r *repository) run(args ...string) (string, error) {
	cmd := r.command(args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("diff needs git, which is not on the PATH")
	case cmd.ProcessState.ExitCode() == 1, args[0] == "rev-parse" && stderr.Len() == 0: // 128, past a reflog's end
		err = errNothingFound
	}
	return "", fmt.Errorf("git %s failed (%w): %s", args[0], err, strings.TrimSpace(stderr.String()))
}

func (r *repository) list(args ...string) ([]string, error) {
	out, err := r.run(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

func (r *repository) absolute(name string) string {
	return filepath.Join(r.top, filepath.FromSlash(name))
}

// commit resolves a revision.
func (r *repository) commit(ref string) (string, error) {
	peeled := ref + "^{commit}"
	if strings.HasPrefix(ref, ":/") { // a search, whose text runs to the end
		peeled = ref
	}
	out, err := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", peeled)
	if id := strings.TrimSpace(out); err == nil && !strings.HasPrefix(id, "^") {
		return id, nil
	} else if err != nil && !errors.Is(err, errNothingFound) {
		return "", err
	}
	if base, _, isRange := strings.Cut(ref, ".."); isRange && isPlainRef.MatchString(base) {
		return "", fmt.Errorf("%s is a range, and diff compares one revision with the working tree; for a branch's own changes, give it \"$(git merge-base %s HEAD)\"", source.Quote(ref), base)
	}
	if shallow, _ := r.run("rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("this clone is shallow, and has no revision %s; fetch it with: %s", source.Quote(ref), r.fetchCommand(ref))
	}
	return "", fmt.Errorf("git knows no revision %s; expected a branch, a tag or a commit, before any path", source.Quote(ref))
}

// isPlainRef matches a name that a shell and git's options leave alone.
var isPlainRef = regexp.MustCompile(`^\w[\w./-]*$`)

func (r *repository) fetchCommand(ref string) string {
	name, depth := ref, "--depth=1"
	if at := strings.IndexAny(ref, "~^"); at >= 0 {
		name, depth = ref[:at], "--unshallow"
	}
	listed, _ := r.run("remote") // without any, origin is the likeliest
	remotes, remote := strings.Fields(listed), "origin"
	if len(remotes) > 0 && !slices.Contains(remotes, remote) && isPlainRef.MatchString(remotes[0]) {
		remote = remotes[0]
	}
	prefix, branch, _ := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
	_, missing := r.run("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	const shortestID, wholeID = 7, 40
	isID := len(name) >= shortestID && strings.Trim(name, "0123456789abcdef") == ""
	switch {
	case missing == nil || !isPlainRef.MatchString(name) || isID && len(name) < wholeID:
		return "git fetch --unshallow " + remote
	case isID:
		return fmt.Sprintf("git fetch %s %s %s", depth, remote, name)
	case branch != "" && slices.Contains(remotes, prefix):
		return fmt.Sprintf("git fetch %s %s %s:refs/remotes/%[2]s/%[3]s", depth, prefix, branch)
	}
	return fmt.Sprintf("git fetch %s %s %s:%[3]s (for a tag: git fetch %[1]s %[2]s tag %[3]s)", depth, remote, name)
}

// disableFilters turns off each filter, which git would run on a file that is as new as the index.
func (r *repository) disableFilters() error {
	keys, err := r.list("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process|required)$`)
	if err != nil && !errors.Is(err, errNothingFound) {
		return err
	}
	for _, key := range keys {
		if strings.Contains(key, "=") { // at which -c would cut it
			r.settings = append(r.settings, "--config-env="+key+"=FLOWVET_EMPTY")
		} else {
			r.settings = append(r.settings, "-c", key+"=")
		}
	}
	return nil
}

// entry is a path that may differ between a commit and the working tree.
type entry struct {
	path        string
	blob        string // in the commit, or empty
	isLink      bool   // on either side
	isSubmodule bool
}

// differing goes by the sizes and times in git's index, so it reads no file that is unchanged.
func (r *repository) differing(commit string) ([]entry, error) {
	if err := r.disableFilters(); err != nil {
		return nil, err
	}
	fields, err := r.list("diff-index", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", commit, "--")
	if err != nil {
		return nil, err
	}
	const link, submodule = "120000", "160000"
	var entries []entry
	listed := map[string]bool{}
	for pair := range slices.Chunk(fields, 2) {
		words := strings.Fields(strings.TrimPrefix(pair[0], ":")) // both modes, both ids, and a letter
		if len(pair) < 2 || len(words) < 3 {
			return nil, fmt.Errorf("git diff-index gave the unexpected line %s", source.Quote(pair[0]))
		}
		e := entry{path: r.absolute(pair[1]), isLink: slices.Contains(words[:2], link), isSubmodule: slices.Contains(words[:2], submodule)}
		if strings.Trim(words[2], "0") != "" {
			e.blob = words[2]
		}
		if !listed[pair[1]] {
			entries = append(entries, e)
		}
		listed[pair[1]] = true
	}
	untracked, err := r.list("ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules/")
	for _, name := range untracked {
		if !listed[name] {
			entries = append(entries, entry{path: r.absolute(name)})
		}
	}
	return entries, err
}

// pathsIn lists the files of a commit.
func (r *repository) pathsIn(commit string) ([]string, error) {
	names, err := r.list("ls-tree", "-r", "-z", "--name-only", commit)
	for i, name := range names {
		names[i] = r.absolute(name)
	}
	return names, err
}

// blobs reads objects as they are stored, each up to one byte past the size limit. One that git lacks is left out.
func (r *repository) blobs(ids []string) (map[string]string, error) {
	texts := map[string]string{}
	if len(ids) == 0 {
		return texts, nil
	}
	cmd := r.command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// Git may stop at an object that a partial clone lacks. The caller names each file that has no text.
	defer cmd.Wait() //nolint:errcheck // see above
	out := bufio.NewReader(pipe)
	for {
		header, err := out.ReadString('\n')
		if err != nil {
			return texts, nil
		}
		words := strings.Fields(header) // an id, and either "missing" or a type and a size
		if len(words) < 3 {
			continue
		}
		size, _ := strconv.ParseInt(words[2], 10, 64)
		text := make([]byte, min(size, source.MaxFileSize+1))
		if _, err := io.ReadFull(out, text); err == nil {
			texts[words[0]] = string(text)
		}
		_, _ = io.CopyN(io.Discard, out, size+1-int64(len(text))) // the next header meets the same error
	}
}

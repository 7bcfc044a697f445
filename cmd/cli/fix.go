package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

// changes gives what --fix would change, and names the links that it leaves alone.
func (a *app) changes(o lint.Options, result *lint.Result) ([]fix.Change, error) {
	changes, err := fix.All(o, result.Findings)
	return a.withoutLinks(o, changes), err
}

func (a *app) withoutLinks(o lint.Options, changes []fix.Change) []fix.Change {
	return slices.DeleteFunc(changes, func(change fix.Change) bool {
		_, isStdin := o.Overlay[change.Path]
		info, err := os.Lstat(change.Path)
		isLink := !isStdin && err == nil && info.Mode()&os.ModeSymlink != 0
		if isLink {
			a.warn(change.Path + " was not fixed: it is a symbolic link, which flowvet does not write through")
		}
		return isLink
	})
}

// applyFixes is check --fix. It returns what is left to report.
func (a *app) applyFixes(o lint.Options, result *lint.Result, fromStdin bool) (*lint.Result, error) {
	changes, failed := a.changes(o, result)
	if !fromStdin {
		for _, folder := range result.Folders() {
			atomicfile.RemoveLeftovers(folder)
		}
	}
	if fromStdin {
		for _, change := range changes {
			o.Overlay[change.Path] = change.After
		}
		fmt.Fprint(a.stdout, o.Overlay[o.Paths[0]])
		a.stdout = a.stderr // standard output is the file now
	} else if len(changes) > 0 {
		// A signal must not end the process between the staging of a file and its renaming.
		signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signals = append(signals, syscall.SIGHUP)
		}
		ctx, stop := signal.NotifyContext(context.Background(), signals...)
		failed = errors.Join(failed, a.writeChanges(ctx, changes))
		if ctx.Err() != nil {
			// More signals are ignored until the exit: npm passes on a Ctrl-C that the terminal has sent too.
			a.warn("interrupted; each file is either fixed or as it was")
			return nil, exitStatus(exitInterrupted)
		}
		stop()
	}
	if len(changes) > 0 {
		var err error
		result, err = lint.Run(o)
		if err != nil {
			return nil, err
		}
	}
	if failed != nil {
		result.Errors = append(result.Errors, failed)
	}
	return result, nil
}

func (a *app) writeChanges(ctx context.Context, changes []fix.Change) (failed error) {
	fixes, files, schemas := 0, 0, false
	resolver := catalog.NewResolver(nil)
	for _, change := range changes {
		if ctx.Err() != nil {
			break
		}
		if err := change.Write(); err != nil {
			failed = errors.Join(failed, err)
		} else {
			place, _ := resolver.Parse(change.Path)
			fixes += change.Fixes
			files++
			schemas = schemas || place.Kind == catalog.Schema
		}
	}
	if files > 0 {
		fmt.Fprintf(a.stderr, "Applied %s in %s.\n", report.Count(fixes, "fix"), report.Count(files, "file"))
	}
	if schemas {
		fmt.Fprintln(a.stderr, "A fixed schema has a new hash, so its grading status is pending until it is graded again.")
	}
	return failed
}

// showDiff is check --diff. It exits with 1 if --fix would change something.
func (a *app) showDiff(o lint.Options, result *lint.Result) error {
	changes, err := a.changes(o, result)
	flags := "--fix"
	if o.UnsafeFixes {
		flags += " --unsafe"
	}
	return a.printDiff(flags, changes, nil, errors.Join(append(result.Errors, err)...))
}

// printDiff redacts the given keys, which may stand in a line of the file.
func (a *app) printDiff(flags string, changes []fix.Change, keys map[string]string, failed error) error {
	for _, change := range changes {
		name := a.shown(change.Path)
		diff := udiff.Unified("a/"+name, "b/"+name, change.Before, change.After)
		safe := report.SafeLines(live.HideKeysIn(diff, keys))
		fmt.Fprint(a.stdout, safe)
		if safe != diff {
			a.warn("the diff of " + name + " has escaped characters or a masked token, so it will not apply as a patch")
		}
	}
	if failed != nil || len(changes) == 0 {
		return failed
	}
	fmt.Fprintf(a.stderr, "%s would change %s.\n", flags, report.Count(len(changes), "file"))
	return exitStatus(exitFindings)
}

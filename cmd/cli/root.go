// Package cli is the flowvet command: flags and wiring, one file a command.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules"
)

// The exit codes.
const (
	exitOK        = 0
	exitFindings  = 1 // or a grading that the gate or a threshold stopped
	exitUsage     = 2 // or config, I/O, or a rule that failed
	exitEvaluator = 3 // or a runner that failed
)

// exitStatus ends a command with a code, after it has said why itself.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// app is what every command shares.
type app struct {
	checks         []*rules.Check
	dir            string // the working folder
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Main runs the command line with flowvet's own checks and any extra ones, and returns the exit code.
// It first warns of each extra check or rule that lacks what it needs to report anything.
func Main(extra ...*rules.Check) int {
	a := &app{checks: append(checks.All(), extra...), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	for _, omission := range lint.Omissions(extra) {
		a.warn(omission)
	}
	// A write to a closed pipe then fails like any other, and does not kill the process.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)
	return a.run(os.Args[1:])
}

func (a *app) run(args []string) int {
	output := &watchedWriter{to: a.stdout}
	if !isTerminal(a.stdout) { // a terminal stays a file, by which commands know it
		a.stdout = output
	}
	var err error
	if a.dir, err = os.Getwd(); err == nil {
		root := a.rootCommand()
		root.SetArgs(a.guardFileNames(args))
		err = root.Execute()
	}
	return a.conclude(err, output.failure())
}

// conclude says what went wrong, and gives the exit code. Lost output outranks what the command found.
func (a *app) conclude(err, outputErr error) int {
	status, hasSaidWhy := errors.AsType[exitStatus](err)
	if err != nil && !hasSaidWhy && !errors.Is(err, outputErr) {
		a.warn(err.Error())
	}
	if outputErr != nil && !errors.Is(outputErr, syscall.EPIPE) { // a reader such as head has had enough
		a.warn("cannot write to standard output: " + paths.Cause(outputErr).Error())
	}
	switch {
	case outputErr != nil:
		return exitUsage
	case hasSaidWhy:
		return int(status)
	case err != nil:
		return exitUsage
	}
	return exitOK
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "flowvet",
		Short: "Lint FlowMCP catalogs and grade their selections",
		Long: `flowvet lints FlowMCP catalogs and grades their selections.

Two commands run a catalog's code and call its hosts: test, and grade when given --live or --runner.
All others only read it.

Start with "flowvet check" in a catalog: a folder with schemas in providers/. "flowvet status" says what
is graded and what to run next. Grading keeps its data in a folder of its own, the island (grading-data/).`,
		Version:       versionString(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("flowvet {{.Version}}\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	cobra.EnableCommandSorting = false
	addGroup(root, "Write and check:", a.newCommand(), a.checkCommand(), a.diffCommand(), a.testCommand(), a.explainCommand(), a.rulesCommand())
	addGroup(root, "Grade:", a.statusCommand(), a.reviewCommand(), a.gradeCommand(), a.exportCommand())
	addGroup(root, "Advanced (grade imports, locks and indexes by itself):", a.importCommand(), a.lockCommand(), a.indexCommand(), a.skillsCommand())
	root.AddCommand(a.lspCommand(), a.versionCommand())
	return root
}

// addGroup adds commands that --help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// guardFileNames keeps an existing file such as --pnlRoutes.mjs from being read as a flag. Neither a
// shell's *.mjs nor pre-commit puts a "--" before the names that it passes.
func (a *app) guardFileNames(args []string) []string {
	guarded := slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") && strings.Contains(arg, ".") {
			if _, err := os.Lstat(a.absolute(arg)); err == nil {
				guarded[i] = "./" + arg
			}
		}
	}
	return guarded
}

// warn writes an error or a remark to standard error, with paths from the working folder.
func (a *app) warn(message string) {
	if len(a.dir) > 1 {
		message = strings.ReplaceAll(" "+message, " "+a.dir+string(filepath.Separator), " ")[1:]
		message = strings.ReplaceAll(message, "\n"+a.dir+string(filepath.Separator), "\n")
	}
	fmt.Fprintln(a.stderr, "flowvet: "+report.SafeLines(strings.TrimSpace(message)))
}

// absolute resolves a path from a flag or an argument. An empty one stays empty.
func (a *app) absolute(path string) string {
	if path == "" {
		return ""
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.dir, path)
}

// paths resolves a command's PATH arguments, of which the default is the working folder.
func (a *app) paths(args []string) []string {
	if len(args) == 0 {
		return []string{a.dir}
	}
	resolved := make([]string, len(args))
	for i, arg := range args {
		resolved[i] = cmp.Or(a.absolute(arg), a.dir) // an unset shell variable gives an empty one
	}
	return resolved
}

// shown gives an absolute path as output shows it.
func (a *app) shown(path string) string { return report.Safe(report.Relative(a.dir, path)) }

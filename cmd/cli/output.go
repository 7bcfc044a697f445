package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
)

// outputFlags are the flags of every command that reports findings.
type outputFlags struct {
	format, failOn *choice
	file           string
	statistics     bool
	all, quiet     bool
	command        *cobra.Command
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	o := &outputFlags{command: cmd, format: newChoice("text", report.Formats...), failOn: newChoice("error", "error", "warning", "info", "never")}
	o.format.addTo(cmd, "format", "output format")
	o.failOn.addTo(cmd, "fail-on", "the lowest severity that gives exit code 1")
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the report to `FILE`")
	cmd.Flags().BoolVar(&o.statistics, "statistics", false, "count the findings of each rule, instead of listing them")
	cmd.Flags().BoolVar(&o.all, "all", false, "in text, list every finding however many there are")
	cmd.Flags().BoolVarP(&o.quiet, "quiet", "q", false, "report errors only")
	o.prepareFileFirst()
	return o
}

// isScreen reports whether the report is text on standard output, where other lines may stand beside it.
func (o *outputFlags) isScreen() bool { return o.format.value == "text" && o.file == "" }

// fails reports whether the findings reach --fail-on.
func (o *outputFlags) fails(findings []rules.Finding) bool {
	limit, canFail := config.ParseSeverity(o.failOn.value)
	return canFail && lint.Worst(findings) >= limit
}

// summaryWriter takes what a command says beside its findings, such as the plan of a dry run.
func (a *app) summaryWriter(o *outputFlags) io.Writer {
	if o.isScreen() {
		return a.stdout
	}
	return a.stderr
}

// report writes findings, and returns the exit status that they call for.
func (a *app) report(o *outputFlags, r *report.Report) error {
	r.Dir = a.dir
	r.Version = versionString()
	r.Notes = a.stderr
	r.All = r.All || o.all || o.file != ""
	r.AllCommand = o.commandWithAll()
	r.FailOn, _ = config.ParseSeverity(o.failOn.value)
	fails := o.fails(r.Findings)
	if o.quiet {
		r.ErrorsOnly = true
		r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f rules.Finding) bool { return f.Severity != rules.Error })
	}
	r.Color = o.file == "" && wantsColor(a.stdout)
	if o.file == "" {
		if err := a.render(a.stdout, o, r); err != nil {
			return err
		}
	} else {
		var rendered bytes.Buffer
		if err := a.render(&rendered, o, r); err != nil {
			return err
		}
		if err := writeReportFile(a.absolute(o.file), rendered.Bytes()); err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
		fmt.Fprintf(a.stderr, "%s Wrote %s.\n", r.Summary(), a.shown(a.absolute(o.file)))
	}
	if len(r.Errors) > 0 {
		return errors.Join(r.Errors...)
	}
	if !fails {
		return nil
	}
	if len(r.Findings) == 0 {
		a.warn("the findings that --quiet hides fail under --fail-on " + o.failOn.value)
	}
	return exitStatus(exitFindings)
}

// commandWithAll gives the command that was typed, with --all and without the flags that redo work.
// It is empty if it is too long to read, as when a hook names many files.
func (o *outputFlags) commandWithAll() string {
	if o.command == nil {
		return ""
	}
	words := append(strings.Fields(o.command.CommandPath()), "--all")
	o.command.Flags().Visit(func(flag *pflag.Flag) {
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case flag.Name == "all", flag.Name == "fix", flag.Name == "unsafe", flag.Name == "force":
		case isList:
			for _, value := range list.GetSlice() {
				words = append(words, "--"+flag.Name, value)
			}
		case flag.Value.Type() != "bool":
			words = append(words, "--"+flag.Name, flag.Value.String())
		case flag.Value.String() == "true":
			words = append(words, "--"+flag.Name)
		}
	})
	if o.command.ArgsLenAtDash() >= 0 {
		words = append(words, "--")
	}
	const maxLength = 500
	if command := workbench.ShellWords(append(words, o.command.Flags().Args()...)...); len(command) <= maxLength {
		return command
	}
	return ""
}

// reportOf starts the report of a run.
func reportOf(result *lint.Result) *report.Report {
	return &report.Report{
		Findings: result.Findings, Files: result.Files, Suppressed: result.Suppressed, Errors: result.Errors,
		Baselined: result.Baselined, BaselineSizes: result.BaselineSizes, LeftOut: leftOut(result),
	}
}

// render keeps the statistics out of a format that programs read.
func (a *app) render(w io.Writer, o *outputFlags, r *report.Report) error {
	if o.statistics && (o.format.value == "text" || o.format.value == "short") {
		r.WriteStatistics(w)
		return nil
	}
	if o.statistics {
		r.WriteStatistics(a.stderr)
	}
	return r.Write(w, o.format.value)
}

func wantsColor(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

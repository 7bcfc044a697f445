package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// outputFlags are the flags of every command that reports findings.
type outputFlags struct {
	format, failOn *choice
	file           string
	statistics     bool
	all            bool
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	o := &outputFlags{format: newChoice("text", report.Formats...), failOn: newChoice("error", "error", "warning", "info", "never")}
	o.format.addTo(cmd, "format", "output format")
	o.failOn.addTo(cmd, "fail-on", "the lowest severity that gives exit code 1")
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the report to `FILE`")
	cmd.Flags().BoolVar(&o.statistics, "statistics", false, "count the findings of each rule, instead of listing them")
	cmd.Flags().BoolVar(&o.all, "all", false, "in text, show every warning however many there are")
	return o
}

// report writes findings, and returns the exit status that they call for.
func (a *app) report(o *outputFlags, r *report.Report) error {
	r.Dir = a.dir
	r.Version = versionString()
	r.Notes = a.stderr
	r.All = r.All || o.all || o.file != ""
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
		// Not a rename: the file may be a device or a pipe.
		if err := os.WriteFile(a.absolute(o.file), rendered.Bytes(), 0o666); err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
		fmt.Fprintf(a.stderr, "%s Wrote %s.\n", r.Summary(), a.shown(a.absolute(o.file)))
	}
	if len(r.Errors) > 0 {
		return errors.Join(r.Errors...)
	}
	if limit, ok := config.ParseSeverity(o.failOn.value); ok && lint.Worst(r.Findings) >= limit {
		return exitStatus(exitFindings)
	}
	return nil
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
	file, isFile := w.(*os.File)
	return isFile && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

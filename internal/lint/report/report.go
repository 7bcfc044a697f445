// Package report writes findings in each output format.
package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// Formats are the values of --format.
var Formats = []string{"text", "short", "json", "sarif", "github", "markdown", "junit", "gitlab"}

// NeedsAnchors reports whether a format has fingerprints, which are made from the findings' anchors.
func NeedsAnchors(format string) bool { return format == "sarif" || format == "gitlab" }

// Report is a run's findings, and what is needed to show them.
type Report struct {
	Findings                     []rules.Finding // sorted
	Files, Suppressed, Baselined int
	Errors                       []error // of checks that failed
	LeftOut                      []LeftOut
	BaselineSizes                []int // how many findings each baseline of the run holds
	ErrorsOnly                   bool  // the other findings were taken out

	// Groups gives the rows of the Markdown overview. Without it, the page is one table of findings.
	Groups func() []Group
	// Appendix, if set, writes what follows the findings in text and markdown.
	Appendix func(w io.Writer, format string)

	Dir        string         // the working directory, which paths are relative to
	Version    string         // flowvet's
	Color      bool           // text only
	All        bool           // text only: list every finding, however many
	AllCommand string         // text only: the command that does so, if it is worth showing
	FailOn     rules.Severity // junit only: the lowest severity that is a failure; Off stands for Error
	Notes      io.Writer      // for remarks that the format has no place for; may be nil
}

// Write writes the report in one of [Formats].
func (r *Report) Write(to io.Writer, format string) error {
	w := bufio.NewWriterSize(to, 64<<10)
	var err error
	switch format {
	case "text":
		r.text(w)
	case "short":
		r.short(w)
		r.noteLeftOut()
	case "github":
		r.github(w)
	case "markdown":
		r.markdown(w)
	case "json":
		err = r.json(w)
	case "sarif":
		err = r.sarif(w)
		r.noteLeftOut()
	case "junit":
		err = r.junit(w)
	case "gitlab":
		err = r.gitlab(w)
		r.noteLeftOut()
	default:
		err = fmt.Errorf("unknown format %q; expected %s", format, strings.Join(Formats, ", "))
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

// Relative gives a path as it is shown: from a folder, with slashes.
func Relative(dir, path string) string {
	if below, ok := strings.CutPrefix(path, dir+string(filepath.Separator)); ok {
		path = below
	} else if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// place is file:line:col, safe to start a line with.
func (r *Report) place(at rules.Location) string {
	return Safe(Relative(r.Dir, at.Path)) + ":" + strconv.Itoa(at.Start.Line) + ":" + strconv.Itoa(at.Start.Column)
}

func (r *Report) short(w io.Writer) {
	for i := range r.Findings {
		f := &r.Findings[i]
		fmt.Fprintf(w, "%s: %s %s %s\n", r.place(f.Location), f.Severity, f.Rule.Code, Safe(f.Message))
	}
}

// Count writes a number with its noun, as in "1 file" and "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

type tally struct {
	bySeverity    [rules.Error + 1]int
	fixable       int
	unsafeFixable int // findings whose only fixes are unsafe
}

var severityNouns = [...]string{rules.Info: "note", rules.Warning: "warning", rules.Error: "error"}

// String is as in "1 error, 2 notes", or empty.
func (t tally) String() string {
	var counts []string
	for severity, n := range slices.Backward(t.bySeverity[:]) {
		if n > 0 {
			counts = append(counts, Count(n, severityNouns[severity]))
		}
	}
	return strings.Join(counts, ", ")
}

func (r *Report) tally() (t tally) {
	for i := range r.Findings {
		t.bySeverity[r.Findings[i].Severity]++
		if len(r.Findings[i].Fixes) > 0 {
			t.fixable++
		} else if len(r.Findings[i].UnsafeFixes) > 0 {
			t.unsafeFixable++
		}
	}
	return t
}

// Summary is one sentence on what was found, in how many files.
func (r *Report) Summary() string {
	t := r.tally()
	found := t.String()
	if found == "" && r.ErrorsOnly {
		found = "No errors"
	} else if found == "" {
		found = "No findings"
	}
	var hidden []string
	if r.Suppressed > 0 {
		hidden = append(hidden, strconv.Itoa(r.Suppressed)+" suppressed")
	}
	if r.Baselined > 0 {
		hidden = append(hidden, strconv.Itoa(r.Baselined)+" in the baseline")
	}
	summary := found + " in " + Count(r.Files, "file")
	if len(hidden) > 0 {
		summary += " (" + strings.Join(hidden, ", ") + ")"
	}
	summary += r.baselineSize()
	if count := r.leftOutCount(); count != "" {
		summary += "; " + count + " left out"
	}
	return summary + t.fixes() + "."
}

// fixes is the end of the summary, which counts both kinds of fix.
func (t tally) fixes() string {
	switch {
	case t.fixable > 0 && t.unsafeFixable > 0:
		return fmt.Sprintf("; --fix can fix %d, and %d more with --unsafe", t.fixable, t.unsafeFixable)
	case t.fixable > 0:
		return fmt.Sprintf("; --fix can fix %d", t.fixable)
	case t.unsafeFixable > 0:
		return fmt.Sprintf("; --fix --unsafe can fix %d", t.unsafeFixable)
	}
	return ""
}

// baselineSize says what the baselines hold, unless the count of what they hid has said so.
func (r *Report) baselineSize() string {
	held := 0
	for _, size := range r.BaselineSizes {
		held += size
	}
	switch {
	case len(r.BaselineSizes) == 0, held > 0 && held == r.Baselined:
		return ""
	case len(r.BaselineSizes) == 1:
		return "; the baseline holds " + Count(held, "finding")
	}
	return "; the baselines hold " + Count(held, "finding")
}

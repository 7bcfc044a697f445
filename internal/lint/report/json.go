package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

type jsonPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Offset int `json:"offset"`
}

type jsonRange struct {
	Start jsonPosition `json:"start"`
	End   jsonPosition `json:"end"`
}

type jsonRelated struct {
	File string `json:"file"`
	jsonRange
	Message string `json:"message"`
}

type jsonEdit struct {
	jsonRange
	Text string `json:"text"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonFinding struct {
	Code     string `json:"code"`
	Name     string `json:"name"`
	Severity string `json:"severity"`
	File     string `json:"file"`
	jsonRange
	Message string        `json:"message"`
	Help    string        `json:"help"`
	URL     string        `json:"url,omitempty"`
	Related []jsonRelated `json:"related"`
	Fixes   []jsonFix     `json:"fixes"`
	// These have a key of their own, as a reader may apply whatever is in fixes.
	UnsafeFixes []jsonFix `json:"unsafeFixes,omitempty"`
}

type jsonSummary struct {
	Files         int `json:"files"`
	Errors        int `json:"errors"`
	Warnings      int `json:"warnings"`
	Infos         int `json:"infos"`
	Fixable       int `json:"fixable"`
	UnsafeFixable int `json:"unsafeFixable,omitempty"`
	Suppressed    int `json:"suppressed"`
	Baselined     int `json:"baselined"`
	LeftOut       int `json:"leftOut,omitempty"`
}

type jsonLeftOut struct {
	Path    string `json:"path"`
	Files   int    `json:"files"`
	Schemas int    `json:"schemas"`
}

func rangeOf(start, end source.Position) jsonRange {
	return jsonRange{jsonPosition{start.Line, start.Column, start.Offset}, jsonPosition{end.Line, end.Column, end.Offset}}
}

func (r *Report) json(w io.Writer) error {
	t := r.tally()
	document := struct {
		Version  int           `json:"version"`
		Findings []jsonFinding `json:"findings"`
		Summary  jsonSummary   `json:"summary"`
		Failures []string      `json:"failures"`
		LeftOut  []jsonLeftOut `json:"leftOut,omitempty"`
	}{
		Version: 1, Findings: make([]jsonFinding, len(r.Findings)), Failures: []string{},
		Summary: jsonSummary{
			Files: r.Files, Errors: t.bySeverity[rules.Error], Warnings: t.bySeverity[rules.Warning], Infos: t.bySeverity[rules.Info],
			Fixable: t.fixable, UnsafeFixable: t.unsafeFixable, Suppressed: r.Suppressed, Baselined: r.Baselined,
		},
	}
	for i := range r.Findings {
		document.Findings[i] = r.jsonFinding(&r.Findings[i])
	}
	for _, group := range r.LeftOut {
		document.Summary.LeftOut += group.Files
		document.LeftOut = append(document.LeftOut, jsonLeftOut{Relative(r.Dir, group.Path), group.Files, group.Schemas})
	}
	for _, err := range r.Errors {
		document.Failures = append(document.Failures, err.Error())
	}
	return WriteJSON(w, document)
}

func (r *Report) jsonFinding(f *rules.Finding) jsonFinding {
	out := jsonFinding{
		Code: f.Rule.Code, Name: f.Rule.Name, Severity: f.Severity.String(), File: Relative(r.Dir, f.Path),
		jsonRange: rangeOf(f.Start, f.End), Message: f.Message, Help: f.Rule.Help, URL: f.Rule.Spec,
		Related: []jsonRelated{}, Fixes: jsonFixes(f.Fixes), UnsafeFixes: jsonFixes(f.UnsafeFixes),
	}
	for _, related := range f.Related {
		out.Related = append(out.Related, jsonRelated{Relative(r.Dir, related.Path), rangeOf(related.Start, related.End), related.Message})
	}
	return out
}

func jsonFixes(fixes []rules.Fix) []jsonFix {
	out := []jsonFix{}
	for _, fix := range fixes {
		edits := make([]jsonEdit, len(fix.Edits))
		for i, edit := range fix.Edits {
			edits[i] = jsonEdit{rangeOf(edit.Start, edit.End), edit.Text}
		}
		out = append(out, jsonFix{fix.Title, edits})
	}
	return out
}

// WriteJSON writes indented JSON that is as harmless in a log as [Safe] text, and decodes unchanged.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(safeJSONWriter{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// safeJSONWriter relies on the encoder writing each value in one call.
type safeJSONWriter struct{ io.Writer }

func (w safeJSONWriter) Write(encoded []byte) (int, error) {
	masked := strings.ReplaceAll(secret.Mask(string(encoded)), "##[", `##\u005b`)
	_, err := io.WriteString(w.Writer, EscapeJSON(masked))
	return len(encoded), err
}

// EscapeJSON writes the characters that [Safe] spells out as escapes, in JSON that has no tab or CR between its tokens.
func EscapeJSON(encoded string) string {
	var escaped strings.Builder
	for {
		at := strings.IndexFunc(encoded, func(r rune) bool { return r != '\n' && isUnsafe(r) })
		if at < 0 {
			return escaped.String() + encoded
		}
		r, size := utf8.DecodeRuneInString(encoded[at:])
		escaped.WriteString(encoded[:at])
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		encoded = encoded[at+size:]
	}
}

// Package baseline records known findings, so that only new ones are reported.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

const formatVersion = 1

// key identifies a finding with no line number and no message, as both change.
type key struct {
	File   string `json:"file"` // relative to the baseline, with slashes
	Code   string `json:"code"`
	Anchor string `json:"anchor"`
	Text   string `json:"text"` // what the finding marks
}

type entry struct {
	key
	Count int `json:"count"`
}

// Baseline is a file of known findings.
type Baseline struct {
	path   string
	text   string
	counts map[key]int
	spans  map[key]source.Span
	unread map[string]bool // the files that were claimed not to parse
}

// Scope reports whether a run looked for findings of a code in a file, which may no longer exist.
type Scope func(path, code string) bool

// Load reads the baseline at an absolute path.
func Load(path string) (*Baseline, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the baseline %s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline (--write-baseline makes one): %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var file struct {
		Version  int               `json:"flowvetBaseline"`
		Findings []json.RawMessage `json:"findings"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, malformed(path, data, err)
	}
	if file.Version == 0 {
		return nil, fmt.Errorf("%s is not a baseline: it has no flowvetBaseline key", path)
	} else if file.Version != formatVersion {
		return nil, fmt.Errorf("the baseline %s has format %d, which needs a newer flowvet", path, file.Version)
	}
	b := &Baseline{path: path, text: string(data), counts: map[key]int{}, spans: map[key]source.Span{}, unread: map[string]bool{}}
	at := 0
	for i, raw := range file.Findings {
		e := entry{Count: 1}
		if err := json.Unmarshal(raw, &e); err != nil || e.File == "" || e.Code == "" || e.Count < 1 {
			return nil, fmt.Errorf("finding %d of the baseline %s is malformed; expected a file, a code and a count", i+1, path)
		}
		start := at + bytes.Index(data[at:], raw)
		at = start + len(raw)
		e.Anchor, e.Text = secret.Mask(e.Anchor), secret.Mask(e.Text) // as in findings; an earlier release wrote tokens out
		b.counts[e.key] += e.Count
		b.spans[e.key] = source.Span{Start: start, End: at}
	}
	return b, nil
}

// malformed says why a file cannot be decoded, without the Go types that the decoder's error names.
func malformed(path string, data []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fmt.Errorf("%s is not a baseline: expected an object with a flowvetBaseline number and a list of findings", path)
	}
	lines := source.NewLines(string(data))
	line := lines.Position(max(int(syntax.Offset)-1, 0)).Line
	if bytes.HasPrefix(data[lines.Line(line).Start:], []byte("<<<<<<<")) {
		return fmt.Errorf("%s:%d: the baseline has a merge conflict marker; resolve the conflict, and remove the markers", path, line)
	}
	return fmt.Errorf("%s is not a baseline: line %d: %w", path, line, err)
}

// hidesOthers reports whether a code says that its file was not read. The file's other findings are
// then unknown, which does not mean that they are fixed.
func hidesOthers(code string) bool { return code == "SRC001" || code == "SRC004" }

// Size is the number of findings that no one has claimed yet.
func (b *Baseline) Size() (n int) {
	for _, count := range b.counts {
		n += count
	}
	return n
}

func (b *Baseline) keyOf(f *rules.Finding) key {
	file, err := filepath.Rel(filepath.Dir(b.path), f.Path)
	if err != nil {
		file = f.Path
	}
	// The replacements keep the key the same through JSON, and through a change of quote style.
	valid := func(s string) string { return string([]rune(s)) }
	text := strings.Trim(strings.TrimSpace(f.Excerpt.Marked), "'\"`")
	return key{File: valid(filepath.ToSlash(file)), Code: f.Rule.Code, Anchor: valid(f.Anchor), Text: valid(text)}
}

func (b *Baseline) inScope(k key, scope Scope) bool {
	path := filepath.FromSlash(k.File)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(b.path), path)
	}
	return scope(path, k.Code)
}

// Claim reports whether a finding is a known one. Each entry covers as many as it counts.
func (b *Baseline) Claim(f *rules.Finding) bool {
	k := b.keyOf(f)
	if hidesOthers(k.Code) {
		b.unread[k.File] = true
	}
	anchors := []string{k.Anchor}
	if below, ok := strings.CutPrefix(k.Anchor, "main.tools."); ok {
		anchors = append(anchors, "main.routes."+below) // as it was before the fix of VAL018
	}
	claim := func(code string) bool {
		for _, anchor := range anchors {
			if k := (key{k.File, code, anchor, k.Text}); b.counts[k] > 0 {
				b.counts[k]--
				return true
			}
		}
		return false
	}
	return claim(f.Rule.Code) || slices.ContainsFunc(f.Rule.Formerly, claim)
}

// Unclaimed reports, after all claims, the entries in scope that are no longer needed.
func (b *Baseline) Unclaimed(scope Scope) []rules.Finding {
	var findings []rules.Finding
	in := rules.NewLocator(b.path, b.text)
	for k, left := range b.counts {
		if left > 0 && !b.unread[k.File] && b.inScope(k, scope) {
			message := fmt.Sprintf("%s no longer has this %s finding", source.Quote(k.File), k.Code)
			findings = append(findings, in.Finding(Stale, b.spans[k], message))
		}
	}
	return findings
}

// Write records findings at an absolute path. It keeps an existing baseline's entries that are out
// of scope or in a file that does not parse, and refuses to replace a file that is not a baseline.
func Write(path string, findings []rules.Finding, scope Scope) error {
	b, err := Load(path)
	if info, statErr := os.Stat(path); errors.Is(statErr, fs.ErrNotExist) || statErr == nil && info.Size() == 0 {
		b = &Baseline{path: path, counts: map[key]int{}}
	} else if err != nil {
		return fmt.Errorf("%w; it was left as it is", err)
	}
	found, unread := map[key]int{}, map[string]bool{}
	for i := range findings {
		k := b.keyOf(&findings[i])
		found[k]++
		unread[k.File] = unread[k.File] || hidesOthers(k.Code)
	}
	maps.DeleteFunc(b.counts, func(k key, _ int) bool { return b.inScope(k, scope) && (!unread[k.File] || hidesOthers(k.Code)) })
	maps.Copy(b.counts, found)
	keys := slices.SortedFunc(maps.Keys(b.counts), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.Text, b.Text))
	})
	// One finding a line keeps diffs and merges small.
	out := fmt.Appendf(nil, "{\n  \"flowvetBaseline\": %d,\n  \"findings\": [", formatVersion)
	for i, k := range keys {
		line, err := json.Marshal(entry{k, b.counts[k]})
		if err != nil {
			return err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, "\n    "...), report.EscapeJSON(string(line))...)
	}
	return atomicfile.Replace(path, append(out, "\n  ]\n}\n"...))
}

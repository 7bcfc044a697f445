package grade

import (
	"maps"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// The kinds of remark, each the code of its rule.
const (
	family   = "JDG"
	Stopped  = "JDG001"
	Capped   = "JDG002"
	LowScore = "JDG003"
	Hint     = "JDG004"
	Unscored = "JDG005"
)

// Remark is one such thing. Its Message may quote a catalog, an API or an evaluator, and has yet to be
// made safe for a terminal.
type Remark struct {
	Code    string
	Message string
	Path    string // of the file that it concerns
	Part    string // a selection's About or skill, or a schema's tool; "" for the whole
	Field   string // a key, a member's id or a heading there
}

// Defused keeps the messages from passing for progress lines.
func Defused(remarks []Remark) []Remark {
	for i := range remarks {
		remarks[i].Message = evaluator.DefuseMarker(remarks[i].Message)
	}
	return remarks
}

// Report turns remarks into findings through the driver, so that the config and suppression comments
// apply. It reads their files and o.Paths. A remark with no path is left out.
func Report(o lint.Options, remarks []Remark, locate func(*rules.File, Remark) source.Span) (*lint.Result, error) {
	byPath := map[string][]Remark{}
	for _, path := range o.Paths {
		byPath[path] = nil
	}
	for _, remark := range remarks {
		if remark.Path != "" {
			byPath[remark.Path] = append(byPath[remark.Path], remark)
		}
	}
	if len(o.Select) == 0 {
		o.Select = []string{family}
	}
	o.Paths, o.NoBaseline = slices.Sorted(maps.Keys(byPath)), true
	o.Reporter = &lint.Reporter{Codes: []string{Stopped, Capped, LowScore, Hint, Unscored}, Report: func(pass *lint.Pass) {
		for _, remark := range byPath[pass.GivenPath] {
			pass.Reportf(remark.Code, locate(pass.File, remark), "%s", remark.Message)
		}
	}}
	return lint.Run(o)
}

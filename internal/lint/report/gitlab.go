package report

import (
	"io"
	"strconv"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

var gitlabSeverities = [...]string{rules.Info: "info", rules.Warning: "minor", rules.Error: "major"}

type gitlabIssue struct {
	Description string         `json:"description"`
	CheckName   string         `json:"check_name"`
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    gitlabLocation `json:"location"`
}

type gitlabLocation struct {
	Path  string      `json:"path"`
	Lines gitlabLines `json:"lines"`
}

type gitlabLines struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

// gitlab writes a Code Quality report. GitLab keeps one issue for each fingerprint, and compares
// branches by them, so each is unique and has no line number.
func (r *Report) gitlab(w io.Writer) error {
	paths, seen := r.repositoryPaths(), map[string]int{}
	issues := make([]gitlabIssue, len(r.Findings))
	for i := range r.Findings {
		f := &r.Findings[i]
		path := paths(f.Path)
		identity := identityOf(f, path)
		seen[identity]++
		issues[i] = gitlabIssue{
			Description: f.Rule.Code + " " + Safe(f.Message), CheckName: f.Rule.Code, Severity: gitlabSeverities[f.Severity],
			Fingerprint: source.HashBytes(identity + ":" + strconv.Itoa(seen[identity])),
			Location:    gitlabLocation{path, gitlabLines{f.Start.Line, f.End.Line}},
		}
	}
	return WriteJSON(w, issues)
}

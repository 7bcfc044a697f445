package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// GitHub rejects a run with more results, or a rule with a longer description.
const (
	maxResults           = 25_000
	maxDescriptionLength = 1024
)

var sarifLevels = [...]string{rules.Off: "none", rules.Info: "note", rules.Warning: "warning", rules.Error: "error"}

type sarifWriter struct {
	run       sarifRun
	paths     func(string) string
	ruleIndex map[*rules.Rule]int
	seen      map[string]int
}

// The log has no automationDetails: they would override the category that an upload is given.
func (r *Report) sarif(w io.Writer) error {
	s := sarifWriter{paths: r.repositoryPaths(), ruleIndex: map[*rules.Rule]int{}, seen: map[string]int{}}
	s.run = sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	s.run.Tool.Driver = sarifDriver{Name: "flowvet", Version: r.Version, Rules: []sarifRule{}}
	invocation := sarifInvocation{Successful: len(r.Errors) == 0}
	for _, err := range r.Errors {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifText{Text: plainMessage(err.Error())}})
	}
	findings := r.Findings
	if len(findings) > maxResults {
		findings = slices.Clone(findings)
		slices.SortStableFunc(findings, func(a, b rules.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		findings = findings[:maxResults]
		rules.Sort(findings)
		note := fmt.Sprintf("the SARIF holds the %d most severe of %d findings, as GitHub accepts no more", maxResults, len(r.Findings))
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText{Text: note}})
		if r.Notes != nil {
			fmt.Fprintln(r.Notes, "flowvet: "+note)
		}
	}
	s.run.Invocations = []sarifInvocation{invocation}
	for i := range findings {
		s.add(&findings[i])
	}
	return WriteJSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{s.run}})
}

// identityOf names a finding without its line or its message, as both change.
func identityOf(f *rules.Finding, path string) string {
	return source.HashBytes(strings.Join([]string{f.Rule.Code, path, f.Anchor, f.Excerpt.Marked}, "\x00"))
}

func (s *sarifWriter) add(f *rules.Finding) {
	if _, ok := s.ruleIndex[f.Rule]; !ok {
		s.ruleIndex[f.Rule] = len(s.ruleIndex)
		s.run.Tool.Driver.Rules = append(s.run.Tool.Driver.Rules, describeRule(f.Rule))
	}
	location := s.location(f.Location)
	// primaryLocationLineHash is left for GitHub's upload action to fill in.
	identity := identityOf(f, location.Physical.Artifact.URI)
	s.seen[identity]++
	result := sarifResult{
		RuleID: f.Rule.Code, RuleIndex: s.ruleIndex[f.Rule], Level: sarifLevels[f.Severity],
		Message: sarifText{Text: plainMessage(f.Message)}, Locations: []sarifLocation{location},
		Fingerprints: map[string]string{"flowvetFinding/v1": identity + ":" + strconv.Itoa(s.seen[identity])},
	}
	for i, related := range f.Related {
		location := s.location(related.Location)
		location.ID = i + 1
		location.Message = &sarifText{Text: plainMessage(related.Message)}
		result.Related = append(result.Related, location)
	}
	for _, fix := range f.Fixes {
		change := sarifChange{Artifact: location.Physical.Artifact}
		for _, edit := range fix.Edits {
			change.Replacements = append(change.Replacements, sarifReplacement{region(edit.Start, edit.End), sarifText{Text: edit.Text}})
		}
		result.Fixes = append(result.Fixes, sarifFix{sarifText{Text: plainMessage(fix.Title)}, []sarifChange{change}})
	}
	s.run.Results = append(s.run.Results, result)
}

// braces are doubled in every message string, where {0} would be a placeholder (SARIF 2.1.0, section 3.11.5).
// No document of GitHub's was found that makes an exception for code scanning, whose source is closed. Its CodeQL
// extension for VS Code does not undo the doubling (sarif-utils.ts, July 2026), but that shows only CodeQL's own logs.
var braces = strings.NewReplacer("{", "{{", "}", "}}")

// plainMessage keeps quoted text from reading as a placeholder, or as one of SARIF's embedded links, [text](target).
func plainMessage(text string) string {
	text = braces.Replace(text)
	if !strings.Contains(text, "](") {
		return text
	}
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
}

func (s *sarifWriter) location(at rules.Location) (l sarifLocation) {
	segments := strings.Split(s.paths(at.Path), "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A") // a colon could read as a scheme
	}
	l.Physical.Artifact.URI = strings.Join(segments, "/")
	l.Physical.Region = region(at.Start, at.End)
	return l
}

func region(start, end source.Position) sarifRegion {
	return sarifRegion{StartLine: start.Line, StartColumn: start.UTF16Column, EndLine: end.Line, EndColumn: end.UTF16Column}
}

func describeRule(rule *rules.Rule) sarifRule {
	summary := cmp.Or(rule.Summary, rule.Name, rule.Code)
	full := []rune(strings.TrimSpace(summary + " " + rule.Why))
	out := sarifRule{
		ID: rule.Code, Name: rule.Name, HelpURI: rule.Spec,
		ShortDescription: sarifText{Text: summary},
		FullDescription:  sarifText{Text: string(full[:min(len(full), maxDescriptionLength)])},
		Help:             sarifText{Text: cmp.Or(rule.Help, summary), Markdown: ruledocs.Markdown(rule)},
	}
	out.Configuration.Level = sarifLevels[rule.Severity]
	out.Properties.Tags = []string{"flowmcp"}
	if rule.Family() == "SEC" && rule.Severity == rules.Error {
		out.Properties.Tags = []string{"flowmcp", "security"}
		out.Properties.SecuritySeverity = "7.0"
	}
	return out
}

package live

import (
	"fmt"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

const notTested = "LIV011"

// omission is a part of a schema that is not tested.
type omission struct {
	part, reason string
	at           source.Span
	intended     bool // nothing is there to fix, so it is listed but is no finding
}

// Omissions describes each part of the schema that is not tested.
func (t *Trial) Omissions() []string {
	var texts []string
	for _, o := range t.omissions() {
		texts = append(texts, o.part+", as "+o.reason)
	}
	return texts
}

// IsOmission reports whether a finding is about something that was not tested.
func IsOmission(finding rules.Finding) bool { return finding.Rule.Code == notTested }

func (t *Trial) omissions() []omission {
	s := t.Schema
	if t.Skipped != "" {
		return []omission{{part: "the whole file", reason: t.Skipped, at: s.at, intended: t.Skipped == onlyResources}}
	}
	var omissions []omission
	for _, tool := range s.Tools {
		name := source.Quote(tool.Name)
		if left := t.leftOut(tool.Name); left != nil {
			omissions = append(omissions, omission{part: "tool " + name, reason: left.Reason, at: tool.at, intended: left.Exempt})
			continue
		}
		for _, number := range tool.Unreadable {
			omissions = append(omissions, omission{part: fmt.Sprintf("test %d of %s", number, name), reason: "it is not plain data", at: tool.at})
		}
		for _, number := range tool.repeated {
			omissions = append(omissions, omission{part: fmt.Sprintf("test %d of %s", number, name), reason: "an earlier one has the same input", intended: true})
		}
	}
	return omissions
}

func (t *Trial) reportOmissions(pass *lint.Pass) {
	for _, o := range t.omissions() {
		if !o.intended {
			pass.Reportf(notTested, o.at, "%s is not tested, as %s", o.part, o.reason)
		}
	}
}

const onlyResources = "it has only resources"

// whyNoTools is empty for a schema that has a tool.
func whyNoTools(schema *view.Schema) string {
	switch {
	case len(schema.Tools) > 0:
		return ""
	case schema.Main == nil:
		return `it has no export named "main"`
	case len(schema.Resources) > 0:
		return onlyResources
	}
	return `it has no tool in "main.tools"`
}

package handlers

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/redirect"
	"github.com/flowvet/flowvet/rules"
)

type fix = []analysis.SuggestedFix

// fixRead is the unsafe fix that makes a read get a member such as "payload.userParams.port".
func fixRead(c *expect.Checker, read *flow.Read, member string) fix {
	// Where the same code serves another hook well, a change would break that one.
	if read.FoundElsewhere {
		return nil
	}
	path, keepsName := member, false
	if member != read.Owner {
		access := strings.TrimPrefix(nameOf(flow.Payload, read.Name), flow.Payload)
		path, keepsName = strings.CutSuffix(member, access)
	}
	var parts []fix
	for _, edit := range redirect.Read(c.File.File, read, path, keepsName) {
		parts = append(parts, c.Replace("", edit.At, edit.Text))
	}
	return rules.Unsafe(expect.Combine("read "+member, parts...))
}

package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// In a computed main, one literal can serve many tools, and the rules judge it once for each.

// mergeShared keeps one of the findings that differ only in the tool that they name, and only the
// fixes that every use of a literal asks for.
func (p *filePass) mergeShared() {
	uses := tree.Open(p.file.Syntax).Editable
	if uses == nil {
		return
	}
	keepAgreedFixes(p.findings, uses)
	p.findings = mergeTools(p.findings, toolNames(p.file.Exports.Get("main")))
}

func keepAgreedFixes(findings []Finding, uses map[int]int) {
	votes := map[string]int{}
	ballot := func(f *Finding, fix Fix) string { return fmt.Sprint(f.Rule.Code, fix.Edits) }
	for i := range findings {
		for _, fix := range slices.Concat(findings[i].Fixes, findings[i].UnsafeFixes) {
			votes[ballot(&findings[i], fix)]++
		}
	}
	for i := range findings {
		f := &findings[i]
		disputed := func(fix Fix) bool { return votes[ballot(f, fix)] < mostUses(fix, uses) }
		f.Fixes, f.UnsafeFixes = slices.DeleteFunc(f.Fixes, disputed), slices.DeleteFunc(f.UnsafeFixes, disputed)
	}
}

// mostUses gives the number of uses of the most used literal that a fix edits.
func mostUses(fix Fix, uses map[int]int) (most int) {
	for _, edit := range fix.Edits {
		for offset := edit.Start.Offset; offset < edit.End.Offset; offset++ {
			most = max(most, uses[offset])
		}
	}
	return most
}

// toolNames has each name as a message quotes it.
func toolNames(main *source.Value) map[string]bool {
	names := map[string]bool{}
	for _, key := range []string{"tools", "routes"} {
		for _, tool := range main.Get(key).Properties() {
			names[source.Quote(tool.Key)] = true
		}
	}
	return names
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// sameFault is what the findings of one fault have in common.
type sameFault struct {
	rule       *Rule
	start, end int
	wording    string // the message without the tool's name
}

func mergeTools(findings []Finding, isTool map[string]bool) []Finding {
	Sort(findings)
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return compare(&a, &b) == 0 })
	var merged []Finding
	first, others := map[sameFault]int{}, map[int][]string{}
	for _, f := range findings {
		tool := ""
		wording := quoted.ReplaceAllStringFunc(f.Message, func(text string) string {
			if isTool[text] && (tool == "" || tool == text) {
				tool = text
				return ""
			}
			return text
		})
		fault := sameFault{f.Rule, f.Start.Offset, f.End.Offset, wording}
		if i, seen := first[fault]; seen && tool != "" {
			others[i] = append(others[i], tool)
			continue
		}
		first[fault] = len(merged)
		merged = append(merged, f)
	}
	for i, tools := range others {
		const mostNamed = 3
		list := strings.Join(tools[:min(len(tools), mostNamed)], ", ")
		if len(tools) > mostNamed {
			list += fmt.Sprintf(" and %d more", len(tools)-mostNamed)
		}
		merged[i].Message += " (also in " + list + ")"
	}
	return merged
}

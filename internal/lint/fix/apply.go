package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules"
)

// Apply makes one round of fixes in the text that findings came from. It takes each finding's
// first fix, unless that touches a fix before it.
func Apply(text string, findings []rules.Finding) (fixed string, applied int) {
	compatible := Compatible(findings)
	if len(compatible) == 0 {
		return text, 0
	}
	var accepted []rules.Edit
	for _, i := range compatible {
		accepted = append(accepted, findings[i].Fixes[0].Edits...)
	}
	slices.SortStableFunc(accepted, func(a, b rules.Edit) int { return cmp.Or(byStart(a, b), cmp.Compare(a.End.Offset, b.End.Offset)) })
	var out strings.Builder
	done := 0
	for _, edit := range accepted {
		out.WriteString(text[done:edit.Start.Offset])
		out.WriteString(edit.Text)
		done = edit.End.Offset
	}
	return out.String() + text[done:], len(compatible)
}

// Compatible gives the indexes of those findings of one file whose first fixes can be made together.
func Compatible(findings []rules.Finding) (indexes []int) {
	type candidate struct {
		index int
		edits []rules.Edit
	}
	var fixes []candidate
	end := 0
	for i, f := range findings {
		if len(f.Fixes) > 0 && len(f.Fixes[0].Edits) > 0 {
			fixes = append(fixes, candidate{i, slices.SortedStableFunc(slices.Values(f.Fixes[0].Edits), byStart)})
			for _, edit := range f.Fixes[0].Edits {
				end = max(end, edit.End.Offset)
			}
		}
	}
	slices.SortStableFunc(fixes, func(a, b candidate) int { return byStart(a.edits[0], b.edits[0]) })
	taken := make(editedRanges, 2*end+1)
	for _, fix := range fixes {
		if overlap(fix.edits) || slices.ContainsFunc(fix.edits, taken.touches) {
			continue
		}
		for _, edit := range fix.edits {
			taken.add(edit)
		}
		indexes = append(indexes, fix.index)
	}
	return indexes
}

func byStart(a, b rules.Edit) int { return cmp.Compare(a.Start.Offset, b.Start.Offset) }

// editedRanges marks what edits have taken: at 2n the place before byte n, and at 2n+1 that byte.
type editedRanges []bool

func (t editedRanges) add(edit rules.Edit) {
	for i := 2 * edit.Start.Offset; i <= 2*edit.End.Offset; i++ {
		t[i] = true
	}
}

// touches lets one replacement follow another directly, but not an insertion, whose order is open.
func (t editedRanges) touches(edit rules.Edit) bool {
	start, end := 2*edit.Start.Offset, 2*edit.End.Offset
	if start == end {
		return t[start]
	}
	return slices.Contains(t[start+1:end], true)
}

func overlap(edits []rules.Edit) bool {
	for i := 1; i < len(edits); i++ {
		if edits[i].Start.Offset < edits[i-1].End.Offset {
			return true
		}
	}
	return false
}

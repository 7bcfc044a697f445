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
	var fixes [][]rules.Edit
	for _, f := range findings {
		if len(f.Fixes) > 0 && len(f.Fixes[0].Edits) > 0 {
			fixes = append(fixes, slices.SortedStableFunc(slices.Values(f.Fixes[0].Edits), byStart))
		}
	}
	if len(fixes) == 0 {
		return text, 0
	}
	slices.SortStableFunc(fixes, func(a, b []rules.Edit) int { return byStart(a[0], b[0]) })
	var accepted []rules.Edit
	taken := make(territory, 2*len(text)+1)
	for _, edits := range fixes {
		if overlap(edits) || slices.ContainsFunc(edits, taken.touches) {
			continue
		}
		for _, edit := range edits {
			taken.add(edit)
		}
		accepted = append(accepted, edits...)
		applied++
	}
	slices.SortStableFunc(accepted, func(a, b rules.Edit) int { return cmp.Or(byStart(a, b), cmp.Compare(a.End.Offset, b.End.Offset)) })
	var out strings.Builder
	done := 0
	for _, edit := range accepted {
		out.WriteString(text[done:edit.Start.Offset])
		out.WriteString(edit.Text)
		done = edit.End.Offset
	}
	return out.String() + text[done:], applied
}

func byStart(a, b rules.Edit) int { return cmp.Compare(a.Start.Offset, b.Start.Offset) }

// territory marks what edits have taken: at 2n the place before byte n, and at 2n+1 that byte.
type territory []bool

func (t territory) add(edit rules.Edit) {
	for i := 2 * edit.Start.Offset; i <= 2*edit.End.Offset; i++ {
		t[i] = true
	}
}

// touches lets one replacement follow another directly, but not an insertion, whose order is open.
func (t territory) touches(edit rules.Edit) bool {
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

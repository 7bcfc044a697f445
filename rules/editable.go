package rules

import (
	"slices"
	"sort"
	"strconv"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// isEditable reports whether a fix may change a span. It may not in a constant that an export only
// uses, as others may use it too, nor in a value that the file's code reads. In a computed main it
// may change a literal that arrives as it was written; [filePass.mergeShared] then asks all of its uses.
func (f *File) isEditable(at source.Span) bool {
	if f.Document != nil {
		return true
	}
	if uses := tree.Open(f.Syntax).Editable; uses != nil {
		if handlers := f.Exports.Get("handlers"); handlers == nil || !handlers.Span.Contains(at) {
			return uses[at.Start] > 0
		}
	}
	for _, name := range []string{"main", "skill", "selection", "handlers"} {
		export := f.Exports.Get(name)
		if export == nil || !export.Span.Contains(at) {
			continue
		}
		if name == "main" {
			reads := tree.Open(f.Syntax).MainReads
			return len(reads) == 0 || !reads.Touch(placeOf(export, at)...)
		}
		return !slices.ContainsFunc(f.Code.Names, func(n source.Name) bool { return n.Value == export })
	}
	return false
}

// placeOf gives the keys that lead to what an edit of a span changes. For a whole item that is its
// array, as the items after it may move.
func placeOf(v *source.Value, at source.Span) []string {
	var place []string
	for {
		field := slices.IndexFunc(v.Fields, func(f source.Field) bool { return f.KeySpan.Start <= at.Start && at.End <= f.End })
		item := sort.Search(len(v.Items), func(i int) bool { return v.Items[i].Span.End >= at.End })
		switch {
		case field >= 0:
			place, v = append(place, v.Fields[field].Key), v.Fields[field].Value
		case item < len(v.Items) && v.Items[item].Span.Contains(at) && v.Items[item].Span != at:
			place, v = append(place, strconv.Itoa(item)), v.Items[item]
		default:
			return place
		}
	}
}

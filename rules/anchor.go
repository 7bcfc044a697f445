package rules

import (
	"cmp"
	"sort"
	"strings"

	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules/source"
)

// anchorer names the place of each of one file's findings by the keys that lead to it.
type anchorer struct {
	findings []Finding // sorted
	path     []string
}

func setAnchors(file *source.File, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	a := anchorer{findings: findings}
	a.visit(cmp.Or(file.Document, file.Exports))
	for _, heading := range file.Headings {
		a.path = []string{heading.Text}
		a.mark(heading.Span)
	}
}

// visit goes from the outside in, so the innermost name is the one that stays.
func (a *anchorer) visit(v *source.Value) {
	if v == nil {
		return
	}
	for i := range v.Fields {
		field := &v.Fields[i]
		a.within(field.Key, field.Value, source.Span{Start: field.KeySpan.Start, End: field.End})
	}
	for _, item := range v.Items {
		// An index would change when an item is added above, so an item goes by its name, if any.
		name := cmp.Or(item.Get("position", "key"), item.Get("schemaId"), item.Get("key"), item.Get("_description"))
		a.within("["+name.Text()+"]", item, item.Span)
	}
	a.visit(v.Returns())
}

func (a *anchorer) within(step string, v *source.Value, written source.Span) {
	a.path = append(a.path, step)
	a.mark(written)
	if !written.Contains(v.Span) {
		a.mark(v.Span)
	}
	a.visit(v)
	a.path = a.path[:len(a.path)-1]
}

func (a *anchorer) mark(at source.Span) {
	anchor := ""
	from := sort.Search(len(a.findings), func(i int) bool { return a.findings[i].Start.Offset >= at.Start })
	for i := from; i < len(a.findings) && a.findings[i].Start.Offset < at.End; i++ {
		if anchor == "" {
			anchor = strings.Clone(secret.Mask(strings.ReplaceAll(strings.Join(a.path, "."), ".[", "[")))
		}
		a.findings[i].Anchor = anchor
	}
}

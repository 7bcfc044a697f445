package grade

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Findings puts the remarks on the files and fields that they concern. A selection's are the catalog's,
// which can be edited, else the island's snapshots.
func (o *Outcome) Findings(w workbench.Workspace, anchors bool) (*lint.Result, error) {
	remarks, options := o.Remarks(), lint.Options{Checks: w.Checks, Anchors: anchors}
	if o.Selection == nil {
		if !slices.ContainsFunc(remarks, func(r Remark) bool { return r.Path != "" }) {
			return &lint.Result{Result: &rules.Result{Files: len(o.Schemas)}}, nil
		}
		return reportRemarks(options, remarks, locateInSchema)
	}
	paths := pathsOf(o.Selection)
	if view := (island.View{Resolver: catalog.NewResolver(nil), Root: w.Island, Catalog: w.Catalog}); island.HasSelection(view.Resolver, w.Catalog, o.Selection.ID) {
		if draft, err := view.Draft(w.Catalog, o.Selection.ID); err == nil { // a definition that is being edited leaves the snapshots
			maps.Copy(paths, pathsOf(draft))
		}
	}
	return reportOnParts(remarks, paths, options)
}

// reportOnParts reports a selection's remarks, given the file of each part.
func reportOnParts(remarks []Remark, paths map[string]string, o lint.Options) (*lint.Result, error) {
	for i := range remarks {
		remarks[i].Path = cmp.Or(paths[remarks[i].Part], paths[""])
	}
	o.Paths = []string{paths[""]}
	return reportRemarks(o, remarks, locateInSelection)
}

// reportRemarks turns remarks into findings through the driver, so that the config and suppression comments
// apply. It reads their files and o.Paths. A remark with no path is left out.
func reportRemarks(o lint.Options, remarks []Remark, locate func(*rules.File, Remark) source.Span) (*lint.Result, error) {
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

func pathsOf(s *island.Selection) map[string]string {
	paths := map[string]string{}
	for _, part := range s.Parts() {
		if part.Path != "" {
			paths[partKey(part)] = part.Path
		}
	}
	return paths
}

// locateInSelection finds the field that a remark names, as well as an evaluator's free wording allows.
func locateInSelection(file *rules.File, r Remark) source.Span {
	field := r.Field
	switch file.Kind {
	case catalog.About:
		return locateHeading(file.File, field)
	case catalog.Skill:
		return locateKey(file.Exports.Get("skill"), append(wordsOf(field), "content"))
	}
	members, words := selection.Members(file.Document), wordsOf(field)
	for i, member := range members {
		if field == member.Str || strings.HasSuffix(field, "."+member.Str) || len(words) > 1 && words[0] == "members" && words[1] == strconv.Itoa(i) {
			return member.Span
		}
	}
	return locateKey(file.Document, append(words, "selectionId"))
}

func locateKey(object *source.Value, keys []string) source.Span {
	for _, key := range keys {
		if field := object.Field(key); field != nil {
			return field.KeySpan
		}
	}
	return source.Span{}
}

// locateHeading prefers the longest title that the field holds, as "Forbidden Conventions" holds "Conventions".
func locateHeading(about *source.File, field string) source.Span {
	var best source.Span
	if len(about.Headings) > 0 {
		best = about.Headings[0].Span
	}
	field, longest := strings.ToLower(field), 0
	try := func(title string, heading *source.Heading) {
		if heading != nil && len(title) > longest && strings.Contains(field, strings.ToLower(title)) {
			best, longest = heading.Span, len(title)
		}
	}
	for _, section := range selection.Sections(about) {
		try(section.Title, section.Heading)
	}
	for i := range about.Headings {
		try(about.Headings[i].Text, &about.Headings[i])
	}
	return best
}

func locateInSchema(file *rules.File, r Remark) source.Span {
	schema := view.Read(file.File)
	for _, tool := range schema.Tools {
		if tool.Name != r.Part {
			continue
		}
		if field := tool.Value.Field(r.Field); field != nil {
			return field.KeySpan
		}
		return tool.NameSpan
	}
	if field := cmp.Or(schema.Main.Field(r.Field), schema.Main.Field("namespace")); field != nil {
		return field.KeySpan
	}
	return source.Span{}
}

// Report gathers the findings of every stage.
func (o *Outcome) Report(w workbench.Workspace, anchors bool) *report.Report {
	r := &report.Report{All: true}
	for _, stage := range o.Stages() {
		result, err := stage.Findings(w, anchors)
		if err != nil {
			r.Errors = append(r.Errors, err)
			continue
		}
		r.Findings, r.Errors = append(r.Findings, result.Findings...), append(r.Errors, result.Errors...)
		r.Files += result.Files
		r.Suppressed += result.Suppressed
	}
	rules.Sort(r.Findings)
	return r
}

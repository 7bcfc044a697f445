package workbench

import (
	"cmp"
	"path/filepath"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// owner is what a row of the overview stands for. A namespace has no kind.
type owner struct{ root, kind, name string }

const selectionKind = "selection"

var kindNames = map[catalog.Kind]string{
	catalog.List: "shared lists", catalog.Registry: "registry", catalog.Agent: "agents", catalog.Prompt: "prompts",
	catalog.Skill: "skills", catalog.ModuleSelection: "selections", catalog.Definition: "selections",
}

// Overview sorts the files of a run into namespaces, selections and other kinds, with their tools and grades.
// Names of roots start at dir. The function workspaceOf finds a catalog's island.
func Overview(result *lint.Result, dir string, workspaceOf func(root string) Workspace) []report.Group {
	r := catalog.NewResolver(nil)
	var owners []owner
	groups, catalogs, islands := map[owner]*report.Group{}, map[string]bool{}, map[string]bool{}
	result.EachFile(func(place catalog.Place, file *source.File) {
		schema := view.Read(file)
		o := ownerOf(place, schema)
		if groups[o] == nil {
			groups[o] = &report.Group{Kind: o.kind, Name: o.name}
			owners = append(owners, o)
		}
		groups[o].Paths = append(groups[o].Paths, place.Path)
		if place.Kind == catalog.Schema {
			groups[o].Tools += len(schema.Tools)
		}
		if o.root != "" && !catalogs[o.root] && !islands[o.root] {
			if isIsland(r, o.root) {
				islands[o.root] = true
			} else {
				catalogs[o.root] = true
			}
		}
	})
	grades := map[string]func(owner) string{}
	for root := range catalogs {
		grades[root] = workspaceOf(root).grades(batchSize(len(owners)))
	}
	for root := range islands {
		w := workspaceOf(root)
		w.Island, w.Catalog = root, ""
		grades[root] = w.grades(batchSize(len(owners)))
	}
	var rows []report.Group
	islandRows := map[string]int{}
	for _, o := range owners {
		group := groups[o]
		// Beside a catalog, an island is one row: its namespaces have theirs already.
		if islands[o.root] && len(catalogs) > 0 {
			if _, ok := islandRows[o.root]; !ok {
				islandRows[o.root] = len(rows)
				rows = append(rows, report.Group{Kind: "island", Name: report.Relative(dir, o.root)})
			}
			row := &rows[islandRows[o.root]]
			row.Paths = append(row.Paths, group.Paths...)
			continue
		}
		if o.root != "" {
			group.Grade = grades[o.root](o)
			if cmp.Or(len(catalogs), len(islands)) > 1 {
				group.Name = report.Relative(dir, filepath.Join(o.root, o.name))
			}
		}
		rows = append(rows, *group)
	}
	return rows
}

func ownerOf(place catalog.Place, schema *view.Schema) owner {
	switch {
	case place.Root != "" && place.Namespace != "":
		return owner{root: place.Root, name: place.Namespace}
	case place.Root != "" && place.Selection != "":
		return owner{root: place.Root, kind: selectionKind, name: place.Selection}
	case place.Kind == catalog.Schema:
		declared := schema.Main.Get("namespace").Text()
		return owner{name: cmp.Or(declared, filepath.Base(place.Path))}
	}
	return owner{kind: cmp.Or(kindNames[place.Kind], "grading files")}
}

// grades is [Workspace.grade], with a new view for each batch of rows.
func (w Workspace) grades(batch int) func(owner) string {
	var v island.View
	rows := 0
	return func(o owner) string {
		if rows%batch == 0 {
			v = w.View()
		}
		rows++
		return w.grade(v, o)
	}
}

// grade gives today's grade with its state, and a committed one that does not count. It is "" if nothing was ever graded.
func (w Workspace) grade(v island.View, o owner) string {
	if o.kind == selectionKind {
		return w.selectionGrade(v, o.name)
	}
	exported := exportedGrade(w.committedNamespace(v.Resolver, o.name))
	if exported == nil && !v.HasNamespace(o.name) {
		return ""
	}
	n := v.Namespace(o.name)
	if exported == nil && !n.HasEntries() {
		return ""
	}
	return exported.Beside(GradeWithState(n.Grade(), n.State(), ""))
}

// selectionGrade is "" too if the selection cannot be read, which check reports.
func (w Workspace) selectionGrade(v island.View, id string) string {
	var s *island.Selection
	var exported *ExportedGrade
	if w.Catalog == "" {
		s, _ = v.Recorded(id)
	} else if exported = exportedGrade(island.CommittedSelection(v.Resolver, w.Catalog, id)); exported != nil {
		s, _ = v.Draft(w.Catalog, id)
	} else {
		s, _ = w.gradedDraft(v, id)
	}
	if s == nil {
		return ""
	}
	return exported.Beside(GradeWithState(s.Rollup.Grade, s.Rollup.Status, w.whyGradeIsStale(v.Resolver, s)))
}

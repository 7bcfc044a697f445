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
		grades[root] = workspaceOf(root).grades(root)
	}
	for root := range islands {
		w := workspaceOf(root)
		w.Island, w.Catalog = root, ""
		grades[root] = w.grades(root)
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

// grades returns a function that gives today's grade from the island, or else the one in the root's grade.json, or "".
func (w Workspace) grades(root string) func(owner) string {
	v := w.View()
	return func(o owner) string {
		dir := island.NamespaceDir(root, o.name)
		if o.kind == selectionKind {
			dir = island.SelectionDir(root, o.name)
			if s := w.gradedSelection(v, o.name); s != nil {
				return GradeWithState(s.Rollup.Grade, s.Rollup.Status, whyStale(s))
			}
		} else if w.Island != "" && v.HasNamespace(o.name) {
			if n := v.Namespace(o.name); n.HasEntries() {
				return GradeWithState(n.Grade(), n.Status(), "")
			}
		}
		if proof := island.ReadProof(v.Resolver, dir); proof != nil && (proof.Grade.IsLetter() || proof.Status != "") {
			return GradeWithState(proof.Grade, proof.Status, "") + " (committed)"
		}
		return ""
	}
}

// gradedSelection is nil if the island has no grading of it, or if it cannot be read, which check reports.
func (w Workspace) gradedSelection(v island.View, id string) (s *island.Selection) {
	switch {
	case !island.HasSelection(v.Resolver, w.Island, id):
	case w.Catalog == "":
		s, _ = v.Recorded(id)
	default:
		s, _ = w.gradedDraft(v, id)
	}
	return s
}

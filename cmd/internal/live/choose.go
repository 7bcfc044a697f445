package live

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// WithMembers gives the paths of a run, and for each selection that they name, its definition and its members' files.
// A whole catalog names no selection, as it holds the members anyway.
func WithMembers(o lint.Options) ([]string, error) {
	all := slices.Clone(o.Paths)
	resolver := catalog.NewResolver(nil)
	o.Paths = slices.DeleteFunc(slices.Clone(o.Paths), func(path string) bool {
		inSelections := filepath.Base(path) == "selections" || filepath.Base(filepath.Dir(realPath(path))) == "selections"
		return !inSelections && resolver.Locate(realPath(path)).Selection == ""
	})
	if len(o.Paths) == 0 {
		return all, nil
	}
	err := lint.Load(o, catalog.Definition, func(file lint.File) error {
		all = append(all, file.GivenPath)
		for _, id := range selection.MemberIDs(file.Document) {
			if member, _ := file.Resolver.Member(file.Root, id); member.Path != "" {
				all = append(all, spellLike(file, member.Path))
			}
		}
		return nil
	})
	slices.Sort(all)
	return slices.Compact(all), err
}

// spellLike leads to a path through the same links as the file was named by, if that is possible.
func spellLike(file lint.File, path string) string {
	relative, err := filepath.Rel(file.Path, path)
	if spelled := filepath.Join(file.GivenPath, relative); err == nil && realPath(spelled) == realPath(path) {
		return spelled
	}
	return path
}

func reportMissingMembers(pass *lint.Pass) {
	for _, id := range selection.Members(pass.Document) {
		if member, _ := pass.Resolver.Member(pass.Root, id.Text()); member.Path == "" {
			pass.Reportf(notTested, id.Head(), "member %s is not tested, as its file was not found", source.Quote(id.Text()))
		}
	}
}

// OnlyTools narrows the schemas to the tools of those names. With no name, it keeps them all.
func OnlyTools(schemas []*Schema, names []string) ([]*Schema, error) {
	if len(names) == 0 {
		return schemas, nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(schemas, func(s *Schema) bool { return s.tool(name) != nil }) {
			return nil, fmt.Errorf("--tool: no schema in these paths has a tool named %s", source.Quote(name))
		}
	}
	var chosen []*Schema
	for _, s := range schemas {
		narrowed := *s
		narrowed.Tools = slices.DeleteFunc(slices.Clone(s.Tools), func(tool Tool) bool { return !slices.Contains(names, tool.Name) })
		if len(narrowed.Tools) > 0 {
			chosen = append(chosen, &narrowed)
		}
	}
	return chosen, nil
}

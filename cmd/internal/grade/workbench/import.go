package workbench

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

const definitionFile = "selection.json"

// Imported is the outcome of an import.
type Imported struct {
	*Rebuilt
	Snapshots []string // the new ones
	Unchanged int
	Notes     []string // on what was not imported
}

// RefusedError says that a definition or a skill has errors, and that nothing was written.
type RefusedError struct {
	ID       string
	Findings []rules.Finding // sorted
	Files    int
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s was not imported, as its definition or a skill has errors", e.ID)
}

// Import snapshots a catalog's selections/<sel> folder and its members' schemas, and rebuilds the
// index. An invalid About or member is still imported: grading reports those.
func (w Workspace) Import(dir string) (*Imported, error) {
	r := catalog.NewResolver(nil)
	place := r.Locate(filepath.Join(dir, definitionFile))
	if place.Kind != catalog.Definition || !r.IsFile(place.Path) {
		return nil, fmt.Errorf("cannot import %s: expected a catalog's selections/<name> folder, with a %s in it", dir, definitionFile)
	}
	id := place.Selection
	if err := island.CheckName("selection id", id); err != nil {
		return nil, err
	}
	w.Catalog = cmp.Or(w.Catalog, place.Root)
	if err := checkSeparate(r, w.Island, place.Root); err != nil {
		return nil, err
	}
	if err := w.refuse(r, id, dir); err != nil {
		return nil, err
	}
	sources, notes, err := w.sources(r, id, dir)
	if err != nil {
		return nil, err
	}
	imported := &Imported{Notes: notes}
	err = w.write(func(writer *island.Writer) error {
		if _, err := island.ReadIndex(catalog.NewResolver(nil), w.Island, id); err != nil {
			return err
		}
		now := w.Now()
		for _, s := range sources {
			if path, written, err := writer.Snapshot(s, now); err != nil {
				return err
			} else if written {
				imported.Snapshots = append(imported.Snapshots, path)
			} else {
				imported.Unchanged++
			}
		}
		imported.Rebuilt, err = w.rebuild(writer, new(w.View()), id, KeepLock)
		return err
	})
	if err != nil {
		return nil, err
	}
	return imported, nil
}

// Preview gives the selection as [Workspace.Import] of its folder would leave it, or the error that
// would refuse it. It writes nothing.
func (w Workspace) Preview(id, dir string) (*island.Selection, error) {
	view := w.View()
	root := view.Resolver.Locate(filepath.Join(dir, definitionFile)).Root
	view.Catalog = cmp.Or(w.Catalog, root)
	if err := w.refuse(view.Resolver, id, dir); err != nil {
		return nil, err
	}
	if _, _, err := w.sources(view.Resolver, id, dir); err != nil {
		return nil, err
	}
	return view.Draft(root, id)
}

// refuse returns a *RefusedError if the definition or a skill has errors.
func (w Workspace) refuse(r *catalog.Resolver, id, dir string) error {
	paths := []string{filepath.Join(dir, definitionFile)}
	for _, skill := range selection.Skills(r, dir) {
		if skill.Path != "" {
			paths = append(paths, skill.Path)
		}
	}
	refused := &RefusedError{ID: id, Files: len(paths)}
	find := lint.Gate{Resolver: r, Checks: w.Checks}.Errors
	for _, path := range paths {
		findings, err := find(path)
		if err != nil {
			return err
		}
		refused.Findings = append(refused.Findings, findings...)
	}
	if len(refused.Findings) == 0 {
		return nil
	}
	rules.Sort(refused.Findings)
	return refused
}

// sources lists what to snapshot. The definition comes last, so that a killed import never leaves
// one that names what is not there. What would break the island is an error here, whatever the config turns off.
func (w Workspace) sources(r *catalog.Resolver, id, dir string) (sources []island.Source, notes []string, err error) {
	path := filepath.Join(dir, definitionFile)
	_, definition := r.Parse(path)
	if definition.Broken() {
		return nil, nil, fmt.Errorf("cannot import %s: %s", path, definition.Problems[0].Message)
	}
	for _, memberID := range selection.MemberIDs(definition.Document) {
		member, ok := island.Resolve(r, w.Catalog, memberID)
		if !ok || member.Dir != "" {
			if _, stored := island.Resolve(r, w.Island, memberID); !stored {
				notes = append(notes, fmt.Sprintf("the member %s is in neither the catalog nor the island", source.Quote(memberID)))
			}
			continue
		}
		// A file that cannot be read at all has no bytes to keep. The catalog's copy blocks the member.
		if _, err := r.Read(member.Path); err != nil {
			notes = append(notes, fmt.Sprintf("the member %s was left out: %v", source.Quote(memberID), err))
			continue
		}
		_, file := r.Parse(member.Path)
		namespace, schema, _ := catalog.SplitMemberID(member.ID)
		sources = append(sources, island.SchemaSource(namespace, schema, file))
	}
	if about, ok := selection.AboutPath(r, dir); ok {
		text, err := r.Read(about)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot import the About: %w", err)
		}
		sources = append(sources, island.AboutSource(id, text))
	} else if kept, ok := selection.AboutPath(r, island.SelectionDir(w.Island, id)); ok {
		notes = append(notes, "the catalog has no About, so this one still applies: "+kept)
	}
	skills, err := skillSources(r, id, dir, definition.Document)
	return append(append(sources, skills...), island.DefinitionSource(id, definition)), notes, err
}

func skillSources(r *catalog.Resolver, id, dir string, definition *source.Value) ([]island.Source, error) {
	var sources []island.Source
	pathOf := map[string]string{}
	for _, ref := range selection.SkillFiles(definition) {
		path, err := selection.SkillPath(r, dir, ref.Text())
		if err != nil {
			return nil, fmt.Errorf("cannot import %s: the skill file %s %w", id, ref, err)
		}
		skill := island.SkillID(ref.Str)
		if other, taken := pathOf[skill]; taken && other != path {
			return nil, fmt.Errorf("cannot import %s: %s and %s would share the island's skills/%s; give each skill its own folder", id, other, path, skill)
		}
		pathOf[skill] = path
		_, file := r.Parse(path)
		if file.Broken() {
			return nil, fmt.Errorf("cannot import %s: %s", path, file.Problems[0].Message)
		}
		sources = append(sources, island.SkillSource(id, ref.Str, file))
	}
	return sources, nil
}

// Unimported reports whether an import of the catalog's selection would write a snapshot.
func (w Workspace) Unimported(r *catalog.Resolver, id string) bool {
	if !island.HasSelection(r, w.Catalog, id) {
		return false
	}
	sources, _, err := w.sources(r, id, island.SelectionDir(w.Catalog, id))
	for _, s := range sources {
		if _, current := s.Current(r, w.Island); !current {
			return true
		}
	}
	return err != nil
}

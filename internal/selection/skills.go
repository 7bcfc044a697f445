package selection

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Why a skill's file does not resolve.
var (
	ErrOutside  = errors.New("leads out of the selection's folder")
	ErrNotFound = errors.New("does not exist")
)

// SkillPath resolves a definition's skills[].file in a selection's folder. Where no such file
// exists, as in an island, a plain name means its newest snapshot.
func SkillPath(r *catalog.Resolver, dir, file string) (string, error) {
	if !filepath.IsLocal(file) || strings.Contains(file, `\`) && strings.Contains(file, "..") {
		return "", ErrOutside
	}
	path := filepath.Join(dir, file)
	name := strings.TrimSuffix(filepath.Base(path), ".mjs")
	if Reachable(r, dir, filepath.Dir(path)) {
		if r.IsFile(path) {
			return path, nil
		}
		if snapshot, ok := r.NewestSnapshot(filepath.Dir(path), name); ok && name != "" {
			return snapshot, nil
		}
	}
	if folder := filepath.Join(dir, "skills", name); name != "" && Reachable(r, dir, folder) {
		if snapshot, ok := r.NewestSnapshot(folder, name); ok {
			return snapshot, nil
		}
	}
	return "", ErrNotFound
}

// Reachable checks each step from dir down to folder, since any may be a link out of the root.
func Reachable(r *catalog.Resolver, dir, folder string) bool {
	for ; len(folder) > len(dir); folder = filepath.Dir(folder) {
		if !r.IsDir(folder) {
			return false
		}
	}
	return true
}

// Levels are the values of a selection skill's level, from the signpost down to the use case.
var Levels = []string{"L1", "L2", "L3"}

// Skill is what the level chain and the grader need of a skill.
type Skill struct {
	Path     string
	Name     string
	NameSpan source.Span
	Level    string // one of Levels, or empty

	Description, WhenToUse, Content string
	// Known is false if the file is missing or broken, or its name or a text cannot be known.
	Known bool
}

// ReadSkill summarises a skill export, which may be nil.
func ReadSkill(path string, export *source.Value) Skill {
	s := Skill{Path: path, Known: export.Is(source.Object) && !export.Open && export.Get("name").Text() != ""}
	for key, into := range map[string]*string{"name": &s.Name, "description": &s.Description, "whenToUse": &s.WhenToUse, "content": &s.Content} {
		*into = strings.Clone(export.Get(key).Text())
		s.Known = s.Known && !export.Get(key).Is(source.Unknown)
	}
	if name := export.Get("name"); name != nil {
		s.NameSpan = name.Span
	}
	if i := slices.Index(Levels, export.Get("level").Text()); i >= 0 {
		s.Level = Levels[i]
	}
	return s
}

// Names reports whether s names another skill verbatim, which is what links the level chain.
func (s Skill) Names(other Skill) bool {
	return other.Name != "" && (strings.Contains(s.Content, other.Name) ||
		strings.Contains(s.Description, other.Name) || strings.Contains(s.WhenToUse, other.Name))
}

// Skills returns the skills that a selection's definition binds, in its order. One whose file does
// not resolve has no Path. Do not change the result.
func Skills(r *catalog.Resolver, dir string) []Skill {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) []Skill {
		path, ok := DefinitionPath(r, dir)
		if !ok {
			return nil
		}
		_, definition := r.Parse(path)
		var skills []Skill
		seen := map[string]bool{}
		for _, ref := range SkillFiles(definition.Document) {
			path, err := SkillPath(r, dir, ref.Text())
			switch {
			case err != nil:
				skills = append(skills, Skill{})
			case !seen[path]:
				seen[path] = true
				_, file := r.Parse(path)
				skills = append(skills, ReadSkill(path, file.Exports.Get("skill")))
			}
		}
		return skills
	})
}

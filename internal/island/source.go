package island

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Source is a file to snapshot. Make one with [DefinitionSource] and its siblings.
type Source struct {
	dir  string // relative to the island
	name catalog.SnapshotName
	text string
	err  error
}

// DefinitionSource is a selection's definition.
func DefinitionSource(id string, file *source.File) Source {
	hash, _ := hashOrStandIn(file, source.DefinitionHash, file.Document)
	return newSource(filepath.Join(SelectionDir("", id), "selection"), id, hash, ".json", file.Text, id)
}

// AboutSource is a selection's About.
func AboutSource(id, text string) Source {
	return newSource(aboutDir(SelectionDir("", id)), id+"-about", source.AboutHash(text), ".md", text, id)
}

// SkillSource is the skill that a definition's skills[].file names. It is stored so that the same
// text resolves in the island: a ref that is a snapshot's name already keeps that name.
func SkillSource(id, ref string, file *source.File) Source {
	hash, _ := hashOrStandIn(file, source.SkillHash, file.Exports.Get("skill"))
	skill, dir := SkillID(ref), SelectionDir("", id)
	s := newSource(skillDir(dir, skill), strings.TrimSuffix(filepath.Base(ref), ".mjs"), hash, ".mjs", file.Text, id, skill)
	if name, named := catalog.ParseSnapshotName(filepath.Base(ref)); named && filepath.IsLocal(ref) {
		s.dir, s.name = filepath.Join(dir, filepath.Dir(ref)), name
	}
	return s
}

// SchemaSource is a member's schema.
func SchemaSource(namespace, schema string, file *source.File) Source {
	hash, _ := hashOrStandIn(file, source.SchemaHash, file.Exports.Get("main"))
	return newSource(filepath.Join(providersDir, namespace, schema, "schema"), schema, hash, ".mjs", file.Text, namespace, schema)
}

func newSource(dir, name, hash, ext, text string, folders ...string) Source {
	s := Source{dir: dir, name: catalog.SnapshotName{Name: name, Hash: hash, Ext: ext}, text: text}
	for _, folder := range folders {
		s.err = errors.Join(s.err, CheckName("name in an island", folder))
	}
	return s
}

// hashOrStandIn falls back on the hash of the file's bytes where the value cannot be hashed.
func hashOrStandIn(file *source.File, hash func(*source.Value) (string, error), v *source.Value) (_ string, exact bool) {
	if v != nil {
		if sum, err := hash(v); err == nil {
			return sum, true
		}
	}
	return standIn(file), false
}

func standIn(file *source.File) string { return source.HashBytes(lineends.Plain(file.Text)) }

// markedStandIn is the one that releases up to 6c979d8 gave a file, if it had a byte-order mark.
func markedStandIn(file *source.File) string {
	return source.HashBytes(lineends.BOM + lineends.Plain(file.Text))
}

// isComputed reports whether helpers or loops build a module's export. Releases up to 6c979d8 knew such a module by its bytes.
func isComputed(file *source.File) bool { return tree.Open(file.Syntax).Editable != nil }

// Current returns the source's newest snapshot if that has the same bytes. The hash would not do: it leaves out handlers.
func (s Source) Current(r *catalog.Resolver, root string) (path string, ok bool) {
	if s.err != nil {
		return "", false
	}
	path, ok = r.NewestSnapshot(filepath.Join(root, s.dir), s.name.Name)
	if s.name.Stamp != "" {
		path = filepath.Join(root, s.dir, s.name.String())
	}
	if !ok {
		return "", false
	}
	text, err := r.Read(path)
	return path, err == nil && lineends.Equal(text, s.text)
}

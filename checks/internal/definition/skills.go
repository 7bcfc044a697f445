package definition

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/selection"
)

func (c *checker) skills() {
	refs := selection.SkillRefs(c.Document)
	if len(refs) > selection.MaxSkills {
		tooManySkills.Reportf(c.pass, c.Document.Field("skills").KeySpan, "the selection has %d skills; expected at most %d", len(refs), selection.MaxSkills)
	}
	for _, ref := range refs {
		switch {
		case ref.File == nil:
		case !strings.HasSuffix(ref.File.Str, ".mjs"):
			skillNotModule.Reportf(c.pass, ref.File.Span, "skill file %s is not a module; expected a path that ends in .mjs", ref.File)
		default:
			dir := c.OwnerDir()
			if dir == "" {
				dir = filepath.Dir(c.Path)
			}
			if _, err := selection.SkillPath(c.Resolver, dir, ref.File.Str); err != nil {
				skillNotFound.Reportf(c.pass, ref.File.Span, "skill file %s %v; expected a path from the selection's folder", ref.File, err)
			}
		}
	}
}

package definition

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/selection"
)

func (c *checker) skills() {
	refs := selection.SkillFiles(c.Document)
	if len(refs) > selection.MaxSkills {
		tooManySkills.Reportf(c.pass, c.Document.Field("skills").KeySpan, "the selection has %d skills; expected at most %d", len(refs), selection.MaxSkills)
	}
	for _, ref := range refs {
		switch {
		case ref == nil:
		case !strings.HasSuffix(ref.Str, ".mjs"):
			skillNotModule.Reportf(c.pass, ref.Span, "skill file %s is not a module; expected a path that ends in .mjs", ref)
		default:
			dir := c.OwnerDir()
			if dir == "" {
				dir = filepath.Dir(c.Path)
			}
			if _, err := selection.SkillPath(c.Resolver, dir, ref.Str); err != nil {
				skillNotFound.Reportf(c.pass, ref.Span, "skill file %s %v; expected a path from the selection's folder", ref, err)
			}
		}
	}
}

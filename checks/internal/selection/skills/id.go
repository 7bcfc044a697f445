package skills

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

// checkID reports whether a string is a well-formed id of the given type, and if not, what is wrong.
func checkID(c *expect.Checker, v *source.Value, kind string) bool {
	parts := strings.SplitN(v.Str, "/", 3)
	if len(parts) == 1 {
		c.Reportf(noSeparator, v.Span, "the id %s has no slash; expected namespace/%s/name", v, kind)
		return false
	}
	// A catalog's name and a colon may come first.
	namespace, name := parts[0][strings.IndexByte(parts[0], ':')+1:], parts[len(parts)-1]
	valid := expect.IsKebabCase(namespace)
	if !valid {
		c.Reportf(badIDNamespace, v.Span, "the id's namespace is %s; expected %s", source.Quote(namespace), expect.KebabCase)
	}
	switch {
	case len(parts) == 2 && name != "" && name != kind:
		corrected := parts[0] + "/" + kind + "/" + name
		// With a hyphen, it may be the id of a whole schema.
		if !valid || !expect.IsIdentifier(name) && kind != "skill" && kind != "prompt" {
			corrected = ""
		}
		c.Fixf(shortID, v.Span, c.Rewrite(v, corrected), "the id %s has no type; expected namespace/%s/name", v, kind)
		return false
	case len(parts) == 3 && parts[1] != kind:
		c.Reportf(badIDType, v.Span, "the id's type is %s; expected %q here", source.Quote(parts[1]), kind)
		valid = false
	}
	if len(parts) == 2 || strings.TrimSpace(name) == "" || strings.Contains(name, "/") {
		c.Reportf(noIDName, v.Span, "the id %s does not end in one name; expected namespace/%s/name", v, kind)
		return false
	}
	return valid
}

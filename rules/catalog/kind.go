package catalog

import (
	"regexp"
	"strings"
	"sync"
)

// plainSchema is how nearly every schema starts, of any version.
var plainSchema = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^const (?:main|schema) = \{\s*["']?namespace["']?: *["']`)
})

// KindOfText gives the kind that [Resolver.OpenText] would. It parses few files, as an archive has hundreds.
func (r *Resolver) KindOfText(p Place, text string, readErr error) Kind {
	const startLength = 80
	for _, start := range []string{"export const main = {", "export const schema = {", "const schema = {"} {
		at := strings.Index(text, start)
		if at < 0 || at > 0 && text[at-1] != '\n' {
			continue
		}
		head := strings.TrimPrefix(text[at:min(len(text), at+startLength)], "export ")
		if plainSchema().MatchString(head) && (strings.Contains(start, "main") || strings.Contains(text, "flowMCP") && strings.Contains(text, "export")) {
			return Schema
		}
	}
	place, file := r.OpenText(p, text, readErr)
	if r.reusesMemory() {
		file.Recycle()
	}
	return place.Kind
}

package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/cataloginternal"
	"github.com/flowvet/flowvet/rules/source"
)

// prepared is a file that has been read, and not yet parsed.
type prepared struct {
	text string // empty if it cannot be read

	resolver *Resolver
	place    Place
	err      error
}

func init() {
	cataloginternal.Prepare = func(resolver, place any) any { return resolver.(*Resolver).prepare(place.(Place)) }
}

// prepare is the first half of [Resolver.Open].
func (r *Resolver) prepare(p Place) prepared {
	text, err := r.Read(p.Path)
	return prepared{text: text, resolver: r, place: p, err: err}
}

// Text gives the file's text.
func (f prepared) Text() string { return f.text }

// plainSchema is how nearly every schema starts, of any version.
var plainSchema = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^const (?:main|schema) = \{\s*["']?namespace["']?: *["']`)
})

// Kind gives the kind that Open would. It parses few files, as an archive has hundreds.
func (f prepared) Kind() Kind {
	const startLength = 80
	for _, start := range []string{"export const main = {", "export const schema = {", "const schema = {"} {
		at := strings.Index(f.text, start)
		if at < 0 || at > 0 && f.text[at-1] != '\n' {
			continue
		}
		head := strings.TrimPrefix(f.text[at:min(len(f.text), at+startLength)], "export ")
		if plainSchema().MatchString(head) && (strings.Contains(start, "main") || strings.Contains(f.text, "flowMCP") && strings.Contains(f.text, "export")) {
			return Schema
		}
	}
	place, file := f.Open()
	if f.resolver.reusesMemory() {
		file.Recycle()
	}
	return place.Kind
}

// Open is the second half of [Resolver.Open].
func (f prepared) Open() (Place, *source.File) {
	p := f.place
	opened, file := f.resolver.parse(p, f.text, f.err)
	if p.Root != "" && !p.History && opened.Kind != Script && f.resolver.isForeign(p, file) {
		return Place{Path: p.Path, Kind: Script}, file
	}
	if file.Broken() {
		nameConflict(file)
	}
	return opened, file
}

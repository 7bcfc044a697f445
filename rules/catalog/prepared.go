package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

// Prepared is a file that has been read, and not yet parsed.
type Prepared struct {
	Text string // empty if it cannot be read

	resolver *Resolver
	place    Place
	err      error
}

// Prepare is for the driver. It is the first half of [Resolver.Open], so that the driver can make
// room for the second.
func (r *Resolver) Prepare(p Place) Prepared {
	text, err := r.Read(p.Path)
	return Prepared{Text: text, resolver: r, place: p, err: err}
}

// plainSchema is how nearly every schema starts, of any version.
var plainSchema = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^const (?:main|schema) = \{\s*["']?namespace["']?: *["']`)
})

// Kind gives the kind that [Prepared.Open] would. It parses few files, as an archive has hundreds.
func (f Prepared) Kind() Kind {
	const startLength = 80
	for _, start := range []string{"export const main = {", "export const schema = {", "const schema = {"} {
		at := strings.Index(f.Text, start)
		if at < 0 || at > 0 && f.Text[at-1] != '\n' {
			continue
		}
		head := strings.TrimPrefix(f.Text[at:min(len(f.Text), at+startLength)], "export ")
		if plainSchema().MatchString(head) && (strings.Contains(start, "main") || strings.Contains(f.Text, "flowMCP") && strings.Contains(f.Text, "export")) {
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
func (f Prepared) Open() (Place, *source.File) {
	p := f.place
	opened, file := f.resolver.parse(p, f.Text, f.err)
	if p.Root != "" && !p.History && opened.Kind != Script && f.resolver.isForeign(p, file) {
		return Place{Path: p.Path, Kind: Script}, file
	}
	if file.Broken() {
		nameConflict(file)
	}
	return opened, file
}

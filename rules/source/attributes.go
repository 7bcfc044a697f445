package source

import (
	"regexp"
	"strings"
	"sync"
)

// The parser does not know import attributes, which Node does. The scan notes where they are, and
// the parser gets a text of the same length without them.

// patch is a span that the parser sees filled with one character.
type patch struct {
	Span
	with byte
}

var attributesPattern = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `(?:'[^'\n]*'|"[^"\n]*")`
	const attribute = `(?:\w+|` + quoted + `)\s*:\s*` + quoted + `\s*`
	return regexp.MustCompile(`^with\s*\{\s*(?:` + attribute + `,\s*)*(?:` + attribute + `)?\}`)
})

// noteAttributes looks at the token that has just been read from an offset.
func (s *scanner) noteAttributes(start int) {
	c := s.text[start]
	switch {
	case s.afterSpecifier && s.text[start:s.at] == "with":
		if length := len(attributesPattern().FindString(s.text[start:])); length > 0 {
			s.patches = append(s.patches, patch{Span{start, start + length}, ' '})
		}
	case c == ',' && s.top().isImport:
		// The options of import() become an operand, so that their code is still seen.
		with := byte('|')
		if strings.HasPrefix(strings.TrimLeft(s.text[s.at:], jsonSpace), ")") {
			with = ' '
		}
		s.patches = append(s.patches, patch{Span{start, s.at}, with})
	}
	s.afterSpecifier = (c == '\'' || c == '"') && (s.previous == "from" || s.previous == "import")
}

func patched(text string, patches []patch) string {
	if len(patches) == 0 {
		return text
	}
	out := []byte(text)
	for _, p := range patches {
		for i := p.Start; i < p.End; i++ {
			out[i] = p.with
		}
	}
	return string(out)
}

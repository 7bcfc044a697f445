package expect

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression when it is first needed, as most runs need few.
func Pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

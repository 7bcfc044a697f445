package git

import (
	"path/filepath"
	"slices"
	"strings"
)

// settings are git's config values, by section.key in lower case.
type settings map[string]string

// load reads a config file and those that it includes. Conditional includes are not followed.
func (s settings) load(read Reader, path string, depth int) {
	const maxDepth = 3
	if path == "" || depth > maxDepth {
		return
	}
	text, _ := read(path) // most of the files do not exist
	var section string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		key, value, hasValue := strings.Cut(line, "=")
		if !hasValue {
			value = "true"
		}
		key, value = strings.ToLower(section+"."+unquote(key)), unquote(value)
		if key == "include.path" {
			s.load(read, resolve(filepath.Dir(path), expandHome(value)), depth+1)
		} else {
			s[key] = value
		}
	}
}

// unquote drops a value's quotes, backslashes, comment and outer spaces.
func unquote(text string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			value = append(value, text[i])
		case !quoted && (c == '#' || c == ';'):
			i = len(text)
		default:
			value = append(value, c)
		}
	}
	return strings.TrimSpace(string(value))
}

func (s settings) isTrue(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s[key]))
}

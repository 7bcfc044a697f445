package notation

import (
	"iter"
	"strings"
)

// UserParam is the value of a parameter that the caller supplies.
const UserParam = "{{USER_PARAM}}"

// Placeholder is a {{name}} or a {{type:name}} in a text.
type Placeholder struct {
	Type, Name string // without the whitespace around them; Type is empty if there is no colon
	Start, End int    // of the braces, in the text
}

// Placeholders yields the placeholders in a text.
func Placeholders(text string) iter.Seq[Placeholder] {
	return func(yield func(Placeholder) bool) {
		for from := 0; ; {
			open := strings.Index(text[from:], "{{")
			if open < 0 {
				return
			}
			length := strings.Index(text[from+open:], "}}")
			if length < 0 {
				return
			}
			end := from + open + length
			start := from + open + strings.LastIndex(text[from+open:end], "{{")
			p := Placeholder{Name: strings.TrimSpace(text[start+2 : end]), Start: start, End: end + 2}
			if kind, name, typed := strings.Cut(p.Name, ":"); typed {
				p.Type = kind
				p.Name = strings.TrimSpace(name)
			}
			from = p.End
			if !strings.ContainsAny(text[start+2:end], "{}\n") && !yield(p) {
				return
			}
		}
	}
}

// IsServerParam reports whether it is a {{SERVER_PARAM:KEY}}.
func (p Placeholder) IsServerParam() bool { return p.Type == "SERVER_PARAM" }

// IsForSkills reports whether it has a type that only a skill's or a prompt's content may use.
func (p Placeholder) IsForSkills() bool {
	return p.Type == "tool" || p.Type == "resource" || p.Type == "skill" || p.Type == "input"
}

// IsList reports whether it is a {{list:field}}.
func (p Placeholder) IsList() bool {
	return IsWord(p.Type) && IsWord(p.Name) && !p.IsServerParam() && !p.IsForSkills()
}

// IsWord reports whether text is made of ASCII letters, digits, "_" and "-", and is not empty.
func IsWord(text string) bool {
	for i := range len(text) {
		if c := text[i]; !IsAlphanumeric(c) && c != '_' && c != '-' {
			return false
		}
	}
	return text != ""
}

// IsAlphanumeric reports whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

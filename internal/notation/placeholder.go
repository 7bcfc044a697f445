package notation

import (
	"iter"
	"strings"
	"unicode"
)

// UserParam is the value of a parameter that the caller supplies.
const UserParam = "{{" + userParamName + "}}"

const userParamName = "USER_PARAM"

// Placeholder is a {{name}} or a {{type:name}} in a text.
type Placeholder struct {
	Type, Name string // without the whitespace around them; Type is empty if there is no colon
	Inner      string // all that stands between the braces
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
			if strings.HasPrefix(text[from+open:], UserParam) { // as most are
				from += open + len(UserParam)
				if !yield(Placeholder{Name: userParamName, Inner: userParamName, Start: from - len(UserParam), End: from}) {
					return
				}
				continue
			}
			length := strings.Index(text[from+open:], "}}")
			if length < 0 {
				return
			}
			end := from + open + length
			start := from + open + strings.LastIndex(text[from+open:end], "{{")
			inner := trim(text[start+2 : end])
			p := Placeholder{Name: inner, Inner: text[start+2 : end], Start: start, End: end + 2}
			if kind, name, typed := strings.Cut(inner, ":"); typed {
				p.Type = kind
				p.Name = trim(name)
			}
			from = p.End
			if !strings.ContainsAny(inner, "{}\n") && !yield(p) {
				return
			}
		}
	}
}

// HasPlaceholder reports whether a text has the start of one, so that it may not be meant as it is written.
func HasPlaceholder(text string) bool { return strings.Contains(text, "{{") }

// trim is JavaScript's, whose white space is not quite Go's.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) })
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

// IsListReference reports whether a text is one {{list:field}}, without spaces.
func IsListReference(text string) bool {
	list, field, _ := strings.Cut(strings.Trim(text, "{}"), ":")
	return IsWord(list) && IsWord(field) && text == "{{"+list+":"+field+"}}"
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

// ListStem is the name of a shared list's file, without its extension: evmChains is in evm-chains.mjs.
func ListStem(name string) string {
	var stem strings.Builder
	start := 0
	for i := 1; i < len(name); i++ {
		if startsWord := 'a' <= name[i-1] && name[i-1] <= 'z' && 'A' <= name[i] && name[i] <= 'Z'; startsWord {
			stem.WriteString(name[start:i] + "-")
			start = i
		}
	}
	return strings.ToLower(stem.String() + name[start:])
}

// PlainName is the last part of ns/type/name, ns/name or ns.schema.name.
func PlainName(reference string) string { return reference[strings.LastIndexAny(reference, "/.")+1:] }

package notation

import (
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// Keys are the server parameters that a schema declares in requiredServerParams.
type Keys struct {
	Names []string // in order, each once
	Open  bool     // only running the file would tell all of them
	set   map[string]bool
}

// KeysOf reads the keys of a schema's main.
func KeysOf(main *source.Value) Keys {
	keys := Keys{Open: !IsListed(main, "requiredServerParams")}
	for _, item := range main.Get("requiredServerParams").Elements() {
		if !item.Is(source.String) {
			keys.Open = true
		} else if !keys.Has(item.Str) {
			if keys.set == nil {
				keys.set = map[string]bool{}
			}
			keys.set[item.Str] = true
			keys.Names = append(keys.Names, item.Str)
		}
	}
	return keys
}

// Has reports whether a name is surely declared.
func (k Keys) Has(name string) bool { return k.set[name] }

// Lacks reports whether a name is surely not declared.
func (k Keys) Lacks(name string) bool { return !k.Open && !k.set[name] }

// Filler says who fills in a parameter's value or a header.
type Filler uint8

// FlowMCP sends an empty string for both MissingKey and Nobody.
const (
	Fixed      Filler = iota // it has no placeholder
	Server                   // a declared key
	MissingKey               // a {{SERVER_PARAM:KEY}} that is not among the known keys
	Nobody                   // a {{NAME}} that is not among the known keys
	Caller                   // {{USER_PARAM}}
)

// Fill is the one placeholder of a value that FlowMCP replaces.
type Fill struct {
	By   Filler
	Name string      // what FlowMCP looks up among the keys
	At   source.Span // of the braces, in the text
}

// Fill reads a parameter's value or a header. FlowMCP replaces its first {{USER_PARAM}}, or else all
// from its first "{{" to its first "}}", and trims the name between them.
func (k Keys) Fill(text string) Fill {
	if at := strings.Index(text, UserParam); at >= 0 {
		return Fill{By: Caller, At: source.Span{Start: at, End: at + len(UserParam)}}
	}
	start, end := strings.Index(text, "{{"), strings.Index(text, "}}")
	if start < 0 || end < start {
		return Fill{}
	}
	name, isExplicit := strings.CutPrefix(trim(text[start+2:end]), "SERVER_PARAM:")
	fill := Fill{By: Nobody, Name: name, At: source.Span{Start: start, End: end + 2}}
	if k.Has(name) {
		fill.By = Server
	} else if isExplicit {
		fill.By = MissingKey
	}
	return fill
}

// IsInput reports whether the author expects the value from the caller. Many write {{NAME}} for that.
func (f Fill) IsInput() bool { return f.By == Caller || f.By == Nobody }

// Normalize writes the placeholder that takes a key as {{KEY}}, so that values compare as FlowMCP fills them.
func (k Keys) Normalize(text string) string {
	fill := k.Fill(text)
	if fill.By == Fixed || fill.By == Caller || fill.Name == userParamName {
		return text
	}
	return text[:fill.At.Start] + "{{" + fill.Name + "}}" + text[fill.At.End:]
}

// IsFromCaller reports whether FlowMCP puts the caller's value into a parameter's value or a header.
func IsFromCaller(v *source.Value) bool { return strings.Contains(v.Text(), UserParam) }

// InValue reports whether FlowMCP puts a key into a parameter's value or a header.
func (k Keys) InValue(text string) bool { return k.Fill(text).By == Server }

// InURL reports whether FlowMCP puts a key into a root or a path. There it fills each {{KEY}}, but
// only in that form and without spaces.
func (k Keys) InURL(text string) bool {
	for p := range Placeholders(text) {
		if k.Has(p.Inner) {
			return true
		}
	}
	return false
}

package source

import "sort"

// Code is what a module's code mentions, each list in source order. It leaves out top-level
// constants of plain data: see [File.Exports] and [Name.Value] for those.
type Code struct {
	Names   []Name
	Strings []Literal
	Imports []Import
	Awaits  []Span
}

// Role says what a [Name] refers to.
type Role uint8

// The roles of a name.
const (
	Free     Role = iota // declared nowhere in the module: a global such as fetch, or the import of import.meta
	Bound                // a variable, parameter, function, class or import of the module
	Property             // after a dot, in brackets as a string, or a key that is destructured
)

// Name is one use of an identifier or a property.
type Name struct {
	Text   string
	Span   Span
	Role   Role
	Called bool   // it stands directly before a call's arguments
	New    bool   // that call is a new expression
	Member string // the property read from it, if one is and its name is known
	// Declaration is the function or initial value of a bound name, and empty for a parameter.
	Declaration Span
	// Value is what a bound name holds, if it is a top-level constant.
	Value *Value

	binding *binding
}

// Literal is a string or a template in code. Each ${…} of a template reads as "${}".
type Literal struct {
	Text string
	Span Span
	Key  string // the property that it is the value of, if any
}

// Import is an import declaration, an `export … from`, or an import() call.
type Import struct {
	Specifier string // empty if it is computed
	Span      Span   // of the keyword
	Dynamic   bool
}

// In returns the part of the code that starts inside a span, such as one handler.
func (c Code) In(s Span) Code {
	return Code{
		Names:   startingIn(c.Names, s, func(n *Name) int { return n.Span.Start }),
		Strings: startingIn(c.Strings, s, func(l *Literal) int { return l.Span.Start }),
		Imports: startingIn(c.Imports, s, func(i *Import) int { return i.Span.Start }),
		Awaits:  startingIn(c.Awaits, s, func(a *Span) int { return a.Start }),
	}
}

func startingIn[T any](list []T, s Span, start func(*T) int) []T {
	from := sort.Search(len(list), func(i int) bool { return start(&list[i]) >= s.Start })
	to := sort.Search(len(list), func(i int) bool { return start(&list[i]) >= s.End })
	return list[from:max(from, to)]
}

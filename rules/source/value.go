package source

import (
	"fmt"
	"iter"
	"strconv"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/secret"
)

// Kind is the type of a [Value].
type Kind uint8

// JSON has Null to Object. The others occur only in modules.
const (
	Unknown Kind = iota // only running the code would tell
	Undefined
	Null
	Bool
	Number
	String
	Array
	Object
	Function
	RegExp
	BigInt
)

var kindNames = [...]string{
	"an unknown value", "undefined", "null", "a boolean", "a number", "a string",
	"an array", "an object", "a function", "a regular expression", "a BigInt",
}

// String names the kind with its article, for messages.
func (k Kind) String() string { return kindNames[k] }

// Value is one node of a file's data. Its methods accept nil, which stands for an absent value, so
// that lookups can be chained. A constant used twice is one Value, with the span of its declaration.
type Value struct {
	Kind Kind
	Bool bool
	// Open marks an object or array that may hold more than is known, as after an unknown spread.
	Open   bool
	plain  bool
	Span   Span
	Str    string // a lone surrogate is kept, as WTF-8
	Num    float64
	Items  []*Value
	Fields []Field // in source order; a repeated key has its last value

	more *valueExtra
}

// valueExtra holds what few values need, which keeps the many small.
type valueExtra struct {
	index     map[string]int // of the first fields; it may know more, of another object
	indexed   int
	ownsIndex bool
	gaps      []*Value // the unknown parts that make an object open
	returns   *Value
	state     *objectState
}

// Field is one property of an object.
type Field struct {
	Key     string
	KeySpan Span
	End     int // where the property's own text ends; its value may be declared elsewhere
	Value   *Value
}

// Is reports whether v is present and of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Known reports whether v is present and can be judged.
func (v *Value) Known() bool { return v != nil && v.Kind != Unknown }

// IsPlain is a shortcut for rules that search a whole export: if it is true, v holds only what
// JSON can, and nothing unknown. False means only that one has to look.
func (v *Value) IsPlain() bool { return v != nil && v.plain }

// Field returns an object's property, or nil.
func (v *Value) Field(key string) *Field {
	if v == nil {
		return nil
	}
	unindexed := v.Fields
	if indexed := v.indexed(); indexed > 0 {
		if i, ok := v.more.index[key]; ok && i < indexed {
			return &v.Fields[i]
		}
		unindexed = v.Fields[indexed:]
	}
	for i := range unindexed {
		if unindexed[i].Key == key {
			return &unindexed[i]
		}
	}
	return nil
}

// Get follows keys through objects. It returns nil where one is absent or undefined.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		field := v.Field(key)
		if field == nil || field.Value.Kind == Undefined {
			return nil
		}
		v = field.Value
	}
	return v
}

// Lacks reports whether v is an object that surely has no value for key.
func (v *Value) Lacks(key string) bool { return v.Is(Object) && !v.Open && v.Get(key) == nil }

// Text returns a string value's text, and "" for anything else.
func (v *Value) Text() string {
	if !v.Is(String) {
		return ""
	}
	return v.Str
}

// Elements returns an array's items, and none for anything else.
func (v *Value) Elements() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Properties returns an object's fields, and none for anything else.
func (v *Value) Properties() []Field {
	if v == nil {
		return nil
	}
	return v.Fields
}

// Head is the span to mark for a finding about v as a whole: only the opening bracket of an
// object or array, since editors and pull requests show short ranges best. For nil it is the
// start of the file.
func (v *Value) Head() Span {
	if v == nil {
		return Span{}
	}
	if v.Kind == Object || v.Kind == Array || v.Kind == Function {
		return Span{v.Span.Start, min(v.Span.Start+1, v.Span.End)}
	}
	return v.Span
}

// Returns gives what an exported function returns, such as the object of a handlers factory:
// Unknown unless there is one way out of the function, and nil if v is no exported function.
func (v *Value) Returns() *Value {
	if v == nil || v.more == nil {
		return nil
	}
	return v.more.returns
}

// All yields v and every value below it, parents first, with the unknown parts of open objects.
func (v *Value) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		if v != nil {
			v.walk(yield)
		}
	}
}

func (v *Value) walk(yield func(*Value) bool) bool {
	if !yield(v) {
		return false
	}
	for _, item := range v.Items {
		if !item.walk(yield) {
			return false
		}
	}
	for i := range v.Fields {
		if !v.Fields[i].Value.walk(yield) {
			return false
		}
	}
	if v.more != nil {
		for _, gap := range v.more.gaps {
			if !yield(gap) {
				return false
			}
		}
	}
	return true
}

// String shows a value in a message: a scalar as written, anything else by its kind.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "nothing"
	case v.Kind == String:
		return Quote(v.Str)
	case v.Kind == Number:
		return formatNumber(v.Num)
	case v.Kind == Bool:
		return strconv.FormatBool(v.Bool)
	}
	return v.Kind.String()
}

// Quote puts text from a file into a message: in quotes, escaped, cut if it is long, and with
// any well-known provider's token masked.
func Quote(text string) string {
	const maxLength = 80
	text = secret.Mask(text[:min(len(text), 4*maxLength)]) // before the cut, after which a token is not known for one
	if len(text) <= maxLength {
		return quote(text)
	}
	cut := maxLength
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return strconv.Quote(text[:cut] + "…")
}

// quote is strconv.Quote, but quick for a text that needs no escape.
func quote(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.Quote(text)
		}
	}
	return `"` + text + `"`
}

func (v *Value) extra() *valueExtra {
	if v.more == nil {
		v.more = &valueExtra{}
	}
	return v.more
}

func (v *Value) addGap(gap *Value) {
	v.Open = true
	v.extra().gaps = append(v.extra().gaps, gap)
}

// maxUnindexed is the number of fields from which an object gets an index.
const maxUnindexed = 64

// set adds a property as JavaScript does, and returns the key span of one that it replaces.
func (v *Value) set(field Field) (earlier Span, replaced bool) {
	if old := v.Field(field.Key); old != nil {
		earlier, *old = old.KeySpan, field
		return earlier, true
	}
	v.Fields = append(v.Fields, field)
	if len(v.Fields)-v.indexed() < maxUnindexed {
		return Span{}, false
	}
	more := v.extra()
	if !more.ownsIndex {
		more.index, more.indexed, more.ownsIndex = make(map[string]int, cap(v.Fields)), 0, true
	}
	for ; more.indexed < len(v.Fields); more.indexed++ {
		more.index[v.Fields[more.indexed].Key] = more.indexed
	}
	return Span{}, false
}

func (v *Value) indexed() int {
	if v.more == nil {
		return 0
	}
	return v.more.indexed
}

// copyFields gives an empty object the fields of another, and room for more. They share the index,
// which would otherwise be most of what a chain of spreads costs.
func (v *Value) copyFields(from *Value, room int) {
	v.Fields = append(make([]Field, 0, len(from.Fields)+room), from.Fields...)
	if from.indexed() > 0 {
		v.extra().index, v.more.indexed = from.more.index, from.more.indexed
	}
}

func duplicateKey(field Field, earlier Span) Problem {
	return Problem{
		Kind: DuplicateKey, Span: field.KeySpan, Earlier: earlier,
		Message: fmt.Sprintf("key %s is given twice, and the earlier value is lost", Quote(field.Key)),
	}
}

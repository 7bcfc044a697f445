package assist

import (
	"slices"
	"sort"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// entry is the tokens of one property of an object, or of one item of a list.
type entry []*token

// entries splits a group at its commas, and where one is missing.
func (t *token) entries() (all []entry) {
	if t.split != nil {
		return t.split
	}
	start, inTernary := 0, false
	for i, child := range t.children {
		isComma := child.is(punctuation, ",")
		startsKey := child.isName() && child.next().is(punctuation, ":") && !inTernary
		startsValue := (child.isName() || child.is(group, "{") && t.text == "[") && endsValue(child.previous()) && !child.previous().is(group, "${")
		if isComma || startsKey || startsValue {
			if i > start {
				all = append(all, t.children[start:i])
			}
			start, inTernary = i, false
		}
		if isComma {
			start++
		}
		inTernary = inTernary || child.is(punctuation, "?")
	}
	if start < len(t.children) {
		all = append(all, t.children[start:])
	}
	t.split = all
	return all
}

// entry gives the one that a token is part of.
func (t *token) entry() entry {
	if t == nil || t.parent == nil {
		return nil
	}
	all := t.parent.entries()
	i := sort.Search(len(all), func(i int) bool { return all[i][0].index > t.index })
	if i == 0 {
		return nil
	}
	return all[i-1]
}

func (e entry) keyToken() *token {
	switch {
	case len(e) > 1 && e[0].is(word, "async") && e[1].isName():
		return e[1]
	case len(e) > 0 && e[0].isName():
		return e[0]
	}
	return nil
}

func (e entry) key() string {
	if key := e.keyToken(); key != nil {
		return key.text
	}
	return ""
}

// value is what follows the colon.
func (e entry) value() entry {
	if len(e) < 2 || !e[1].is(punctuation, ":") {
		return nil
	}
	return e[2:]
}

// isKey reports whether a token stands where an object has a key.
func (t *token) isKey() bool { return t.parent.is(group, "{") && t.entry().keyToken() == t }

// declaration gives the name that the top-level statement around a token declares, or nil.
func (t *token) declaration() *token {
	for t.parent != nil && t.parent.parent != nil {
		t = t.parent
	}
	for ; t != nil; t = t.previous() {
		if t.is(word) && t.previous().is(word, "const", "let", "var", "function") {
			return t
		}
	}
	return nil
}

// outline reads tokens as the values that they probably stand for, so that the model can be asked about them.
type outline struct {
	constants map[string]*token
	values    map[*token]*source.Value
	depth     int
}

func newOutline(file *token) *outline {
	o := &outline{constants: map[string]*token{}, values: map[*token]*source.Value{}}
	for _, t := range file.children {
		if t.is(word) && t.previous().is(word, "const") && t.next().is(punctuation, "=") {
			o.constants[t.text] = t.sibling(2)
		}
	}
	return o
}

func (o *outline) value(t *token) *source.Value {
	if v := o.values[t]; v != nil {
		return v
	}
	v := &source.Value{}
	if t == nil || o.depth > maxDepth {
		return v
	}
	o.values[t] = v // a constant may name itself
	o.depth++
	switch {
	case t.is(quoted):
		*v = source.Value{Kind: source.String, Str: t.text, Span: t.Span}
	case t.is(word):
		*v = *o.value(o.constants[t.text])
	case t.is(group, "["):
		*v = o.array(t)
	case t.is(group, "{"):
		*v = o.object(t)
	}
	o.depth--
	return v
}

func (o *outline) expression(e entry) *source.Value {
	if len(e) != 1 {
		return &source.Value{}
	}
	return o.value(e[0])
}

// maxSpread keeps constants that spread each other from doubling without end.
const maxSpread = 1000

func (o *outline) array(t *token) source.Value {
	v := source.Value{Kind: source.Array}
	for _, e := range t.entries() {
		if !e[0].is(punctuation, "...") {
			v.Items = append(v.Items, o.expression(e))
		} else if len(v.Items) < maxSpread {
			spread := o.expression(e[1:])
			v.Items, v.Open = append(v.Items, spread.Items...), v.Open || notation.IsPartial(spread)
		}
	}
	return v
}

func (o *outline) object(t *token) source.Value {
	v := source.Value{Kind: source.Object}
	for _, e := range t.entries() {
		switch key := e.keyToken(); {
		case key != nil && len(e) == 1:
			v.Fields = append(v.Fields, source.Field{Key: key.text, KeySpan: key.Span, Value: o.value(key)})
		case key != nil:
			v.Fields = append(v.Fields, source.Field{Key: key.text, KeySpan: key.Span, Value: o.expression(e.value())})
		case e[0].is(punctuation, "...") && len(v.Fields) < maxSpread:
			v.Fields = slices.Concat(v.Fields, o.expression(e[1:]).Fields)
		}
	}
	return v
}

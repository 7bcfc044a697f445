package request

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// url reports what keeps a tool's URL, or a part of it, from reaching the server as it is meant.
func (c *checker) url(t *tool) {
	const longestRoot = 2000 // each tool reads it again
	if !t.keepsURL || !c.root.Is(source.String) || !t.Path.Is(source.String) || len(c.root.Str) > longestRoot {
		return
	}
	root, path := c.root.Str, t.Path.Str
	url := root + path
	if at, found := notation.Credentials(url); found {
		c.Reportf(credentialsInURL, c.inURL(t, at), "fetch refuses a URL with a user name or a password, so no request is sent")
	}
	if start := strings.IndexByte(url, '#'); start >= 0 {
		c.fragment(t, start)
		return
	}
	if strings.HasPrefix(path, "/") && notation.SwallowsPath(root) {
		c.Reportf(queryInRoot, c.Within(c.root, strings.IndexByte(root, '?'), len(root)),
			"root has a query, so a tool's path is appended to the query's last value and is not sent as a path")
	}
	for _, p := range t.Parameters {
		switch p.Location.Text() {
		case "query":
			c.queryValues(t, p)
		case "insert":
			c.insertValues(t, p)
		}
	}
}

// inURL places a range of the root and the path together in the one of them where it starts.
func (c *checker) inURL(t *tool, at source.Span) source.Span {
	length := len(c.root.Str)
	if at.Start < length {
		return c.Within(c.root, at.Start, min(at.End, length))
	}
	return c.Within(t.Path, at.Start-length, at.End-length)
}

// fragment reports a "#" at an offset of the URL. Nothing after it is sent, and FlowMCP puts the query last.
func (c *checker) fragment(t *tool, start int) {
	url := c.root.Str + t.Path.Str
	at := c.inURL(t, source.Span{Start: start, End: len(url)})
	lost := slices.IndexFunc(t.Parameters, func(p view.Parameter) bool {
		key, location := p.Key.Text(), p.Location.Text()
		isAfter := location == "query" || location == "insert" && c.withinBudget(t) && notation.HasSlot(url[start:], key) && !notation.HasSlot(url[:start], key)
		return key != "" && isAfter && isRequired(p) && !t.MayRead(key) && !c.fillsHeader(key)
	})
	switch {
	case start < len(c.root.Str) && strings.Trim(t.Path.Str, "/") != "":
		c.Reportf(lostInFragment, at, `fetch sends nothing after a "#", so no tool's path reaches the server`)
	case lost >= 0:
		c.Reportf(lostInFragment, at, `fetch sends nothing after a "#", so the required %s never reaches the server`, t.Parameters[lost].Key)
	default:
		c.Reportf(fragmentInURL, at, `fetch sends nothing after a "#", so this and any query parameter are dropped`)
	}
}

func (c *checker) queryValues(t *tool, p view.Parameter) {
	written := valuesWith("%", t, p)
	if strings.Contains(p.Key.Text(), "%") {
		written = append(written, writtenValue{p.Key.Text(), p.Key})
	}
	for _, value := range written {
		if decoded, isEncoded := notation.PercentDecoded(value.text); isEncoded {
			c.Reportf(encodedTwice, c.placeOf(value), "%s is percent-encoded, and FlowMCP encodes it again; write %s", source.Quote(value.text), source.Quote(decoded))
		}
	}
}

func (c *checker) insertValues(t *tool, p view.Parameter) {
	values := valuesWith("#?&", t, p)
	if len(values) == 0 || !c.withinBudget(t) {
		return
	}
	const mark = "\x00"
	before, after, hasSlot := strings.Cut(notation.Insert(c.root.Str+t.Path.Str, p.Key.Text(), mark), mark)
	if !hasSlot || p.Key.Text() == "" {
		return
	}
	effects := map[string]string{"#": "cuts off the rest of the URL", "?": "ends the path", "&": "ends the value"}
	for _, value := range values {
		if char := notation.Delimiter(before, value.text, after); char != "" {
			c.Reportf(unescapedInsert, c.placeOf(value), "FlowMCP puts %s into the URL unescaped, so its %q %s; write %%%X for it", source.Quote(value.text), char, effects[char], char)
		}
	}
}

// writtenValue is a text that a parameter may send, and the string in the file that holds it.
type writtenValue struct {
	text string
	in   *source.Value
}

func (c *checker) placeOf(value writtenValue) source.Span {
	if start := strings.Index(value.in.Str, value.text); start > 0 {
		return c.Within(value.in, start, start+len(value.text))
	}
	return value.in.Span
}

// valuesWith lists those values of a parameter that have one of some characters: its own value, and what the file
// gives as a caller's, which is its default, its choices and its tests' values.
func valuesWith(chars string, t *tool, p view.Parameter) (values []writtenValue) {
	add := func(text string, in *source.Value) {
		if strings.ContainsAny(text, chars) {
			values = append(values, writtenValue{text, in})
		}
	}
	add(p.Value.Text(), p.Value)
	if !notation.IsFromCaller(p.Value) {
		return values
	}
	hasOne := func(v *source.Value) bool { return strings.ContainsAny(v.Text(), chars) }
	if primitive := p.Z.Get("primitive"); hasOne(primitive) || slices.ContainsFunc(p.Z.Get("options").Elements(), hasOne) {
		z := notation.ConstraintOf(p.Z)
		if z.Default != nil {
			add(z.DefaultValue().Text(), z.Default)
		}
		for choice := range z.EachChoice() {
			add(choice, primitive)
		}
	}
	const mostTests = 100 // each parameter reads them again
	tests := t.tests()
	for _, test := range tests[:min(len(tests), mostTests)] {
		given := test.Get(p.Key.Text())
		add(given.Text(), given)
	}
	return values
}

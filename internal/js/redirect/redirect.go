// Package redirect rewrites a hook's read so that it looks where its value is.
package redirect

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// Edit replaces a span with text.
type Edit struct {
	At   source.Span
	Text string
}

// redirection is one rewrite. Its paths are keys that start at the hook's argument.
type redirection struct {
	*source.File
	syntax tree.Ancestry // of the name that is read
	from   []string      // the object that is read now
	// to is the object to read instead. If keepsName is false, it is the value itself.
	to        []string
	keepsName bool
}

// Read makes a read get the value at a path such as "payload.userParams" or, with keepsName, look for
// its name there. It is nil if the code has a form that it cannot rewrite.
func Read(file *source.File, read *flow.Read, path string, keepsName bool) []Edit {
	r := redirection{File: file, syntax: tree.Open(file.Syntax).AncestryAt(read.Span.Start), to: strings.Split(path, "."), keepsName: keepsName}
	if read.Owner != flow.Argument {
		r.from = strings.Split(read.Owner, ".")
	}
	const leastDepth = 5 // a name, its member or property, and a declaration in a program
	if len(r.syntax) < leastDepth || strings.Contains(path, "[") {
		return nil
	}
	switch parent := r.syntax[1].(type) {
	case *ast.DotExpression:
		return r.inMember(parent, parent.Left)
	case *ast.BracketExpression:
		if _, isString := r.syntax[0].(*ast.StringLiteral); isString {
			return r.inMember(parent, parent.Left)
		}
	case ast.Property:
		if pattern, ok := r.syntax[2].(*ast.ObjectPattern); ok {
			return r.inPattern(pattern, parent)
		}
	}
	return nil
}

func write(at source.Span, text string) []Edit { return []Edit{{at, text}} }

func (r *redirection) span(node ast.Node) source.Span { return tree.Open(r.Syntax).Span(node) }

// inMember rewrites object.name.
func (r *redirection) inMember(member, object ast.Expression) []Edit {
	if r.keepsName {
		return r.replace(r.span(tree.Unwrap(object)), object)
	}
	return r.replace(r.span(member), object)
}

// inPattern rewrites const { name } = object, or such a pattern among a function's parameters.
func (r *redirection) inPattern(pattern *ast.ObjectPattern, property ast.Property) []Edit {
	var object ast.Expression
	if binding, ok := r.syntax[3].(*ast.Binding); ok && pattern.Rest == nil {
		if _, isParameter := r.syntax[4].(*ast.ParameterList); !isParameter {
			object = binding.Initializer
		}
	}
	at := r.span(property)
	if rest := strings.TrimSpace(r.Text[at.End:]); !strings.HasPrefix(rest, ",") && !strings.HasPrefix(rest, "}") {
		return nil
	}
	below, isBelow := r.below()
	isAlone := len(pattern.Properties) == 1
	// The others move with it, unless they are right where they are.
	allMove := isAlone || slices.Equal(below, []string{"userParams"}) && !slices.ContainsFunc(pattern.Properties, func(p ast.Property) bool { return flow.IsRuntimeName(keyOf(p)) })
	switch {
	case r.keepsName && allMove && isChain(object):
		return r.replace(r.span(object), object)
	case isBelow && len(below) > 0:
		return write(at, r.nested(property, below))
	case !r.keepsName && isAlone && isChain(object) && !strings.Contains(r.Slice(at), "="):
		if edits := r.replace(r.span(object), object); edits != nil {
			return append(edits, Edit{r.span(pattern), r.targetOf(property)})
		}
	}
	return nil
}

// below gives the keys that lead from the object that is read to the right one, if that is inside it.
func (r *redirection) below() (keys []string, ok bool) {
	if len(r.to) < len(r.from) || !slices.Equal(r.to[:len(r.from)], r.from) {
		return nil, false
	}
	return r.to[len(r.from):], true
}

// nested writes a pattern's property under some keys.
func (r *redirection) nested(property ast.Property, keys []string) string {
	text := "{ " + r.Slice(r.span(property)) + " }"
	if !r.keepsName {
		text = r.targetOf(property)
	}
	return strings.Join(keys, ": { ") + ": " + text + strings.Repeat(" }", len(keys)-1)
}

// targetOf gives the code of a pattern's property, without its key.
func (r *redirection) targetOf(property ast.Property) string {
	if keyed, ok := property.(*ast.PropertyKeyed); ok {
		return r.Slice(r.span(keyed.Value))
	}
	return r.Slice(r.span(property))
}

// replace writes the right object at a span, given the code for the one that is read now.
func (r *redirection) replace(at source.Span, object ast.Expression) []Edit {
	object = tree.Unwrap(object)
	if !isChain(object) || strings.ContainsAny(r.Slice(at), "()") {
		return nil
	}
	if below, ok := r.below(); ok {
		return write(at, strings.Join(append([]string{r.Slice(r.span(object))}, below...), "."))
	}
	if member, ok := object.(*ast.DotExpression); ok && slices.Equal(r.from, []string{member.Identifier.Name.String()}) {
		return write(at, r.Slice(r.span(tree.Unwrap(member.Left)))+"."+strings.Join(r.to, "."))
	}
	variable, declaration := r.fromArgument(r.to[0])
	if variable == "" {
		return nil
	}
	return append(declaration, Edit{at, strings.Join(append([]string{variable}, r.to[1:]...), ".")})
}

// fromArgument gives the variable that holds a key of the hook's argument, and the edit that declares it if there is none yet.
func (r *redirection) fromArgument(key string) (variable string, declaration []Edit) {
	for scope, node := range r.syntax {
		parameters := tree.ParametersOf(node)
		if parameters == nil || len(parameters.List) == 0 {
			continue
		}
		pattern, ok := parameters.List[0].Target.(*ast.ObjectPattern)
		if ok && slices.ContainsFunc(pattern.Properties, func(p ast.Property) bool { return keyOf(p) == r.from[0] }) {
			return r.fromPattern(pattern, scope, key)
		}
	}
	return "", nil
}

func (r *redirection) fromPattern(pattern *ast.ObjectPattern, scope int, key string) (variable string, declaration []Edit) {
	for _, property := range pattern.Properties {
		if name := r.targetOf(property); keyOf(property) == key && r.syntax.Scope(name) == scope {
			return name, nil
		}
	}
	start := r.span(pattern.Properties[0]).Start
	before := source.Span{Start: start, End: start}
	if r.syntax.Scope(key) < 0 {
		return key, write(before, key+", ")
	}
	// The hook has a variable of that name, as in const response = { … }.
	if alias := "given" + strings.ToUpper(key[:1]) + key[1:]; r.syntax.Scope(alias) < 0 {
		return alias, write(before, key+": "+alias+", ")
	}
	return "", nil
}

func keyOf(property ast.Property) string {
	switch p := property.(type) {
	case *ast.PropertyShort:
		return p.Name.Name.String()
	case *ast.PropertyKeyed:
		if key, ok := p.Key.(*ast.StringLiteral); ok {
			return key.Value.String()
		}
	}
	return ""
}

// isChain reports whether an expression is a variable, or a member of one.
func isChain(e ast.Expression) bool {
	switch e := tree.Unwrap(e).(type) {
	case *ast.Identifier:
		return true
	case *ast.DotExpression:
		return isChain(e.Left)
	case *ast.BracketExpression:
		return isChain(e.Left)
	}
	return false
}

package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// Code that runs as the module loads can change a constant through anything that it hands the
// constant to. The walk notes each such escape, and the evaluator forgets the objects concerned.

// escape is a part of a top-level constant that goes where the evaluator does not follow it.
type escape struct {
	of *binding
	change
	in     *binding // the function that it is in, if that runs only when other code calls it
	unless *binding // the variable that it goes to, which is followed unless it is reassigned
}

// escapes notes that a value escapes, or, with some keys, that what lies there in it does.
func (w *walker) escapes(e ast.Expression, below ...string) {
	switch x := tree.Unwrap(e).(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		w.referenceEscapes(x, below)
	case *ast.PropertyShort:
		w.escapes(&x.Name)
	case *ast.PropertyKeyed:
		w.escapes(x.Value)
	case *ast.SpreadElement:
		w.escapes(x.Expression, "")
	case *ast.ObjectLiteral:
		for _, property := range x.Value {
			w.escapes(property)
		}
	case *ast.ArrayLiteral:
		w.allEscape(x.Value)
	case *ast.ConditionalExpression:
		w.escapes(x.Consequent, below...)
		w.escapes(x.Alternate, below...)
	case *ast.BinaryExpression:
		if tree.IsLogical(x.Operator) {
			w.escapes(x.Left, below...)
			w.escapes(x.Right, below...)
		}
	case *ast.SequenceExpression:
		w.escapes(x.Sequence[len(x.Sequence)-1], below...)
	case *ast.AwaitExpression:
		w.escapes(x.Argument, below...)
	case *ast.CallExpression:
		if w.builtIn(x) == "Object.freeze" && len(x.ArgumentList) > 0 {
			w.escapes(x.ArgumentList[0], below...)
		}
	}
}

func (w *walker) allEscape(list []ast.Expression, below ...string) {
	for _, e := range list {
		w.escapes(e, below...)
	}
}

func (w *walker) referenceEscapes(e ast.Expression, below []string) {
	base := baseOf(e)
	root, isName := base.(*ast.Identifier)
	if !isName {
		w.escapes(base)
		return
	}
	if b := w.scope.lookup(text(root.Name)); b != nil && b.scope == w.top {
		path, _ := memberPath(e)
		w.escaped = append(w.escaped, escape{b, change{path: append(path, below...), at: w.span(root), escapes: true}, w.uncalled, w.alias})
	}
}

// baseOf is the a of a.b[c].d.
func baseOf(e ast.Expression) ast.Expression {
	for owner := ownerOf(e); owner != nil; owner = ownerOf(e) {
		e = owner
	}
	return e
}

func ownerOf(e ast.Expression) ast.Expression {
	switch member := e.(type) {
	case *ast.DotExpression:
		return tree.Unwrap(member.Left)
	case *ast.BracketExpression:
		return tree.Unwrap(member.Left)
	}
	return nil
}

// bindingEscapes notes what escapes as a declaration gives a value to a name or a pattern.
func (w *walker) bindingEscapes(target, value ast.Expression) {
	switch target := target.(type) {
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			switch p := property.(type) {
			case *ast.PropertyShort:
				w.escapes(value, text(p.Name.Name))
			case *ast.PropertyKeyed:
				w.escapes(value, staticKey(p.Key))
			}
		}
		if target.Rest != nil {
			w.escapes(value, "")
		}
	case *ast.Identifier:
		if w.scope != w.top {
			w.escapes(value)
			return
		}
		w.aliases(value, w.top.own(text(target.Name)))
	default:
		w.escapes(value, "")
	}
}

// aliases is escapes for the value of a top-level name, of which the evaluator follows some forms.
func (w *walker) aliases(e ast.Expression, name *binding) {
	switch x := e.(type) {
	case *ast.ObjectLiteral:
		for _, property := range x.Value {
			w.aliases(property, name)
		}
		return
	case *ast.ArrayLiteral:
		for _, item := range x.Value {
			w.aliases(item, name)
		}
		return
	case *ast.PropertyKeyed:
		if x.Computed || staticKey(x.Key) != "__proto__" {
			w.aliases(x.Value, name)
			return
		}
	case *ast.CallExpression:
		if w.builtIn(x) == "Object.freeze" && len(x.ArgumentList) > 0 {
			w.aliases(x.ArgumentList[0], name)
		}
		return
	case *ast.SpreadElement:
		w.aliases(x.Expression, name)
		return
	case *ast.PropertyShort:
		w.alias = name
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		if path, root := memberPath(x); root != nil && !slices.Contains(path, "") {
			w.alias = name
		}
	}
	w.escapes(e)
	w.alias = nil
}

// builtIn names the global function that is called, as in "Object.keys", and is empty for any other.
func (w *walker) builtIn(c *ast.CallExpression) string {
	callee := tree.Unwrap(c.Callee)
	root, _ := callee.(*ast.Identifier)
	if root == nil {
		root, _ = ownerOf(callee).(*ast.Identifier)
	}
	switch {
	case root == nil || !isOneOf(string(root.Name), "Object", "JSON", "Array", "console", "String", "Boolean", "structuredClone") || w.scope.lookup(text(root.Name)) != nil:
		return ""
	case root.Name == "console" || callee == ast.Expression(root):
		return text(root.Name)
	}
	return text(root.Name) + "." + lastKey(callee)
}

func isOneOf(word string, words ...string) bool { return slices.Contains(words, word) }

func (w *walker) callEscapes(c *ast.CallExpression) {
	switch w.builtIn(c) {
	case "console", "String", "Boolean", "structuredClone", "Array.isArray", "Object.keys", "Object.freeze", "Object.hasOwn", "JSON.stringify":
	case "Object.values", "Object.entries", "Object.assign", "Object.fromEntries", "Array.from":
		w.allEscape(c.ArgumentList, "")
	default:
		// A method of an array hands out its items, unless it only looks at them.
		if receiver := ownerOf(tree.Unwrap(c.Callee)); receiver != nil && !isOneOf(lastKey(c.Callee), "join", "includes", "indexOf", "hasOwnProperty") {
			w.escapes(receiver, "")
		}
		w.allEscape(c.ArgumentList)
	}
}

// uncalledName gives the name of a top-level function, or of an object of functions. Their code runs
// as the module loads only if other such code mentions the name.
func (w *walker) uncalledName(statement ast.Statement) *binding {
	switch s := statement.(type) {
	case *ast.FunctionDeclaration:
		if s.Function.Name != nil {
			return w.top.own(text(s.Function.Name.Name))
		}
	case *ast.LexicalDeclaration:
		if id, ok := s.List[0].Target.(*ast.Identifier); ok && len(s.List) == 1 && isUncalled(s.List[0].Initializer) {
			return w.top.own(text(id.Name))
		}
	}
	return nil
}

func isUncalled(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	case *ast.PropertyKeyed:
		return !e.Computed && isUncalled(e.Value)
	case *ast.ObjectLiteral:
		return !slices.ContainsFunc(e.Value, func(p ast.Property) bool { return !isUncalled(p) })
	}
	return tree.IsData(e)
}

// applyEscapes turns the escapes in code that may run as the module loads into changes.
func (w *walker) applyEscapes(mentioned []*binding) {
	for len(mentioned) > 0 && len(w.escaped) > 0 {
		b := mentioned[len(mentioned)-1]
		mentioned = mentioned[:len(mentioned)-1]
		if b != nil && b.uncalled {
			b.uncalled = false
			for _, name := range w.file.Code.In(b.declaration).Names {
				mentioned = append(mentioned, name.binding)
			}
		}
	}
	for _, e := range w.escaped {
		if (e.in == nil || !e.in.uncalled) && (e.unless == nil || e.unless.reassigned) {
			w.addChange(e.of, e.change)
		}
	}
}

// forgetEscaped makes the objects and arrays at a path unknown. An empty key stands for any.
func (e *evaluator) forgetEscaped(v *Value, path []string, at Span) {
	if !v.Is(Object) && !v.Is(Array) {
		return
	}
	e.chargeVisits(1+len(v.Items), at)
	if len(path) > 0 && path[0] != "" && (v.Kind == Object || !isDigit(path[0][0])) {
		e.forgetEscaped(v.Get(path[0]), path[1:], at)
		return
	}
	e.chargeVisits(len(v.Fields), at)
	// What is inside may be a part of other constants too.
	below := path[min(1, len(path)):]
	for _, item := range v.Items {
		e.forgetEscaped(item, below, at)
	}
	for i := range v.Fields {
		e.forgetEscaped(v.Fields[i].Value, below, at)
	}
	if len(path) > 0 {
		return
	}
	e.forgot = true
	unknown := &Value{Span: at}
	if v.Kind == Array {
		*v = *unknown
		return
	}
	// An object keeps its keys, by which a file outside a catalog is still known for a schema.
	for i := range v.Fields {
		v.Fields[i].Value = unknown
	}
	if !v.Open {
		v.addGap(unknown)
	}
}

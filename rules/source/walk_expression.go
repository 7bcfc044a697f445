package source

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// use is what the expression around a name does with it.
type use struct {
	called, isNew bool
	member        string
	key           string // the property that a string is the value of
}

func (w *walker) expression(e ast.Expression) { w.used(e, use{}) }

func (w *walker) expressions(list []ast.Expression) {
	for _, e := range list {
		w.expression(e)
	}
}

func (w *walker) used(expression ast.Expression, u use) {
	switch e := tree.Unwrap(expression).(type) {
	case *ast.Identifier:
		w.reference(e, u)
	case *ast.StringLiteral:
		w.checkLiteral(e)
		w.addString(text(e.Value), w.span(e), u)
	case *ast.NumberLiteral, *ast.RegExpLiteral:
		w.checkLiteral(e)
	case *ast.ThisExpression:
		w.reach = 0
		w.mark(tree.This, e)
	case *ast.SuperExpression:
		w.checkSuper(e, u.called)
	case *ast.PrivateIdentifier:
		w.checkPrivate(e)
	case *ast.TemplateLiteral:
		w.template(e, u)
	case *ast.DotExpression:
		name := text(e.Identifier.Name)
		w.used(e.Left, use{member: name})
		w.noteConstructor(e.Left, name, &e.Identifier)
		w.addName(Name{Text: name, Span: w.span(&e.Identifier), Role: Property, Called: u.called, New: u.isNew, Member: u.member})
	case *ast.BracketExpression:
		w.used(e.Left, use{member: staticKey(e.Member)})
		w.noteConstructor(e.Left, staticKey(e.Member), e.Member)
		w.property(e.Member, u)
	case *ast.MetaProperty:
		if e.Meta.Name == "import" {
			w.addName(Name{Text: "import", Span: w.span(e.Meta), Member: "meta"})
		}
	case *ast.PrivateDotExpression:
		w.checkPrivate(&e.Identifier)
		w.expression(e.Left)
	case *ast.CallExpression:
		w.call(e)
	case *ast.NewExpression:
		w.markCall(e.Callee, e.ArgumentList)
		w.used(e.Callee, use{called: true, isNew: true})
		w.allEscape(e.ArgumentList)
		w.expressions(e.ArgumentList)
	case *ast.AssignExpression:
		w.assignTo(e.Left)
		w.escapes(e.Right)
		w.used(e.Right, use{key: lastKey(e.Left)})
	case *ast.UnaryExpression:
		if id, ok := e.Operand.(*ast.Identifier); ok && e.Operator == token.DELETE {
			w.failSyntax(w.span(id), "a module can delete only a property, not a variable")
		} else if e.Operator == token.TYPEOF {
			w.markName(tree.TypeTested, e.Operand)
		}
		if e.Operator == token.DELETE || e.Operator == token.INCREMENT || e.Operator == token.DECREMENT {
			w.assignTo(e.Operand)
		} else {
			w.expression(e.Operand)
		}
	case *ast.BinaryExpression:
		w.markOperands(e)
		w.used(e.Left, use{key: u.key})
		w.expression(e.Right)
	case *ast.ConditionalExpression:
		w.expressions([]ast.Expression{e.Test, e.Consequent, e.Alternate})
	case *ast.SequenceExpression:
		w.expressions(e.Sequence[:len(e.Sequence)-1])
		w.used(e.Sequence[len(e.Sequence)-1], u)
	default:
		w.compound(e)
	}
}

func (w *walker) compound(expression ast.Expression) {
	switch e := expression.(type) {
	case *ast.ArrayLiteral:
		w.markStrings(tree.Listed, e.Value...)
		w.expressions(e.Value)
	case *ast.ObjectLiteral:
		w.checkPrototypes(e)
		for _, property := range e.Value {
			w.compound(property)
		}
	case *ast.PropertyKeyed:
		w.key(e.Key, e.Computed)
		w.markProperty(e)
		if method, ok := e.Value.(*ast.FunctionLiteral); ok && e.Kind != ast.PropertyKindValue {
			w.function(method, allowed{superProperty: true})
		} else {
			w.used(e.Value, use{key: staticKey(e.Key)})
		}
	case *ast.PropertyShort:
		if e.Initializer != nil {
			w.failSyntax(w.span(&e.Name), `a property takes ":" before its value, not "="`)
		}
		w.reference(&e.Name, use{})
	case *ast.SpreadElement:
		w.expression(e.Expression)
	case *ast.AwaitExpression:
		w.file.Code.Awaits = append(w.file.Code.Awaits, Span{tree.Offset(e.Await), tree.Offset(e.Await) + len("await")})
		w.expression(e.Argument)
	case *ast.YieldExpression:
		w.escapes(e.Argument)
		w.expression(e.Argument)
	case *ast.FunctionLiteral:
		w.enter()
		w.declareTarget(e.Name, e, false)
		w.function(e, allowed{})
		w.leave()
	case *ast.ArrowFunctionLiteral:
		if e.Async {
			w.mark(tree.Async, e)
		}
		w.callable(e, e.ParameterList, e.DeclarationList, e.Body)
	case *ast.ClassLiteral:
		w.class(e)
	}
}

func (w *walker) addName(n Name) { w.file.Code.Names = append(w.file.Code.Names, n) }

func (w *walker) addString(s string, at Span, u use) {
	w.file.Code.Strings = append(w.file.Code.Strings, Literal{Text: s, Span: at, Key: u.key})
}

func (w *walker) reference(id *ast.Identifier, u use) {
	n := Name{Text: text(id.Name), Span: w.span(id), Called: u.called, New: u.isNew, Member: u.member}
	w.checkName(n.Text, n.Span)
	if w.allowed.noArguments && n.Text == "arguments" {
		w.failSyntax(n.Span, "a class's field has no arguments")
	}
	n.binding = w.scope.lookup(n.Text)
	w.reaches(n.Text, n.binding)
	if n.binding != nil {
		n.Role, n.Declaration = Bound, n.binding.declaration
	}
	w.addName(n)
}

func (w *walker) property(key ast.Expression, u use) {
	if name := staticKey(key); name != "" {
		w.addName(Name{Text: name, Span: w.span(key), Role: Property, Called: u.called, New: u.isNew, Member: u.member})
	} else {
		w.expression(key)
	}
}

func (w *walker) key(key ast.Expression, computed bool) {
	if computed {
		w.expression(key)
	} else {
		w.checkLiteral(key)
	}
}

// staticKey is the text of a string or of a template with no ${}, and "" for anything else.
func staticKey(e ast.Expression) string {
	switch e := e.(type) {
	case *ast.StringLiteral:
		return text(e.Value)
	case *ast.TemplateLiteral:
		if e.Tag == nil && len(e.Elements) == 1 {
			return text(e.Elements[0].Parsed)
		}
	}
	return ""
}

func (w *walker) template(t *ast.TemplateLiteral, u use) {
	parts := make([]string, len(t.Elements))
	for i, element := range t.Elements {
		parts[i] = text(element.Parsed)
	}
	if t.Tag != nil {
		w.allEscape(t.Expressions)
	}
	w.used(t.Tag, use{called: true})
	w.addString(strings.Join(parts, "${}"), Span{tree.Offset(t.OpenQuote), tree.Offset(t.CloseQuote) + 1}, u)
	w.expressions(t.Expressions)
}

func (w *walker) call(c *ast.CallExpression) {
	if _, isImport := c.Callee.(*ast.DynamicImportExpression); isImport {
		at := strings.LastIndex(w.file.Text[:tree.Offset(c.LeftParenthesis)], "import")
		specifier := c.ArgumentList[0]
		if withOptions, ok := specifier.(*ast.BinaryExpression); ok && withOptions.Operator == token.OR { // see noteAttributes
			specifier = withOptions.Left
		}
		w.file.Code.Imports = append(w.file.Code.Imports, Import{
			Specifier: staticKey(specifier), Span: Span{at, at + len("import")}, Dynamic: true,
		})
	}
	w.noteChangesBy(c)
	w.markCall(c.Callee, c.ArgumentList)
	if !isOneOf(w.builtIn(c), "Object.freeze", "JSON.stringify") {
		w.syntax.Marks[tree.Call] = append(w.syntax.Marks[tree.Call], tree.Offset(c.LeftParenthesis))
	}
	w.used(c.Callee, use{called: true})
	w.expressions(c.ArgumentList)
}

// memberPath splits a.b[c].d into its keys, with "" for a computed one, and its first name if it has one.
func memberPath(e ast.Expression) (path []string, root *ast.Identifier) {
	for {
		switch member := tree.Unwrap(e).(type) {
		case *ast.DotExpression:
			path, e = append(path, text(member.Identifier.Name)), member.Left
		case *ast.BracketExpression:
			path, e = append(path, staticKey(member.Member)), member.Left
		default:
			slices.Reverse(path)
			root, _ = member.(*ast.Identifier)
			return path, root
		}
	}
}

// lastKey is the d of a.b[c].d, and "" for anything that is no member.
func lastKey(e ast.Expression) string {
	switch member := tree.Unwrap(e).(type) {
	case *ast.DotExpression:
		return text(member.Identifier.Name)
	case *ast.BracketExpression:
		return staticKey(member.Member)
	}
	return ""
}

package fingerprint

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// unit hashes one piece of code. The variables that it declares go by the order of their first use.
type unit struct {
	*Prints
	own     map[*tree.Variable]bool
	numbers map[*tree.Variable]int
}

func (m *Prints) hashOf(code any) string {
	u := unit{Prints: m, own: map[*tree.Variable]bool{}, numbers: map[*tree.Variable]int{}}
	inspect(reflect.ValueOf(code), func(node any) {
		if id, ok := node.(*ast.Identifier); ok {
			if v := m.variable(id); v != nil && v.Offset == tree.Offset(id.Idx) {
				u.own[v] = true
			}
		}
	})
	return u.hash(code)
}

// hash gives one result for the ways of writing the same thing.
func (u *unit) hash(node any) string {
	if v := reflect.ValueOf(node); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ""
	}
	switch n := node.(type) {
	case []ast.Statement:
		return u.statements(n)
	case *ast.BlockStatement:
		return u.statements(n.List)
	case *ast.Identifier:
		return u.identifier(n)
	case *ast.DotExpression:
		if value := u.resolve(n); value != ast.Expression(n) {
			return u.hashOf(value)
		}
		return sum(".", u.hash(n.Left), u.hash(&ast.StringLiteral{Value: n.Identifier.Name}))
	case *ast.BracketExpression:
		return sum(".", u.hash(n.Left), u.hash(n.Member))
	case *ast.StringLiteral:
		return sum("text", strconv.Quote(n.Value.String()))
	case *ast.TemplateLiteral:
		if n.Tag == nil {
			return u.template(n)
		}
	case *ast.BinaryExpression:
		if text, ok := u.text(n); ok {
			return sum("text", strconv.Quote(text))
		} else if tree.IsLogical(n.Operator) {
			return sum(u.chain([]string{n.Operator.String()}, n.Operator, n)...)
		}
	case *ast.RegExpLiteral:
		return sum("pattern", n.Pattern, string(slices.Sorted(slices.Values([]byte(n.Flags)))))
	case *ast.NumberLiteral:
		if whole, ok := n.Value.(int64); ok {
			return fmt.Sprintf("%T %[1]v", float64(whole))
		}
		return fmt.Sprintf("%T %[1]v", n.Value)
	case *ast.ObjectLiteral:
		return u.object(n.Value)
	case *ast.ObjectPattern:
		return sum(u.object(n.Properties), u.hash(n.Rest))
	case *ast.FunctionDeclaration:
		return sum(u.hash(n.Function.Name), u.hash(n.Function))
	case *ast.FunctionLiteral:
		return u.function(n, n.Async, n.Generator)
	case *ast.ArrowFunctionLiteral:
		return u.function(n, n.Async, false)
	}
	return u.parts(reflect.Indirect(reflect.ValueOf(node)))
}

// chain appends the operands of a && (b && c), from which formatters drop the parentheses.
func (u *unit) chain(parts []string, operator token.Token, e ast.Expression) []string {
	if binary, ok := e.(*ast.BinaryExpression); ok && binary.Operator == operator {
		return u.chain(u.chain(parts, operator, binary.Left), operator, binary.Right)
	}
	return append(parts, u.hash(e))
}

func (u *unit) parts(v reflect.Value) string {
	parts := []string{v.Type().String()}
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, u.hash(v.Index(i).Interface()))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if tree.IsSyntax(v.Type().Field(i)) {
				parts = append(parts, u.hash(v.Field(i).Interface()))
			}
		}
	default:
		parts = append(parts, fmt.Sprint(v.Interface()))
	}
	return sum(parts...)
}

// statements gives a block of one statement the hash of that statement, as braces are layout.
func (u *unit) statements(list []ast.Statement) string {
	var parts []string
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.EmptyStatement:
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				if id, ok := binding.Target.(*ast.Identifier); ok {
					if _, isInlined := u.literal(u.variable(id)); isInlined {
						continue
					}
				}
				parts = append(parts, sum(s.Token.String(), u.hash(binding)))
			}
		default:
			parts = append(parts, u.hash(s))
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return sum(parts...)
}

func (u *unit) identifier(id *ast.Identifier) string {
	v := u.variable(id)
	if value, ok := u.literal(v); ok {
		return u.hash(value)
	}
	switch {
	case v == nil:
		return sum("name", id.Name.String())
	case !u.own[v]:
		return u.outer(v)
	}
	if _, numbered := u.numbers[v]; !numbered {
		u.numbers[v] = len(u.numbers)
	}
	return "variable " + strconv.Itoa(u.numbers[v])
}

// resolve follows a constant and its keys, so that code which reads main.root does not rest on all of main.
// What it cannot follow, it returns as it is.
func (u *unit) resolve(e ast.Expression) ast.Expression {
	switch x := e.(type) {
	case *ast.Identifier:
		v := u.variable(x)
		if value, ok := u.literal(v); ok {
			return value
		}
		if v != nil && v.Initial != nil && !u.own[v] && !v.Reassigned && len(u.changedBy[v]) == 0 {
			return v.Initial
		}
	case *ast.DotExpression:
		object, ok := u.resolve(x.Left).(*ast.ObjectLiteral)
		if !ok {
			return e
		}
		for _, property := range slices.Backward(object.Value) {
			key, value, ok := keyAndValue(property)
			if !ok || key == x.Identifier.Name.String() && !isLiteralData(value) {
				return e
			} else if key == x.Identifier.Name.String() {
				return value
			}
		}
	}
	return e
}

// isLiteralData is false for all that could refer to anything else, as a method does through this.
func isLiteralData(e ast.Expression) bool {
	isData := true
	inspect(reflect.ValueOf(e), func(node any) {
		switch node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.DotExpression, *ast.CallExpression:
			isData = false
		}
	})
	return isData
}

// text gives the value of a string, or of a sum of strings.
func (u *unit) text(e ast.Expression) (_ string, ok bool) {
	if added, isBinary := e.(*ast.BinaryExpression); isBinary && added.Operator == token.PLUS {
		right, ok := u.text(added.Right)
		if !ok {
			return "", false
		}
		left, ok := u.text(added.Left)
		return left + right, ok
	}
	if literal, ok := u.resolve(e).(*ast.StringLiteral); ok {
		return literal.Value.String(), true
	}
	return "", false
}

func (u *unit) template(t *ast.TemplateLiteral) string {
	parts := []string{"text"}
	var run strings.Builder
	for i, element := range t.Elements {
		run.WriteString(element.Parsed.String())
		if i == len(t.Expressions) {
			break
		}
		if text, ok := u.text(t.Expressions[i]); ok {
			run.WriteString(text)
		} else if number, ok := u.resolve(t.Expressions[i]).(*ast.NumberLiteral); ok && number.Literal == fmt.Sprint(number.Value) {
			run.WriteString(number.Literal)
		} else {
			parts = append(parts, strconv.Quote(run.String()), u.hash(t.Expressions[i]))
			run.Reset()
		}
	}
	return sum(append(parts, strconv.Quote(run.String()))...)
}

// object sorts the keys between two spreads or computed keys, across which their order does matter.
func (u *unit) object(properties []ast.Property) string {
	type pair struct {
		key   string
		value ast.Expression
	}
	parts := []string{"object"}
	var run []pair
	flush := func() {
		slices.SortStableFunc(run, func(a, b pair) int { return strings.Compare(a.key, b.key) })
		for _, p := range run {
			parts = append(parts, p.key, u.hash(p.value))
		}
		run = nil
	}
	for _, property := range properties {
		if key, value, ok := keyAndValue(property); ok {
			run = append(run, pair{key, value})
		} else {
			flush()
			parts = append(parts, u.hash(property))
		}
	}
	flush()
	return sum(parts...)
}

// keyAndValue reads a property with a fixed key that is no accessor.
func keyAndValue(property ast.Property) (key string, value ast.Expression, ok bool) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		if p.Initializer != nil {
			return p.Name.Name.String(), &ast.AssignExpression{Operator: token.ASSIGN, Left: &p.Name, Right: p.Initializer}, true
		}
		return p.Name.Name.String(), &p.Name, true
	case *ast.PropertyKeyed:
		isPlain := p.Kind == ast.PropertyKindValue || p.Kind == ast.PropertyKindMethod
		switch key := p.Key.(type) {
		case *ast.StringLiteral:
			return key.Value.String(), p.Value, isPlain
		case *ast.NumberLiteral:
			return fmt.Sprint(key.Value), p.Value, isPlain
		}
	}
	return "", nil, false
}

func (u *unit) function(f ast.Expression, async, generator bool) string {
	parameters, body, _ := functionParts(f)
	return sum("function", fmt.Sprint(async, generator), u.hash(parameters), u.statements(body))
}

// functionParts gives an arrow's expression as a return statement.
func functionParts(e ast.Expression) (parameters *ast.ParameterList, body []ast.Statement, ok bool) {
	switch f := e.(type) {
	case *ast.FunctionLiteral:
		return f.ParameterList, f.Body.List, true
	case *ast.ArrowFunctionLiteral:
		if concise, ok := f.Body.(*ast.ExpressionBody); ok {
			return f.ParameterList, []ast.Statement{&ast.ReturnStatement{Argument: concise.Expression}}, true
		}
		return f.ParameterList, f.Body.(*ast.BlockStatement).List, true
	}
	return nil, nil, false
}

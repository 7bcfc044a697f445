package trace

import (
	"cmp"
	"math/big"
	"strconv"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

func (t *tracer) expression(e ast.Expression) (v value) {
	if t.unreachable || e == nil {
		return value{}
	}
	t.spend(1)
	v = t.evaluate(e)
	t.touched, t.site = t.touched.with(v.from), e
	if v.startsWithURL && !v.raw {
		t.noteLongerURL(e)
	}
	return v
}

// test evaluates an expression that something depends on.
func (t *tracer) test(e ast.Expression) (v value) {
	v = t.expression(e)
	if t.use(&v) != nil && v.missing.owner == flow.Result {
		t.testedResult = v.missing
	}
	if v.typ.name() == notInTable {
		v.typ.tested, v.typ.table.data = true, nil // code is ready for gaps in it
	}
	if v.typ.name() == nothing && v.typ.misread != nil {
		v.typ.misread.Sometimes = true // code is ready to find nothing
	}
	return v
}

func (t *tracer) evaluate(expression ast.Expression) value {
	switch e := expression.(type) {
	case *ast.Identifier:
		return t.variable(e)
	case *ast.StringLiteral:
		return t.stringLiteral(e)
	case *ast.BooleanLiteral:
		return exactBool(e.Value)
	case *ast.NumberLiteral:
		return t.number(e)
	case *ast.NullLiteral:
		return value{kind: null}
	case *ast.TemplateLiteral:
		return t.template(e)
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		return t.member(e)
	case *ast.OptionalChain:
		v := t.expression(e.Expression)
		v.skipped = false
		return v
	case *ast.Optional:
		v := t.expression(e.Expression)
		t.testedParams |= v.from.params
		if v.typ.name() == notCached || v.typ.name() == notInTable {
			v.typ = nil
		}
		if v.isNullish() {
			v.kind, v.skipped = undefined, true
		}
		return v
	case *ast.CallExpression:
		return t.callExpression(e, callMode{})
	case *ast.NewExpression:
		return t.construct(e)
	case *ast.AwaitExpression:
		return t.awaited(e, callMode{awaited: true})
	case *ast.AssignExpression:
		return t.assignment(e)
	case *ast.UnaryExpression:
		return t.unary(e)
	case *ast.BinaryExpression:
		return t.binary(e)
	case *ast.ConditionalExpression:
		return t.ternary(e)
	case *ast.ObjectLiteral:
		return t.objectLiteral(e)
	case *ast.ArrayLiteral:
		return t.withListType(t.arrayLiteral(e), e)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return t.function(e)
	}
	return t.evaluateOther(expression)
}

func (t *tracer) number(e *ast.NumberLiteral) value {
	if _, isBig := e.Value.(*big.Int); isBig {
		return value{kind: number, typ: t.newType("BigInt", e)}
	}
	if len(e.Literal) == 1 {
		return value{kind: number, word: e.Literal}
	}
	if t.isRehearsing() {
		if n, err := strconv.ParseFloat(e.Literal, 64); err == nil {
			return exactNumber(n)
		}
	}
	return value{kind: number}
}

func (t *tracer) evaluateOther(expression ast.Expression) (v value) {
	switch e := expression.(type) {
	case *ast.SequenceExpression:
		t.checkSequence(e)
		for _, item := range e.Sequence {
			v = t.expression(item)
		}
	case *ast.SpreadElement:
		list := t.expression(e.Expression)
		t.checkIterable(list)
		v.from = t.iterate(list)
	case *ast.YieldExpression:
		from := t.escape(t.expression(e.Argument))
		t.yielded, t.frame.someLeft = t.yielded.with(from), true // the loop that takes the items may end here
	case *ast.ThisExpression:
		v = t.this()
		t.checkSuperCalled(v, e)
	case *ast.MetaProperty: // new.target tells how the function was called
		if this := t.this(); this.kind == undefined {
			t.tests(this)
		}
	case *ast.SuperExpression:
		t.awaitsSuper = nil
		t.escape(t.this())
	case *ast.RegExpLiteral:
		v.typ = t.patternType(e.Pattern, e.Flags, e)
	case *ast.ClassLiteral:
		v = t.class(e)
	}
	return v
}

func (t *tracer) this() value {
	if c := t.lookup("this"); c != nil {
		return c.value
	}
	return t.noReceiver()
}

func (t *tracer) lookup(name string) *cell { return t.scope.lookup(name) }

func (s *scope) lookup(name string) *cell {
	for bit := nameBit(name); s != nil; s = s.parent {
		if s.names&bit == 0 {
			continue
		}
		if c := s.search(name); c != nil {
			return c
		}
	}
	return nil
}

func (t *tracer) variable(id *ast.Identifier) value {
	name := id.Name.String()
	switch c := t.lookup(name); {
	case c != nil:
		t.checkInitialized(c, id)
		t.checkHidden(c)
		if t.isRehearsing() && c.isConst && c.created <= t.firstCell {
			return t.exactConstant(id, t.read(c))
		}
		return t.read(c)
	case name == "undefined":
		return value{kind: undefined}
	case name == "arguments" && t.lookup("this") != nil: // only a function that is no arrow has either
		return t.argumentsObject()
	case !builtin.IsGlobal(name):
		t.throws(&missingRead{kind: flow.UndefinedName, site: id, name: name})
	}
	return value{word: name}
}

func (t *tracer) template(e *ast.TemplateLiteral) value {
	if e.Tag != nil {
		return t.taggedTemplate(e)
	}
	v, name := value{kind: text}, exactString(e.Elements[0].Parsed.String())
	for _, element := range e.Elements {
		if !t.loading {
			v.from = v.from.with(t.checkSlots(element.Literal, e))
		}
	}
	if len(e.Expressions) == 0 && len(e.Elements) == 1 {
		name.from = v.from
		return name
	}
	start := name.word
	for i, expression := range e.Expressions {
		part := t.expression(expression)
		v.from = v.from.with(t.stringify(part)).with(t.checkJoint(e.Elements[i].Literal, &part))
		if i == 0 && e.Elements[0].Literal == "" {
			v.from = v.from.with(t.checkAppended(&part, e.Elements[1].Literal, e))
		}
		v.startsWithURL = v.startsWithURL || i == 0 && e.Elements[0].Literal == "" && part.startsWithURL
		if name = name.followedBy(part); name.exact {
			name = name.followedBy(exactString(e.Elements[i+1].Parsed.String()))
			start = cmp.Or(name.word, start)
		}
	}
	v.typ = t.startingWith(start)
	return v.spelled(name)
}

func (t *tracer) taggedTemplate(e *ast.TemplateLiteral) value {
	tag := t.expression(e.Tag)
	arguments := []value{{}}
	for _, part := range e.Expressions {
		arguments = append(arguments, t.expression(part))
	}
	if _, isName := e.Tag.(*ast.Identifier); !isName || tag.kind != function || !tag.object.closure.canBeCalled() || t.unreachable {
		t.escape(tag)
		return value{from: t.escapeAll(arguments).derived()}
	}
	texts := make([]value, len(e.Elements))
	for i, element := range e.Elements {
		texts[i] = exactString(element.Parsed.String())
	}
	arguments[0] = t.newList(texts)
	t.setField(arguments[0].object, key{name: "raw"}, value{}, true)
	t.noteInputWork(t.readEach(arguments))
	return t.callClosure(tag.object.closure, t.noReceiver(), arguments, callMode{})
}

// stringify notes that a value is converted to a string, and returns that string's origin.
func (t *tracer) stringify(v value) origin {
	flaws := t.checkString(v)
	if v.stringifiesAsObject() {
		return flaws
	}
	from := t.readAll(v).with(flaws)
	if u := t.use(&v); u != nil {
		u.Stringified = true
		if t.isSure() {
			from.undefinedInString |= u.bit
		}
	}
	return from
}

func (t *tracer) iterate(v value) origin {
	if v.missing != nil {
		t.throws(v.missing)
	}
	return t.escape(v)
}

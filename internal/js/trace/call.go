package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// closure is a function of the module, with the variables that it sees.
type closure struct {
	node             ast.Node
	parameters       *ast.ParameterList
	vars             []*ast.VariableDeclaration
	body             ast.Node
	scope            *scope
	async, generator bool
	arrow            bool
	active           bool
	recursive        bool // it is being followed inside itself
	getter           bool
	bound            *binding
}

func (c *closure) canBeCalled() bool { return !c.active && !c.generator }

// frame is one call of a closure.
type frame struct {
	callMode
	closure  *closure
	exit     mergePoint
	target   *target
	returned int
	someLeft bool // some calls have left it by now
}

type callMode struct {
	awaited     bool
	tail        bool // what it returns is the hook's result
	fromRuntime bool
}

func (t *tracer) function(node ast.Expression) value {
	c, r := t.closureSlab.Zero(), t.recordSlab.Zero()
	c.node, c.scope, r.closure = node, t.scope, c
	v := value{kind: function, object: r}
	switch f := node.(type) {
	case *ast.FunctionLiteral:
		c.parameters, c.vars, c.body, c.async, c.generator = f.ParameterList, f.DeclarationList, f.Body, f.Async, f.Generator
		if f.Name != nil && t.lookup(f.Name.Name.String()) == nil {
			c.scope = t.newScope(t.scope)
			c.scope.add(t.newCell(f.Name.Name.String(), v, false), &t.arena)
		}
	case *ast.ArrowFunctionLiteral:
		c.parameters, c.vars, c.body, c.async, c.arrow = f.ParameterList, f.DeclarationList, f.Body, f.Async, true
	}
	return v
}

// invoke follows a call. If arguments is nil, each one is unknown, and of the receiver's origin.
func (t *tracer) invoke(c *closure, receiver value, arguments []value, mode callMode) value {
	if t.depth == maxCallDepth {
		panic(giveUp{})
	}
	outerScope, outerFrame, jumps := t.scope, t.frame, t.jumps
	f := t.frameSlab.Zero()
	f.callMode, f.closure, f.exit, f.someLeft = mode, c, t.fork(), outerFrame.someLeft
	wasActive := c.active
	t.scope, t.frame, c.active = t.newScope(c.scope), f, true
	t.depth++
	defer func() { c.active = wasActive }()
	t.bindParameters(c, receiver, arguments)
	t.declareVars(c.vars)
	switch body := c.body.(type) {
	case *ast.BlockStatement:
		t.statements(body.List)
		if !t.unreachable {
			t.returnValue(t.noResult(body), body)
		}
	case *ast.ExpressionBody:
		t.returns(body.Expression, body.Expression)
	}
	t.depth--
	t.scope, t.frame = outerScope, outerFrame
	if mode.tail {
		outerFrame.someLeft = f.someLeft
		return value{}
	}
	t.jumps = jumps
	result := t.merge(&f.exit, value{})
	t.noteReturn(c, &result)
	return result
}

func (t *tracer) bindParameters(c *closure, receiver value, arguments []value) {
	this, areKnown := receiver, arguments != nil
	if c.bound != nil {
		this, arguments = c.bound.receiver, append(slices.Clip(c.bound.arguments), arguments...)
	}
	if t.isWatched(c) && t.watched.isDetached && c.bound == nil && !areKnown {
		this = t.noReceiver()
	}
	if !c.arrow {
		t.declare("this", false).value = this
		if areKnown {
			t.scope.arguments = arguments
		}
	}
	if c.parameters == nil {
		return
	}
	for _, p := range c.parameters.List {
		t.declareAll(p.Target)
	}
	t.declareAll(c.parameters.Rest)
	for _, parameter := range t.scope.list {
		parameter.isParameter = true
	}
	for i, p := range c.parameters.List {
		v := value{kind: undefined}
		switch {
		case i < len(arguments):
			v = arguments[i]
		case !areKnown:
			v = t.passedArgument(c, i, receiver.from)
		case p.Initializer != nil:
		case t.frame.fromRuntime:
			v = t.readMissing(flow.Position, key{site: p.Target})
		default:
			v = t.readAbsent(key{site: p.Target}, flow.Position)
		}
		t.assign(p.Target, t.withDefault(v, p.Initializer), true)
	}
	rest := arguments[min(len(arguments), len(c.parameters.List)):]
	if c.parameters.Rest != nil && areKnown {
		t.assign(c.parameters.Rest, t.newList(rest), true)
	} else if c.parameters.Rest != nil {
		t.escapeAll(rest)
	}
}

// argumentsObject gives the arguments of the nearest function that is no arrow, as a list.
func (t *tracer) argumentsObject() value {
	s := t.scope
	for s.find("this") == nil {
		s = s.parent
	}
	if s.arguments == nil {
		return value{}
	}
	return t.newList(s.arguments)
}

func (t *tracer) returns(e ast.Expression, site ast.Node) {
	if choice, ok := e.(*ast.ConditionalExpression); ok && t.frame.tail {
		t.checkCondition(choice.Test, nil)
		t.either(t.test(choice.Test),
			func() value { t.returns(choice.Consequent, choice.Consequent); return value{} },
			func() value { t.returns(choice.Alternate, choice.Alternate); return value{} })
		return
	}
	var v value
	if f := t.frame; e == nil {
		v = t.noResult(site)
	} else {
		// A plain function passes a promise on as it is.
		v = t.awaited(e, callMode{awaited: f.awaited || f.tail || f.closure.async, tail: f.tail})
	}
	if !t.unreachable {
		t.returnValue(v, site)
	}
}

func (t *tracer) returnValue(v value, site ast.Node) {
	f := t.frame
	if f.tail {
		t.finish(v, site)
	}
	if !t.hasFailed() {
		t.jumps++
		f.returned++
		f.someLeft = true
	}
	if f.tail {
		t.unreachable = true
	} else {
		t.endPath(&f.exit, v)
	}
}

func (t *tracer) awaited(e ast.Expression, mode callMode) (v value) {
	switch e := e.(type) {
	case *ast.AwaitExpression:
		v = t.awaited(e.Argument, mode)
		t.noteAwait()
	case *ast.CallExpression:
		v = t.callExpression(e, mode)
	default:
		v = t.expression(e)
	}
	if mode.awaited {
		return t.settle(v)
	}
	return v
}

// arguments evaluates a call's arguments. After a spread of unknown items, their positions are not known.
func (t *tracer) arguments(list []ast.Expression) (values []value, placed bool) {
	values, placed = t.valueSlab.Take(len(list))[:0], true
	if values == nil {
		values = []value{} // nil would stand for unknown arguments
	}
	for _, e := range list {
		spread, spreads := e.(*ast.SpreadElement)
		if !spreads {
			values = append(values, t.expression(e))
			continue
		}
		v := t.expression(spread.Expression)
		if items, known := t.itemsOf(v); known {
			values = append(slices.Clip(values), items...)
		} else {
			item := value{typ: t.checkIterable(v)}
			if item.typ.name() != "Number" {
				item.typ = nil
			}
			t.exhaust(v)
			item.from = t.iterate(v)
			values, placed = append(values, item), false
		}
	}
	return values, placed
}

func (t *tracer) callExpression(e *ast.CallExpression, mode callMode) value {
	if v, known := t.superCall(e, mode); known {
		return v
	}
	if v, known := t.awaitedChain(e, mode); known {
		return v
	}
	call := callSite{CallExpression: e, awaited: mode.awaited}
	switch member := tree.Unwrap(e.Callee).(type) {
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		call.receiver, call.method = t.memberParts(member)
		if v, known := t.awaitedPipeline(e, &call.receiver, call.method.name, mode); known {
			return v
		}
		_, optional := e.Callee.(*ast.Optional)
		if optional {
			t.looksFor(&call.receiver, &call.method)
		}
		call.callee = t.method(&call.receiver, &call.method)
		if optional && call.callee.isNullish() {
			call.callee.skipped = true
		}
	default:
		call.callee = t.expression(e.Callee)
		if call.callee.kind == function {
			call.receiver = t.noReceiver()
		}
	}
	if call.callee.skipped {
		return call.callee
	}
	var placed bool
	call.arguments, placed = t.arguments(e.ArgumentList)
	return t.checkedCall(&call, func() value { return t.followCall(&call, placed, mode) })
}

func (t *tracer) followCall(call *callSite, placed bool, mode callMode) value {
	e, callee, receiver, method, arguments := call.CallExpression, &call.callee, &call.receiver, &call.method, call.arguments
	if t.isRehearsing() && placed && !t.unreachable {
		if v, known := t.exactCall(call); known {
			return v
		}
	}
	switch {
	case t.unreachable:
		return value{}
	case callee.missing != nil:
		t.throws(callee.missing)
		if !callee.missing.isGivenWrongly() {
			return value{from: t.escapeAll(arguments).derived()}
		}
	case callee.kind == function && placed && (callee.object.closure.canBeCalled() || t.canReenter(callee.object.closure, arguments)):
		t.checkWrapped(e, callee.object.closure, arguments, mode)
		return t.callClosure(callee.object.closure, *receiver, arguments, mode)
	case callee.kind == function && placed && callee.object.closure.generator && !callee.object.closure.active && !t.loading:
		return value{from: t.callLater(callee.object.closure, *receiver, arguments).derived()}
	case callee.kind == unknown && callee.word != "":
		if v, known := t.tableBuiltIn(callee.word, arguments); known {
			return v
		}
		if len(arguments) > len(e.ArgumentList) { // the built-ins look for each argument's place in the call
			break
		}
		if strings.HasPrefix(callee.word, "Promise.") {
			t.promises++
		}
		if v, known := t.builtIn(callee.word, e, arguments, mode); known {
			return v
		}
	case callee.kind == unknown && placed:
		t.noteURLWork(receiver, method)
		if v, known := t.knownMethod(receiver, method.name, e, arguments, mode); known {
			return v
		}
	}
	t.escape(*callee)
	v := t.callUnknown(receiver, method.name, arguments)
	v.fromAPI = t.dataKindOfCall(receiver, method.name, mode)
	return v
}

// canReenter reports whether a call of a function from inside itself is likely to end: it is on every path, and is
// made while the module loads, with a function to call, or for the next item of a list, as in a chain of middleware.
func (t *tracer) canReenter(c *closure, arguments []value) bool {
	first := itemAt(arguments, 0)
	position, isCounted := first.integer()
	isBounded := t.loading || isCounted && position > 0 || slices.ContainsFunc(arguments, func(v value) bool { return v.kind == function })
	return isBounded && !c.generator && t.isSure() && t.depth < maxCallDepth/2
}

// knownMethod follows a built-in method of a function, an array or a string that is known.
func (t *tracer) knownMethod(receiver *value, method string, e *ast.CallExpression, arguments []value, mode callMode) (_ value, known bool) {
	switch {
	case receiver.kind == function:
		return t.functionMethod(*receiver, method, arguments, mode)
	case receiver.kind == object && receiver.object.isCollection():
		return t.collectionMethod(*receiver, method, arguments)
	case receiver.isName() && method == "split" && t.loading:
		return t.split(*receiver, arguments)
	case receiver.kind == object && receiver.object.items != nil:
		return t.listMethod(*receiver, method, e, arguments, mode)
	}
	return nameMethod(receiver, method, e, arguments)
}

// method is get for a call. What FlowMCP gives is plain data, without the methods of fetch's classes.
func (t *tracer) method(receiver *value, k *key) value {
	if receiver.frozen && k.known && builtin.ChangesArray(k.name) && !t.uncertain && t.tries == 0 {
		t.module.Events = append(t.module.Events, t.event(flow.ListChanged, k.site)) // it holds even if the trace then gives up
	}
	switch {
	case !receiver.raw, slices.Contains(t.testedMethods, k.name):
	case isFetchMethodOnReply(receiver, k) && !t.call.executes:
		return t.readMissing(flow.Response, *k)
	case isMethodOnRequestPart(receiver, k) && !receiver.object.escaped && receiver.object.find(k.name) == nil:
		return t.readMissing(t.requestOwner()+"."+partName(receiver.from.parts), *k)
	}
	v := t.get(receiver, k)
	if v.kind == unknown {
		v.object = nil // callUnknown deals with the receiver
	}
	return v
}

func (t *tracer) callClosure(c *closure, receiver value, arguments []value, mode callMode) value {
	if c.async {
		t.promises++
	}
	if !c.async || mode.awaited {
		return t.invoke(c, receiver, arguments, mode)
	}
	// It goes on at any time, and whoever gets the promise may catch what it throws.
	thrown := len(t.thrown)
	from := t.callLater(c, receiver, arguments)
	t.recovers(t.thrown[thrown:])
	if t.loading {
		return value{word: resultOfAsync}
	}
	return value{from: from.derived()}
}

// callLater follows a call whose body runs beside the code after it, and gives the origin of what it returns or yields.
func (t *tracer) callLater(c *closure, receiver value, arguments []value) origin {
	j, deferredFrom, yielded := t.fork(), t.deferredFrom, t.yielded
	t.endPath(&j, value{})
	t.undo(j.mark)
	t.deferredFrom, t.yielded = t.created+1, origin{}
	from := t.escape(t.invoke(c, receiver, arguments, callMode{}))
	from = from.with(t.yielded)
	t.deferredFrom, t.yielded = deferredFrom, yielded
	t.merge(&j, value{})
	return from
}

// callBack follows a function that other code calls: at once for each item of a list, or at any time.
func (t *tracer) callBack(c *closure, list value, synchronously bool) (from origin) {
	if c.recursive || t.unreachable || t.Closed[c.node] && c.bound == nil && !t.isWatched(c) { // with unknown arguments, a closed one can touch nothing that is followed
		return list.from.derived()
	}
	if c.active { // its other arguments may lead to code that the first call passed over
		c.recursive = true
		defer func() { c.active, c.recursive = true, false }()
	}
	round := func() { from = t.escape(t.invoke(c, value{from: list.from.derived()}, nil, callMode{})) }
	if synchronously {
		t.forEachItem(list.from, round)
		return from
	}
	outer, deferredFrom := t.place, t.deferredFrom
	// What is only stored away while the module loads may never be called.
	t.uncertain, t.conditional, t.deferredFrom = true, t.conditional || t.loading, t.created+1
	t.repeat(round)
	t.place, t.deferredFrom = outer, deferredFrom
	return from
}

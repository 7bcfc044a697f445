package source

import (
	"iter"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// A generator's body runs inside the one loop that takes its items, and each yield runs a turn of
// that loop. So the effects of both come in JavaScript's order. Its method next is not followed.

// newGenerator is the result of calling a generator function, whose parameters are in env.
func (c *computer) newGenerator(env *environment, f *ast.FunctionLiteral) *Value {
	v := &Value{Kind: Object, Span: c.span(f.Body)}
	*v.state() = objectState{kind: generatorObject, suspended: &closure{node: f, env: env}}
	return v
}

func (c *computer) generate(generator *Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		state := generator.state()
		require(!state.escaped && !state.frozen)
		state.frozen = true // it is used up
		env, f := state.suspended.env, state.suspended.node.(*ast.FunctionLiteral)
		isWanted := true
		env.call.yield = func(item *Value) bool {
			require(isWanted)
			c.spend(1)
			isWanted = yield(item)
			require(!state.escaped)
			return isWanted
		}
		c.runBody(env, f.Body, f.DeclarationList)
	}
}

// expressionStatement is the only place where a yield is followed. It returns once no more items are wanted.
func (c *computer) expressionStatement(env *environment, expression ast.Expression) completion {
	x, isYield := expression.(*ast.YieldExpression)
	if !isYield {
		c.evaluate(env, expression)
		return completion{}
	}
	require(env.isInGenerator())
	v := c.orDefault(env, undefinedAt(c.span(x)), x.Argument)
	if !x.Delegate {
		v = c.newArray(v.Span, []*Value{v})
	}
	for item := range c.iterate(v) {
		if !env.activation().yield(item) {
			return completion{jump: token.RETURN}
		}
	}
	return completion{}
}

// isInGenerator tells where no code may be passed over, as it could hold a yield.
func (env *environment) isInGenerator() bool {
	call := env.activation()
	return call != nil && call.yield != nil
}

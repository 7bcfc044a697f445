package source

import (
	"cmp"
	"math"
	"slices"

	"github.com/grafana/sobek/token"
)

// bytesPerStep is how much text can be read for the cost of one step.
const bytesPerStep = 64

const maxSafeInteger = 1<<53 - 1

var typeNames = [...]string{
	Undefined: "undefined", Null: "object", Bool: "boolean", Number: "number", String: "string",
	Array: "object", Object: "object", Function: "function", RegExp: "object", BigInt: "bigint",
}

func undefinedAt(at Span) *Value         { return &Value{Kind: Undefined, Span: at} }
func boolAt(at Span, b bool) *Value      { return &Value{Kind: Bool, Span: at, Bool: b} }
func numberAt(at Span, n float64) *Value { return &Value{Kind: Number, Span: at, Num: n} }
func intAt(at Span, n int) *Value        { return numberAt(at, float64(n)) }

func isNullish(v *Value) bool { return v.Kind == Undefined || v.Kind == Null }

func isObject(v *Value) bool {
	return v.Kind == Object || v.Kind == Array || v.Kind == Function || v.Kind == RegExp
}

// unknownFrom is the value of what depends on an opaque one, and marks the same place.
func unknownFrom(v *Value) *Value {
	if state := v.peek(); state.escaped {
		return &Value{Span: state.escapedAt}
	}
	return &Value{Span: v.Span}
}

func (c *computer) newString(at Span, parts ...string) *Value {
	c.spend(1)
	var out []byte
	for _, part := range parts {
		c.spendText(len(part))
		out = appendString(out, part)
	}
	return &Value{Kind: String, Span: at, Str: string(out)}
}

func (c *computer) isTrue(v *Value) bool {
	require(v.Kind != Unknown && v.Kind != BigInt)
	if v.Kind == String && v.Str == "" {
		c.inspect(v)
	}
	return isObject(v) || v.Bool || v.Str != "" || v.Num != 0 && !math.IsNaN(v.Num)
}

// text converts a value to a string as JavaScript does.
func (c *computer) text(v *Value) string {
	if v.Kind == Array {
		return c.join(v, ",", v.Span).Str
	}
	if v.Kind == RegExp && v.peek().pattern.source != "" {
		require(!c.isOpaque(v))
		return "/" + v.peek().pattern.source + "/" + string(slices.Sorted(slices.Values([]byte(v.peek().pattern.flags))))
	}
	if v.Kind == Object && v.peek().kind == ordinary && v.peek().prototype == nil && !v.peek().isBare {
		require(!c.isOpaque(v) && v.Field("toString") == nil && v.Field("valueOf") == nil)
		return "[object Object]"
	}
	s, isPrimitive := toText(v)
	require(isPrimitive)
	c.inspect(v)
	c.spend(len(s) / bytesPerStep)
	return s
}

func (c *computer) number(v *Value) float64 {
	switch {
	case v.Kind == Number:
		return v.Num
	case v.Kind == Undefined:
		return math.NaN()
	case v.Kind == Bool && v.Bool:
		return 1
	case v.Kind == Bool, v.Kind == Null:
		return 0
	}
	require(v.Kind == String)
	return c.textAsNumber(c.text(v))
}

// integer converts an index or a count, with a fallback for one that is left out.
func (c *computer) integer(v *Value, fallback int) int {
	if v.Kind == Undefined {
		return fallback
	}
	n := c.number(v)
	if math.IsNaN(n) {
		return 0
	}
	return int(max(-math.MaxInt32, min(n, math.MaxInt32)))
}

// position converts an index that counts from the end if it is negative.
func (c *computer) position(v *Value, length, fallback int) int {
	i := c.integer(v, fallback)
	if i < 0 {
		return max(0, length+i)
	}
	return min(i, length)
}

// areSame is ===.
func (c *computer) areSame(a, b *Value) bool {
	require(a.Kind != Unknown && b.Kind != Unknown && a.Kind != BigInt)
	c.spend(1 + min(len(a.Str), len(b.Str))/bytesPerStep)
	c.inspect(a)
	c.inspect(b)
	if isObject(a) {
		return a == b
	}
	return a.Kind == b.Kind && a.Bool == b.Bool && a.Num == b.Num && a.Str == b.Str
}

// areSameKey is areSame, except that NaN is itself.
func (c *computer) areSameKey(a, b *Value) bool {
	return c.areSame(a, b) || math.IsNaN(a.Num) && math.IsNaN(b.Num)
}

func (c *computer) operate(operator token.Token, a, b *Value, at Span) *Value {
	if operator == token.INSTANCEOF && a.Kind != Unknown {
		return boolAt(at, c.isInstance(a, b))
	}
	for _, operand := range []*Value{a, b} {
		if operand.Kind == Unknown {
			c.escape(a, at)
			c.escape(b, at)
			return unknownFrom(operand)
		}
	}
	switch operator {
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		return boolAt(at, c.areSame(a, b) == (operator == token.STRICT_EQUAL))
	case token.EQUAL, token.NOT_EQUAL:
		require(a.Kind == b.Kind || isNullish(a) || isNullish(b))
		return boolAt(at, (isNullish(a) && isNullish(b) || c.areSame(a, b)) == (operator == token.EQUAL))
	case token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
		return boolAt(at, c.compare(operator, a, b))
	case token.IN:
		return boolAt(at, c.has(b, c.key(a)))
	case token.PLUS:
		if a.Kind == String || b.Kind == String {
			return c.newString(at, c.text(a), c.text(b))
		}
	}
	return numberAt(at, arithmetic(operator, c.number(a), c.number(b)))
}

func (c *computer) compare(operator token.Token, a, b *Value) bool {
	var order int
	if a.Kind == String && b.Kind == String {
		order = compareUTF16(c.text(a), c.text(b))
	} else {
		x, y := c.number(a), c.number(b)
		if math.IsNaN(x) || math.IsNaN(y) {
			return false
		}
		order = cmp.Compare(x, y)
	}
	if order == 0 {
		return operator == token.LESS_OR_EQUAL || operator == token.GREATER_OR_EQUAL
	}
	return (order < 0) == (operator == token.LESS || operator == token.LESS_OR_EQUAL)
}

func arithmetic(operator token.Token, x, y float64) float64 {
	switch operator {
	case token.PLUS:
		return x + y
	case token.MINUS:
		return x - y
	case token.MULTIPLY:
		return x * y
	case token.SLASH:
		return x / y
	case token.REMAINDER:
		return math.Mod(x, y)
	case token.EXPONENT: // engines round other powers in their own ways
		power := math.Pow(x, y)
		require(x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && y <= 64 && math.Abs(power) <= maxSafeInteger)
		return power
	}
	panic(notFollowed{})
}

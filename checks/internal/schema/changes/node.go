package changes

import (
	"fmt"
	"sync"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/js/fingerprint"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// version is one side of a pair.
type version struct {
	*rules.File
	schema       *change.Schema
	view         *view.Schema
	keys         notation.Keys
	main         node
	callables    []*callable
	flow         func() *flow.Module // nil if the trace fails
	fingerprints func() *fingerprint.Prints
}

func (c *comparison) readVersion(schema *change.Schema) *version {
	if schema == nil {
		return nil
	}
	file := schema.Open()
	v := &version{File: file, schema: schema, view: view.Read(file.File)}
	v.fingerprints = sync.OnceValue(func() *fingerprint.Prints { return fingerprint.Of(file.File) })
	v.flow = sync.OnceValue(func() *flow.Module { return c.trace(file) })
	v.main = v.export("main")
	v.keys = notation.KeysOf(v.view.Main)
	v.callables = readCallables(v)
	return v
}

// traceModule is replaced by a test.
var traceModule = trace.Module

// trace records a panic as the driver does for a rule, so that it costs only what needs the trace.
func (c *comparison) trace(file *rules.File) *flow.Module {
	defer func() {
		if cause := recover(); cause != nil {
			c.errors = append(c.errors, fmt.Errorf("the trace failed on %s, so the parameters that its handlers may read are not compared: panic: %v", file.Path, cause))
		}
	}()
	return traceModule(file.File)
}

func (v *version) export(name string) node { return node{Value: v.Exports, in: v}.get(name) }

// name is what a message calls the schema.
func (v *version) name() string {
	if v.schema.ID != "" {
		return "schema " + source.Quote(v.schema.ID)
	}
	return "the schema"
}

// node is a value with its place. The value is nil if it is surely absent, and unknown if it may be there.
type node struct {
	*source.Value
	in *version
	at source.Span // its key, or else the nearest key above it
}

func (n node) get(key string) node {
	child := node{Value: n.Get(key), in: n.in, at: n.at}
	if child.Value != nil {
		child.at = n.Field(key).KeySpan
	} else if !n.isListed() {
		child.Value = &source.Value{Span: n.at}
	}
	return child
}

func (n node) item(v *source.Value) node { return node{Value: v, in: n.in, at: n.at} }

// isListed reports whether all of a value's keys or items are known, though their values need not be.
func (n node) isListed() bool { return !notation.IsPartial(n.Value) }

// isKnown reports whether all of a value is known.
func (n node) isKnown() bool { return expect.IsWhollyKnown(n.Value) }

// mark is the value where that stands after its key, and else the key: a constant may be shared.
func (n node) mark() source.Span {
	const mostBetween = 4
	if n.Is(source.String) && n.Span.Start >= n.at.End && n.Span.Start-n.at.End <= mostBetween {
		return n.Span
	}
	return n.at
}

// fingerprint covers the code that gives the value.
func (n node) fingerprint() string {
	if n.Value == nil {
		return ""
	}
	return n.in.fingerprints().At(n.at.Start)
}

// hasSameCode reports whether two values that only running would tell come of the same code.
func hasSameCode(before, after node) bool {
	return before.fingerprint() == after.fingerprint() && before.in.fingerprints().Effects() == after.in.fingerprints().Effects()
}

// hasSameData compares two values that are known.
func hasSameData(before, after node) bool {
	if before.Value == nil || after.Value == nil {
		return before.Value == after.Value
	}
	a, errA := source.Hash8(before.Value)
	b, errB := source.Hash8(after.Value)
	if errA != nil || errB != nil {
		return hasSameCode(before, after)
	}
	return a == b
}

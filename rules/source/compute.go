package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// The limits of computing one module. Past one, its exports stay as the evaluator read them.
const (
	maxSteps     = 300_000
	maxCallDepth = 200
)

// computer is the evaluator's second pass, for a module whose exports are built by helpers and
// loops. It takes the top-level statements in order, on values that keep their spans. Each step
// is exact, or else what it could touch becomes unknown: see compute_unknown.go.
type computer struct {
	*module
	steps, textSize int
	depth, calls    int
	changes         int      // how many assignments there have been
	doubts          int      // how often something unknown was met, which may have thrown
	displaced       []*Value // objects that were taken out of a variable or of another object

	entered    map[ast.Node]bool // the functions that were called
	inspected  map[int]bool      // the offsets of the literals and keys that code depends on
	sharedCode []Span            // code that may also run out of sight
	duplicates map[Span]Problem
}

// overLimit is the panic that ends the computing of a module.
type overLimit struct{}

func (c *computer) spend(steps int) {
	c.steps += steps
	if steps > maxSteps || c.steps > maxSteps {
		panic(overLimit{})
	}
}

func (c *computer) spendText(size int) {
	c.textSize += size
	if c.textSize > MaxFileSize {
		panic(overLimit{})
	}
}

// computeExports replaces the exports that are not wholly known, where computing them tells more.
func (e *evaluator) computeExports(p *ast.Program) {
	if !slices.ContainsFunc(e.file.Exports.Fields, needsComputing) {
		return
	}
	for _, offsets := range e.syntax.Marks {
		slices.Sort(offsets)
	}
	sortBy(e.assigned, func(n *Name) int { return n.Span.Start })
	if e.changesBuiltIns() {
		return
	}
	// The leading constants are read anew, as the first pass has forgotten parts of them.
	constants, _, problem := parseCode(e.file.Text[:e.data.End], e.data.Start)
	if problem != nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (overLimit{}) {
			panic(cause)
		}
	}()
	c := &computer{module: e.module, entered: map[ast.Node]bool{}, inspected: map[int]bool{}, duplicates: map[Span]Problem{}}
	e.adopt(c, c.load(append(constants.Body, p.Body...), p.DeclarationList))
}

// needsComputing leaves out the handlers, which the trace follows, and a list, which must be plain data.
func needsComputing(export Field) bool {
	if export.Key == "handlers" || export.Key == "list" || export.Value.plain {
		return false
	}
	_, unknown := census(export.Value)
	return unknown > 0
}

// changesBuiltIns reports whether the module may give another meaning to a global or to a method.
func (m *module) changesBuiltIns() bool {
	names := m.file.Code.Names
	for i, name := range names {
		if name.Role != Free {
			continue
		}
		takesPrototype := name.Member == "prototype" && i+1 < len(names) && !isOneOf(names[i+1].Member, "hasOwnProperty", "toString", "slice")
		isChanged := m.syntax.Marks.At(tree.Mutated, name.Span.Start) && (isComputedGlobal(name.Text) || isOneOf(name.Text, "globalThis", "global"))
		if takesPrototype || isChanged || name.Text == "eval" {
			return true
		}
	}
	return slices.ContainsFunc(m.assigned, func(n Name) bool { return n.binding == nil && isComputedGlobal(n.Text) })
}

// load takes the module's statements in order, and returns its variables.
func (c *computer) load(statements []ast.Statement, vars []*ast.VariableDeclaration) *environment {
	top := &environment{}
	c.declareVars(top, vars)
	c.hoist(top, statements)
	for _, statement := range statements {
		if c.attempt(func() { c.statement(top, statement) }) {
			continue
		}
		at := c.span(statement)
		c.escapeCode(top, at, at)
		lose := func(id *ast.Identifier) { c.lose(top.lookup(text(id.Name)), at) }
		if declaration, ok := tree.DeclarationOf(statement).(*ast.LexicalDeclaration); ok {
			for _, b := range declaration.List {
				tree.TargetNames(b.Target, lose)
			}
		}
		c.spend(len(vars))
		for _, declaration := range vars {
			for _, b := range declaration.List {
				if at.Contains(c.span(b.Target)) {
					tree.TargetNames(b.Target, lose)
				}
			}
		}
	}
	return top
}

// environment holds the variables of a module, a call or a block.
type environment struct {
	parent    *environment
	variables map[string]*variable
	call      *activation // of a function that is no arrow
}

type variable struct {
	value    *Value // nil above its declaration
	constant bool
	shared   bool // code that is not followed can read it
	lost     bool // or assign to it
}

// activation is what `this`, `super`, `arguments` and `yield` mean in a call.
type activation struct {
	this        *Value
	class       *Value // whose constructor or method is running
	awaitsSuper bool
	arguments   *Value
	yield       func(*Value) bool
}

func (env *environment) lookup(name string) *variable {
	for ; env != nil; env = env.parent {
		if v := env.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

func (env *environment) activation() *activation {
	for ; env != nil; env = env.parent {
		if env.call != nil {
			return env.call
		}
	}
	return nil
}

func (c *computer) define(env *environment, name string, v variable) {
	c.spend(1)
	if env.variables == nil {
		env.variables = map[string]*variable{}
	}
	env.variables[name] = &v
}

func (c *computer) declareNames(env *environment, target ast.Expression, constant bool) {
	tree.TargetNames(target, func(id *ast.Identifier) { c.define(env, text(id.Name), variable{constant: constant}) })
}

func (c *computer) declareVars(env *environment, vars []*ast.VariableDeclaration) {
	for _, declaration := range vars {
		for _, b := range declaration.List {
			tree.TargetNames(b.Target, func(id *ast.Identifier) {
				initial := undefinedAt(c.span(id))
				if parameter := env.parent; parameter != nil && parameter.variables[text(id.Name)] != nil {
					initial = c.identifier(parameter, id)
				}
				c.define(env, text(id.Name), variable{value: initial})
			})
		}
	}
}

func (c *computer) store(v *variable, value *Value) {
	c.displace(v.value)
	v.value = value
	if v.shared {
		c.escape(value, value.Span)
	}
}

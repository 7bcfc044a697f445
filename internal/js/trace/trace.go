// Package trace follows a schema's code as FlowMCP would run it: the top level, the handlers factory,
// then each hook with the argument that it is given. Nothing is run. A value is known only by its
// kind and its origin, both sides of an open condition are taken, and what is handed to code that
// cannot be followed may from then on be anything.
package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// The limits on work, in steps. Past one, the hooks that are left count as code that cannot be followed.
const (
	stepsPerByte = 16
	minSteps     = 50_000
	maxSteps     = 1_000_000
	maxCallDepth = 16
)

// giveUp is the panic that ends the trace of one hook.
type giveUp struct{}

type tracer struct {
	*tree.Module
	schema
	module *flow.Module
	arena
	state
	*run
	steps int
	// loaded are the cells made before the first hook, and nil from then on.
	loaded  []*cell
	loading bool
	// satisfied are the reads of a parameter that some tool does declare, or of the reply in a postRequest.
	satisfied []ast.Node
}

// Module traces a file. One without code has no facts.
func Module(file *source.File) *flow.Module {
	syntax, module := tree.Open(file.Syntax), &flow.Module{}
	if syntax.Program == nil {
		return module
	}
	steps := min(minSteps+stepsPerByte*(len(file.Text)-syntax.Start), maxSteps)
	t := &tracer{Module: syntax, schema: schemaOf(file.Exports.Get("main")), module: module, steps: steps, loading: true}
	defer t.recycle()
	var handlers value
	if t.attempt(func() { handlers = t.load(file) }) && handlers.kind == object {
		t.forgetSharedState()
		module.Hooks = map[flow.HookID]*flow.Hook{}
		t.tools(handlers)
	}
	t.markFoundElsewhere()
	return module
}

func (t *tracer) attempt(trace func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (giveUp{}) {
			panic(cause)
		}
	}()
	trace()
	return true
}

func (t *tracer) spend(steps int) {
	t.steps -= steps
	if t.steps < 0 {
		panic(giveUp{})
	}
}

// load follows the top level and the factory, and returns what that returns.
func (t *tracer) load(file *source.File) value {
	t.begin(flow.TopLevel, &toolCall{})
	t.scope = t.scopeSlab.New(scope{})
	for i := range file.Code.Names {
		name := &file.Code.Names[i]
		if end := name.Declaration.End; end == 0 || end > t.Start {
			continue // it is not one of the constants before the program
		}
		c := t.declare(name.Text, false)
		if name.Value.Is(source.Bool) {
			c.value = exactBool(name.Value.Bool)
		} else if text := name.Value.Text(); text != "" {
			c.value = exactString(text)
		}
		c.value.from.setting = !name.Value.Is(source.Bool)
	}
	t.declareVars(t.Program.DeclarationList)
	t.statements(t.Program.Body)
	t.emit()
	top, export := t.scope, file.Exports.Field("handlers")
	if export == nil {
		return value{}
	}
	factory := top.find(file.Slice(export.KeySpan))
	if factory == nil || factory.value.kind != function || factory.value.object.closure.async {
		return value{}
	}
	t.begin(flow.Factory, &toolCall{})
	t.scope = top
	handlers := t.invoke(factory.value.object.closure, value{}, []value{t.factoryArgument()}, callMode{fromRuntime: true})
	t.emit()
	return handlers
}

// forgetSharedState forgets what an earlier call of a hook may have changed in the state that hooks share.
func (t *tracer) forgetSharedState() {
	for _, c := range t.loaded {
		v := &c.value
		if v.kind == object && v.object.role == "" {
			v.object.shared = true
		}
		// A let is there to be set again. A field or a parameter is seldom given another object.
		isStable := c.isField || c.isParameter
		keeps := v.raw || v.kind == object && (isStable || v.object.role != "") || v.missing != nil && isStable
		// The name in makeHandler('getTides') picks one entry of a table, where all would have to be followed.
		isFixed := (v.kind == function || c.isParameter && v.exact) && (c.isField || !t.Reassigned[c.name])
		if c.mutable && !keeps && !isFixed {
			*v = value{from: origin{setting: c.isField}}
		}
	}
	t.loaded, t.loading = nil, false
}

func (t *tracer) tools(handlers value) {
	for _, key := range []string{"tools", "routes"} {
		for _, tool := range t.main.Get(key).Properties() {
			t.tool("", tool, handlers.own(tool.Key))
		}
	}
	for _, resource := range t.main.Get("resources").Properties() {
		for _, query := range resource.Value.Get("queries").Properties() {
			t.tool(resource.Key, query, handlers.own(resource.Key).own(query.Key))
		}
	}
}

// tool traces the hooks of a tool, or of a resource's query, in the order in which they are called.
func (t *tracer) tool(resource string, tool source.Field, hooks value) {
	if hooks.kind != object {
		return
	}
	call := t.newCall(resource, tool)
	call.executes = resource == "" && hooks.own(flow.ExecuteRequest).mayBeFunction()
	call.hasPost = hooks.own(flow.PostRequest).mayBeFunction()
	var runs []*run
	for _, name := range []string{flow.PreRequest, flow.ExecuteRequest, flow.PostRequest} {
		hook := hooks.own(name)
		if !hook.mayBeFunction() || resource != "" && name != flow.PostRequest {
			continue
		}
		t.begin(name, call)
		if hook.kind == function && t.attempt(func() { t.hook(hook.object.closure) }) {
			runs = append(runs, t.run)
		} else {
			call.passUnfollowed(name)
		}
		t.undo(mark{})
	}
	// Whether a value is lost depends on all of the tool's hooks.
	for _, r := range runs {
		t.run = r
		t.attempt(t.emit)
	}
}

func (t *tracer) hook(c *closure) {
	t.invoke(c, value{}, []value{t.hookArgument()}, callMode{fromRuntime: true, tail: true})
	t.summarize()
}

func (t *tracer) begin(hook string, call *toolCall) {
	t.state = state{created: t.created, stamp: t.stamp, undoLog: t.undoLog[:0], frame: t.frameSlab.New(frame{})}
	t.run = &run{hookName: hook, call: call}
}

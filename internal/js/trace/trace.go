// Package trace follows a schema's code as FlowMCP would run it: the top level, the handlers factory,
// then each hook with the argument that it is given. Nothing is run. A value is known only by its
// kind and its origin, both sides of an open condition are taken, and what is handed to code that
// cannot be followed may from then on be anything.
package trace

import (
	"slices"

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
	maxCallDepth = 32
)

// giveUp is the panic that ends the trace of one hook.
type giveUp struct{}

type tracer struct {
	*tree.Module
	schema
	file   *source.File
	module *flow.Module
	arena
	state
	*run
	moduleMistakes
	steps int
	// loaded are the cells made before the first hook, and none from then on.
	loaded     []*cell
	loading    bool
	tables     map[*cell]table
	written    map[string]source.Span // see [tracer.noteWritten]
	fixed      []fixedObject
	opened     []*valueType // see [tracer.openConstant]
	changing   changing
	gaveUp     bool // on a hook
	rehearsals []rehearsal
	// satisfied are the reads of a parameter that some tool does declare, or of the reply in a postRequest.
	satisfied []ast.Node
}

// Module traces a file. One without code has no facts.
func Module(file *source.File) *flow.Module {
	// A trace that finds a hook changing what it took to be fixed starts again, and the third takes nothing to be.
	changed := changing{cells: map[int]bool{}}
	for round := 1; ; round++ {
		if round == 3 {
			changed.all, changed.constants = true, true
		}
		t := newTracer(file, changed)
		if t == nil {
			return &flow.Module{}
		}
		module := t.module
		holds := t.traceModule()
		changed = t.changing
		t.recycle()
		if holds {
			return module
		}
	}
}

// newTracer returns nil for a file without code.
func newTracer(file *source.File, changed changing) *tracer {
	syntax := tree.Open(file.Syntax)
	if syntax.Program == nil {
		return nil
	}
	t := spareTracers.Get().(*tracer)
	t.Module, t.schema, t.file = syntax, schemaOf(file.Exports.Get("main")), file
	t.module, t.changing, t.loading = &flow.Module{}, changed, true
	t.steps = min(minSteps+stepsPerByte*(len(file.Text)-syntax.Start), maxSteps)
	return t
}

func (t *tracer) traceModule() (holds bool) {
	var handlers value
	var misnamed []misnamedHook
	loaded := t.attempt(func() {
		handlers = t.load()
		t.openTablesOfTools()
		for _, tool := range t.allTools() {
			misnamed = append(misnamed, t.findStrays(tool, handlers)...)
		}
	})
	switch factory := t.file.Exports.Get("handlers"); {
	case loaded && handlers.kind == object && handlers.object.isCollection():
		t.module.Strays = append(t.module.Strays, flow.Stray{Kind: flow.InAMap, Span: t.file.Exports.Field("handlers").KeySpan})
	case loaded && handlers.kind == object && handlers.object.class == "Array":
	case loaded && handlers.kind == object && !handlers.object.escaped:
		t.forgetSharedState()
		t.module.Hooks = map[flow.HookID]*flow.Hook{}
		t.tools(handlers)
		for _, m := range misnamed {
			t.tryMisnamed(m)
		}
	case factory == nil, factory.Known() && !factory.Is(source.Function), t.Marks.At(tree.Async, factory.Span.Start), t.threw:
	case !loaded || handlers.kind == unknown || handlers.kind == object:
		t.noteUnread(value{}, "", flow.Unread{GaveUp: !loaded})
	}
	t.markFoundElsewhere()
	t.publishMistakes()
	if t.findChanged() {
		return false
	}
	for _, r := range t.rehearsals {
		t.rehearse(r)
	}
	return true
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
func (t *tracer) load() value {
	file := t.file
	t.begin(flow.TopLevel, t.callSlab.Zero())
	t.scope = t.scopeSlab.Zero()
	for i := range file.Code.Names {
		name := &file.Code.Names[i]
		if end := name.Declaration.End; end == 0 || end > t.Start {
			continue // it is not one of the constants before the program
		}
		if t.scope.find(name.Text) != nil {
			continue
		}
		c := t.declare(name.Text, false)
		if name.Value.Is(source.Object) || name.Value.Is(source.Array) {
			t.deferTable(c, table{data: name.Value})
		}
		if name.Value.Is(source.Bool) {
			c.value = exactBool(name.Value.Bool)
		} else if text := name.Value.Text(); text != "" {
			c.value = exactString(text)
		}
		c.isConst, c.value.typ = true, t.constantType(name.Value)
		c.value.from.sources = fromSetting.onlyIf(!name.Value.Is(source.Bool))
	}
	t.declareVars(t.Program.DeclarationList)
	t.statements(t.Program.Body)
	t.emit()
	top, export := t.scope, file.Exports.Field("handlers")
	if export == nil {
		return value{}
	}
	factory := top.find(file.Slice(export.KeySpan))
	if factory != nil && factory.value.isPlainObject() && !export.Value.Known() {
		t.module.Strays = append(t.module.Strays, flow.Stray{Kind: flow.NoFactory, Span: export.KeySpan})
	}
	if factory == nil || factory.value.kind != function || factory.value.object.closure.async {
		return value{}
	}
	t.begin(flow.Factory, t.callSlab.Zero())
	t.scope = top
	handlers := t.invoke(factory.value.object.closure, value{}, t.argumentList(t.factoryArgument()), callMode{fromRuntime: true})
	t.emit()
	return handlers
}

func (t *tracer) allTools() []source.Field {
	tools, routes := t.main.Get("tools").Properties(), t.main.Get("routes").Properties()
	return append(slices.Clip(tools), routes...)
}

func (t *tracer) tools(handlers value) {
	for _, tool := range t.allTools() {
		t.tool("", tool, handlers)
	}
	for _, resource := range t.main.Get("resources").Properties() {
		for _, query := range resource.Value.Get("queries").Properties() {
			t.tool(resource.Key, query, handlers.own(resource.Key))
		}
	}
}

// tool traces the hooks of a tool, or of a resource's query, in the order in which they are called.
func (t *tracer) tool(resource string, tool source.Field, handlers value) {
	hooks := handlers.own(tool.Key)
	if hooks.kind == unknown || hooks.kind == object && hooks.object.escaped {
		t.noteUnread(handlers, tool.Key, flow.Unread{Tool: tool.Key})
		return
	}
	if hooks.kind != object {
		return
	}
	call := t.newCall(resource, tool)
	call.executes = resource == "" && hooks.own(flow.ExecuteRequest).kind.mayBeFunction()
	call.hasPost = hooks.own(flow.PostRequest).kind.mayBeFunction()
	runs := make([]*run, 0, 3)
	for _, name := range hookNames {
		hook := hooks.own(name)
		if !hook.kind.mayBeFunction() || resource != "" && name != flow.PostRequest {
			continue
		}
		t.begin(name, call)
		before := *call
		if hook.kind == function && t.attempt(func() { t.hook(hook.object.closure) }) {
			runs = append(runs, t.run)
			if refusal, refuses := t.refusal(); refuses {
				t.module.Refusals = append(t.module.Refusals, refusal)
			} else if t.worksOnInput && !before.inputChanged {
				t.rehearsals = append(t.rehearsals, rehearsal{name, hook.object.closure, before})
			}
		} else {
			call.passUnfollowed(name)
			t.gaveUp = t.gaveUp || hook.kind == function
			t.noteUnread(hooks, name, flow.Unread{Tool: tool.Key, Hook: name, GaveUp: hook.kind == function})
		}
		t.undo(mark{})
	}
	// Whether a value is lost depends on all of the tool's hooks.
	for _, r := range runs {
		t.run = r
		t.attempt(t.emit)
	}
}

func (t *tracer) callHook(c *closure) {
	receiver := t.hookReceiver()
	t.invoke(c, receiver, t.argumentList(t.hookArgument()), callMode{fromRuntime: true, tail: true})
}

func (t *tracer) hook(c *closure) {
	t.callHook(c)
	t.summarize()
	t.checkURLWork()
	t.checkKeySent()
	t.checkLastBuilt(c)
	t.summary.Drops = t.droppedParams()
}

func (t *tracer) begin(hook string, call *toolCall) {
	created, stamp := t.created, t.stamp
	t.state = t.emptied()
	t.created, t.stamp, t.frame = created, stamp, t.frameSlab.Zero()
	t.run = t.runSlab.Zero()
	t.hookName, t.call = hook, call
}

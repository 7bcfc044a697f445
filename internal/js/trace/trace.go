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

// Names is a list that main declares. If it is Open, it may have more.
type Names struct {
	Known []string
	Open  bool
}

// Tool is a tool, or a query of a resource.
type Tool struct {
	Resource, Name string
	Method         string // empty if it is not known
	Path           string // as it is written
	Params         []Param
	OpenParams     bool
	// Keyed are the parts of its request that hold a server parameter, and KeyedHeaders those headers.
	Keyed        flow.Part
	KeyedHeaders []string
}

// Param is a parameter of a tool.
type Param struct {
	Key       string
	IsCallers bool      // it is neither a fixed value nor a key
	Required  bool      // the caller must give it
	SentIn    flow.Part // where FlowMCP itself puts the caller's value, if anywhere
}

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
	Libraries, Lists, Keys Names
	Tools                  []Tool
	module                 *flow.Module
	*arena
	state
	*run
	steps int
	// loaded are the cells made before the first hook, and nil from then on.
	loaded  []*cell
	loading bool
	// satisfied are the reads of a parameter that some tool does declare, or of the reply in a postRequest.
	satisfied []ast.Node
	found     []finding
}

// Module traces a file. One without code has no facts.
func Module(file *source.File) *flow.Module {
	syntax, module := tree.Open(file.Syntax), &flow.Module{}
	if syntax.Program == nil {
		return module
	}
	t := &tracer{Module: syntax, module: module, steps: min(minSteps+stepsPerByte*syntax.Size, maxSteps), loading: true}
	if syntax.Factory != "" {
		describeMain(t, file.Exports.Get("main"), file.Exports.Get("handlers").Returns())
	}
	t.arena = arenas.Get().(*arena)
	defer t.recycle()
	var handlers value
	if t.attempt(func() { handlers = t.load() }) && handlers.kind == object {
		t.forgetSharedState()
		module.Hooks = map[flow.HookID]*flow.Hook{}
		for i := range t.Tools {
			t.tool(&t.Tools[i], handlers)
		}
	}
	t.publish()
	return module
}

// spanOf is the span to mark for a node: of a block only its end, and of a return only its keyword.
func (t *tracer) spanOf(node ast.Node) (start, end int) {
	switch node := node.(type) {
	case *ast.BlockStatement:
		return tree.Offset(node.RightBrace), tree.Offset(node.RightBrace) + 1
	case *ast.ReturnStatement:
		return tree.Offset(node.Return), tree.Offset(node.Return) + len("return")
	}
	return t.Span(node)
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
	t.begin(flow.TopLevel, &Tool{})
	t.scope = t.scopeSlab.new(scope{})
	for _, constant := range t.Constants {
		c := t.declare(constant.Name, false)
		if constant.IsBool {
			c.value = exactBool(constant.Bool)
		} else if constant.Text != "" {
			c.value = exactString(constant.Text)
		}
		c.value.from.setting = !constant.IsBool
	}
	t.declareVars(t.Program.DeclarationList)
	t.statements(t.Program.Body)
	t.judgeLoading()
	top := t.scope
	factory := top.find(t.Factory)
	if factory == nil || factory.value.kind != function || factory.value.object.closure.async {
		return value{}
	}
	t.begin(flow.Factory, &Tool{})
	t.scope = top
	handlers := t.invoke(factory.value.object.closure, value{}, []value{t.factoryArgument()}, callMode{fromRuntime: true})
	t.judgeLoading()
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

// tool traces the hooks of one tool, in the order in which they are called.
func (t *tracer) tool(tool *Tool, handlers value) {
	if tool.Resource != "" {
		handlers = handlers.own(tool.Resource)
	}
	hooks := handlers.own(tool.Name)
	if hooks.kind != object {
		return
	}
	if len(tool.Params) > maxParams {
		tool.Params, tool.OpenParams = tool.Params[:maxParams], true
	}
	call := &toolCall{Tool: tool, bodyIsObject: true, headersArePlain: true}
	call.executes = tool.Resource == "" && hooks.own(flow.ExecuteRequest).mayBeFunction()
	call.hasPost = hooks.own(flow.PostRequest).mayBeFunction()
	var runs []*run
	for _, name := range []string{flow.PreRequest, flow.ExecuteRequest, flow.PostRequest} {
		hook := hooks.own(name)
		if !hook.mayBeFunction() || tool.Resource != "" && name != flow.PostRequest {
			continue
		}
		t.begin(name, tool)
		t.call = call
		if hook.kind == function && t.attempt(func() { t.hook(hook.object.closure) }) {
			runs = append(runs, t.run)
		} else {
			call.passUnfollowed(name)
		}
		t.undo(mark{})
	}
	for _, r := range runs {
		t.run = r
		t.attempt(t.judgeHook)
	}
}

func (t *tracer) hook(c *closure) {
	t.invoke(c, value{}, []value{t.hookArgument()}, callMode{fromRuntime: true, tail: true})
	t.summarize()
}

func (t *tracer) begin(hook string, tool *Tool) {
	t.state = state{created: t.created, stamp: t.stamp, undoLog: t.undoLog[:0], frame: t.frameSlab.new(frame{})}
	t.run = &run{hookName: hook, call: &toolCall{Tool: tool}}
}

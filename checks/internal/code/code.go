// Package code answers what the rules about declarations need to know of a schema's code. Where the
// code cannot be followed, each May… is true.
package code

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Analyzer traces the file's code, and gives the facts that it finds as a *[flow.Module].
var Analyzer = &analysis.Analyzer{
	Name:       "trace",
	Doc:        "follows a module's code as FlowMCP would run it",
	Requires:   []*analysis.Analyzer{rules.Input},
	ResultType: reflect.TypeFor[*flow.Module](),
	Run:        func(pass *analysis.Pass) (any, error) { return trace.Module(rules.FileOf(pass).File), nil },
}

// Traced makes a check require [Analyzer]. All of its rules then fail if the trace does, so give it no others.
func Traced(check *rules.Check) *rules.Check {
	check.Analyzer.Requires = append(check.Analyzer.Requires, Analyzer)
	return check
}

// Of returns the facts about the file of a [Traced] check. Other checks share them, so change nothing.
func Of(pass *analysis.Pass) *flow.Module { return pass.ResultOf[Analyzer].(*flow.Module) }

// Hooks are the hooks of one tool. One that it surely lacks is nil.
type Hooks struct{ Pre, Execute, Post *flow.Hook }

var unknownHook = &flow.Hook{AnyParam: true, Uses: flow.URL | flow.Headers | flow.Body, Sets: flow.URL | flow.Headers | flow.Body}

// HooksOf returns the hooks of a tool.
func HooksOf(module *flow.Module, tool *view.Tool) Hooks {
	find := func(name string) *flow.Hook {
		if !tool.MayHave(name) {
			return nil
		}
		if hook := module.Hooks[flow.HookID{Tool: tool.Name, Hook: name}]; hook != nil {
			return hook
		}
		return unknownHook
	}
	return Hooks{find(flow.PreRequest), find(flow.ExecuteRequest), find(flow.PostRequest)}
}

// MayRead reports whether some hook may read the caller's value of a parameter.
func (h Hooks) MayRead(key string) bool { return h.MaySendParam(key) || mayRead(h.Post, key) }

// MaySendParam is MayRead for the hooks that run before there is a reply.
func (h Hooks) MaySendParam(key string) bool { return mayRead(h.Pre, key) || mayRead(h.Execute, key) }

func mayRead(hook *flow.Hook, key string) bool {
	return hook != nil && (hook.AnyParam || slices.Contains(hook.Params, key))
}

// Drops reports whether only the preRequest reads a parameter, and gets it nowhere.
func (h Hooks) Drops(key string) bool {
	return h.Pre != nil && slices.Contains(h.Pre.Drops, key) && h.Execute == nil && !mayRead(h.Post, key)
}

// Misreads reports whether a hook looks for a parameter in a wrong place, which the rules about handlers report.
func (h Hooks) Misreads(key string) bool {
	return slices.ContainsFunc([]*flow.Hook{h.Pre, h.Execute, h.Post}, func(hook *flow.Hook) bool {
		return hook != nil && slices.Contains(hook.Misread, key)
	})
}

// MaySet reports whether the preRequest may change a part of the request.
func (h Hooks) MaySet(part flow.Part) bool { return h.Pre != nil && h.Pre.Sets&part != 0 }

// Discards reports whether a part of the request, as FlowMCP builds it, is surely never sent:
// the preRequest builds it anew, or the executeRequest does not look at it.
func (h Hooks) Discards(part flow.Part) bool {
	return h.Pre != nil && h.Pre.Replaces&part != 0 || h.Execute != nil && h.Execute.Uses&part == 0
}

// SendsAsBuilt reports whether FlowMCP surely sends a part of the request as it builds it.
func (h Hooks) SendsAsBuilt(part flow.Part) bool { return h.Execute == nil && !h.MaySet(part) }

// Marked reports whether the name, the string or the keyword with which a span starts has a mark.
func Marked(file *source.File, mark tree.Mark, at source.Span) bool {
	return tree.Open(file.Syntax).Marks.At(mark, at.Start)
}

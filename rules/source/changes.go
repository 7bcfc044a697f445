package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/rules/source/internal/tree"
)

// A constant's literal tells its value only until code changes it. The walk notes such code here.

// assignTo walks the target of an assignment, and notes what it changes.
func (w *walker) assignTo(target ast.Expression) {
	tree.TargetNames(target, func(id *ast.Identifier) {
		if b := w.scope.lookup(text(id.Name)); b != nil {
			b.reassigned = true
		}
	})
	if _, isPattern := target.(ast.Pattern); isPattern {
		w.pattern(target)
		return
	}
	if path, root := memberPath(target); len(path) > 0 {
		w.noteChange(root, path)
	}
	w.expression(target)
}

func (w *walker) noteChangesBy(c *ast.CallExpression) {
	method, owner := lastKey(c.Callee), ""
	if !w.effect && !changesArgument(method) && !changesReceiver(method) {
		return
	}
	path, root := memberPath(c.Callee)
	if root != nil {
		owner = text(root.Name)
	}
	switch {
	case owner == "console", owner == "JSON", owner == "Object" && (method == "freeze" || method == "keys"):
	case (owner == "Object" || owner == "Reflect") && len(c.ArgumentList) > 0 && changesArgument(method):
		target, base := memberPath(c.ArgumentList[0])
		w.noteChange(base, append(target, ""))
	case changesReceiver(method), method == "forEach" && w.effect:
		w.noteChange(root, append(path[:len(path)-1], ""))
	default:
		for _, argument := range c.ArgumentList {
			w.escapes(argument)
		}
	}
}

func changesArgument(method string) bool {
	return slices.Contains([]string{"assign", "defineProperty", "defineProperties", "set", "deleteProperty"}, method)
}

func changesReceiver(method string) bool {
	return slices.Contains([]string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill"}, method)
}

// escapes notes a value that top-level code hands to something which may change any part of it.
func (w *walker) escapes(e ast.Expression) {
	if w.effect {
		path, root := memberPath(e)
		w.noteChange(root, append(path, "", ""))
	}
}

func (w *walker) noteChange(root *ast.Identifier, path []string) {
	if root == nil {
		return
	}
	b := w.scope.lookup(text(root.Name))
	// Deeper scopes are a handler's own variables, which no export is built from.
	if b == nil || b.scope.function > 1 {
		return
	}
	if len(b.changes) == 0 {
		w.changed = append(w.changed, b)
	}
	b.changes = append(b.changes, change{path: path, at: w.span(root)})
}

package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// A constant's literal tells its value only until code changes it. The walk notes such code here.

// assignTo walks the target of an assignment, and notes what it changes.
func (w *walker) assignTo(target ast.Expression) {
	tree.TargetNames(target, func(id *ast.Identifier) {
		w.checkTarget(text(id.Name), w.span(id))
		b := w.scope.lookup(text(id.Name))
		w.reaches(text(id.Name), b)
		w.assigned = append(w.assigned, Name{Text: text(id.Name), Span: w.span(id), binding: b})
		if b != nil {
			b.reassigned = true
			w.syntax.Reassigned[b.name] = true
		}
	})
	if _, isPattern := target.(ast.Pattern); isPattern {
		w.pattern(target)
		return
	}
	if path, root := memberPath(target); len(path) > 0 {
		w.noteChange(root, path)
		if root == nil {
			w.escapes(target)
		}
	}
	w.expression(target)
}

func (w *walker) noteChangesBy(c *ast.CallExpression) {
	switch method := lastKey(c.Callee); {
	case builtin.ChangesArray(method):
		path, root := memberPath(c.Callee)
		w.noteChange(root, append(path[:len(path)-1], ""))
		if root != nil {
			w.mark(tree.Receiver, root)
		}
	case changesArgument(method) && len(c.ArgumentList) > 0:
		if owner, ok := ownerOf(tree.Unwrap(c.Callee)).(*ast.Identifier); ok && (owner.Name == "Object" || owner.Name == "Reflect") {
			target, base := memberPath(c.ArgumentList[0])
			w.noteChange(base, append(target, ""))
		}
	}
	w.callEscapes(c)
}

func changesArgument(method string) bool {
	return slices.Contains([]string{"assign", "defineProperty", "defineProperties", "set", "deleteProperty"}, method)
}

func (w *walker) noteChange(root *ast.Identifier, path []string) {
	if root == nil {
		return
	}
	w.mark(tree.Mutated, root)
	b := w.scope.lookup(text(root.Name))
	// Deeper scopes are a handler's own variables, which no export is built from.
	if b == nil || b.scope.function > 1 {
		return
	}
	w.addChange(b, change{path: path, at: w.span(root), function: w.current})
}

func (w *walker) addChange(b *binding, c change) {
	if len(b.changes) == 0 {
		w.changed = append(w.changed, b)
	}
	b.changes = append(b.changes, c)
}

package changes

import (
	"cmp"
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// handlerOf gives a callable's object of hooks, and reports whether the factory's result shows which that is.
func handlerOf(t *callable) (_ node, isOwn bool) {
	handler := t.in.export("handlers")
	if factory := handler.Value; factory != nil { // as it is written, since a computed hook's text does not tell what it does
		handler.Value = cmp.Or(factory.Returns(), &source.Value{Span: factory.Span})
	}
	keys := []string{t.name}
	if t.resource != nil {
		keys = []string{t.owner, strings.TrimPrefix(t.name, t.owner+".")}
	}
	for _, key := range keys {
		if !handler.isListed() {
			return t.in.export("handlers"), false
		}
		handler = handler.get(key)
	}
	if handler.Value == nil {
		handler.at = t.at
	}
	return handler, true
}

func (s scope) handlers(tool scope, before, after *callable) {
	if s.before.Text == s.after.Text && before.name == after.name {
		return
	}
	was, wasOwn := handlerOf(before)
	is, isOwn := handlerOf(after)
	switch {
	case !wasOwn || !isOwn:
		if was, is = s.before.export("handlers"), s.after.export("handlers"); was.fingerprint() != is.fingerprint() {
			s.report(changedHandler, is.at, "the handlers have changed, and only running them would tell for which tools")
		}
	case !was.isListed() || !is.isListed():
		if was.fingerprint() != is.fingerprint() {
			tool.report(changedHandler, is.at, "the handler of %s has changed, or something that it uses", tool.subject)
		}
	default:
		for _, hook := range []string{flow.PreRequest, flow.ExecuteRequest, flow.PostRequest} {
			tool.hook(hook, was.get(hook), is.get(hook))
		}
	}
}

func (s scope) hook(name string, before, after node) {
	switch had, has := before.Value != nil && !before.Is(source.Null), after.Value != nil && !after.Is(source.Null); {
	case !had && !has:
	case !had:
		s.report(changedHandler, after.at, "%s has a new %s", s.subject, name)
	case !has:
		s.report(changedHandler, after.at, "%s no longer has its %s", s.subject, name)
	case before.fingerprint() != after.fingerprint():
		s.report(changedHandler, after.at, "the %s of %s has changed, or something that it uses", name, s.subject)
	}
}

package changes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// fields compares the parts of a request that are plain values.
func (s scope) fields(before, after *callable, keys ...string) {
	if !before.isListed() || !after.isListed() {
		return
	}
	for _, key := range keys {
		was, is := before.get(key), after.get(key)
		if s.canCompare(was, is, "the "+key+" of "+s.subject) && !hasSameData(was, is) {
			s.reportRequest(key, was, is)
		}
	}
}

func (s scope) reportRequest(part string, before, after node) {
	was, is := before.String(), after.String()
	if before.Is(source.String) && after.Is(source.String) {
		was, is = contrast(before.Str, after.Str)
	}
	s.report(changedRequest, after.mark(), "the %s of %s was %s and is %s", part, s.subject, was, is)
}

// address compares root and path as one, since a part may move from the one to the other.
func (s scope) address(tool scope, before, after *callable, renamed map[string]string) {
	oldRoot, newRoot := s.before.main.get("root"), s.after.main.get("root")
	oldPath, newPath := before.get("path"), after.get("path")
	knowsRoot := s.canCompare(oldRoot, newRoot, "the root")
	knowsPath := tool.canCompare(oldPath, newPath, "the path of "+tool.subject)
	was := normalSlots(notation.WithoutQuery(oldPath.Text(), before.pathQuery), renamed)
	is := normalSlots(notation.WithoutQuery(newPath.Text(), after.pathQuery), nil)
	oldURL, newURL := notation.SplitURL(oldRoot.Text()+was), notation.SplitURL(newRoot.Text()+is)
	if knowsRoot && knowsPath && oldURL == newURL {
		return
	}
	oldBase, newBase := notation.SplitURL(oldRoot.Text()), notation.SplitURL(newRoot.Text())
	switch {
	case !knowsRoot:
	case oldBase.Origin() != newBase.Origin():
		s.report(changedHost, newRoot.mark(), "%s called %s and now calls %s", s.subject, source.Quote(oldBase.Origin()), source.Quote(newBase.Origin()))
	case knowsPath && oldURL.Origin() != newURL.Origin():
		tool.report(changedHost, newPath.mark(), "%s called %s and now calls %s", tool.subject, source.Quote(oldURL.Origin()), source.Quote(newURL.Origin()))
		return
	}
	if knowsRoot && knowsPath && oldURL.Rest == newURL.Rest {
		return
	}
	if knowsRoot && oldBase.Rest != newBase.Rest {
		s.reportRequest("root", oldRoot, newRoot)
	}
	switch {
	case !knowsPath || was == is:
	case oldPath.Text() == newPath.Text():
		tool.report(changedRequest, newPath.mark(), "the path of %s still has the old key of a renamed parameter", tool.subject)
	default:
		tool.reportRequest("path", oldPath, newPath)
	}
}

// movedToParameters finds the keys of the query in one version's path that the other sends alike, as fixed parameters.
func movedToParameters(inPath, other *callable) map[string]bool {
	query := notation.QueryOf(inPath.get("path").Text())
	if len(query) == 0 || !other.get("path").Is(source.String) {
		return nil
	}
	own, knowsOwn := readParameters(inPath)
	others, knowsOthers := readParameters(other)
	if !knowsOwn || !knowsOthers {
		return nil
	}
	for _, p := range own {
		delete(query, p.key)
	}
	moved, kept := map[string]bool{}, notation.QueryOf(other.get("path").Text())
	for _, p := range others {
		isFixed := p.isKnown && p.origin == fixed && len(query[p.key]) == 1 && !kept.Has(p.key)
		if isFixed && slices.Equal(p.sends, []sending{{"query", query.Get(p.key)}}) {
			moved[p.key] = true
		}
	}
	return moved
}

// normalSlots writes :key as {{key}}, which FlowMCP fills alike, and follows a parameter's new name.
func normalSlots(path string, renamed map[string]string) string {
	var normal strings.Builder
	from := 0
	for _, slot := range notation.Slots(path) {
		if slot.Form != notation.SingleBraces && slot.Start >= from {
			normal.WriteString(path[from:slot.Start] + "{{" + cmp.Or(renamed[slot.Key], slot.Key) + "}}")
			from = slot.End
		}
	}
	return normal.String() + path[from:]
}

// headers names those that differ, and never shows a value, which may be a secret.
func (s scope) headers() {
	before, after := s.before.main.get("headers"), s.after.main.get("headers")
	if !s.canCompare(before, after, "the headers") {
		return
	}
	byName := func(headers node) map[string]node {
		named := map[string]node{}
		for _, field := range headers.Properties() {
			named[strings.ToLower(field.Key)] = headers.get(field.Key)
		}
		return named
	}
	earlier, later := byName(before), byName(after)
	all := maps.Clone(earlier)
	maps.Copy(all, later)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch was, is := earlier[name], later[name]; {
		case was.Value == nil && is.Value != nil:
			s.report(changedRequest, is.at, "%s now sends the header %s", s.subject, source.Quote(name))
		case was.Value != nil && is.Value == nil:
			s.report(changedRequest, after.at, "%s no longer sends the header %s", s.subject, source.Quote(name))
		case !hasSameData(was, is) && (!was.Is(source.String) || was.in.keys.Normalize(was.Str) != is.in.keys.Normalize(is.Text())):
			s.report(changedRequest, is.at, "%s sends another value in the header %s", s.subject, source.Quote(name))
		}
	}
}

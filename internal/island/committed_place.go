package island

import (
	"strings"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// CommittedAt reads the grade.json of the namespace or the selection that a place belongs to. It is nil if there is none.
func CommittedAt(r *catalog.Resolver, place catalog.Place) *Committed {
	if place.Selection != "" {
		return CommittedSelection(r, place.Root, place.Selection)
	}
	return CommittedNamespace(r, place.Root, place.Namespace)
}

// SpanIn finds the place of a [Fault] or a [CommittedNode] in its file: a plain value, or else the last of the keys that is there.
func SpanIn(document *source.Value, keys []string) source.Span {
	value, span := document, document.Head()
	for _, key := range keys {
		field := value.Field(key)
		if field == nil {
			return span
		}
		value, span = field.Value, field.KeySpan
		if !value.Is(source.Object) {
			span = value.Span
		}
	}
	return span
}

// IsSchema reports whether the node is a schema's, and not a part or the whole of a namespace or a selection.
func (node CommittedNode) IsSchema() bool { return strings.HasPrefix(node.Key, schemaKey("")) }

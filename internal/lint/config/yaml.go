package config

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/flowvet/flowvet/rules/source"
)

// readYAML gives YAML the shape of JSON with spans, so that the schema which editors use is also
// the one that validates. It returns nil for an empty file, and after a problem.
func (r *reader) readYAML(text string) *source.Value {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		// The parser takes such a glob for an alias.
		if strings.Contains(message, "unknown anchor") || strings.Contains(message, "expected alphabetic or numeric") {
			message += "; a glob that starts with * needs quotes"
		}
		r.fail(r.lines.Line(max(1, min(line, r.lines.Count()))), "invalid YAML: "+message)
		return nil
	}
	c := converter{reader: r, text: text}
	if err := decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
		r.fail(c.span(second.Content[0]), "a second YAML document; expected one")
	}
	return c.value(document.Content[0], 0)
}

type converter struct {
	*reader
	text  string
	nodes int
}

func (c *converter) span(node *yaml.Node) source.Span {
	line := c.lines.Line(max(1, min(node.Line, c.lines.Count())))
	start := line.Start
	for column := 1; column < node.Column && start < line.End; column++ {
		_, size := utf8.DecodeRuneInString(c.text[start:])
		start += size
	}
	return source.Span{Start: start, End: min(start+max(len(node.Value), 1), line.End)}
}

func (c *converter) value(node *yaml.Node, depth int) *source.Value {
	const maxNodes, maxDepth = 100_000, 64 // aliases can multiply, and can refer to themselves
	v := &source.Value{Span: c.span(node)}
	c.nodes++
	if c.nodes > maxNodes || depth > maxDepth {
		c.nodes = maxNodes
		if len(c.problems) == 0 {
			c.fail(v.Span, "the config is too large or too deep")
		}
		return v
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.value(node.Alias, depth+1)
	case yaml.SequenceNode:
		v.Kind = source.Array
		for _, item := range node.Content {
			v.Items = append(v.Items, c.value(item, depth+1))
		}
	case yaml.MappingNode:
		v.Kind = source.Object
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			if v.Field(key.Value) != nil {
				c.fail(c.span(key), fmt.Sprintf("key %s is given twice", source.Quote(key.Value)))
			}
			v.Fields = append(v.Fields, source.Field{Key: key.Value, KeySpan: c.span(key), Value: c.value(node.Content[i+1], depth+1)})
		}
	default:
		scalar(v, node)
	}
	return v
}

func scalar(v *source.Value, node *yaml.Node) {
	switch node.ShortTag() {
	case "!!null":
		v.Kind = source.Null
	case "!!bool":
		v.Kind = source.Bool
		v.Bool = strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		v.Kind = source.Number
		v.Num, _ = strconv.ParseFloat(node.Value, 64)
	default:
		v.Kind = source.String
		v.Str = node.Value
	}
}

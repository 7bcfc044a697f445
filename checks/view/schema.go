// Package view gives checks a schema's tools, parameters and handlers, read once for each file.
// A view holds whatever is there: any Value in it may be nil, unknown or of the wrong kind.
package view

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Analyzer gives the file's *[Schema] as its result. The checks that require it share one reading.
var Analyzer = &analysis.Analyzer{
	Name:       "schemaview",
	Doc:        "reads a schema's tools, parameters and handlers",
	Requires:   []*analysis.Analyzer{rules.Input},
	ResultType: reflect.TypeFor[*Schema](),
	Run:        func(pass *analysis.Pass) (any, error) { return Read(rules.FileOf(pass).File), nil },
}

// Of returns the schema of a pass. Other checks share it, so change nothing in it.
func Of(pass *analysis.Pass) *Schema {
	if schema, ok := pass.ResultOf[Analyzer].(*Schema); ok {
		return schema
	}
	return Read(rules.FileOf(pass).File)
}

// Schema is a module's main export and its handlers.
type Schema struct {
	Main     *source.Value
	Handlers *source.Value // what the handlers factory returns; nil if there is no factory
	Tools    []Tool        // of tools, then of its old name, routes
	// ServerParams are the strings in requiredServerParams.
	ServerParams []*source.Value
	Resources    []Resource
}

// Resource is one entry of main.resources.
type Resource struct {
	Name     string // empty if resources is an array
	NameSpan source.Span
	Value    *source.Value
	Queries  []Tool // each has no method, path or handler
}

// Tool is one entry of main.tools.
type Tool struct {
	Name     string
	NameSpan source.Span
	Value    *source.Value

	Method, Path, Description *source.Value
	Parameters                []Parameter
	// Handler is its object of hooks: nil if it surely has none, and unknown if it might.
	Handler *source.Value
}

// Parameter is one entry of a tool's parameters.
type Parameter struct {
	Entry                *source.Value
	Key, Value, Location *source.Value // of its position
	Z                    *source.Value
}

// Read makes the view of a parsed module. That of any other file, or of nil, is empty.
func Read(file *source.File) *Schema {
	if file == nil {
		return &Schema{}
	}
	s := &Schema{Main: file.Exports.Get("main")}
	if factory := file.Exports.Get("handlers"); factory != nil {
		s.Handlers = readHandlers(file, factory)
	}
	for _, param := range s.Main.Get("requiredServerParams").Elements() {
		if param.Is(source.String) {
			s.ServerParams = append(s.ServerParams, param)
		}
	}
	for _, key := range []string{"tools", "routes"} {
		fields := s.Main.Get(key).Properties()
		s.Tools = slices.Grow(s.Tools, len(fields))
		for _, field := range fields {
			s.Tools = append(s.Tools, s.readTool(field))
		}
	}
	for _, field := range s.Main.Get("resources").Properties() {
		s.Resources = append(s.Resources, readResource(field))
	}
	for _, item := range s.Main.Get("resources").Elements() {
		s.Resources = append(s.Resources, readResource(source.Field{KeySpan: item.Head(), Value: item}))
	}
	return s
}

func readResource(field source.Field) Resource {
	resource := Resource{Name: field.Key, NameSpan: field.KeySpan, Value: field.Value}
	if field.Value.Get("source").Text() != "markdown" {
		for _, query := range field.Value.Get("queries").Properties() {
			resource.Queries = append(resource.Queries, readCallable(query))
		}
	}
	return resource
}

func (s *Schema) readTool(field source.Field) Tool {
	tool := readCallable(field)
	tool.Method, tool.Path, tool.Handler = field.Value.Get("method"), field.Value.Get("path"), s.Handlers.Get(field.Key)
	if tool.Handler == nil && notation.IsPartial(s.Handlers) {
		tool.Handler = &source.Value{Span: s.Handlers.Span}
	}
	return tool
}

// readCallable reads what a tool and a resource's query have in common.
func readCallable(field source.Field) Tool {
	v := field.Value
	tool := Tool{Name: field.Key, NameSpan: field.KeySpan, Value: v, Description: v.Get("description")}
	entries := v.Get("parameters").Elements()
	tool.Parameters = make([]Parameter, len(entries))
	for i, entry := range entries {
		position := entry.Get("position")
		tool.Parameters[i] = Parameter{
			Entry: entry, Key: position.Get("key"), Value: position.Get("value"), Location: position.Get("location"), Z: entry.Get("z"),
		}
	}
	return tool
}

// MayHave reports whether the tool has a hook, such as "preRequest", or might have.
func (t Tool) MayHave(hook string) bool { return t.Handler != nil && !t.Handler.Lacks(hook) }

// MayBuildRequest reports whether a hook could change the request that the parameters describe.
func (t Tool) MayBuildRequest() bool { return t.MayHave("preRequest") || t.MayHave("executeRequest") }

package source

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/trace"
)

func init() {
	flow.Of = func(file any) *flow.Module {
		if f, _ := file.(*File); f != nil {
			return f.flow
		}
		return nil
	}
}

// traceFlow follows the code that starts at an offset. It is done here, so that the syntax tree need not be kept.
func (e *evaluator) traceFlow(program *ast.Program, from int, w *walker) {
	slices.Sort(e.file.flow.FunctionConstructors)
	main := e.file.Exports.Get("main")
	e.file.flow.MainReads = readsOf(main, e.file.Code.Names)
	in := &trace.Input{Program: program, Closed: w.closed, Reassigned: w.reassigned, Size: len(e.file.Text) - from, Span: func(node ast.Node) (int, int) {
		at := e.siteOf(node)
		return at.Start, at.End
	}}
	handlers := e.file.Exports.Field("handlers")
	for b := e.top.latest; b != nil; b = b.earlier {
		if b.nameSpan.Start < from {
			in.Constants = append(in.Constants, trace.Constant{Name: b.name, IsBool: b.value.Is(Bool), Bool: b.value.Is(Bool) && b.value.Bool, Text: b.value.Text()})
		}
		if handlers != nil && b.nameSpan == handlers.KeySpan {
			in.Factory = b.name
		}
	}
	if in.Factory != "" {
		describeMain(in, main, handlers.Value.Returns())
	}
	trace.Module(in, e.file.flow)
}

// readsOf gives the places that code reads in a constant.
func readsOf(constant *Value, names []Name) (reads flow.Paths) {
	for i := range names {
		if constant == nil || names[i].Value != constant {
			continue
		}
		// The name of each member follows that of its owner. A method may read all of its owner.
		var path []string
		v := constant
		for j := i; j+1 < len(names) && names[j+1].Role == Property && names[j+1].Text == names[j].Member && !names[j+1].Called; j++ {
			if !v.Is(Object) {
				break
			}
			v = v.Get(names[j].Member)
			path = append(path, names[j].Member)
		}
		reads = append(reads, path)
	}
	return reads
}

// siteOf is the span to mark for a node: of a block only its end, and of a return only its keyword.
func (e *evaluator) siteOf(node ast.Node) Span {
	switch node := node.(type) {
	case *ast.BlockStatement:
		return Span{e.offset(node.RightBrace), e.offset(node.RightBrace) + 1}
	case *ast.ReturnStatement:
		return Span{e.offset(node.Return), e.offset(node.Return) + len("return")}
	}
	return e.span(node)
}

func describeMain(in *trace.Input, main, handlers *Value) {
	in.Libraries, in.Lists, in.Keys = declaredNames(main, "requiredLibraries"), declaredNames(main, "sharedLists", "ref"), declaredNames(main, "requiredServerParams")
	shared := trace.Tool{}
	if holdsKey(main.Get("root"), in.Keys) {
		shared.Keyed = flow.URL
	}
	for _, header := range main.Get("headers").Properties() {
		if holdsKey(header.Value, in.Keys) {
			shared.KeyedHeaders = append(shared.KeyedHeaders, header.Key)
		}
	}
	for _, key := range []string{"tools", "routes"} {
		for _, field := range main.Get(key).Properties() {
			if !handlers.Lacks(field.Key) {
				in.Tools = append(in.Tools, describeTool(shared, field, main.Get("root").Text(), in.Keys))
			}
		}
	}
	for _, resource := range main.Get("resources").Properties() {
		for _, field := range resource.Value.Get("queries").Properties() {
			in.Tools = append(in.Tools, describeTool(trace.Tool{Resource: resource.Key}, field, "", in.Keys))
		}
	}
}

// declaredNames reads a list of names in main. A name is an item, or lies at some keys in one.
func declaredNames(main *Value, list string, keys ...string) trace.Names {
	v := main.Get(list)
	names := trace.Names{Open: !main.Lacks(list) && (!v.Is(Array) || v.Open)}
	for _, item := range v.Elements() {
		if name := item.Get(keys...); name.Is(String) {
			names.Known = append(names.Known, name.Str)
		} else {
			names.Open = true
		}
	}
	return names
}

func holdsKey(v *Value, keys trace.Names) bool {
	const mostKeys = 32 // each is looked for in every value
	text := v.Text()
	return len(keys.Known) > 0 && strings.Contains(text, "{{") && slices.ContainsFunc(keys.Known[:min(len(keys.Known), mostKeys)], func(key string) bool {
		return strings.Contains(text, "{{"+key+"}}") || strings.Contains(text, "{{SERVER_PARAM:"+key+"}}")
	})
}

func describeTool(tool trace.Tool, field Field, root string, keys trace.Names) trace.Tool {
	path, parameters := field.Value.Get("path"), field.Value.Get("parameters")
	tool.Name, tool.Method, tool.Path = field.Key, field.Value.Get("method").Text(), path.Text()
	tool.OpenParams = !field.Value.Lacks("parameters") && (!parameters.Is(Array) || parameters.Open)
	if holdsKey(path, keys) {
		tool.Keyed |= flow.URL
	}
	tool.Params = make([]trace.Param, 0, len(parameters.Elements()))
	for _, entry := range parameters.Elements() {
		position := entry.Get("position")
		key, value, location := position.Get("key"), position.Get("value"), position.Get("location").Text()
		if !key.Is(String) {
			tool.OpenParams = true
			continue
		}
		part := flow.URL
		if location == "body" {
			part = flow.Body
		}
		isKey := holdsKey(value, keys)
		if isKey {
			tool.Keyed |= part
		}
		p := trace.Param{Key: key.Str, SentIn: part}
		p.IsCallers = strings.Contains(value.Text(), "{{") && !isKey
		if p.IsCallers {
			p.Required = isRequired(entry.Get("z"))
			const mostSearches = 64 // each reads the whole path
			isPlaced := location != "insert" || len(tool.Params) > mostSearches || !path.Known() || hasSlot(path.Text(), p.Key) || hasSlot(root, p.Key)
			if !isPlaced || !strings.Contains(value.Str, "{{USER_PARAM}}") {
				p.SentIn = 0
			}
		}
		tool.Params = append(tool.Params, p)
	}
	return tool
}

func hasSlot(url, key string) bool {
	return strings.Contains(url, ":"+key) || strings.Contains(url, "{{"+key+"}}")
}

func isRequired(z *Value) bool {
	options := z.Get("options")
	if !z.Lacks("options") && (!options.Is(Array) || options.Open) {
		return false
	}
	return !slices.ContainsFunc(options.Elements(), func(option *Value) bool {
		return !option.Is(String) || strings.HasPrefix(option.Str, "optional(") || strings.HasPrefix(option.Str, "default(")
	})
}

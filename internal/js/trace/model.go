package trace

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

func describeMain(in *tracer, main, handlers *source.Value) {
	in.Libraries, in.Lists, in.Keys = declaredNames(main, "requiredLibraries"), declaredNames(main, "sharedLists", "ref"), declaredNames(main, "requiredServerParams")
	shared := Tool{}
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
			in.Tools = append(in.Tools, describeTool(Tool{Resource: resource.Key}, field, "", in.Keys))
		}
	}
}

// declaredNames reads a list of names in main. A name is an item, or lies at some keys in one.
func declaredNames(main *source.Value, list string, keys ...string) Names {
	v := main.Get(list)
	names := Names{Open: !main.Lacks(list) && (!v.Is(source.Array) || v.Open)}
	for _, item := range v.Elements() {
		if name := item.Get(keys...); name.Is(source.String) {
			names.Known = append(names.Known, name.Str)
		} else {
			names.Open = true
		}
	}
	return names
}

func holdsKey(v *source.Value, keys Names) bool {
	const mostKeys = 32 // each is looked for in every value
	text := v.Text()
	return len(keys.Known) > 0 && strings.Contains(text, "{{") && slices.ContainsFunc(keys.Known[:min(len(keys.Known), mostKeys)], func(key string) bool {
		return strings.Contains(text, "{{"+key+"}}") || strings.Contains(text, "{{SERVER_PARAM:"+key+"}}")
	})
}

func describeTool(tool Tool, field source.Field, root string, keys Names) Tool {
	path, parameters := field.Value.Get("path"), field.Value.Get("parameters")
	tool.Name, tool.Method, tool.Path = field.Key, field.Value.Get("method").Text(), path.Text()
	tool.OpenParams = !field.Value.Lacks("parameters") && (!parameters.Is(source.Array) || parameters.Open)
	if holdsKey(path, keys) {
		tool.Keyed |= flow.URL
	}
	tool.Params = make([]Param, 0, len(parameters.Elements()))
	for _, entry := range parameters.Elements() {
		position := entry.Get("position")
		key, value, location := position.Get("key"), position.Get("value"), position.Get("location").Text()
		if !key.Is(source.String) {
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
		p := Param{Key: key.Str, SentIn: part}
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

func isRequired(z *source.Value) bool {
	options := z.Get("options")
	if !z.Lacks("options") && (!options.Is(source.Array) || options.Open) {
		return false
	}
	return !slices.ContainsFunc(options.Elements(), func(option *source.Value) bool {
		return !option.Is(source.String) || strings.HasPrefix(option.Str, "optional(") || strings.HasPrefix(option.Str, "default(")
	})
}

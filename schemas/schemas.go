// Package schemas holds flowvet's JSON Schemas (draft 2020-12), and validates a value against one
// with each fault placed on its key or value.
//
// A subschema may have "x-expected": a noun phrase that messages use for what it accepts.
package schemas

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"math"
	"path"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/flowvet/flowvet/rules/source"
)

//go:embed *.schema.json
var files embed.FS

const (
	baseURL = "flowvet:///"
	suffix  = ".schema.json"
)

// Text returns a schema by name, such as "definition". It panics if there is none.
func Text(name string) []byte {
	text, err := load(name)
	if err != nil {
		panic(err)
	}
	return text
}

func load(name string) ([]byte, error) {
	if area, ok := strings.CutPrefix(name, areaOutputPrefix); ok {
		return areaOutput(area)
	}
	if name == providerReply {
		return replyWithVeto()
	}
	return files.ReadFile(name + suffix)
}

// Schemas are compiled on first use: most runs need none, and each costs a millisecond or two.
var compiled, documents sync.Map

func once[T any](cache *sync.Map, key string, compute func() T) T {
	get, ok := cache.Load(key)
	if !ok {
		get, _ = cache.LoadOrStore(key, sync.OnceValue(compute))
	}
	return get.(func() T)()
}

// One compiler serves all schemas, so that it reads a file that they share only once.
var (
	compiling sync.Mutex
	compiler  = sync.OnceValue(newCompiler)
)

func newCompiler() *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.Draft = jsonschema.Draft2020
	c.AssertFormat = true
	// The default loader would read any file that a $ref names.
	c.LoadURL = func(url string) (io.ReadCloser, error) {
		text, err := load(strings.TrimSuffix(path.Base(url), suffix))
		if err != nil {
			return nil, fmt.Errorf("%s is not an embedded schema", url)
		}
		return io.NopCloser(bytes.NewReader(text)), nil
	}
	return c
}

func compile(name string) *jsonschema.Schema {
	return once(&compiled, name, func() *jsonschema.Schema {
		compiling.Lock()
		defer compiling.Unlock()
		file, fragment, _ := strings.Cut(name, "#")
		return compiler().MustCompile(baseURL + file + suffix + "#" + fragment)
	})
}

// keywordHolder returns the subschema that holds the keyword at an absolute location.
func keywordHolder(location string) (holder *source.Value, keyword string) {
	url, pointer, _ := strings.Cut(location, "#")
	name := strings.TrimSuffix(path.Base(url), suffix)
	document := once(&documents, name, func() *source.Value { return source.Parse(source.JSON, string(Text(name))).Document })
	steps := pointerSteps(pointer)
	if len(steps) == 0 {
		return document, ""
	}
	holder, _ = descend(document, steps[:len(steps)-1])
	return holder, steps[len(steps)-1]
}

// plain converts a value for the validator. What JSON cannot hold becomes null.
func plain(v *source.Value) any {
	switch v.Kind {
	case source.Bool:
		return v.Bool
	case source.String:
		return v.Str
	case source.Number:
		if math.IsNaN(v.Num) {
			return nil
		}
		return max(-math.MaxFloat64, min(v.Num, math.MaxFloat64)) // Infinity makes the validator panic
	case source.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(item)
		}
		return items
	case source.Object:
		fields := make(map[string]any, len(v.Fields))
		for _, field := range v.Fields {
			if field.Value.Kind != source.Undefined {
				fields[field.Key] = plain(field.Value)
			}
		}
		return fields
	default:
		return nil
	}
}

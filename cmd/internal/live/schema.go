// Package live calls the tests of schemas through a runner, and decides which of them work.
//
// [Gather] reads schemas, [Schema.Plan] lists the calls that may be made, and [Runner.Run] makes them
// and returns the [Evidence]. A runner only reports what happened: every verdict is made here.
package live

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/live/output"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Schema is what a live test needs to know of one file.
type Schema struct {
	Path     string // absolute, as the caller spells it
	Text     string
	Snapshot bool     // it is an island's copy
	Keys     []string // the names in requiredServerParams
	Docs     string   // the first link in docs, if it is a web address
	Tools    []Tool
	// Barred says why the file must not be run, and is empty if it may be.
	Barred string

	at      source.Span // of main
	noTools string      // why it has no tool, if it has none

	root      string // the folder that holds providers/, if there is one
	hosts     []string
	imports   []string
	libraries []string
	lists     sharedLists     // those that its handlers are given
	declared  sharedLists     // also those that only fill an enum
	lifted    map[string]bool // by liftKey, the faults of a response that comments suppress
	kept      *keptReply      // nil unless its outputs are to be fixed
}

// Tool is one tool and its tests.
type Tool struct {
	Name  string
	Bar   int    // how many working tests it needs
	Tests []Test // the first of each distinct input
	Write Write
	// Unreadable holds the numbers of the tests whose input only running the file would tell.
	Unreadable []int

	repeated []int // the numbers of the tests that have an earlier one's input
	at       source.Span
	mayStop  bool // a hook may fail before any request is sent
	output   *output.Shape
}

// Test is one entry of a tool's tests.
type Test struct {
	Number int // from 1, in the tool's list
	Input  json.RawMessage

	sent json.RawMessage // Input, with the defaults of the parameters that it omits
	at   source.Span
}

// Write says whether a tool changes data. A later value outranks an earlier one.
type Write int

// What is known about a tool's writing.
const (
	NoWrite        Write = iota
	SuspectedWrite       // called only once an evaluator has cleared it
	ProvenWrite
	JustifiedWrite // needs no working test
)

// Untestable lists the tools that have fewer distinct tests than their bar, whatever the API answers.
func (s *Schema) Untestable() []Tool {
	return slices.DeleteFunc(slices.Clone(s.Tools), func(t Tool) bool { return t.Write == JustifiedWrite || len(t.Tests) >= t.Bar })
}

func (s *Schema) tool(name string) *Tool {
	if i := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return &s.Tools[i]
	}
	return nil
}

func readSchema(file *rules.File, schema *view.Schema) *Schema {
	keys := notation.KeysOf(schema.Main)
	s := &Schema{Path: file.Path, Text: file.Text, Snapshot: file.History, Keys: keys.Names, root: file.Root}
	s.noTools = whyNoTools(schema)
	if schema.Main != nil {
		s.at = schema.Main.Head()
	}
	docs := schema.Main.Get("docs")
	if links := docs.Elements(); len(links) > 0 {
		docs = links[0]
	}
	if hostOf(docs.Text()) != "" {
		s.Docs = docs.Text()
	}
	for _, imported := range file.Code.Imports {
		s.imports = append(s.imports, imported.Specifier)
	}
	s.declared = findLists(file, schema.Main.Get("sharedLists"))
	if schema.Handlers != nil { // nothing else is given lists and libraries
		for _, library := range schema.Main.Get("requiredLibraries").Elements() {
			s.libraries = append(s.libraries, library.Text())
		}
		s.lists = s.declared
	}
	if notation.IsPartial(schema.Main) || notation.IsPartial(schema.Main.Get("tools")) {
		s.Barred = "its tools cannot all be known without running it"
	}
	s.hosts = hostsOf(file, schema, s.Docs)
	for _, declared := range schema.Tools {
		tool := readTool(declared, keys)
		if first := s.tool(tool.Name); first != nil {
			first.Write = max(first.Write, tool.Write) // a runner may pick either
		} else {
			s.Tools = append(s.Tools, tool)
		}
	}
	return s
}

func readTool(declared view.Tool, keys notation.Keys) Tool {
	tool := Tool{
		Name: declared.Name, Bar: notation.TestsNeeded(declared.Value, keys), Write: declaredWrite(declared),
		at: declared.NameSpan, mayStop: declared.MayBuildRequest(), output: output.Declared(declared.Value),
	}
	tests := declared.Value.Get("tests").Elements()
	for i, novelty := range notation.Novelties(declared.Value) {
		input, ok := inputOf(tests[i])
		switch {
		case !ok:
			tool.Unreadable = append(tool.Unreadable, i+1)
		case novelty == notation.RepeatedInput:
			tool.repeated = append(tool.repeated, i+1)
		default:
			tool.Tests = append(tool.Tests, Test{Number: i + 1, Input: input, sent: withDefaults(input, tests[i], declared.Parameters), at: tests[i].Head()})
		}
	}
	return tool
}

// declaredWrite is what the tool says of itself. No suppression comment overrules it.
func declaredWrite(tool view.Tool) Write {
	meta := tool.Value.Get("meta")
	justification := meta.Get("writeJustification")
	switch {
	case justification.Is(source.String):
		return JustifiedWrite // unless a finding says that the justification does not count
	case justification != nil, slices.Contains([]string{"PUT", "PATCH", "DELETE"}, strings.ToUpper(tool.Method.Text())):
		return ProvenWrite
	case notation.IsPartial(tool.Value), notation.IsPartial(tool.Method), notation.IsPartial(meta):
		return SuspectedWrite // the rules stay silent about what they cannot read
	}
	return NoWrite
}

// hostOf is empty for anything but a web address.
func hostOf(address string) string {
	if url := notation.SplitURL(address); url.Scheme == "https" || url.Scheme == "http" {
		return url.Host
	}
	return ""
}

// hostsOf lists, in order, the hosts that the root, the docs link and the handlers name.
func hostsOf(file *rules.File, schema *view.Schema, docs string) []string {
	hosts := []string{hostOf(schema.Main.Get("root").Text()), hostOf(docs)}
	if schema.Handlers != nil {
		for _, literal := range file.Code.Strings {
			hosts = append(hosts, hostOf(literal.Text))
		}
		for _, name := range file.Code.Names {
			hosts = append(hosts, hostOf(name.Value.Text()))
		}
	}
	slices.Sort(hosts)
	return slices.DeleteFunc(slices.Compact(hosts), func(host string) bool { return host == "" })
}

package skills

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// signature is what a tool takes and returns. The zero value is a tool of which nothing is known.
type signature struct {
	name       string
	inputs     map[string]notation.Constraint
	knowsInput bool
	fields     map[string]bool // of its output, at any depth
	// knowsOutput is false if the output, or an object in it, does not list its fields.
	knowsOutput bool
	// terms are its fixed parameters, and the identifiers in its descriptions, choices and tests.
	terms map[string]bool
}

var wordPattern = expect.Pattern(`\w+`)

// signaturesIn reads the tools of a schema, by name.
func signaturesIn(r *catalog.Resolver, path string) map[string]*signature {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) map[string]*signature {
		place, file := r.Parse(path)
		schema := &expect.Checker{File: &rules.File{Place: place, File: file, Resolver: r}, Schema: view.Read(file)}
		all := map[string]*signature{}
		for _, tool := range schema.Tools {
			s := readSignature(schema, tool)
			all[s.name] = s
		}
		return all
	})
}

func readSignature(schema *expect.Checker, tool view.Tool) *signature {
	s := &signature{
		name: strings.Clone(tool.Name), inputs: map[string]notation.Constraint{}, fields: map[string]bool{}, terms: map[string]bool{},
		knowsInput: tool.Value.Is(source.Object) && notation.IsListed(tool.Value, "parameters"), knowsOutput: true,
	}
	keys := notation.KeysOf(schema.Main)
	for _, p := range tool.Parameters {
		s.knowsInput = s.knowsInput && p.Key.Is(source.String)
		name := strings.Clone(p.Key.Text())
		if !keys.Fill(p.Value.Text()).IsInput() {
			s.terms[name] = true
			continue
		}
		z := notation.ConstraintOf(p.Z)
		lists.Expand(schema, &z)
		kept := notation.Constraint{Type: strings.Clone(z.Type), Choices: strings.Clone(z.Choices), Min: z.Min, Max: z.Max}
		for _, pattern := range z.Patterns {
			kept.Patterns = append(kept.Patterns, strings.Clone(pattern))
		}
		s.inputs[name] = kept
	}
	s.addFields(tool.Value.Get("output", "schema"))
	for v := range tool.Value.All() {
		for _, term := range wordPattern().FindAllString(v.Text(), -1) {
			if plainIdentifier().MatchString(term) {
				s.terms[strings.Clone(term)] = true
			}
		}
	}
	return s
}

func (s *signature) addFields(output *source.Value) {
	fields := output.Get("properties").Properties()
	for _, field := range fields {
		s.fields[strings.Clone(field.Key)] = true
		s.addFields(field.Value)
	}
	if items := output.Get("items"); items != nil {
		s.addFields(items)
	} else if len(fields) == 0 && !slices.Contains([]string{"string", "number", "integer", "boolean"}, output.Get("type").Text()) {
		s.knowsOutput = false
	}
}

func (s *signature) takes(name string) bool {
	_, found := s.inputs[name]
	return found
}

// signatures returns the tools that a reference may mean.
func (s *scope) signatures(reference string) (found []*signature) {
	if s.root == "" {
		return nil
	}
	name, namespace := notation.PlainName(reference), s.namespace
	if first, _, qualified := strings.Cut(reference, "/"); qualified {
		namespace = first
	}
	var paths []string
	if namespace == "" {
		paths = s.members.toolPaths[name]
	} else {
		for _, declaration := range inventory.Of(s.resolver, s.root, namespace).Tools[name] {
			paths = append(paths, declaration.Member.Path)
		}
	}
	for _, path := range paths {
		if tool := signaturesIn(s.resolver, path)[name]; tool != nil {
			found = append(found, tool)
		}
	}
	return found
}

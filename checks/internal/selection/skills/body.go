package skills

import (
	"maps"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// body checks what a skill refers to: its requires, its prefill and the placeholders in its content.
type body struct {
	*expect.Checker
	in          *scope
	skill       expect.Object
	content     *source.Value // nil unless it can be read
	inputs      map[string]bool
	knowsInputs bool
	outsiders   map[string]bool // what has been reported as no member's
}

// requirements is the tools or the resources of a skill.
type requirements struct {
	kind, key                             string
	unknown, unresolved, unlisted, unused *rules.Rule

	listed, used map[string]bool // by plain name
	knowsListed  bool
	// found are the listed ones to look for in the content. A broken placeholder clears it, as that
	// may be meant for any of them.
	found []*source.Value
}

func (b *body) check() {
	b.outsiders = map[string]bool{}
	tools := &requirements{kind: "tool", key: "tools", unknown: unknownTool, unresolved: unresolvedTool, unlisted: unlistedTool, unused: unusedTool}
	resources := &requirements{kind: "resource", key: "resources", unknown: unknownResource, unresolved: unknownResource, unlisted: unlistedResource, unused: unusedResource}
	requires := expect.Describe("requires", b.Optional(malformed, b.skill, "requires", source.Object))
	b.Strings(malformed, requires, "external")
	b.require(tools, requires)
	b.require(resources, requires)
	b.prefill(tools)
	for p := range notation.Placeholders(b.content.Text()) {
		at := b.Within(b.content, p.Start, p.End)
		// After a second colon comes the part to show, as in {{tool:getTides:parameters}}.
		name, _, _ := strings.Cut(p.Name, ":")
		switch {
		case name == "" && (p.IsForSkills() || p.Type == "prompt" || p.Type == "prefill"):
			b.Reportf(emptyPlaceholder, at, "the placeholder names no %s", p.Type)
			if n := map[string]*requirements{"tool": tools, "resource": resources}[p.Type]; n != nil {
				n.found = nil
			}
		case p.Type == "tool":
			b.use(tools, name, at)
		case p.Type == "resource":
			b.use(resources, name, at)
		case p.Type == "skill":
			b.otherSkill(name, at)
		case p.Type == "input":
			b.input(name, at)
		}
	}
	b.reportUnused(tools)
	b.reportUnused(resources)
}

func (b *body) require(n *requirements, requires expect.Object) {
	n.listed = map[string]bool{}
	n.used = map[string]bool{}
	_, n.knowsListed = expect.Set(requires.Value, n.key)
	n.knowsListed = n.knowsListed || b.skill.Lacks("requires")
	for _, item := range b.Strings(n.unknown, requires, n.key).Elements() {
		if !item.Is(source.String) {
			continue
		}
		n.listed[notation.PlainName(item.Str)] = true
		if b.resolves(n.unknown, n.kind, item.Str, item.Span) {
			n.found = append(n.found, item)
		} else {
			n.knowsListed = false
		}
	}
}

// resolves reports a tool or a resource that is known to be missing, and returns false for it.
func (b *body) resolves(rule *rules.Rule, kind, reference string, at source.Span) bool {
	if cause := b.in.misplaced(kind, reference); cause != "" {
		b.Reportf(rule, at, "%s", cause)
		return false
	}
	where, names := b.in.missing(kind, reference)
	if where != "" {
		b.Typof(rule, at, b.Typo(notation.PlainName(reference), names),
			"%s has no %s %s", where, kind, source.Quote(reference))
		return false
	}
	b.checkMembership(kind, reference, at)
	return true
}

func (b *body) checkMembership(kind, reference string, at source.Span) {
	schema := b.in.outsider(kind, reference)
	if key := schema + " " + kind + " " + notation.PlainName(reference); schema != "" && !b.outsiders[key] {
		b.outsiders[key] = true
		b.Reportf(notOfMember, at, "the %s %s is in %s, which is not a member of the selection", kind, source.Quote(reference), source.Quote(schema))
	}
}

func (b *body) use(n *requirements, reference string, at source.Span) {
	name := notation.PlainName(reference)
	n.used[name] = true
	where, _ := b.in.missing(n.kind, reference)
	b.checkMembership(n.kind, reference, at)
	switch {
	case where == "" && !n.listed[name] && n.knowsListed:
		b.Reportf(n.unlisted, at, "the %s %s is not in requires.%s", n.kind, source.Quote(reference), n.key)
		n.listed[name] = true
	case where == "", n.listed[name] && name == reference: // the entry in requires has the finding
	default:
		b.resolves(n.unresolved, n.kind, reference, at)
		n.found = nil
	}
}

func (b *body) reportUnused(n *requirements) {
	if b.content == nil {
		return
	}
	for _, item := range n.found {
		if !n.used[notation.PlainName(item.Str)] {
			b.Reportf(n.unused, item.Span, "the content has no %s", source.Quote("{{"+n.kind+":"+item.Str+"}}"))
		}
	}
}

func (b *body) prefill(tools *requirements) {
	for _, item := range b.Optional(malformed, b.skill, "prefill", source.Array).Elements() {
		call := expect.Describe("the prefill", item)
		b.Is(malformed, call, source.Object)
		if v := b.Required(malformed, call, "tool", source.String); v != nil {
			tools.used[notation.PlainName(v.Str)] = true
			if checkID(b.Checker, v, "tool") || !strings.Contains(v.Str, "/") {
				b.resolves(unknownTool, "tool", v.Str, v.Span)
			}
		}
		for v := range item.Get("params").All() {
			for p := range notation.Placeholders(v.Text()) {
				if p.Type == "input" {
					b.input(p.Name, b.Within(v, p.Start, p.End))
				}
			}
		}
	}
}

func (b *body) input(key string, at source.Span) {
	switch {
	case b.inputs[key]:
	case !expect.IsIdentifier(key):
		b.Reportf(badInputPlaceholder, at, "the input key is %s; expected letters and digits, starting with a letter", source.Quote(key))
	case b.knowsInputs:
		b.Typof(unknownInput, at, b.Typo(key, maps.Keys(b.inputs)),
			"the skill has no input %s", source.Quote(key))
	}
}

func (b *body) otherSkill(reference string, at source.Span) {
	name, peers := notation.PlainName(reference), b.in.peersOf(reference)
	hasSkillReference, exists := peers.hasSkillReference[name]
	switch {
	case hasSkillReference:
		b.Reportf(nestedSkill, at, "the skill %s has a {{skill:…}} of its own; expected references one level deep", source.Quote(name))
	case !exists && peers.complete && (!b.in.isBound || name != reference):
		b.Typof(unknownSkill, at, b.Typo(name, maps.Keys(peers.hasSkillReference)),
			"%s has no skill %s", peers.where, source.Quote(name))
	}
}

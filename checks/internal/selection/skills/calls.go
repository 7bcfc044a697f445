package skills

import (
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/source"
)

// calls holds the arguments in a skill's steps against the tools that those name.
type calls struct {
	*body
	references map[string][]string // the entries of requires.tools, by plain name
	named      map[*signature]bool // the tools so far, with those of the current step
	inStep     []*signature
}

func (b *body) checkCalls() {
	const maxStepBytes, maxFindings = 8 << 10, 100
	if b.in.root == "" {
		return
	}
	c := calls{body: b, references: map[string][]string{}, named: map[*signature]bool{}}
	for _, item := range b.skill.Get("requires", "tools").Elements() {
		name := notation.PlainName(item.Text())
		c.references[name] = append(c.references[name], item.Text())
	}
	for _, item := range b.skill.Get("prefill").Elements() {
		for _, tool := range c.resolve(item.Get("tool").Text()) {
			c.named[tool] = true
		}
	}
	content, findings := b.content.Text(), 0
	for _, step := range steps(content) {
		if step.End-step.Start > maxStepBytes {
			continue
		}
		tokens := tokenize(content, step, false)
		c.markTools(tokens)
		for _, a := range readArguments(tokens, c.isParameter) {
			if findings < maxFindings && (c.checkValues(a) || c.checkName(a)) {
				findings++
			}
		}
	}
}

func (c *calls) resolve(reference string) []*signature {
	found := c.in.signatures(reference)
	if found == nil && !strings.Contains(reference, "/") {
		for _, required := range c.references[notation.PlainName(reference)] {
			found = append(found, c.in.signatures(required)...)
		}
	}
	return found
}

// markTools finds the tools that a step names, by a placeholder or by a name that is not an ordinary word.
// Anything else that takes arguments, such as a resource, counts as an unknown tool.
func (c *calls) markTools(tokens []token) {
	c.inStep = nil
	for i := range tokens {
		t := &tokens[i]
		switch kind, rest, _ := strings.Cut(t.text, ":"); {
		case t.kind == placeholder && strings.TrimSpace(kind) == "tool":
			reference, _, _ := strings.Cut(rest, ":")
			if t.tools = c.resolve(strings.TrimSpace(reference)); t.tools == nil {
				t.tools = []*signature{{}}
			}
		case t.kind == placeholder && kind != "input" && rest != "":
			t.tools = []*signature{{}}
		case t.kind == word:
			t.tools = c.toolsOfWord(*t, i > 0 && tokens[i-1].is("call run invoke"))
		}
		for _, tool := range t.tools {
			c.named[tool] = true
			c.inStep = append(c.inStep, tool)
		}
	}
}

func (c *calls) toolsOfWord(t token, isCalled bool) []*signature {
	isName := t.inCode || plainIdentifier().MatchString(notation.PlainName(t.text)) || strings.Contains(t.text, "/tool/")
	if !isName && !isCalled {
		return nil
	}
	if tools := c.resolve(t.text); tools != nil {
		return tools
	}
	if _, isSkill := c.in.peers.hasSkillReference[t.text]; isSkill || isName && isCalled {
		return []*signature{{}}
	}
	return nil
}

func (c *calls) isParameter(name string) bool {
	return slices.ContainsFunc(c.inStep, func(tool *signature) bool { return tool.takes(name) })
}

func (c *calls) anyNamed(test func(*signature) bool) bool {
	for tool := range c.named {
		if test(tool) {
			return true
		}
	}
	return false
}

func (c *calls) isField(name string) bool {
	return c.anyNamed(func(tool *signature) bool { return tool.fields[name] })
}

// checkValues reports a value that the tool refuses. Where the words leave the tool in doubt, all in the step must refuse it.
func (c *calls) checkValues(a argument) (reported bool) {
	name, tools := a.name.text, a.tools
	if !tools[0].takes(name) || !a.list.isForTool && c.isField(name) {
		return false
	}
	if a.list.isLoose && len(tools[0].fields) == 0 { // it may be a field of an undeclared output
		return false
	}
	if !a.list.isForTool {
		tools = c.inStep
	}
	for _, value := range a.values {
		accepts := func(tool *signature) bool { return tool.takes(name) && c.refusal(tool.inputs[name], value) == "" }
		if slices.ContainsFunc(tools, accepts) {
			continue
		}
		tool := a.tools[0]
		z, typo := tool.inputs[name], suggest.Typo{}
		if z.HasChoices() {
			typo = c.Typo(value.text, z.EachChoice())
		}
		c.Typof(refusedArgument, c.spanOf(value), typo, "the tool %s refuses %s for %s; expected %s",
			source.Quote(tool.name), source.Quote(value.text), source.Quote(name), c.refusal(z, value))
		reported = true
	}
	return reported
}

// valueTemplate matches text that stands for a value, such as "<id>", "YYYY-MM-DD" or "a|b".
var valueTemplate = expect.Pattern(`^$|[<>{}\[\]$|*…]|\.\.\.|(?i:yyyy|xxx|hh:mm|^your)|^[A-Z](?:\W[A-Z])+$`)

// refusal says what a z expects in place of a value. It is empty if the value passes, or may not be meant literally.
func (c *calls) refusal(z notation.Constraint, value token) string {
	text, isEnum := value.text, z.Type == "enum"
	switch {
	case value.kind != quoted && !value.inCode, value.kind == placeholder, valueTemplate().MatchString(text), z.Type == "array", z.Type == "object":
		return ""
	case c.inputs[text], c.isField(notation.PlainName(text)), c.isParameter(text), !isEnum && strings.ContainsAny(text, " ,"):
		return ""
	case value.kind != quoted && (plainIdentifier().MatchString(notation.PlainName(text)) || !isEnum && strings.Trim(text, "0123456789-.") != ""):
		return "" // in backticks, it may be the name of a value
	}
	v, checked := &source.Value{Kind: source.String, Str: text}, zod.Type{Constraint: z}
	switch {
	case !checked.RejectsAnyForm(c.Resolver, v):
		return ""
	case isEnum:
		return "one of " + expect.QuoteAll(slices.Collect(z.EachChoice()))
	case z.Type == "number":
		v = notation.Scalar(text)
	}
	return checked.Violation(c.Resolver, v)
}

func (c *calls) checkName(a argument) (reported bool) {
	name := a.name.text
	isIdentifier := plainIdentifier().MatchString(name) || a.isCode && a.isAssigned
	if !isIdentifier || !c.knowsInputs || c.inputs[name] || c.isField(name) || c.isParameter(name) ||
		slices.ContainsFunc(a.tools, func(tool *signature) bool { return !tool.knowsInput || tool.terms[name] }) {
		return false
	}
	tool := a.tools[0]
	parameters := slices.Sorted(maps.Keys(tool.inputs))
	near := nearParameter(name, parameters)
	if a.isAssigned && !a.list.isForTool && near == "" && (!a.list.followsTool || !a.list.hasParameter) {
		return false
	}
	if !a.isAssigned && (!a.list.isForTool || near == "" || c.mayBeKnown(a)) {
		return false
	}
	advice := "; it takes no parameters"
	if near != "" {
		advice = ""
	} else if len(parameters) > 0 {
		advice = "; it takes " + expect.QuoteAll(parameters)
	}
	c.Typof(unknownArgument, c.spanOf(a.name), suggest.Typo{Word: name, Meant: near}, "the tool %s has no parameter %s%s", source.Quote(tool.name), source.Quote(name), advice)
	return true
}

// mayBeKnown reports whether a name may be one that the skill has introduced, or a field that an earlier tool does not declare.
func (c *calls) mayBeKnown(a argument) bool {
	return strings.Contains(c.content.Str[:a.name.start], a.name.text) ||
		c.anyNamed(func(tool *signature) bool { return !tool.knowsOutput && !slices.Contains(a.tools, tool) })
}

// nearParameter finds the parameter that a name is a typo of, or else the only one that holds it or is held by it.
func nearParameter(name string, parameters []string) string {
	const minLength = 4
	if near, found := suggest.Nearest(name, parameters); found {
		return near
	}
	letters := func(text string) string { return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(text)) }
	name = letters(name)
	related := slices.DeleteFunc(slices.Clone(parameters), func(parameter string) bool {
		parameter = letters(parameter)
		return min(len(name), len(parameter)) < minLength || !strings.Contains(parameter, name) && !strings.HasPrefix(name, parameter)
	})
	if len(related) != 1 {
		return ""
	}
	return related[0]
}

// spanOf finds a token in the file. Escapes and CRLF move it, so it goes by which occurrence of its text it is.
func (c *calls) spanOf(t token) source.Span {
	raw, content := c.Slice(c.content.Span), c.content.Str
	parts := strings.Split(raw, t.text)
	earlier := strings.Count(content[:t.start], t.text)
	if len(parts)-1 != strings.Count(content, t.text) || earlier >= len(parts)-1 {
		return c.Within(c.content, t.start, t.start+len(t.text))
	}
	start := c.content.Span.Start + len(strings.Join(parts[:earlier+1], t.text))
	return source.Span{Start: start, End: start + len(t.text)}
}

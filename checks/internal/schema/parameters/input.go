package parameters

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/jsregexp"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// inputSchema checks what a tool's parameter becomes in the input schema that an MCP client gets.
func inputSchema(c *expect.Checker, p view.Parameter) {
	z := zod.Type{Constraint: notation.ConstraintOf(p.Z)}
	if !isPropertyKey(p.Key.Text()) {
		c.Reportf(rejectedKey, p.Key.Span, "some clients reject every request while a tool has the parameter %s; expected at most 64 ASCII letters, digits, \"_\", \".\" and \"-\"", p.Key)
	}
	options := p.Z.Get("options")
	for _, option := range options.Elements() {
		zodOption(c, z.Type, option)
	}
	if z.Min > z.Max && notation.OptionApplies("min", z.Type) {
		rule := emptyRequiredRange
		if z.Optional && z.Default == nil {
			rule = emptyRange
		}
		c.Reportf(rule, options.Head(), "no value is at least %v and at most %v, so every value of %s is rejected", z.Min, z.Max, p.Key)
	}
	switch primitive := p.Z.Get("primitive"); {
	case z.Type == "enum" && !notation.IsBlankList(z.Choices):
		choices(c, primitive, z.Constraint)
	case z.Type == "object" && notation.HasPlaceholder(p.Value.Text()):
		c.Reportf(emptiedObject, primitive.Span, "under MCP, Zod strips every key of an object(), so %s arrives as {}", p.Key)
	}
}

func isPropertyKey(key string) bool {
	const maxLength = 64
	for i := range len(key) {
		if c := key[i]; !notation.IsAlphanumeric(c) && c != '_' && c != '.' && c != '-' {
			return false
		}
	}
	return len(key) <= maxLength
}

// zodOption reports an option that throws when it is applied, or a pattern that means something else.
func zodOption(c *expect.Checker, kind string, option *source.Value) {
	name, argument, ok := notation.SplitCall(option.Text())
	if !ok || name != "min" && name != "max" && name != "length" && name != "regex" {
		return
	}
	if !notation.OptionApplies(name, kind) {
		c.Reportf(inapplicableOption, option.Span, "%s(…) does not apply to the type %s, and FlowMCP throws when it builds the tool", name, kind)
		return
	}
	if _, _, slashed := notation.SplitRegexLiteral(argument); name != "regex" || slashed {
		return
	}
	if err := jsregexp.Check(argument, ""); err != nil {
		c.Reportf(invalidRegex, option.Span, "JavaScript cannot compile %s (%v), so FlowMCP throws when it builds the tool", source.Quote(argument), err)
		return
	}
	for at := range zod.LetterEscapes(argument) {
		c.Reportf(misreadRegex, option.Span, `FlowMCP compiles the pattern without flags, so \%c matches only the letter %[1]q`, argument[at+1])
		break
	}
}

// choices reports the first odd value of an enum.
func choices(c *expect.Checker, primitive *source.Value, z notation.Constraint) {
	all := slices.AppendSeq(make([]string, 0, 32), z.EachChoice())
	if at := slices.IndexFunc(all, notation.IsQuoted); at >= 0 {
		c.Reportf(oddChoice, primitive.Span, "the quotes are part of the value %s, so the enum rejects %s", source.Quote(all[at]), source.Quote(all[at][1:len(all[at])-1]))
		return
	}
	slices.Sort(all)
	if all[0] == "" {
		c.Reportf(oddChoice, primitive.Span, "the enum has an empty value, which some clients reject; expected one comma between two values, and none at the ends")
		return
	}
	for i := 1; i < len(all); i++ {
		if all[i] == all[i-1] {
			c.Reportf(oddChoice, primitive.Span, "the enum has %s twice, which some clients reject", source.Quote(all[i]))
			return
		}
	}
}

// repeatedKeys reports each parameter that displaces an earlier one of its key, or is displaced by it.
func repeatedKeys(c *expect.Checker, tool *view.Tool) {
	if !mayRepeatKey(tool.Parameters) {
		return
	}
	type place struct{ key, location string }
	places, last := map[place]bool{}, map[string]*view.Parameter{}
	for i := range tool.Parameters {
		p := &tool.Parameters[i]
		at := place{p.Key.Text(), p.Location.Text()}
		earlier := last[at.key]
		switch {
		case at.key == "" || earlier == nil:
		case places[at] && at.location == "insert":
			c.Reportf(repeatedKey, p.Key.Span, "an earlier insert parameter has the key %s, and fills every slot of it", p.Key)
		case places[at] && at.location != "":
			c.Reportf(repeatedKey, p.Key.Span, "the %s has the key %s twice, and only the last value is sent", at.location, p.Key)
		case !mayBeSameZ(p.Z, earlier.Z):
			c.Reportf(repeatedKey, p.Key.Span, "an earlier parameter has the key %s and another z; both get one value, which is checked by this z alone", p.Key)
		}
		places[at], last[at.key] = true, p
	}
}

// mayRepeatKey spares the usual short list the maps that finding the repeats takes.
func mayRepeatKey(parameters []view.Parameter) bool {
	const short = 32
	for i, p := range parameters {
		if i == short || slices.ContainsFunc(parameters[:i], func(earlier view.Parameter) bool { return earlier.Key.Text() == p.Key.Text() }) {
			return true
		}
	}
	return false
}

// mayBeSameZ is false if two z differ in their primitive or their options.
func mayBeSameZ(a, b *source.Value) bool {
	parts := func(z *source.Value) []string {
		texts := []string{z.Get("primitive").Text()}
		for _, option := range z.Get("options").Elements() {
			texts = append(texts, option.Text())
		}
		slices.Sort(texts)
		return texts
	}
	partsOfA, partsOfB := parts(a), parts(b)
	return partsOfA[0] == "" || partsOfB[0] == "" || slices.Equal(partsOfA, partsOfB)
}

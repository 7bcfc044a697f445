package changes

import (
	"math"
	"slices"
	"strconv"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// input is a parameter's z, which is known throughout.
type input struct {
	zod.Type
	z node
	// acceptsNothing is set for an empty enum or range, and for a pattern between slashes, which never matches.
	acceptsNothing bool
}

func inputOf(z node) *input {
	in := &input{Type: zod.Type{Constraint: notation.ConstraintOf(z.Value)}, z: z}
	c := &in.Constraint
	switch c.Type {
	case "number":
	case "string", "array":
		c.Min, c.Max = math.Ceil(max(c.Min, 0)), math.Floor(c.Max)
	default:
		c.Min, c.Max = math.Inf(-1), math.Inf(1)
	}
	lists.Expand(&expect.Checker{File: z.in.File, Schema: z.in.view}, c)
	in.acceptsNothing = c.Min > c.Max || c.Type == "enum" && notation.IsBlankList(c.Choices) || c.Type == "string" && len(in.Slashed) > 0
	return in
}

// option is the place of the first option with one of some names, or else that of the options.
func (in *input) option(names ...string) source.Span {
	options := in.z.get("options")
	for _, option := range options.Elements() {
		if name, _, _ := notation.SplitCall(option.Text()); slices.Contains(names, name) {
			return option.Span
		}
	}
	return options.at
}

func (in *input) primitive() node { return in.z.get("primitive") }

func (s scope) constraint(name string, oldZ, newZ node) {
	before, after := inputOf(oldZ), inputOf(newZ)
	switch {
	case before.Optional && !after.Optional:
		s.report(newRequired, after.option(), "%s was optional and is required", name)
	case !before.Optional && after.Optional:
		s.report(widerInput, after.option("optional", "default"), "%s is no longer required", name)
	case describeDefault(before) != describeDefault(after) || before.Default != nil && before.DefaultValue().Str != after.DefaultValue().Str:
		was, is := describeDefault(before), describeDefault(after)
		if was == is { // both are cut before they differ
			was, is = contrast(before.DefaultValue().Str, after.DefaultValue().Str)
		}
		s.report(changedDefault, after.option("default"), "the default of %s was %s and is %s", name, was, is)
	}
	at := after.primitive().mark()
	switch was, is := before.Constraint.Type, after.Constraint.Type; {
	case was == "" || is == "":
		if before.primitive().Text() != after.primitive().Text() {
			s.report(notCompared, at, "the type of %s was %s and is %s, and one of these is not well formed", name, before.primitive().Value, after.primitive().Value)
		}
	case before.acceptsNothing && after.acceptsNothing:
	case before.acceptsNothing:
		s.report(widerInput, at, "%s could take no value under MCP, and now can", name)
	case after.acceptsNothing:
		s.report(narrowerInput, at, "%s can no longer take any value under MCP, as flowvet check explains", name)
	case was == "enum" && is == "enum":
		s.choices(name, before, after)
	case was == "enum" && is == "string":
		s.enumToString(name, before, after)
	case was != is:
		s.report(narrowerInput, at, "the type of %s was %s and is %s", name, before.primitive().Value, after.primitive().Value)
	case was == "string" && len(before.Patterns)+len(after.Patterns) > 0:
		s.patterns(name, before, after)
	default:
		s.bounds(name, before, after)
	}
}

func describeDefault(in *input) string {
	if in.Default == nil {
		return "none"
	}
	return in.DefaultValue().String()
}

func (s scope) choices(name string, before, after *input) {
	was, is := slices.Collect(before.EachChoice()), slices.Collect(after.EachChoice())
	removed, added := without(was, append(is, "")), without(is, append(was, ""))
	at := after.primitive().mark()
	switch {
	case slices.ContainsFunc(removed, notation.HasPlaceholder) || len(removed) > 0 && !after.HasChoices(),
		!before.HasChoices() && !hasSameLists(before.z.in, after.z.in):
		s.report(notCompared, at, "the values of %s may have changed, and come from a shared list that cannot be read", name)
	case len(removed) > 0:
		s.report(narrowerInput, at, "%s no longer takes %s", name, expect.QuoteAll(removed))
	case len(added) > 0:
		s.report(widerInput, at, "%s now also takes %s", name, expect.QuoteAll(added))
	}
}

// hasSameLists reports whether each list that a schema declared is still declared in the same way.
func hasSameLists(before, after *version) bool {
	was, is := before.main.get("sharedLists"), after.main.get("sharedLists")
	return !slices.ContainsFunc(was.Elements(), func(earlier *source.Value) bool {
		return !slices.ContainsFunc(is.Elements(), func(later *source.Value) bool { return hasSameData(was.item(earlier), is.item(later)) })
	})
}

func (s scope) enumToString(name string, before, after *input) {
	var rejected []string
	for choice := range before.EachChoice() {
		if !notation.HasPlaceholder(choice) && after.Violation(s.after.Resolver, &source.Value{Kind: source.String, Str: choice}) != "" {
			rejected = append(rejected, choice)
		}
	}
	switch at := after.primitive().mark(); {
	case len(rejected) > 0:
		s.report(narrowerInput, at, "%s no longer takes %s", name, expect.QuoteAll(rejected))
	case !before.HasChoices() && (after.Min > 1 || !math.IsInf(after.Max, 1) || len(after.Patterns) > 0):
		s.report(notCompared, at, "%s took the values of a shared list that cannot be read, and may now reject some", name)
	default:
		s.report(widerInput, at, "%s was an enum and is a string", name)
	}
}

// bounds reports whether it found a narrower one.
func (s scope) bounds(name string, before, after *input) bool {
	measure := " of "
	if before.Constraint.Type != "number" {
		measure = " length of "
	}
	for _, b := range []struct {
		noun, option string
		was, is      float64
		isNarrower   bool
	}{
		{"minimum", "min", before.Min, after.Min, after.Min > before.Min},
		{"maximum", "max", before.Max, after.Max, after.Max < before.Max},
	} {
		rule := widerInput
		if b.isNarrower {
			rule = narrowerInput
		}
		if b.was != b.is {
			s.report(rule, after.option(b.option, "length"), "the %s%s%s was %s and is %s", b.noun, measure, name, describeBound(b.was), describeBound(b.is))
		}
	}
	return after.Min > before.Min || after.Max < before.Max
}

func describeBound(n float64) string {
	if math.IsInf(n, 0) {
		return "none"
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// patterns calls a string narrower only with a value that it took and now rejects.
func (s scope) patterns(name string, before, after *input) {
	added, removed := without(after.Patterns, before.Patterns), without(before.Patterns, after.Patterns)
	if len(added)+len(removed) == 0 && before.Min == after.Min && before.Max == after.Max {
		return
	}
	r, at := s.after.Resolver, after.option("regex")
	witness, isNarrower, isSure := before.StringRejectedBy(r, &after.Type)
	switch {
	case len(added) == 0 && (isNarrower || !isSure):
		if !s.bounds(name, before, after) && len(removed) > 0 {
			s.report(widerInput, at, "%s no longer has to match %s", name, expect.QuoteAll(removed))
		}
	case isNarrower:
		s.report(narrowerInput, at, "%s now has to match %s, and no longer takes a value such as %s", name, expect.QuoteAll(added), source.Quote(witness))
	case !isSure:
		s.report(notCompared, at, "%s now has to match %s, and flowvet cannot tell whether that rejects a value that passed before", name, expect.QuoteAll(added))
	default:
		if witness, isWider, _ := after.StringRejectedBy(r, &before.Type); isWider {
			s.report(widerInput, at, "%s now also takes a value such as %s", name, source.Quote(witness))
		}
	}
}

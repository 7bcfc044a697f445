package request

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// placeholder is one in a parameter's value or a header, with what FlowMCP does to it.
type placeholder struct {
	notation.Placeholder
	in *source.Value
	// isLeft says that it is sent as it is written. Otherwise it names no key, and becomes empty.
	isLeft bool
}

func (p placeholder) text() string { return p.in.Str[p.Start:p.End] }

// unfilled returns the placeholders of a value that get no value. It reports, and leaves out, each
// {{SERVER_PARAM:KEY}} that is not declared.
func (c *checker) unfilled(v *source.Value) (found []placeholder) {
	text := v.Text()
	if text == notation.UserParam || !notation.HasPlaceholder(text) {
		return nil
	}
	fill := c.keys.Fill(text)
	for p := range notation.Placeholders(text) {
		if c.reportUndeclared(v, p) || p.Type != "" && !p.IsServerParam() || p.Name == "" {
			continue
		}
		switch at := (source.Span{Start: p.Start, End: p.End}); {
		case !fill.At.Contains(at):
			if !strings.ContainsAny(p.Name, " \t\"',(") { // else it may be the API's own syntax, and meant to be sent
				found = append(found, placeholder{p, v, true})
			}
		case fill.At == at && fill.By != notation.Caller && c.keys.Lacks(fill.Name):
			c.hasUndeclared = true
			found = append(found, placeholder{p, v, false})
		}
	}
	return found
}

func (c *checker) reportUndeclared(v *source.Value, p notation.Placeholder) bool {
	if !p.IsServerParam() || !c.keys.Lacks(p.Name) {
		return false
	}
	c.hasUndeclared = true
	c.Typof(undeclaredServerParam, c.Within(v, p.Start, p.End), c.Typo(p.Name, slices.Values(c.keys.Names)),
		"the server parameter %s is not in requiredServerParams", source.Quote(p.Name))
	return true
}

func (c *checker) spanOf(p placeholder) source.Span { return c.Within(p.in, p.Start, p.End) }

// serverParamsInURL checks a root or a path, where FlowMCP fills only the short form {{KEY}}.
func (c *checker) serverParamsInURL(v *source.Value, isSent bool) {
	for p := range notation.Placeholders(v.Text()) {
		if c.reportUndeclared(v, p) || !p.IsServerParam() || !isSent {
			continue
		}
		short := "{{" + p.Name + "}}"
		var fix []analysis.SuggestedFix
		if c.keys.Has(p.Name) && !c.TakesURLApart() && len(v.Str) < maxRewritten {
			fix = c.Rewrite(v, v.Str[:p.Start]+short+v.Str[p.End:])
		}
		c.Fixf(leftPlaceholder, c.Within(v, p.Start, p.End), fix, "FlowMCP does not fill %s in a root or a path, and sends it as it is written; expected %s",
			source.Quote(v.Str[p.Start:p.End]), source.Quote(short))
	}
}

// placeholders reports those in a parameter's value that get no value.
func (c *checker) placeholders(t *tool, p view.Parameter) {
	c.misspelledUserParam(t, p)
	for _, found := range c.unfilled(p.Value) {
		if !found.isLeft {
			c.reportEmptied(t, p, found)
			continue
		}
		// What an insert puts into the URL is searched again, for server parameters and later inserts.
		isFilledLater := p.Location.Text() == "insert" && found.Type == "" &&
			(!c.keys.Lacks(found.Inner) || c.withinBudget(t) && t.hasParameter(found.Name))
		if !t.sendsAsBuilt(p) || isFilledLater {
			continue
		}
		rule := leftPlaceholder
		if notation.IsFromCaller(p.Value) && !isRequired(p) {
			rule = undeclaredName
		}
		c.Reportf(rule, c.spanOf(found), "%s", c.describeLeft(found))
	}
}

// misspelledUserParam reports USER_PARAM without its two pairs of braces, which is a fixed value.
func (c *checker) misspelledUserParam(t *tool, p view.Parameter) {
	if text := p.Value.Text(); text != notation.UserParam && strings.Trim(text, "${}<>[]% ") == "USER_PARAM" && t.sendsAsBuilt(p) && c.keys.Fill(text).By == notation.Fixed {
		c.Fixf(leftPlaceholder, p.Value.Span, c.Rewrite(p.Value, notation.UserParam),
			"%s is not a placeholder, so it is sent in place of the caller's value; expected %s", p.Value, source.Quote(notation.UserParam))
	}
}

func (c *checker) describeLeft(p placeholder) string {
	if c.keys.Fill(p.in.Str).By == notation.Fixed {
		return `FlowMCP takes the "}}" before ` + source.Quote(p.text()) + " for its end, so it is sent as it is written"
	}
	return "FlowMCP fills only one placeholder of a value, so this " + source.Quote(p.text()) + " is sent as it is written"
}

// reportEmptied reports a {{NAME}} that becomes an empty string, unless a handler makes up for that.
func (c *checker) reportEmptied(t *tool, p view.Parameter, found placeholder) {
	key := p.Key.Text()
	if !t.SendsAsBuilt(partOf(p)) && (!t.sendsAsBuilt(p) || t.MayRead(key) || t.Misreads(key)) {
		c.reportEmptiedBesideHook(t, p, found)
		return
	}
	effect := "it becomes an empty string"
	var fix []analysis.SuggestedFix
	leavesGap := false
	if key != "" && t.sendsAsBuilt(p) && c.withinBudget(t) {
		sent := t.show(p, source.Span{Start: found.Start, End: found.End})
		leavesGap = p.Location.Text() == "insert" && strings.Contains(sent, "//") && !strings.Contains(t.Path.Text(), "//")
		effect = "this sends " + source.Quote(sent)
		fix = c.toUserParam(t, p, found)
	}
	// A preRequest that changes nothing can read the value, but cannot send it.
	isUsed := code.Hooks{Post: t.Post}.MayRead(key) || t.MaySet(flow.URL|flow.Headers|flow.Body) && t.MayRead(key)
	rule := undeclaredName
	if isRequired(p) && t.sendsAsBuilt(p) && (!isUsed || leavesGap) {
		rule = lostValue
	}
	advice, respell := c.expectedFor(found)
	c.Fixf(rule, c.spanOf(found), append(fix, respell...), "nothing fills %s, so %s; %s", source.Quote(found.text()), effect, advice)
}

// reportEmptiedBesideHook judges a {{NAME}} in a part of the request that a hook may build itself.
func (c *checker) reportEmptiedBesideHook(t *tool, p view.Parameter, found placeholder) {
	key := p.Key.Text()
	if key == "" || t.MayRead(key) || t.Misreads(key) || !c.withinBudget(t) {
		return
	}
	if !t.testsGive(key) && (!t.testsGive(found.Name) || t.hasParameter(found.Name)) {
		return // it may only mark a place that the hook fills from elsewhere
	}
	rule := undeclaredName
	if isRequired(p) {
		rule = lostValue
	}
	c.Reportf(rule, c.spanOf(found), "nothing fills %s and no handler reads %s, the name under which the caller's value arrives, so that value is lost",
		source.Quote(found.text()), p.Key)
}

// expectedFor gives the advice on a placeholder that names no key, and the fix if that is a typo.
func (c *checker) expectedFor(p placeholder) (advice string, fix []analysis.SuggestedFix) {
	if p.IsServerParam() {
		return "remove the space after the colon", nil
	}
	typo := c.Typo(p.Name, slices.Values(c.keys.Names))
	return "expected {{USER_PARAM}} or a name in requiredServerParams" + typo.String(), expect.Respell(c.File, c.spanOf(p), typo)
}

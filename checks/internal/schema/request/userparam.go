package request

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// toUserParam is the fix that writes {{USER_PARAM}} for a {{NAME}}, and gives the parameter's key to
// the tests that say NAME. It is nil unless the value is surely the caller's and nothing else changes.
func (c *checker) toUserParam(t *tool, p view.Parameter, found placeholder) []analysis.SuggestedFix {
	key, name := p.Key.Str, found.Name
	if found.Type != "" || strings.Count(p.Value.Str, "{{") > 1 || !takesAnyCall(p) || c.mayBeServerKey(t, p, name) || t.isShared(p, name) {
		return nil
	}
	if name != key && t.Handler != nil && (t.MayRead(name) && t.testsGive(name) || c.codeMentions(name)) {
		return nil
	}
	fix := c.Rewrite(p.Value, p.Value.Str[:found.Start]+notation.UserParam+p.Value.Str[found.End:])
	tests := t.Value.Get("tests")
	if fix == nil || tests != nil && (!tests.Is(source.Array) || tests.Open) {
		return nil
	}
	fix[0].Message = "write " + notation.UserParam
	for _, test := range tests.Elements() {
		if !test.Is(source.Object) || test.Open {
			return nil
		}
		if name == key || test.Field(name) == nil {
			continue
		}
		rename := c.RenameField("", test.Field(name), key)
		if rename == nil || test.Field(key) != nil {
			return nil
		}
		fix[0].Message = "write " + notation.UserParam + ", and " + source.Quote(key) + " in the tests"
		fix[0].TextEdits = append(fix[0].TextEdits, rename[0].TextEdits...)
	}
	// Nothing has checked the tests' values against the z so far.
	z := zod.Type{Constraint: notation.ConstraintOf(p.Z)}
	for _, given := range slices.Compact([]string{key, name}) {
		z.Complete(c.Checker, fix, tests, given)
	}
	return fix
}

// codeMentions reports whether the file's code has a name as a property, a variable or a string.
func (c *checker) codeMentions(name string) bool {
	if c.codeWords == nil {
		c.codeWords = map[string]bool{}
		for _, n := range c.Code.Names {
			c.codeWords[n.Text] = true
		}
		for _, literal := range c.Code.Strings {
			c.codeWords[literal.Text] = true
		}
	}
	return c.codeWords[name]
}

// takesAnyCall reports whether the parameter would give a sound request once it is filled. Otherwise
// an empty value, which many APIs ignore, would become "undefined", "[object Object]" or text in quotes.
func takesAnyCall(p view.Parameter) bool {
	z := notation.ConstraintOf(p.Z)
	location := p.Location.Text()
	return (location != "insert" || !z.Optional) && (z.Type != "object" || location == "body") && !notation.IsQuoted(z.DefaultText())
}

// isShared reports whether another parameter has the same key, or goes by the name in a placeholder.
func (t *tool) isShared(p view.Parameter, name string) bool {
	return slices.ContainsFunc(t.Parameters, func(other view.Parameter) bool {
		key := other.Key.Text()
		return other.Entry != p.Entry && (key == "" || key == name || key == p.Key.Str || strings.Contains(other.Value.Text(), "{{"+name+"}}"))
	})
}

// Parts of a name, in capitals and without separators, that make it a credential, or may do so.
var (
	credentialWords = []string{
		"APIKEY", "APPKEY", "ACCESSKEY", "PRIVATEKEY", "SUBSCRIPTIONKEY", "LICENSEKEY", "AUTHKEY",
		"APITOKEN", "APPTOKEN", "ACCESSTOKEN", "AUTHTOKEN", "AUTHORIZATION", "BEARER", "SECRET", "PASSWORD", "CREDENTIAL",
	}
	accountEndings = []string{"KEY", "TOKEN", "AUTH", "PASS", "APPID", "CLIENTID", "ACCOUNTID", "USER", "USERNAME", "LOGIN", "EMAIL", "MAILTO"}
)

// mayBeServerKey reports whether a {{NAME}} could be a server parameter that lacks its declaration.
// As {{USER_PARAM}} it would ask the agent for a secret.
func (c *checker) mayBeServerKey(t *tool, p view.Parameter, name string) bool {
	names := []string{normalizeName(name), normalizeName(p.Key.Str)}
	has := func(test func(string, string) bool, words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return test(names[0], word) || test(names[1], word) })
	}
	switch {
	case has(strings.Contains, credentialWords):
		return true
	case t.testsGive(p.Key.Str) || t.testsGive(name):
		return false
	case isRequired(p) && len(t.tests()) > 0:
		return true // its author does not expect it from the caller
	}
	namespace := normalizeName(c.Main.Get("namespace").Text())
	return has(strings.HasSuffix, accountEndings) || namespace != "" && strings.HasPrefix(names[0], namespace) ||
		c.Typo(name, slices.Values(c.keys.Names)).Meant != ""
}

func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' {
			return -1
		}
		return r
	}, strings.ToUpper(name))
}

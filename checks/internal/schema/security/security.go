// Package security finds the code that a module must not contain: the SEC rules. It checks names by
// their scopes, so any use of a forbidden global counts, and no word in a string or a comment does.
package security

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a module's code.
var Check = expect.Check("security", "finds forbidden imports and globals", run, []*rules.Rule{
	anyImport, require, eval, function, newFunction, process, childProcess, fs, nodeFS, fsPromises,
	globalThis, global, dirname, filename, setTimeout, setInterval, library, fetch,
}, catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Agent, catalog.Prompt)

// The specification's packages, and those that FlowMCP's loader adds.
var defaultLibraries = []string{
	"@erc725/erc725.js", "axios", "better-sqlite3", "buffer", "canvas", "ccxt", "crypto", "ethers", "indicatorts", "irys", "moment", "path",
	"pinata", "querystring", "stream", "talib", "technicalindicators", "trading-signals", "url", "util", "vega", "vega-lite", "yahoo-finance2", "zlib",
}

func run(c *expect.Checker) {
	for _, in := range c.Code.Imports {
		at := source.Span{Start: in.Span.Start, End: min(in.Span.Start+len("import"), len(c.Text))}
		if in.Specifier == "" {
			c.Reportf(anyImport, at, "the module imports code; expected packages in requiredLibraries, and data in shared lists")
		} else {
			c.Reportf(anyImport, at, "the module imports %s; expected packages in requiredLibraries, and data in shared lists", source.Quote(in.Specifier))
		}
		checkLoadedModule(c, at, in.Specifier)
	}
	for i := range c.Code.Names {
		if name := &c.Code.Names[i]; name.Role == source.Free {
			checkGlobal(c, name)
			checkReached(c, name)
		} else if name.Role == source.Property && name.Text == "constructor" && (i == 0 || !isChained(&c.Code.Names[i-1])) {
			constructor(c, name, c.Code.Names[:i])
		}
	}
	for _, v := range c.Main.Get("requiredLibraries").Elements() {
		if v.Is(source.String) && !slices.Contains(defaultLibraries, strings.TrimPrefix(v.Str, "node:")) && !slices.Contains(c.Options.AllowedLibraries, v.Str) {
			c.Typof(library, v.Span, c.Typo(v.Str, slices.Values(defaultLibraries)),
				"the library %s is not on the allowlist", v)
		}
	}
}

// ruleFor returns the rule that forbids a global, or nil.
func ruleFor(name string, isNew bool) *rules.Rule {
	switch name {
	case "import":
		return anyImport
	case "require":
		return require
	case "eval":
		return eval
	case "Function":
		if isNew {
			return newFunction
		}
		return function
	case "process":
		return process
	case "child_process":
		return childProcess
	case "fs":
		return fs
	case "globalThis":
		return globalThis
	case "global":
		return global
	case "__dirname":
		return dirname
	case "__filename":
		return filename
	case "setTimeout":
		return setTimeout
	case "setInterval":
		return setInterval
	case "fetch":
		return fetch
	}
	return nil
}

// Forbids reports whether a rule of this package is about a global, so that no other rule need be.
func Forbids(name *source.Name) bool {
	return ruleFor(name.Text, false) != nil || reachesForbidden(name) && ruleFor(name.Member, false).Severity == rules.Error
}

// reachesForbidden reports whether a name is the global object, here or in another runtime, and a forbidden global is read from it.
func reachesForbidden(name *source.Name) bool {
	isGlobalObject := name.Text == "globalThis" || name.Text == "global" || name.Text == "self" || name.Text == "window"
	return isGlobalObject && name.Member != "import" && ruleFor(name.Member, false) != nil
}

func checkGlobal(c *expect.Checker, name *source.Name) {
	rule := ruleFor(name.Text, name.New)
	if rule == nil || isHarmless(c, name) {
		return
	}
	switch rule {
	case anyImport:
		c.Reportf(rule, name.Span, "the module uses import.meta, which tells where its file is")
	case fetch:
		c.Reportf(rule, name.Span, "the module calls fetch itself, so its root and path do not tell where requests go")
	default:
		c.Reportf(rule, name.Span, "the module uses the global %s, which a FlowMCP module must not", name.Text)
	}
	if rule == require {
		if specifier, ok := firstArgument(c, name); ok {
			checkLoadedModule(c, specifier.Span, specifier.Text)
		}
	}
}

// checkReached reports what is reached through the global object, as it is forbidden in its own right.
func checkReached(c *expect.Checker, name *source.Name) {
	if !reachesForbidden(name) {
		return
	}
	after := c.Code.In(source.Span{Start: name.Span.End, End: len(c.Text)}).Names
	if len(after) > 0 && after[0].Text == name.Member {
		c.Reportf(ruleFor(name.Member, after[0].New), after[0].Span, "the module reaches the global %s through %s", name.Member, name.Text)
	}
}

// isHarmless reports whether a global is only tested, as in `typeof process` or `x instanceof Function`.
func isHarmless(c *expect.Checker, name *source.Name) bool {
	// The constructor of Function.prototype is found as any function's is.
	return name.Text == "Function" && name.Member == "prototype" || code.Marked(c.File.File, tree.TypeTested, name.Span)
}

// isChained reports whether a name is the first of x.constructor.constructor, which is one finding.
func isChained(name *source.Name) bool {
	return name.Role == source.Property && name.Text == "constructor" && name.Member == "constructor"
}

// constructor finds the Function constructor where it is taken from a function, and not by its name.
func constructor(c *expect.Checker, name *source.Name, before []source.Name) {
	ofFunction := code.Marked(c.File.File, tree.FunctionConstructor, name.Span)
	n := len(before)
	ofPrototype := n >= 2 && before[n-2].Text == "Function" && before[n-2].Member == "prototype" && before[n-1].Member == name.Text
	if isChained(name) || ofFunction && name.Member != "name" || ofPrototype || runsText(c, name) {
		c.Reportf(function, name.Span, "the module reaches the Function constructor through a constructor property")
	}
}

// runsText reports whether a constructor gets a string as only Function does: with no new, or with its
// result called at once. `new error.constructor( 'text' )` makes another error.
func runsText(c *expect.Checker, name *source.Name) bool {
	text, ok := firstArgument(c, name)
	if !ok || !name.New {
		return ok
	}
	strs := c.Code.In(source.Span{Start: text.Span.End, End: len(c.Text)}).Strings
	hasBody := code.Marked(c.File.File, tree.TakesTwoStrings, name.Span) && len(strs) > 0 && strings.Contains(strs[0].Text, "return")
	return hasBody || code.Marked(c.File.File, tree.ResultCalled, name.Span)
}

// firstArgument gives the string with which a call's arguments start.
func firstArgument(c *expect.Checker, name *source.Name) (source.Literal, bool) {
	after := c.Code.In(source.Span{Start: name.Span.End, End: len(c.Text)}).Strings
	if len(after) > 0 && code.Marked(c.File.File, tree.TakesString, name.Span) {
		return after[0], true
	}
	return source.Literal{}, false
}

// checkLoadedModule reports the Node modules that have a code of their own.
func checkLoadedModule(c *expect.Checker, at source.Span, specifier string) {
	var rule *rules.Rule
	switch specifier {
	case "child_process", "node:child_process":
		rule = childProcess
	case "fs":
		rule = fs
	case "node:fs":
		rule = nodeFS
	case "fs/promises", "node:fs/promises":
		rule = fsPromises
	default:
		return
	}
	c.Reportf(rule, at, "the module loads %q, which reaches outside the request", specifier)
}

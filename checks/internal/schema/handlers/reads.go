package handlers

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/source"
)

// This file judges the reads of what is not there.

var readRules = [...]rulePair{
	flow.UndefinedName: {undefinedName, undefinedNameAtTimes},
	flow.NotGiven:      {notGiven, notGivenAtTimes},
	flow.ReplyMisread:  {replyNeverRead, replyMisread},
	flow.Undeclared:    {undeclared, undeclaredAtTimes},
	flow.Absent:        {fatal: notPassedOn},
}

// The effects that several cases share.
const (
	throwsThere = "throws when it gets here"
	goesOn      = "goes on without it"
	returnsRaw  = "returns the raw response"
	harmless    = "" // it is not reported
)

// MisreadsFatally reports whether a tool cannot work because a hook reads what it is not given.
func MisreadsFatally(module *flow.Module, tool string) bool {
	return slices.ContainsFunc(module.Runs, func(r *flow.Run) bool {
		return r.Tool == tool && slices.ContainsFunc(judgeReads(r), func(f fault) bool { return f.rule() == notGiven })
	})
}

func judgeReads(r *flow.Run) (found []fault) {
	judge := judgeInHook
	if r.Hook == flow.TopLevel || r.Hook == flow.Factory {
		judge = judgeWhileLoading
	}
	for i := range r.Reads {
		read := &r.Reads[i]
		effect, isFatal := judge(r, read)
		if read.Kind == flow.Absent {
			effect, isFatal = judgeAbsent(r, read), true
		}
		if !isFatal && effect != harmless && missesKey(r, read) {
			effect, isFatal = "never sends a key", true
		}
		if read.Used && effect != harmless {
			found = append(found, fault{rules: readRules[read.Kind], at: read.Span, isFatal: isFatal, effect: effect, read: read})
		}
	}
	return found
}

// missesKey reports whether every call reads an undeclared key, and no declared one or none in its place. A schema without keys
// that has a fallback, such as a guest's token, may be meant to work as it does.
func missesKey(r *flow.Run, read *flow.Read) bool {
	if read.Name == "serverParams" && r.Hook != flow.PostRequest { // preRequest is given none, and executeRequest has them elsewhere
		mayGetKey := r.Hook == flow.PreRequest && r.HasExecute || r.Hook != flow.PreRequest && r.ReadsKey
		return read.Always && r.HasKeys && !r.PlacesKey && !mayGetKey
	}
	isOnlyKey := !r.ReadsKey && (r.HasKeys || !read.Optional)
	return read.Owner == flow.ServerParams && read.Always && (isOnlyKey || read.Stringified && !read.Optional)
}

// judgeAbsent judges a read of what the module's own code has left out, which is no fault unless every call suffers from it.
func judgeAbsent(r *flow.Run, read *flow.Read) (effect string) {
	switch {
	case throwsFatally(read), len(read.Throws) > 0 && len(r.Exits) > 0 && neverWorks(r):
		return "throws"
	case read.AlwaysSent:
		return `sends the word "undefined"`
	case read.Name == flow.Response && r.Hook == flow.PostRequest && !r.ReadsReply && len(read.Throws) == 0:
		return "never looks at the response"
	}
	return harmless
}

func neverWorks(r *flow.Run) bool {
	return !slices.ContainsFunc(r.Exits, func(e flow.Exit) bool { return !e.Threw && !e.Failed })
}

// throwsFatally is true if every call that would succeed gets to a throw. For a name or a dependency
// that is not there, any usual way to a result is enough, unless the throw is caught.
func throwsFatally(read *flow.Read) bool {
	isNeverRight := read.Kind == flow.UndefinedName || read.Kind == flow.Undeclared
	return slices.ContainsFunc(read.Throws, func(t flow.Throw) bool { return t.Always || isNeverRight && !t.Caught && !t.Conditional })
}

func judgeWhileLoading(_ *flow.Run, read *flow.Read) (effect string, isFatal bool) {
	switch {
	case read.Kind == flow.UndefinedName && !slices.ContainsFunc(read.Throws, func(t flow.Throw) bool { return !t.Deferred }):
		return harmless, false // loading does not get there, and nothing tells which call does
	case len(read.Throws) > 0:
		return throwsThere, throwsFatally(read)
	case read.Defaulted:
		return harmless, false
	}
	return goesOn, false
}

func judgeInHook(r *flow.Run, read *flow.Read) (effect string, isFatal bool) {
	// Code that several tools share may read a parameter that only some have, behind a condition that tells them apart.
	isForOtherTool := isParam(r, read) && read.FoundElsewhere
	switch {
	case len(read.Throws) > 0:
		isFatal = throwsFatally(read) || neverWorks(r) || read.Fetched && !r.Fetches && r.Hook == flow.ExecuteRequest
		if isFatal && read.Kind != flow.UndefinedName {
			return "throws", true
		}
		return unless(isForOtherTool && !isFatal, throwsThere), isFatal
	case read.Sent:
		return unless(isForOtherTool && !read.AlwaysSent, `sends the word "undefined"`), true
	case read.IsURL:
		return "loses the URL that the hook was to set", true
	case read.Lost.Required:
		return loses(read.Lost), true
	case read.HasAlternative:
		return harmless, false
	case neverWorks(r) && !slices.ContainsFunc(r.Reads, func(other flow.Read) bool { return len(other.Throws) > 0 }):
		return "always fails", true
	case read.Compared && read.Always && read.Indexed && !isParam(r, read):
		return "compares the response with undefined", true
	case len(read.Lost.Keys) > 0:
		return loses(read.Lost), false
	}
	return judgeFallback(r, read)
}

// judgeFallback judges a read that neither throws nor touches the request.
func judgeFallback(r *flow.Run, read *flow.Read) (effect string, isFatal bool) {
	seeksReply := read.Kind == flow.ReplyMisread || r.Hook == flow.PostRequest && read.Kind == flow.NotGiven &&
		!flow.IsRuntimeName(read.Name) && (read.Indexed || read.Name == "status" && !isParam(r, read))
	switch {
	case seeksReply && !r.ReadsReply && allResults(r, func(e flow.Exit) bool { return !e.PassesReply }):
		return "gives the same result whatever the response is", true
	case isParam(r, read):
		// A test for a parameter that the tool lacks does no harm, unless it is a typo for one that is then lost.
		return unless(read.FoundElsewhere || !read.Stringified && !r.DropsParam, goesOn), false
	case seeksReply && !anyResult(r, func(e flow.Exit) bool { return e.ShapesReply }):
		return returnsRaw, false
	}
	// One function may serve as two hooks, and test which it is.
	return unless(read.Defaulted && !seeksReply || read.Owner == flow.Argument && read.FoundElsewhere, goesOn), false
}

func unless(isHarmless bool, effect string) string {
	if isHarmless {
		return harmless
	}
	return effect
}

// isParam reports whether a read looks among the caller's values for a parameter.
func isParam(r *flow.Run, read *flow.Read) bool {
	params, _ := placesIn(r.Hook)
	return read.Owner == params && read.Kind == flow.NotGiven && !flow.IsRuntimeName(read.Name)
}

// placesIn tells where a hook gets the caller's values and the request.
func placesIn(hook string) (params, request string) {
	if hook == flow.ExecuteRequest {
		return flow.UserParams, flow.Payload
	}
	return flow.Payload, flow.Struct
}

// describeRead also notes in the fault the member that the read should get, if its advice names one.
func describeRead(c *expect.Checker, f *fault) (cause, advice string) {
	owner, name, hook := f.read.Owner, f.read.Name, f.read.Hook
	switch {
	case f.read.Kind == flow.Undeclared:
		cause, typo := describeUndeclared(c, f.read)
		if typo.Meant != "" {
			f.meant = nameOf(owner, typo.Meant)
		}
		return cause, typo.String()
	case f.read.Kind == flow.Absent:
		return describeAbsent(f.read)
	case owner == flow.Position:
		return "this parameter is undefined, as " + hook + " gets only one argument", "; use " + argumentOf(hook)
	case owner == flow.Response:
		return "response is already parsed and has no method " + name, "; use response itself"
	case strings.HasSuffix(owner, ".url"):
		return owner + " is a string and has no " + source.Quote(name), "; use new URL( " + owner + " )"
	case name == "JSON.parse":
		return owner + " is an object and not JSON text", "; use " + owner + " itself"
	case strings.HasSuffix(owner, ".headers"), strings.HasSuffix(owner, ".body"):
		return owner + " is a plain object and has no method " + name, "; use its properties"
	case owner == flow.Argument:
		owner = ""
	}
	advice, f.meant = adviceOnRead(c, f.read, parameterKeys(c, f.tools))
	return nameOf(owner, name) + " is undefined in " + hook, advice
}

func describeAbsent(read *flow.Read) (cause, advice string) {
	switch read.Owner {
	case flow.Position:
		return "this parameter is undefined, as the function is called with fewer arguments", ""
	case flow.Result:
		if read.Name != "" {
			return read.Name + " returns nothing", "; use map"
		}
		return "this function returns nothing, and its result is used", "; return a value"
	case flow.Item:
		return "the array has no item at this position", ""
	case "String", "Number", "Array", "Function":
		return source.Quote(read.Name) + " is read from " + nounOf(read.Owner) + ", which has no such property", ""
	case flow.List:
		return source.Quote(read.Name) + " is read from an array of arguments", "; spread the array in the call"
	}
	return "the object that this code gets has no " + source.Quote(read.Name), ""
}

func describeUndeclared(c *expect.Checker, read *flow.Read) (cause string, typo suggest.Typo) {
	noun, list := "server parameter", "requiredServerParams"
	switch read.Owner {
	case flow.Libraries:
		noun, list = "library", "requiredLibraries"
	case flow.Lists:
		noun, list = "list", "sharedLists"
	}
	return "the " + noun + " " + source.Quote(read.Name) + " is not in " + list, c.Typo(read.Name, func(yield func(string) bool) {
		for _, item := range c.Main.Get(list).Elements() {
			if !yield(item.Text() + item.Get("ref").Text()) {
				return
			}
		}
	})
}

func argumentOf(hook string) string {
	switch hook {
	case flow.Factory:
		return "{ sharedLists, libraries }"
	case flow.PostRequest:
		return "{ response, struct, payload }"
	}
	return "{ struct, payload }"
}

func adviceOnRead(c *expect.Checker, read *flow.Read, keys []string) (advice, meant string) {
	params, request := placesIn(read.Hook)
	switch name := read.Name; {
	case read.Kind == flow.ReplyMisread && name == "dataAsString":
		return "; use response", "" // which is not text
	case read.Kind == flow.ReplyMisread:
		return "; use response", flow.Response
	case read.Hook == flow.Factory && name != "serverParams":
		return "; use " + argumentOf(read.Hook), ""
	case slices.Contains(keys, name):
		return "; use " + nameOf(params, name), nameOf(params, name)
	case name == "userParams", name == "_allParams":
		return "; the caller's values are in " + params, params
	case name == "serverParams", slices.ContainsFunc(c.ServerParams, func(v *source.Value) bool { return v.Str == name }):
		return "; only executeRequest gets the keys, in payload.serverParams", ""
	case name == "sharedLists", name == "libraries":
		return "; the handlers factory gets it", ""
	case flow.IsPart(name), name == "method":
		return "; use " + nameOf(request, name), nameOf(request, name)
	case read.Owner == flow.Argument:
		return "; use " + argumentOf(read.Hook), ""
	case read.Owner == params:
		typo := c.Typo(name, slices.Values(keys))
		if typo.Meant != "" {
			meant = nameOf(params, typo.Meant)
		}
		return "; the tool has no such parameter" + typo.String(), meant
	case read.Owner == request && read.Hook != flow.ExecuteRequest:
		return "; its struct is the request: url, method, headers and body", ""
	case read.Owner == request:
		return "; its payload has url, method, headers, body, userParams and serverParams", ""
	}
	return "; its struct has status, messages, data and dataAsString", ""
}

// parameterKeys gives those of the first of some tools.
func parameterKeys(c *expect.Checker, tools []string) (keys []string) {
	if len(tools) == 0 {
		return nil
	}
	for _, list := range []string{"tools", "routes"} {
		for _, entry := range c.Main.Get(list, tools[0], "parameters").Elements() {
			keys = append(keys, entry.Get("position", "key").Text())
		}
	}
	return keys
}

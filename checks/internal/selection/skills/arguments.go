package skills

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
)

// The English by which a step passes arguments. A wording that is not here is left alone.
const (
	passingVerbs   = "pass passing supply supplying specify specifying"
	ambiguousVerbs = "set setting use using provide providing add"
	argumentNouns  = "parameter parameters param params argument arguments args"
	determiners    = "the a an its their this these that each same following both only optional optionally required also"
	separators     = ", and plus &"
	sentenceEnds   = ". ! ? |"
	clauseStarts   = "; then to which whose where when if unless so but because until while before after returns return returning gives shows lists yields → >"
	looseOpeners   = "with using where by for takes , ; and — – |"
	resultWords    = "keep drop discard filter select pick read report note take compare compute store save return returns gives shows lists yields result results response output those whose which if when then →"
	negations      = "not never no don't don’t doesn't doesn’t cannot can't can’t without instead rather avoid unlike"
	failures       = "fail fails reject rejects rejected refuse refuses refused invalid unsupported ignored wrong error"
)

var (
	plainIdentifier = expect.Pattern(`^(?:[a-z][a-zA-Z0-9]*(?:_[a-zA-Z0-9]+)+|(?:[a-z]{3,}|is|to|by)(?:[A-Z][a-z0-9]+)+[A-Z]*|[a-z]{3,}ID)$`)
	codeIdentifier  = expect.Pattern(`^[a-z]\w*$`)
)

// argument is a name that a step passes.
type argument struct {
	name   token
	values []token
	// isAssigned is set if the name is given something. A name alone may be a value, or a field that is passed on.
	isAssigned bool
	isCode     bool // it is written as code, so even a plain word is an identifier
	list       *argumentList
	tools      []*signature // the tool that it is passed to; several if the name is ambiguous
}

// argumentList is a run of arguments, as after "with".
type argumentList struct {
	// isForTool is false if the words could also be about something else, as in "set risk_level to 2".
	isForTool    bool
	hasParameter bool
	followsTool  bool
	isHandedOver bool // a verb such as "pass" opened it, so it may name another receiver
	isLoose      bool // nothing but its place in the tool's sentence makes it one
}

// argumentReader finds the arguments in the tokens of one step.
type argumentReader struct {
	tokens      []token
	isParameter func(name string) bool // of any tool in the step
	found       []argument

	tool      int           // the index of the last tool, or -1
	nearTool  bool          // the clause that named it goes on
	inCall    bool          // its sentence goes on, and has not turned to the result
	list      *argumentList // nil outside one
	announced *argumentList // the one that each bullet continues
	atItem    bool          // an item of the list starts here
	isNegated bool
}

func readArguments(tokens []token, isParameter func(string) bool) []argument {
	r := argumentReader{tokens: tokens, isParameter: isParameter, tool: -1}
	for i := 0; i < len(tokens); i++ {
		r.inCall = r.inCall && !r.at(i).is(". ! ? "+resultWords) && r.at(i).kind != bullet
		if !r.structure(i) && r.list != nil {
			i = r.item(i)
		}
		if r.opensLooseList(i) {
			r.list, r.atItem = &argumentList{isLoose: true}, true
		}
	}
	return r.found
}

func (r *argumentReader) at(i int) token {
	if i < 0 || i >= len(r.tokens) {
		return token{kind: punctuation, text: "."}
	}
	return r.tokens[i]
}

// follows reports whether one of some words stands shortly before a token, with no punctuation between them.
func (r *argumentReader) follows(i int, words string) bool {
	const reach = 3
	for j := i - 1; j >= i-reach && r.at(j).kind == word; j-- {
		if r.at(j).is(words) {
			return true
		}
	}
	return false
}

// structure follows the sentence, and reports whether the token is part of its frame.
func (r *argumentReader) structure(i int) bool {
	switch t := r.at(i); {
	case t.tools != nil:
		r.tool, r.list, r.announced = i, nil, nil
		r.isNegated = r.follows(i, negations)
		r.nearTool = !r.follows(i, "join combine merge compare match")
		r.inCall = r.nearTool
	case t.kind == bullet:
		r.list, r.atItem, r.nearTool, r.isNegated = r.announced, true, false, false
	case r.list != nil && r.atItem && r.isParameter(t.text) && r.valueAt(r.skipConnector(i+1)):
		return false // a parameter may be called "to" or "set"
	case t.is(sentenceEnds), t.is(clauseStarts):
		r.list, r.nearTool = nil, false
		r.isNegated = r.isNegated && !t.is(sentenceEnds+" ; then")
	case t.is(negations):
		r.list, r.isNegated = nil, true
	case r.opensList(i):
	case t.is(":") && (r.at(i+1).kind == bullet || r.list == nil):
		r.announced = nil
		if r.atItem && r.at(i+1).kind == bullet {
			r.announced = r.list
		}
	case t.is(separators):
		r.atItem = true
		r.nearTool = r.nearTool && r.at(i+1).is("with using")
	default:
		return false
	}
	return true
}

func (r *argumentReader) opensList(i int) bool {
	t, previous := r.at(i), r.at(i-1)
	followsTool := r.tool >= 0 && r.tool == i-1
	// In "for events with depth_km 5", the "with" belongs to the events.
	followsPlural := previous.kind == word && !followsTool && strings.HasSuffix(previous.text, "s")
	startsSentence := previous.kind == bullet || previous.is(sentenceEnds)
	switch {
	case r.isNegated:
		return false
	case r.list != nil && !r.list.isLoose && r.atItem && t.is("with "+argumentNouns+" "+ambiguousVerbs):
	case t.is(argumentNouns) && previous.is(resultWords):
		return false
	case t.is(passingVerbs), t.is("with using") && r.nearTool && !followsPlural, t.is(argumentNouns) && r.at(i+1).is(":"):
		r.list = &argumentList{isForTool: true, isHandedOver: t.is(passingVerbs)}
	case followsTool && t.is("( { : for by on"):
		r.list = &argumentList{followsTool: true, isForTool: t.is("{") || t.is("(") && t.inCode}
		if t.is(":") && r.at(i+1).kind == bullet {
			r.announced = r.list
		}
	case t.is(ambiguousVerbs), t.is("with") && startsSentence:
		r.list = &argumentList{}
	default:
		return false
	}
	r.atItem = true
	return true
}

func (r *argumentReader) opensLooseList(i int) bool {
	if !r.inCall || r.isNegated {
		return false
	}
	return r.list == nil && r.at(i).is(looseOpeners) || r.list != nil && !r.list.isForTool && r.at(i).is("with using")
}

// item reads a token within a list, and returns the index of the last one that it used.
func (r *argumentReader) item(i int) int {
	t := r.at(i)
	isName := t.kind == word || t.kind == quoted && r.at(i+1).is(": =")
	switch {
	case t.is("as") && r.follows(i, "same such known saved stored kept long soon well"):
	case t.is("as") && r.at(i+1).is("the its") && r.at(i+3).is(argumentNouns):
		return r.target(i + 2)
	case t.is("as"):
		return r.target(i + 1)
	case !r.atItem:
	case t.is(determiners), t.is(": ( {"):
		return i
	case isName && (r.isParameter(t.text) || r.isCode(i) || plainIdentifier().MatchString(t.text)):
		r.atItem = false
		return r.argument(i)
	case t.kind == word && !r.at(i-1).is(determiners) && !r.at(i+1).is("as from of , and") && !r.valueAt(r.skipConnector(i+1)):
		r.list, r.nearTool = nil, r.nearTool && (r.list.followsTool || r.list.isLoose) // a verb, as in "and report …"
	}
	if t.is("{ [") { // the keys of an object are not parameters
		return r.closing(i)
	}
	r.atItem = false
	return i
}

func (r *argumentReader) closing(i int) int {
	for depth := 0; i < len(r.tokens); i++ {
		if r.at(i).is("{ [") {
			depth++
		} else if r.at(i).is("} ]") {
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return i
}

func (r *argumentReader) isCode(i int) bool {
	t := r.at(i)
	isKey := r.at(i+1).is(":") && (t.kind == quoted || r.at(i-1).is("{"))
	return (t.inCode || isKey || r.at(i+1).is("=")) && codeIdentifier().MatchString(t.text)
}

// target reads the name in "pass the id as event_id".
func (r *argumentReader) target(i int) int {
	if t := r.at(i); t.kind != word || !r.isParameter(t.text) && !plainIdentifier().MatchString(t.text) {
		return i - 1
	}
	a := argument{name: r.at(i), isAssigned: true}
	if last := len(r.found) - 1; last >= 0 && !r.found[last].isAssigned {
		r.found = r.found[:last] // that was the source
	}
	if value := r.at(i - 2); value.kind == quoted && r.at(i-3).is(separators+" with "+passingVerbs) {
		a.values = []token{value}
	}
	r.add(a, i)
	return i
}

func (r *argumentReader) skipConnector(i int) int {
	if r.at(i).is(argumentNouns) {
		i++
	}
	if r.at(i).is("set equal") && r.at(i+1).is("to") {
		return i + 2
	}
	if r.at(i).is(": =") || r.at(i).is("to of from at is") && r.valueAt(i+1) {
		return i + 1
	}
	return i
}

func (r *argumentReader) valueAt(i int) bool {
	t := r.at(i)
	return t.tools == nil && (t.kind == quoted || t.kind == number || t.kind == placeholder || t.kind == word && t.inCode || t.is("true false"))
}

func (r *argumentReader) argument(i int) int {
	next := r.skipConnector(i + 1)
	a := argument{name: r.at(i), isCode: r.isCode(i), isAssigned: next > i+1 || r.valueAt(next)}
	r.list.isForTool = r.list.isForTool || r.list.followsTool && r.at(i+1).is("=")
	switch preposition := r.at(next - 1); {
	case preposition.is("from of") && r.at(next).kind == word, preposition.is("to") && r.isParameter(r.at(next).text) && !r.isParameter(a.name.text):
		a.isAssigned = false // as in "pass `event_id` to `id`"
	case preposition.is("from"), r.at(next).kind == word && r.at(next+1).is("of from field"): // it says where the value is
	case r.valueAt(next):
		a.values = append(a.values, r.at(next))
		for next++; r.isAlternative(next); next += 2 {
			a.values = append(a.values, r.at(next+1))
		}
	}
	r.add(a, i)
	return next - 1
}

func (r *argumentReader) isAlternative(i int) bool {
	return r.at(i+1).kind == quoted && (r.at(i).is("or") || r.at(i).is(",") && r.at(i+2).is("or ,"))
}

// hasOtherReceiver reports whether words go on as in "… to the report".
func hasOtherReceiver(rest []token) bool {
	for i := 2; i+2 < len(rest); i++ {
		if rest[i].is("to into") && !rest[i-1].is("set equal") && rest[i+1].is("the a your") && !rest[i+2].is("tool call") {
			return true
		}
	}
	return len(rest) > 2 && rest[1].is("to into") && rest[2].is("the a your")
}

// add keeps an argument, unless its sentence goes on to say that it does not work, or is not for a tool.
func (r *argumentReader) add(a argument, i int) {
	a.list = r.list
	r.list.hasParameter = r.list.hasParameter || r.isParameter(a.name.text)
	rest := r.tokens[i:]
	if end := slices.IndexFunc(rest, func(t token) bool { return t.is(sentenceEnds+" ; if then") || t.kind == bullet }); end >= 0 {
		rest = rest[:end]
	}
	if slices.ContainsFunc(rest, func(t token) bool { return t.is(failures) }) || r.list.isHandedOver && hasOtherReceiver(rest) {
		return
	}
	a.tools = r.at(r.tool).tools
	if next := slices.IndexFunc(rest, func(t token) bool { return t.tools != nil }); next > 0 && (a.tools == nil || rest[next-1].is("to into")) {
		a.tools = rest[next].tools
	}
	if a.tools != nil {
		r.found = append(r.found, a)
	}
}

package handlers

import (
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

func describeWrongValue(m *flow.Mistake) (cause, effect, advice string) {
	name := source.Quote(m.Name)
	switch m.Kind {
	case flow.NeverUsed:
		return name + " is built and never used", "goes on without it", "send it, or return it"
	case flow.Shadowed:
		return "this declares a second " + name + ", which ends with its block", "finds the outer one unset", "assign to the outer one"
	case flow.SharedChanged:
		return "this changes an object that all calls share", "gets values of earlier calls", "change a copy"
	case flow.SlotInQuotes:
		return "${ … } is filled only between backticks", "passes it on as it is written", "replace the quotes with backticks"
	case flow.QueryEncoded:
		return "encodeURIComponent also encodes the = and & of this query", "sends it as one key", "encode only its values"
	case flow.WrongSeparator:
		if m.Name == "?" {
			return "the URL has a query already", "adds this to its last value", `start with "&"`
		}
		return "the URL has no query", "adds this to its path", `start with "?"`
	case flow.WrongDatePart:
		if strings.HasSuffix(m.Name, "Day") {
			return m.Name + " gives the day of the week", "writes a wrong date", "use " + strings.TrimSuffix(m.Name, "Day") + "Date"
		}
		return m.Name + " counts from 0", "writes the month before", "add 1"
	case flow.IndexesAsItems:
		return "for…in gives the indexes of an array", "uses 0, 1, … in place of its items", "use for…of"
	case flow.IndexAsRadix:
		return "map gives parseInt each index as its radix", "gets NaN for the second item", "use Number"
	case flow.IteratedTwice:
		return "this iterator has already been read to its end", "finds no items in it", "spread it into an array once, and use that"
	case flow.InOnCollection:
		return `"in" does not look at the items of ` + nounOf(m.Class), "never finds the value", "use its method " + m.Name
	case flow.SortedAsText:
		return m.Name + " without a comparator orders numbers as text", "puts 10 before 9", "pass ( a, b ) => a - b"
	case flow.BooleanComparator:
		return "this comparator never returns a negative number", "leaves the order as it was", "subtract, or use localeCompare"
	case flow.AssignedInCondition:
		return "this condition assigns a value", "does not compare it", "compare with ==="
	case flow.BareAlternative:
		return name + " is compared with nothing and counts as true", "always takes this branch", "repeat the comparison for it"
	case flow.ExclusiveTests:
		return "a value always differs from one of these two", "always takes this branch", "join them with &&"
	case flow.SumAsCondition:
		return "+ binds tighter than ?, which makes this whole string the condition", "loses it", "put the choice in parentheses"
	case flow.SumCompared:
		return "+ binds tighter than a comparison, which puts this whole string against a number", "loses it", "put the comparison in parentheses"
	case flow.SumNotStarted:
		return name + " has no first value", `gets NaN or the word "undefined" in it`, "start it at 0 or ''"
	case flow.PastTheEnd:
		return "this index lies outside the array", "gets undefined there", "the last item is at length - 1"
	case flow.NotInTable:
		if m.Sent {
			return "the table has no key " + name, `sends the word "undefined" for it`, ""
		}
		return "the table has no key " + name, "gets undefined for it", ""
	case flow.CollectionReplaced:
		if m.Name == "" {
			return "push gives the new length", "returns that in place of the array", "use concat, or return the array"
		}
		return "this gives a length or an item, which takes the place of " + name, "loses what it has collected", "keep " + m.Name + " itself"
	case flow.ListAsNumber:
		return m.Name + " takes numbers, and is given an array", "gets NaN", "spread it"
	case flow.SlotAlreadyFilled:
		return "FlowMCP has filled " + name + " before the hook runs", "sends the caller's value as it is", "build the URL anew"
	case flow.FunctionInString:
		return "this function is not called", "sends its source", "add ()"
	case flow.PlaceholderInHook:
		return "FlowMCP fills placeholders before any hook runs", "sends this one as it is written", "put it in the headers of main, or in a parameter"
	case flow.BackslashLost:
		return "a string reads " + m.Name + " as a plain letter", "searches for that letter", "double the backslash"
	case flow.OptionIgnored:
		if m.Name == "" {
			return "fetch takes these headers for its options", "sends none of them", "pass { headers }"
		}
		return "fetch has no option " + name, "does not send it", "use the URL, headers or body"
	case flow.NothingAsCondition:
		return "this tests the result of a function that has no return", "always takes the same branch", "add return to that function"
	case flow.CacheTestInverted:
		return "this test of " + name + " is the wrong way round", "never gets an entry", "negate it"
	case flow.CacheNeverFilled:
		return "nothing puts an entry into " + name, "gets undefined from it", "store the value with set"
	case flow.CacheNeverRead:
		return "nothing gets an entry from " + name, "loses the data that is put there", "read it with get"
	case flow.ForeignSlot:
		return "nothing fills " + source.Quote("{"+m.Name+"}"), "sends it as it is written", "write ${ … } between backticks"
	case flow.ListAsCondition:
		return "an array counts as true even if it is empty", "always fails", "test its length"
	case flow.LoopNeverRuns:
		return "the counter goes up, and is to stay above its limit", "skips this loop or never ends it", "compare with <"
	case flow.TextAsNumber:
		return "a second + turns this text into a number", "gets NaN for it", "remove one +"
	case flow.CommaInBrackets:
		return "these brackets index the value before them and start no array", "gets undefined", "add a comma or a semicolon before them"
	case flow.KeyNotComputed:
		return "each item is stored under the one key " + name, "keeps only the last", "put the key in brackets"
	case flow.EncodingIgnored:
		return "toString of a string ignores " + name, "leaves the text as it is", "call it on Buffer.from( … )"
	case flow.EditedTooLate:
		return name + " is not read again after this edit", "goes on without it", "edit the URL before it is made text"
	case flow.NeverEqual:
		return "these two can never be equal", "always takes the same branch", ""
	case flow.VariableNotGiven:
		return "the GraphQL query requires " + source.Quote("$"+m.Name) + ", and its variables lack that", "is refused", "use the same name in both"
	case flow.LimitUndefined:
		return "this compares with undefined, and the loop never runs", "sends no request", "pass a limit, or give it a default"
	case flow.CaseRunsIntoThrow:
		return "this case runs on into a throw", "fails", "add break"
	}
	return "this case runs on into the next, which sets " + name + " again", "gets that case's value", "add break"
}

package tools

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

var (
	// cues are the words that send a reader to the name after them.
	cues = []string{"use", "call", "calling", "see", "try", "run", "from", "via", "using", "with", "by", "after", "before", "then", "prefer"}
	// fieldCues, before a cue, announce the name of a field, as in "sorted by listPrice".
	fieldCues = []string{"sort", "sorted", "order", "ordered", "group", "grouped", "filter", "filtered", "rank", "ranked", "keyed"}
	// links may stand between a cue and a name, or between two names.
	links = []string{"the", "also", "either", "first", "or", "and"}
	// verbs start the names of tools, and seldom those of fields.
	verbs = []string{"get", "list", "search", "find", "fetch", "lookup"}
	// otherNouns, after a name, say that it is not a tool's.
	otherNouns = []string{"parameter", "param", "field", "filter", "flag", "option", "value", "method", "function", "rpc", "action", "operation", "query", "api", "json"}
)

// references finds the names of tools in one file's descriptions.
type references struct {
	*expect.Checker
	otherWords map[string]bool // once they are needed
}

// descriptions reports each description's reference to a tool that does not exist.
func descriptions(c *expect.Checker) {
	if c.Namespace == "" {
		return
	}
	r := references{Checker: c}
	r.check(c.Main.Get("description"))
	for _, t := range c.Tools {
		r.check(t.Description)
		for _, p := range t.Parameters {
			r.check(p.Entry.Get("description"))
			r.check(p.Z.Get("description"))
		}
	}
}

// words yields each run of letters, digits and underscores with its offset.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := endOfWord(text, start)
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

func isInWord(c byte) bool { return notation.IsAlphanumeric(c) || c == '_' }

func endOfWord(text string, at int) int {
	for at < len(text) && isInWord(text[at]) {
		at++
	}
	return at
}

// verbOf gives the first word of a name in camelCase, and "" for a name of one word.
func verbOf(name string) string {
	for i := range len(name) {
		if c := name[i]; 'A' <= c && c <= 'Z' {
			return name[:i]
		}
	}
	return ""
}

func isOneOf(word string, list []string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return len(item) == len(word) && strings.EqualFold(item, word) })
}

func (r *references) check(v *source.Value) {
	text := v.Text()
	if !r.mayNameOtherTool(text) {
		return
	}
	isCued, previous, previousEnd := false, "", 0
	for start, word := range words(text) {
		end := start + len(word)
		isCued = isCued && strings.Trim(text[previousEnd:start], " ,`'\"()*") == ""
		previousEnd = end
		switch {
		case isCued && slices.Contains(verbs, verbOf(word)):
			if !namesSomethingElse(text[end:]) {
				r.resolve(v, start, word)
			}
		case !isOneOf(word, links):
			isCued = isOneOf(word, cues) && !isOneOf(previous, fieldCues)
		}
		previous = word
	}
}

// mayNameOtherTool reports whether a text has a word in camelCase that starts with a verb, and is no
// tool of the file. Few descriptions do.
func (r *references) mayNameOtherTool(text string) bool {
	for at := 1; at < len(text); at++ {
		if text[at]-'A' >= 26 || text[at-1]-'a' >= 26 {
			continue
		}
		start, end := at, endOfWord(text, at)
		for start > 0 && isInWord(text[start-1]) {
			start--
		}
		if word := text[start:end]; slices.Contains(verbs, verbOf(word)) && r.Main.Get("tools", word) == nil {
			return true
		}
		at = end
	}
	return false
}

// namesSomethingElse reports whether the text after a name shows it to be a parameter's or a method's.
func namesSomethingElse(after string) bool {
	after = strings.TrimLeft(after, " `'\"()*")
	for start, word := range words(after) {
		return start == 0 && isOneOf(word, otherNouns) || after[0] == '='
	}
	return false
}

func (r *references) resolve(v *source.Value, start int, name string) {
	if r.Main.Get("tools", name) != nil {
		return
	}
	own := inventory.Of(r.Resolver, r.Root, r.Namespace)
	if !own.Complete || own.Tools[name] != nil || own.Resources[name] != nil || r.hasOtherUse(name) || r.isInNamedNamespace(v.Str, name) {
		return
	}
	r.Typof(missingTool, r.Within(v, start, start+len(name)), r.Typo(name, maps.Keys(own.Tools)),
		"the description points to %s, but the namespace has no such tool", source.Quote(name))
}

// hasOtherUse reports whether a word is in the schema as a key, a value or a part of a path, or in a string of its code.
func (r *references) hasOtherUse(word string) bool {
	if r.otherWords == nil {
		r.otherWords = map[string]bool{}
		r.collect(r.Main, map[*source.Value]bool{})
		for _, literal := range r.Code.Strings {
			r.add(literal.Text)
		}
	}
	return r.otherWords[word]
}

func (r *references) add(text string) {
	for _, word := range words(text) {
		r.otherWords[word] = true
	}
}

func (r *references) collect(v *source.Value, seen map[*source.Value]bool) {
	if seen[v] {
		return
	}
	seen[v] = true
	r.add(v.Text())
	for _, item := range v.Elements() {
		r.collect(item, seen)
	}
	for _, field := range v.Properties() {
		r.add(field.Key)
		if !strings.HasSuffix(field.Key, "description") && field.Key != "searchHint" {
			r.collect(field.Value, seen)
		}
	}
}

// isInNamedNamespace reports whether the text names another namespace that has the tool.
func (r *references) isInNamedNamespace(text, tool string) bool {
	const maxSearched = 2000
	folders := foldersBySnakeCase(r.Resolver, r.Root)
	for _, word := range words(strings.ReplaceAll(strings.ToLower(text[:min(len(text), maxSearched)]), "-", "_")) {
		for _, folder := range folders[word] {
			if inventory.Of(r.Resolver, r.Root, folder).Tools[tool] != nil {
				return true
			}
		}
	}
	return false
}

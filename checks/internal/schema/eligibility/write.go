package eligibility

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

var (
	// plainVerbs change something wherever they stand. nounVerbs are also nouns: a company
	// register, a card set. postVerbs say so only on a POST.
	plainVerbs = listOf("create add insert delete remove submit send upload cancel")
	nounVerbs  = listOf("update set register")
	postVerbs  = listOf("post put publish save store write edit modify rename append subscribe unsubscribe vote book reserve" +
		" place buy sell withdraw invite revoke approve reject archive enable disable follow unfollow destroy purge upsert broadcast" +
		" assign unassign overwrite erase reset toggle")
	// objectVerbs say so only at the start of a POST's description, before an article.
	objectVerbs = listOf("record log report change transfer pay mark rate like star sign schedule")
	readWords   = listOf("get list search find fetch query lookup read show browse count check view info details detail history status" +
		" feed stats entry entries extract calculate compute convert estimate simulate validate resolve render translate geocode analyze analyse classify detect predict parse quote price")
	actionKeys = listOf("action op operation cmd command do method mode request function task")
)

func (c *checker) signOfWrite(e *endpoint) *signal {
	if found := c.provenWrite(e); found != nil {
		return found
	}
	return suspectedWriteOf(e)
}

func (e *endpoint) justification() *source.Field {
	return e.Value.Get("meta").Field("writeJustification")
}

// weighJustification gives what to report of a tool, given its sign of a write, which may be nil.
func weighJustification(e *endpoint, found *signal) *signal {
	meta, reason := e.Value.Get("meta"), e.justification()
	if found == nil && reason == nil {
		return nil
	}
	if e.Value.Open || notation.IsPartial(meta) || reason != nil && !reason.Value.Known() {
		return nil
	}
	tool := "tool " + source.Quote(e.Name)
	if reason == nil {
		verdict := " changes data: "
		if found.rule == suspectedWrite {
			verdict = " may change data: "
		}
		found.message = tool + verdict + found.message + "; expected a read, or a meta.writeJustification"
		return found
	}
	problem := justificationProblem(reason.Value, e)
	if problem == "" {
		return &signal{justifiedWrite, reason.KeySpan, tool + " is a justified write, so graders must not run its tests"}
	}
	if found == nil {
		found = &signal{rule: suspectedWrite, at: reason.KeySpan}
	}
	found.message = tool + " changes data, and its writeJustification does not count: " + problem
	return found
}

func justificationProblem(reason *source.Value, e *endpoint) string {
	readOnly := e.Value.Get("meta", "isReadOnly")
	switch reasonWords := words(reason.Text()); {
	case len(reasonWords) < 3:
		return fmt.Sprintf("it is %s; expected a sentence", reason)
	case slices.Equal(reasonWords, words(e.Description.Text())):
		return "it only repeats the description"
	case !readOnly.Is(source.Unknown) && (!readOnly.Is(source.Bool) || readOnly.Bool):
		return "meta.isReadOnly must be false"
	}
	return ""
}

func isWriteMethod(method string) bool {
	return strings.EqualFold(method, "PUT") || strings.EqualFold(method, "DELETE") || strings.EqualFold(method, "PATCH")
}

var (
	mutation     = lazyRegexp(`(?-i:(^(\s|#[^\n]*\n)*|^\s*fragment\s(?s:.*)\}\s*|"query"\s*:\s*"(\s|\\n)*)mutation\s*([A-Za-z_]\w*\s*)?(\(\s*\$|\{\s*[A-Za-z_$#\\]))`)
	sparqlUpdate = lazyRegexp(`(?-i:(^|[>\n])\s*(INSERT|DELETE)\s+(DATA|WHERE)\s*\{)`)
	sendsInJSON  = lazyRegexp(`"method"\s*:\s*"eth_send`)
)

func (c *checker) provenWrite(e *endpoint) (found *signal) {
	if isWriteMethod(e.method) {
		return &signal{provenWrite, e.Method.Span, "its method is " + e.Method.String()}
	}
	inspect := func(s source.Literal) {
		if what := writeIn(s); what != "" && found == nil && !c.isOnlyCompared(s) {
			found = &signal{provenWrite, firstLine(c.File.File, s.Span), what}
		}
	}
	e.eachFixedValue(inspect)
	e.eachString(func(s source.Literal, _ string) { inspect(s) })
	e.eachSummary(func(r *codeSummary) {
		if len(r.writes) == 0 {
			return
		}
		if call := r.writes[0]; call.Text == "axios" {
			found = strongest(found, &signal{provenWrite, call.Span, "it sends the method " + source.Quote(strings.ToUpper(call.Member))})
		} else {
			found = strongest(found, &signal{suspectedWrite, call.Span, "its handler calls " + source.Quote(call.Text)})
		}
	})
	return found
}

func isWriteCall(name *source.Name) bool {
	return name.Text == "axios" && isWriteMethod(name.Member) || name.Called && sendsTransaction(name.Text)
}

func sendsTransaction(method string) bool {
	switch method {
	case "sendTransaction", "sendRawTransaction", "sendSignedTransaction", "sendAndConfirmTransaction", "broadcastTransaction", "writeContract":
		return true
	}
	return false
}

// isEthSend is true for a whole method's name, and not for the prefix by which code spots them.
func isEthSend(text string) bool {
	rest, ok := strings.CutPrefix(text, "eth_send")
	return ok && rest != "" && !strings.ContainsAny(rest, " *")
}

func writeIn(s source.Literal) string {
	switch {
	case isWriteMethod(s.Text) && (s.Key == "method" || s.Key == "_method" || strings.EqualFold(s.Key, "X-HTTP-Method-Override")):
		return "it sends the method " + source.Quote(s.Text)
	case strings.Contains(s.Text, "mutation") && mutation().MatchString(s.Text):
		return "it sends a GraphQL mutation"
	case (strings.Contains(s.Text, "INSERT") || strings.Contains(s.Text, "DELETE")) && sparqlUpdate().MatchString(s.Text):
		return "it sends a SPARQL update"
	case isEthSend(s.Text), strings.Contains(s.Text, "eth_send") && sendsInJSON().MatchString(s.Text):
		return "it sends a transaction"
	}
	return ""
}

// isOnlyCompared is true for a string in a test or a list, which is how a handler rejects writes.
func (c *checker) isOnlyCompared(s source.Literal) bool {
	return code.Marked(c.File.File, tree.Compared, s.Span) || code.Marked(c.File.File, tree.Listed, s.Span) && !strings.Contains(s.Text, "{")
}

func firstLine(file *source.File, at source.Span) source.Span {
	if i := strings.IndexAny(file.Slice(at), "\r\n"); i >= 0 {
		at.End = at.Start + i
	}
	return at
}

func suspectedWriteOf(e *endpoint) (found *signal) {
	suspect := func(at source.Span, format, word string) {
		if found == nil && word != "" {
			found = &signal{suspectedWrite, at, fmt.Sprintf(format, source.Quote(word))}
		}
	}
	// Building a transaction for the caller to sign changes nothing.
	if strings.Contains(e.prose.text, "unsigned transaction") {
		return nil
	}
	verb, _ := cutWord(e.Name)
	namedAsRead := readWords.hasWordOf(e.Name)
	firstWord, rest, _ := strings.Cut(e.prose.text, " ")
	secondWord, _, _ := strings.Cut(rest, " ")
	opening := stem(firstWord)
	// "Posts by an author" and "Stores in a town" start with a noun.
	opensWithNoun := (afterNoun.has(secondWord) || strings.HasSuffix(secondWord, "ed") && postVerbs.has(opening)) && !plainVerbs.has(opening) && strings.HasSuffix(firstWord, "s")
	w := verbContext{
		post:  e.method == "POST",
		reads: namedAsRead || readWords.has(opening),
	}
	w.reads = opensWithNoun || w.reads && !plainVerbs.has(opening) && !nounVerbs.has(opening)
	// A name may start with "post" only to tell it from its GET twin.
	if !strings.HasPrefix(e.Name, "/") && verb != "post" && w.isVerb(verb) {
		suspect(e.NameSpan, "its name starts with %s", verb)
	}
	if e.Path != nil {
		suspect(e.Path.Span, "its path has %s", w.verbInURL(e.Path.Text()))
	}
	e.eachFixedValue(func(s source.Literal) { suspect(s.Span, "it sends the fixed value %s", w.verbInValue(s.Key, s.Text)) })
	if !w.reads { // else such a choice filters a log
		at, choice := writeChoice(e)
		suspect(at, "its caller can choose %s", choice)
	}
	e.eachString(func(s source.Literal, _ string) {
		if isURL := strings.HasPrefix(s.Text, "http") || strings.HasPrefix(s.Text, "/") || strings.HasPrefix(s.Text, "${}/"); isURL && !strings.Contains(s.Text, " ") {
			suspect(s.Span, "its handler calls a path with %s", w.verbInURL(s.Text))
		} else if actionKeys.has(s.Key) {
			suspect(s.Span, "its handler sends %s", w.verbInValue(s.Key, s.Text))
		}
	})
	opensWithVerb := plainVerbs.has(opening) || postVerbs.has(opening) || nounVerbs.has(opening) || objectVerbs.has(opening) && (secondWord == "a" || secondWord == "an")
	if w.post && !namedAsRead && opensWithVerb && !opensWithNoun && !describesQuery().MatchString(e.prose.text) {
		suspect(e.prose.span(0, len(firstWord)), "it is a POST described as %s", opening)
	}
	// FlowMCP generates these flags from the method, so they matter only when they contradict it.
	if readOnly := e.Value.Get("meta", "isReadOnly"); e.method == "GET" && readOnly.Is(source.Bool) && !readOnly.Bool {
		suspect(readOnly.Span, "it is a GET whose %s is false", "isReadOnly")
	}
	return found
}

// writeChoice finds a write among the values that an action parameter allows.
func writeChoice(e *endpoint) (source.Span, string) {
	for _, p := range e.Parameters {
		if key := p.Key.Text(); actionKeys.has(key) {
			for choice := range notation.ConstraintOf(p.Z).EachChoice() {
				if isEthSend(choice) || (verbContext{}).verbInValue(key, choice) != "" {
					return p.Z.Span, choice
				}
			}
		}
	}
	return source.Span{}, ""
}

var afterNoun = listOf("of by in at near from per within around since between before after that which written")

// stem gives a verb of the third person, such as Publishes or Modifies, its plain form.
func stem(word string) string {
	word = strings.ToLower(word)
	if start, ok := strings.CutSuffix(word, "ies"); ok {
		return start + "y"
	}
	if strings.HasSuffix(word, "shes") || strings.HasSuffix(word, "ches") {
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

var describesQuery = lazyRegexp(`\b(quer(y|ies)|search|lookup|calculat|comput|read-only|and (get|return|receive))`)

// verbContext holds what decides whether an ambiguous word is a verb.
type verbContext struct {
	post  bool
	reads bool // the tool's name or description says that it reads
}

func (w verbContext) isVerb(word string) bool {
	return plainVerbs.has(word) || !w.reads && (nounVerbs.has(word) || w.post && postVerbs.has(word))
}

func (w verbContext) verbInURL(url string) string {
	path, query, _ := strings.Cut(url, "?")
	for segment := range strings.SplitSeq(path, "/") {
		// A method may end a segment, as in notes.create and {{id}}:delete.
		if i := strings.LastIndexAny(segment, ".:"); i > 0 && !w.reads && plainVerbs.has(segment[i+1:]) {
			return segment
		}
		if segment == "" || segment[0] == ':' || segment[0] == '{' {
			continue
		}
		name, _, _ := strings.Cut(segment, ".")
		// In a longer segment, such as add-ons, a verb needs the rest of the tool to agree.
		if verb, rest := cutWord(name); w.isVerb(verb) && (rest == "" || !w.reads) && (name == segment || !strings.Contains(path, "//"+segment)) {
			return segment
		}
	}
	for pair := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(pair, "="); w.verbInValue(key, value) != "" {
			return pair
		}
	}
	return ""
}

func (w verbContext) verbInValue(key, value string) string {
	if value == "" || len(value) > 40 || key == "method" && strings.EqualFold(value, "POST") {
		return ""
	}
	isAction := actionKeys.has(strings.ToLower(key))
	verb, rest := cutWord(value[strings.LastIndexByte(value, '.')+1:])
	isVerb := plainVerbs.has(verb) || nounVerbs.has(verb) && !w.reads
	if isVerb && (isAction || rest == "" && !w.reads) || isAction && w.isVerb(verb) {
		return value
	}
	return ""
}

package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// run is what is seen while one hook is followed, or the top level, or the factory.
type run struct {
	hookName string
	call     *toolCall
	// What the hook is given: its struct and payload, the caller's values, and the request's parts.
	given, payload, params, headers, body *record
	firstCell                             int // those created later are the hook's own

	touched         origin
	yielded         origin // by the generator that is being followed
	readsAnyParam   bool
	urlWork         ast.Node // see [tracer.noteURLWork]
	handedOn        uint64   // the caller's values that other code gets
	handsOnURL      bool
	hasLogged       bool
	hasFetched      bool // with a URL
	fetchCount      int
	bodyReads       int      // of replies, but for those on a way to a failure
	fetchSite       ast.Node // the last one
	fetchedOtherURL bool     // than the one that it is given
	replyMembers    []string
	testedMethods   []string // of the reply
	uses            []*use
	lateReads       []lateRead
	thrown          []throw
	exits           []exit
	edits           []edit
	events          []flow.Event
	summary         *flow.Hook
	lastThrow       *ast.ThrowStatement
	expressions     int  // that a rehearsal has worked out
	worksOnInput    bool // see [tracer.noteInputWork]
	runMistakes
}

// missingRead is a read of something that is not there.
type missingRead struct {
	kind        flow.ReadKind
	site        ast.Node
	owner, name string
	by          string          // the hook, or the factory
	always      bool            // every call that would succeed makes it
	in          *record         // the object of the module's own that lacks it
	either      [2]*missingRead // set instead, for the undefined of `missing || missing`
}

// use is what one run does with a missing read. Reads of the same thing count as one, at the first place.
type use struct {
	*missingRead
	flow.Read
	bit    uint16
	wanted uint64 // the caller's values that are looked for in it
}

type throw struct {
	flow.Throw
	use *use
}

func (t *tracer) readMissing(owner string, k key) value {
	return value{kind: undefined, missing: t.missingSlab.New(missingRead{kind: t.kindOfRead(owner, k.name), site: k.site, owner: owner, name: k.name, by: t.hookName, always: t.isSure()})}
}

func (t *tracer) useOf(m *missingRead) *use {
	for m.either[0] != nil {
		t.spend(1)
		m = m.either[0]
	}
	t.spend(len(t.uses))
	for _, u := range t.uses {
		if u.site == m.site || m.kind != flow.UndefinedName && m.isGivenWrongly() && u.kind == m.kind && u.owner == m.owner && u.name == m.name {
			return u
		}
	}
	u := t.useSlab.New(use{missingRead: m, bit: 1 << len(t.uses)})
	if m.isGivenWrongly() {
		u.wanted = t.call.bitsOf(m.name)
	}
	t.uses = append(t.uses, u)
	return u
}

// use notes that a value matters, and returns the use of its missing read, if it has one.
func (t *tracer) use(v *value) *use {
	if v.missing == nil {
		return nil
	}
	return t.markUsed(v.missing)
}

func (t *tracer) markUsed(m *missingRead) *use {
	u := t.useOf(m)
	u.Used = true
	return u
}

func (t *tracer) noteCompared(v, with *value) {
	if v.missing != nil && with.from.is(fromReply) && t.isSure() {
		t.use(v).Compared = true
	}
}

func (t *tracer) wants(m *missingRead, k key) {
	if m != nil && k.known && m.isGivenWrongly() {
		u := t.useOf(m)
		u.wanted, u.Indexed = u.wanted|t.call.bitsOf(k.name), true
	}
}

func (t *tracer) throws(m *missingRead) {
	where := flow.Throw{Always: t.isSure(), Conditional: t.conditional, Deferred: t.deferredFrom > 0}
	t.thrown = append(t.thrown, throw{where, t.use(&value{missing: m})})
	t.threw = true
}

// hasFailed reports whether the hook has marked its call as failed on this path.
func (t *tracer) hasFailed() bool {
	if t.given == nil {
		return false
	}
	status := t.given.find("status")
	return status != nil && status.value.exact && status.value.isFalsy()
}

// sends notes what goes into a request.
func (t *tracer) sends(from origin) {
	t.sentFlaws |= from.flaws
	t.sentParams |= from.params
	for _, u := range t.uses {
		if from.undefinedInString&u.bit != 0 {
			t.markSent(u)
		}
	}
}

func (t *tracer) markSent(u *use) { u.Sent, u.AlwaysSent = true, u.AlwaysSent || t.isSure() }

func (t *tracer) fetches(arguments []value, call *ast.CallExpression) {
	t.fetchCount, t.fetchSite = t.fetchCount+1, call.Callee
	t.fetchedOtherURL = t.fetchedOtherURL || !arguments[0].startsWithURL
	if arguments[0].missing != nil {
		t.throws(arguments[0].missing)
		t.use(&arguments[0]).Fetched = true
	} else {
		t.hasFetched = true
	}
	t.sends(t.readEach(arguments))
	if len(arguments) < 2 || arguments[1].kind != object {
		return
	}
	options := arguments[1]
	t.readsLate(options.object, key{})
	t.sendsHeaders(options.own("headers"))
	body := options.own("body")
	if !body.stringifiesAsObject() {
		return
	}
	site := options.object.find("body").site
	if site == nil && options.own("method").raw && t.call.sendsBody() { // the options are FlowMCP's own request
		site = call.ArgumentList[1]
	}
	// Code that is not followed may have told the object from a form, and so have kept it from getting here.
	if site != nil && !t.loading && (t.isSure() || !body.object.escaped) {
		t.note(flow.FetchBodyIsObject, site)
	}
}

// sendsHeaders notes that fetch makes each header's value text, undefined too.
func (t *tracer) sendsHeaders(headers value) {
	if headers.kind == object && !headers.object.escaped {
		t.readsLate(headers.object, key{})
		for _, c := range headers.object.list {
			if c.sure && c.value.missing != nil {
				t.markSent(t.use(&c.value))
			}
		}
	}
}

func (t *tracer) parses(v value, call *ast.CallExpression) {
	if v.missing != nil {
		t.throws(v.missing)
	} else if v.raw && v.kind == object && v.object == t.body {
		t.throws(t.readMissing(t.requestOwner()+".body", key{name: "JSON.parse", known: true, site: call.ArgumentList[0]}).missing)
	}
}

func (t *tracer) logs(arguments []value, call *ast.CallExpression) {
	t.hasLogged = true
	for i, v := range arguments {
		if v.missing == nil && t.readAll(v).is(fromKey) {
			t.note(flow.LoggedKey, call.ArgumentList[i])
		}
	}
}

package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file collects the mistakes in plain JavaScript, and tells which calls get to each.

// mistake is one that may yet turn out to be harmless.
type mistake struct {
	flow.Mistake
	// flaw is its bit in the origin of the string that it spoils. It counts only if that string is sent or returned.
	flaw uint16
	// spoilsAll says that no call is better off for passing the code by.
	spoilsAll bool
	// isExcused is asked once the whole module has been followed.
	isExcused func() bool
}

// runMistakes is what one run knows of its mistakes.
type runMistakes struct {
	mistakes                 []*mistake
	flawSites                []ast.Node // by bit
	sentFlaws, returnedFlaws uint16

	neverSet       []*cell         // the variables that are declared without a value, and assigned nowhere
	unsetVariables int             // all that are declared without one
	built          *ast.Identifier // see [tracer.checkLastBuilt]
	hasEffect      bool            // code has set or added something
	returnedShared []*valueType
	assignsPattern bool  // as in ( { a } = b )
	additions      []int // see [tracer.noteAddition]

	testedResult         *missingRead     // the undefined of a function's end, in the condition that is being followed
	hasValuelessCallback bool             // see [tracer.checkCallbackReturns]
	callStatements       []ast.Expression // since there is one
	awaitsSuper          *record          // the instance whose constructor has still to call super

	site                  ast.Expression // the expression that was evaluated last
	comparedWithUndefined ast.Expression // the last `a < b` whose b the code has not passed on
	decided               int            // how many conditions had a known outcome
	awaits                int
	promises              int // how many have been followed as their values
	loops                 int
	watched               *callback
	testedParams          uint64   // a condition depends on them
	sentParams            uint64   // they go into a request
	testedPrimitive       bool     // code has asked what a string or a number is, and the answer was not followed
	probed                []string // the properties that were looked for on a value that lacks them
}

// moduleMistakes is what all runs know.
type moduleMistakes struct {
	found           []*mistake
	installed       []string // the properties that code sets to what may be a function
	setsLength      bool     // of any array
	changesData     bool     // code sets a property of what may be an API's data, or hands such data to other code
	changesConstant bool     // the same for a part of the module's own data
	hookThis        *valueType
}

func (t *tracer) mistake(kind flow.MistakeKind, site ast.Node, class, name string) *mistake {
	m := &mistake{Mistake: flow.Mistake{Kind: kind, Class: class, Name: name, Hook: t.hookName, Tool: t.call.name, Sometimes: t.conditional}}
	isOnlyStored := t.loading && t.deferredFrom > 0 // nothing tells which call gets to it
	if site != nil && !t.unreachable && !t.threw && !isOnlyStored {
		m.Span = t.spanOf(site)
		t.mistakes = append(t.mistakes, m)
	}
	return m
}

// flaw notes a mistake that spoils a string, and returns it with what that adds to the string's origin.
func (t *tracer) flaw(kind flow.MistakeKind, site ast.Node, class, name string) (*mistake, origin) {
	const maxFlaws = 16
	i := slices.Index(t.flawSites, site)
	if i < 0 && len(t.flawSites) == maxFlaws {
		return &mistake{}, origin{}
	}
	if i < 0 {
		i, t.flawSites = len(t.flawSites), append(t.flawSites, site)
	}
	m := t.mistake(kind, site, class, name)
	m.flaw = 1 << i
	return m, origin{spoiled: spoiled{flaws: m.flaw}}
}

func (t *tracer) emitMistakes() {
	for _, m := range t.mistakes {
		m.Sent = m.flaw&t.sentFlaws != 0
		spoilsResult := m.flaw&t.returnedFlaws != 0 && (m.Kind == flow.ObjectInString || m.Kind == flow.EmptyInJSON || m.Kind == flow.SlotInQuotes)
		if m.flaw == 0 || m.Sent || spoilsResult {
			t.found = append(t.found, m)
		}
	}
}

func (t *tracer) publishMistakes() {
	for _, m := range t.found {
		if m.isExcused == nil || !m.isExcused() {
			t.module.Mistakes = append(t.module.Mistakes, m.Mistake)
		}
	}
}

// unlessInstalled excuses a mistake if code anywhere in the module sets a method of some name.
func (t *tracer) unlessInstalled(m *mistake, method string) {
	m.isExcused = func() bool { return slices.Contains(t.installed, method) }
}

// side is one way through a condition, or the block of a try statement.
type side struct {
	start, end int // in the run's mistakes
	jumps      int // before it
	bodyReads  int // the same
	goesOn     bool
	fails      bool
}

func (t *tracer) beginSide() side {
	return side{start: len(t.mistakes), jumps: t.jumps, bodyReads: t.bodyReads}
}

func (t *tracer) endSide(s side) side {
	s.end, s.goesOn = len(t.mistakes), !t.unreachable && !t.hasFailed()
	s.fails = !s.goesOn && t.jumps == s.jumps
	if s.fails {
		t.bodyReads = s.bodyReads
	}
	return s
}

func (t *tracer) onlySometimes(s side) {
	for _, m := range t.mistakes[s.start:s.end] {
		m.Sometimes = m.Sometimes || !m.spoilsAll
	}
}

// weighSides marks the mistakes on a way to a failure, and on a detour. In a loop, some item is sure to take the detour.
func (t *tracer) weighSides(then, otherwise side) {
	isDetour := then.goesOn && otherwise.goesOn && t.loops == 0
	for _, s := range [...]side{then, otherwise} {
		if s.fails || isDetour {
			t.onlySometimes(s)
		}
	}
}

// weighCatch marks the mistakes that a catch block gets over. It does not if it stands in for all of the hook's result, or only tries again.
func (t *tracer) weighCatch(block, catch side) {
	replacesResult := t.frame.tail && (!block.goesOn || !catch.goesOn)
	retries := t.frame.target != nil && !block.goesOn
	if catch.fails || replacesResult || retries {
		return
	}
	for _, m := range t.mistakes[block.start:block.end] {
		m.Sometimes = m.Sometimes || m.Kind.Throws()
	}
}

// declareBindings makes the variables of a let or a const, which cannot be used until their declaration has run.
func (t *tracer) declareBindings(target ast.Expression, isConst bool) {
	tree.TargetNames(target, func(id *ast.Identifier) {
		c := t.declare(id.Name.String(), !isConst)
		c.isConst, c.uninitialized = isConst, true
	})
}

func (t *tracer) checkInitialized(c *cell, id *ast.Identifier) {
	// A callback may run after the declaration, and so may the rest of an async one.
	isLater := c.created < t.deferredFrom || t.watched != nil && t.watched.awaits && c.created <= t.watched.created
	if c.uninitialized && !isLater {
		t.mistake(flow.UsedBeforeInit, id, "", c.name)
	}
}

func (t *tracer) checkAssignable(c *cell, id *ast.Identifier) {
	t.noteEffect()
	if c.isConst {
		t.mistake(flow.ConstAssigned, id, "", c.name)
	} else {
		t.checkInitialized(c, id)
	}
}

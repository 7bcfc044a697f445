package trace

// state is where the trace is, and what holds on the path that it is on.
type state struct {
	scope *scope
	frame *frame
	// undoLog has the old value of each write, so that a path can be taken back.
	undoLog []write
	// tried has the new value of each write in the open try blocks.
	tried []write
	tries int
	lost  []value

	unreachable bool // no path gets here
	// threw says that the path has thrown. It is followed on, to learn what the code was meant to do.
	threw bool
	place

	created, stamp int
	depth          int // of calls
	jumps          int // how many jumps there were, other than to fail
	// deferredFrom is the creation time of the callback that is being followed, if it may run at any time.
	deferredFrom int
}

// emptied gives a blank state that reuses the memory of the lists.
func (s *state) emptied() state {
	return state{undoLog: s.undoLog[:0], tried: s.tried[:0], lost: s.lost[:0]}
}

// place says which calls get to the code that is being followed.
type place struct {
	uncertain   bool // not every call that succeeds
	conditional bool // only after a failure, with some of the caller's values, or with some setting
}

type scope struct {
	cells
	parent    *scope
	arguments []value // of a function's call; nil if they are not known
}

type write struct {
	cell  *cell
	value value
}

// mergedWrite is what some paths have written to a cell.
type mergedWrite struct {
	write
	paths int
}

// mark is a point at which paths part.
type mark struct {
	undoLog, created int
	threw            bool
}

// path is what happened on one way from a mark.
type path struct {
	writes []write
	threw  bool
	result value
}

// mergePoint gathers the paths that meet at one point.
type mergePoint struct {
	mark
	paths []path
}

func (t *tracer) isSure() bool { return !t.uncertain && !t.frame.someLeft }

func (t *tracer) newCell(name string, v value, mutable bool) *cell {
	c := t.unknownCell(name, mutable)
	c.value = v
	return c
}

func (t *tracer) unknownCell(name string, mutable bool) *cell {
	t.created++
	c := t.cellSlab.Zero()
	c.name, c.created, c.mutable = name, t.created, mutable
	if t.loading {
		t.loaded = append(t.loaded, c)
	}
	return c
}

func (t *tracer) write(c *cell, v value) {
	t.undoLog = append(t.undoLog, write{c, c.value})
	if t.tries > 0 {
		t.tried = append(t.tried, write{c, v})
	}
	c.value = v
	c.volatile = c.volatile || c.created < t.deferredFrom && !c.isField
}

func (t *tracer) read(c *cell) value {
	if c.isTable {
		t.openTable(c)
	}
	// The callback may see an object or a function that is assigned later.
	c.volatile = c.volatile || c.created < t.deferredFrom && c.mutable && c.value.kind >= object && t.Reassigned[c.name]
	if c.volatile || t.mayBeSetLater(c) {
		return value{from: t.escape(c.value)}
	}
	return c.value
}

// mayBeSetLater reports whether a cell may hold something else by the time that the current callback runs.
func (t *tracer) mayBeSetLater(c *cell) bool {
	return c.mutable && c.created < t.deferredFrom && c.value.kind < object && (c.value.missing == nil || !c.value.missing.isGivenWrongly())
}

// lateRead is a callback's look at an object that other code may change before the callback runs.
type lateRead struct {
	object   *record
	key      key // of all fields, if it is not known
	callback int // when it was created
}

func (t *tracer) readsLate(r *record, k key) {
	if t.deferredFrom > 0 && !t.loading {
		t.lateReads = append(t.lateReads, lateRead{r, k, t.deferredFrom})
	}
}

// changes gives up if a callback was followed with what a field held until now.
func (t *tracer) changes(r *record, k key) {
	t.forgetHeirs(r)
	t.spend(len(t.lateReads))
	for _, seen := range t.lateReads {
		if seen.object == r && seen.callback > t.deferredFrom && (!seen.key.known || !k.known || seen.key.name == k.name) {
			panic(giveUp{})
		}
	}
}

func (t *tracer) fork() mergePoint { return mergePoint{mark: mark{len(t.undoLog), t.created, t.threw}} }

// endPath ends the current path at a merge point.
func (t *tracer) endPath(j *mergePoint, result value) {
	if t.unreachable {
		return
	}
	t.spend(len(t.undoLog) - j.undoLog)
	j.paths = append(t.pathSlab.Grow(j.paths, 2), path{})
	p := &j.paths[len(j.paths)-1]
	p.writes, p.threw = t.writeSlab.Take(len(t.undoLog) - j.undoLog)[:0], t.threw
	p.result = result
	t.stamp++
	for i := j.undoLog; i < len(t.undoLog); i++ {
		if c := t.undoLog[i].cell; c.stamp != t.stamp {
			c.stamp = t.stamp
			p.writes = append(p.writes, write{c, c.value})
		}
	}
	t.unreachable = true
}

// undo goes back to a mark.
func (t *tracer) undo(m mark) {
	for i := len(t.undoLog) - 1; i >= m.undoLog; i-- {
		t.undoLog[i].cell.value = t.undoLog[i].value
	}
	t.undoLog, t.unreachable, t.threw = t.undoLog[:m.undoLog], false, m.threw
}

// merge ends the current path at a merge point, and goes on from there with what holds on all of its paths.
func (t *tracer) merge(j *mergePoint, result value) value {
	if len(j.paths) == 0 {
		return result
	}
	t.endPath(j, result)
	t.undo(j.mark)
	paths := withoutThrown(j.paths)
	t.threw, result = paths[0].threw, paths[0].result
	all := t.merged[:0]
	t.stamp++
	for i := range paths {
		p := &paths[i]
		if i > 0 {
			result = t.join(result, p.result)
		}
		for _, w := range p.writes {
			if c := w.cell; c.stamp != t.stamp {
				c.stamp, c.slot = t.stamp, int32(len(all))
				all = append(all, mergedWrite{w, 1})
			} else {
				all[c.slot].value = t.joinIn(j.mark, c, all[c.slot].value, w.value)
				all[c.slot].paths++
			}
		}
	}
	for _, m := range all {
		if m.paths < len(paths) {
			m.value = t.joinIn(j.mark, m.cell, m.value, m.cell.value)
		}
		t.write(m.cell, m.value)
	}
	t.merged = all
	if from := t.release(); result.kind == unknown {
		result.from = result.from.with(from.derived())
	}
	return result
}

// joinIn joins two values of a cell. A variable that was declared after the mark is out of scope by now.
func (t *tracer) joinIn(m mark, c *cell, a, b value) value {
	if !c.isField && c.created > m.created {
		return value{}
	}
	return t.join(a, b)
}

// withoutThrown leaves out the paths that have thrown, unless all have.
func withoutThrown(paths []path) []path {
	alive := paths[:0]
	for _, p := range paths {
		if !p.threw {
			alive = append(alive, p)
		}
	}
	if len(alive) == 0 {
		return paths
	}
	return alive
}

// either follows both sides of a condition, or the one that is known to be taken.
func (t *tracer) either(condition value, then, otherwise func() value) value {
	if truth, known := condition.truth(); known {
		t.decided++
		if truth {
			return then()
		}
		return otherwise()
	}
	j := t.fork()
	first := t.beginSide()
	v := t.branch(condition.from, then)
	first = t.endSide(first)
	t.endPath(&j, v)
	t.undo(j.mark)
	second := t.beginSide()
	v = t.branch(condition.from, otherwise)
	t.weighSides(first, t.endSide(second))
	return t.merge(&j, v)
}

// branch follows code that only some calls get to.
func (t *tracer) branch(condition origin, follow func() value) value {
	outer, thrown, jumps := t.place, len(t.thrown), t.jumps
	t.testedParams |= condition.params
	isSwitch := condition.is(fromSetting) && !condition.isGiven()
	t.uncertain, t.conditional = true, t.conditional || isSwitch || condition.params&^t.call.required() != 0
	result := follow()
	if t.jumps == jumps && (t.unreachable || t.hasFailed()) {
		t.noteInputWork(condition)
		for i := range t.thrown[thrown:] {
			t.thrown[thrown+i].Conditional = true
		}
	}
	t.place = outer
	return result
}

// repeat follows code that runs any number of times, until another round would teach nothing.
func (t *tracer) repeat(round func()) {
	const maxRounds = 4
	mistakes := len(t.mistakes)
	for i, changed := 1, true; changed && !t.unreachable; i++ {
		j := t.fork()
		t.endPath(&j, value{})
		t.undo(j.mark)
		t.mistakes = t.mistakes[:mistakes] // only the last round holds for all
		t.loops++
		round()
		t.loops--
		t.merge(&j, value{})
		changed = false
		for _, w := range t.undoLog[j.undoLog:] {
			now := w.cell.value
			if w.cell.created <= j.created && (now.kind != w.value.kind || now.exact != w.value.exact || now.startsWithURL != w.value.startsWithURL || now.typ == nil && w.value.typ.inJSON() != nil) {
				changed = true
			}
		}
		if changed && i == maxRounds {
			panic(giveUp{})
		}
	}
}

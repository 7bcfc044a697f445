package trace

// state is where the trace is, and what holds on the path that it is on.
type state struct {
	scope *scope
	frame *frame
	// trail has the old value of each write, so that a path can be taken back.
	trail []write
	// tried has the new value of each write in the open try blocks.
	tried []write
	tries int
	lost  []value

	dead bool // no path gets here
	// doomed says that the path has thrown. It is followed on, to learn what the code was meant to do.
	doomed bool
	place

	born, stamp int
	depth       int // of calls
	leaves      int // how many jumps there were, other than to fail
	// deferredFrom is the birth of the callback that is being followed, if it may run at any time.
	deferredFrom int
}

// place says which calls get to the code that is being followed.
type place struct {
	doubtful bool // not every call that succeeds
	aside    bool // only after a failure, with some of the caller's values, or with some setting
}

type scope struct {
	cells
	parent *scope
}

type write struct {
	cell  *cell
	value value
}

// mark is a point at which paths part.
type mark struct {
	trail, born int
	doomed      bool
}

// path is what happened on one way from a mark.
type path struct {
	writes []write
	doomed bool
	result value
}

// junction gathers the paths that meet at one point.
type junction struct {
	mark
	paths []path
}

func (t *tracer) isSure() bool { return !t.doubtful && !t.frame.narrowed }

func (t *tracer) newCell(name string, v value, mutable bool) *cell {
	t.born++
	c := t.cellSlab.new(cell{name: name, value: v, born: t.born, mutable: mutable})
	if t.loading {
		t.loaded = append(t.loaded, c)
	}
	return c
}

func (t *tracer) write(c *cell, v value) {
	t.trail = append(t.trail, write{c, c.value})
	if t.tries > 0 {
		t.tried = append(t.tried, write{c, v})
	}
	c.value = v
	c.volatile = c.volatile || c.born < t.deferredFrom && !c.isField
}

func (t *tracer) read(c *cell) value {
	// The callback may see an object or a function that is assigned later.
	c.volatile = c.volatile || c.born < t.deferredFrom && c.mutable && c.value.kind >= object && t.Reassigned[c.name]
	if c.volatile || t.mayBeSetLater(c) {
		return value{from: t.escape(c.value)}
	}
	return c.value
}

// mayBeSetLater reports whether a cell may hold something else by the time that the current callback runs.
func (t *tracer) mayBeSetLater(c *cell) bool {
	return c.mutable && c.born < t.deferredFrom && c.value.kind < object && c.value.miss == nil
}

// lateRead is a callback's look at an object that other code may change before the callback runs.
type lateRead struct {
	object   *record
	key      key // of all fields, if it is not known
	callback int // its birth
}

func (t *tracer) readsLate(r *record, k key) {
	if t.deferredFrom > 0 && !t.loading {
		t.lateReads = append(t.lateReads, lateRead{r, k, t.deferredFrom})
	}
}

// changes gives up if a callback was followed with what a field held until now.
func (t *tracer) changes(r *record, k key) {
	t.spend(len(t.lateReads))
	for _, seen := range t.lateReads {
		if seen.object == r && seen.callback > t.deferredFrom && (!seen.key.known || !k.known || seen.key.name == k.name) {
			panic(giveUp{})
		}
	}
}

func (t *tracer) fork() junction { return junction{mark: mark{len(t.trail), t.born, t.doomed}} }

// arrive ends the current path at a junction.
func (t *tracer) arrive(j *junction, result value) {
	if t.dead {
		return
	}
	t.spend(len(t.trail) - j.trail)
	p := path{writes: t.writeSlab.take(len(t.trail) - j.trail)[:0], doomed: t.doomed, result: result}
	t.stamp++
	for _, w := range t.trail[j.trail:] {
		if c := w.cell; c.stamp != t.stamp {
			c.stamp = t.stamp
			p.writes = append(p.writes, write{c, c.value})
		}
	}
	if j.paths == nil {
		j.paths = t.pathSlab.take(2)[:0]
	}
	j.paths = append(j.paths, p)
	t.dead = true
}

// undo goes back to a mark.
func (t *tracer) undo(m mark) {
	for i := len(t.trail) - 1; i >= m.trail; i-- {
		t.trail[i].cell.value = t.trail[i].value
	}
	t.trail, t.dead, t.doomed = t.trail[:m.trail], false, m.doomed
}

// meet ends the current path at a junction, and goes on from there with what holds on all of its paths.
func (t *tracer) meet(j *junction, result value) value {
	if len(j.paths) == 0 {
		return result
	}
	t.arrive(j, result)
	t.undo(j.mark)
	paths := survivors(j.paths)
	t.doomed, result = paths[0].doomed, paths[0].result
	type merged struct {
		write
		paths int
	}
	all := make([]merged, 0, 4)
	t.stamp++
	for i, p := range paths {
		if i > 0 {
			result = t.join(result, p.result)
		}
		for _, w := range p.writes {
			if c := w.cell; c.stamp != t.stamp {
				c.stamp, c.slot = t.stamp, len(all)
				all = append(all, merged{w, 1})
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
	if from := t.release(); result.kind == unknown {
		result.from = result.from.with(from.derived())
	}
	return result
}

// joinIn joins two values of a cell. A variable that was declared after the mark is out of scope by now.
func (t *tracer) joinIn(m mark, c *cell, a, b value) value {
	if !c.isField && c.born > m.born {
		return value{}
	}
	return t.join(a, b)
}

// survivors leaves out the paths that have thrown, unless all have.
func survivors(paths []path) []path {
	alive := paths[:0]
	for _, p := range paths {
		if !p.doomed {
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
	if truth, known := condition.truth(); known && truth {
		return then()
	} else if known {
		return otherwise()
	}
	j := t.fork()
	t.arrive(&j, t.branch(condition.from, then))
	t.undo(j.mark)
	return t.meet(&j, t.branch(condition.from, otherwise))
}

// branch follows code that only some calls get to.
func (t *tracer) branch(condition origin, follow func() value) value {
	outer, thrown, leaves := t.place, len(t.thrown), t.leaves
	isSwitch := condition.setting && !condition.isGiven()
	t.doubtful, t.aside = true, t.aside || isSwitch || condition.params&^t.call.required() != 0
	result := follow()
	if t.leaves == leaves && (t.dead || t.hasFailed()) {
		for i := range t.thrown[thrown:] {
			t.thrown[thrown+i].aside = true
		}
	}
	t.place = outer
	return result
}

// repeat follows code that runs any number of times, until another round would teach nothing.
func (t *tracer) repeat(round func()) {
	const mostRounds = 4
	for i, changed := 1, true; changed && !t.dead; i++ {
		j := t.fork()
		t.arrive(&j, value{})
		t.undo(j.mark)
		round()
		t.meet(&j, value{})
		changed = false
		for _, w := range t.trail[j.trail:] {
			now := w.cell.value
			if w.cell.born <= j.born && (now.kind != w.value.kind || now.exact != w.value.exact) {
				changed = true
			}
		}
		if changed && i == mostRounds {
			panic(giveUp{})
		}
	}
}

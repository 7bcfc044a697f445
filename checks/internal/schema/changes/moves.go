package changes

import "slices"

// moves finds the callables that have moved to another schema of their namespace. It knows a pair by its index, and keeps no tree.
type moves struct {
	gone, added map[string][]int // by [moveKey]
	waiting     []int            // the pairs that have such a key
}

func newMoves() *moves { return &moves{gone: map[string][]int{}, added: map[string][]int{}} }

// moveKey is the same for a callable wherever it is in its namespace. It is empty if that is not known.
func moveKey(t *callable) string {
	namespace := t.in.main.get("namespace").Text()
	if namespace == "" {
		return ""
	}
	return t.in.schema.Catalog + "\x00" + namespace + "\x00" + t.noun + "\x00" + t.name
}

// gone lists the callables that the later version surely lacks.
func (p pair) gone() []*callable {
	if p.after != nil && p.after.Broken() {
		return nil
	}
	return unmatched(p.before)
}

// add records what a pair has lost and gained, and reports whether it must wait for the other pairs.
func (m *moves) add(index int, p pair) bool {
	gone, added := p.gone(), unmatched(p.after)
	for _, t := range gone {
		m.gone[moveKey(t)] = append(m.gone[moveKey(t)], index)
	}
	for _, t := range added {
		m.added[moveKey(t)] = append(m.added[moveKey(t)], index)
	}
	if len(gone)+len(added) == 0 {
		return false
	}
	m.waiting = append(m.waiting, index)
	return true
}

func (m *moves) isMove(key string) bool {
	return key != "" && len(m.gone[key]) == 1 && len(m.added[key]) == 1
}

// groups divides the waiting pairs so that each move stays within a group.
func (m *moves) groups() (all [][]int) {
	linked := map[int][]int{}
	for key, from := range m.gone {
		if m.isMove(key) {
			to := m.added[key][0]
			linked[from[0]] = append(linked[from[0]], to)
			linked[to] = append(linked[to], from[0])
		}
	}
	isGrouped := map[int]bool{}
	for _, first := range m.waiting {
		var group []int
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !isGrouped[next] {
				isGrouped[next] = true
				group = append(group, next)
				queue = append(queue, linked[next]...)
			}
		}
		if group != nil {
			slices.Sort(group)
			all = append(all, group)
		}
	}
	return all
}

// match joins the two versions of each callable that has moved within a group.
func (m *moves) match(group []pair) {
	var gone, added []*callable
	for _, p := range group {
		gone = append(gone, p.gone()...)
		added = append(added, unmatched(p.after)...)
	}
	matchAlike(gone, added, func(t *callable) string {
		if key := moveKey(t); m.isMove(key) {
			return key
		}
		return ""
	}, matchCallables)
}

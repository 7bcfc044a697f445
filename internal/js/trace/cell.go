package trace

import "github.com/grafana/sobek/ast"

// cell is a variable or a field.
type cell struct {
	name    string
	value   value
	created int
	// site is the code that last set a field, or the declaration that took a value which was meant for a variable.
	site          ast.Node
	sure          bool // that code is on every path
	read          bool // since then
	isField       bool
	isParameter   bool
	mutable       bool
	inherited     bool // a method of an instance
	isTable       bool // its value is still to be made
	isConst       bool
	uninitialized bool // its declaration has not run yet
	volatile      bool // a callback may set it at any time

	slot  int32 // with stamp, scratch space for merging
	stamp int
}

// cells are found by name.
type cells struct {
	list  []*cell
	index map[string]*cell // if there are many
	// names has the [nameBit] of each. Most searches find nothing, and it ends them before they touch a cell.
	names uint64
}

// nameBit is a cheap hash of a name, as one of 64 bits.
func nameBit(name string) uint64 {
	if name == "" {
		return 1
	}
	return 1 << ((uint(name[0]) + 5*uint(len(name))) % 64)
}

func (s *cells) find(name string) *cell {
	if s.names&nameBit(name) == 0 {
		return nil
	}
	return s.search(name)
}

func (s *cells) search(name string) *cell {
	if s.index != nil {
		return s.index[name]
	}
	for _, c := range s.list {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (s *cells) add(c *cell, memory *arena) {
	const indexFrom = 24
	s.list = append(memory.listSlab.Grow(s.list, 4), c)
	s.names |= nameBit(c.name)
	if s.index != nil {
		s.index[c.name] = c
	} else if len(s.list) == indexFrom {
		s.index = map[string]*cell{}
		for _, c := range s.list {
			s.index[c.name] = c
		}
	}
}

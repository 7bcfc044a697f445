package source

import "github.com/grafana/sobek/ast"

// size is how much a value holds, counting a shared part each time that it is used.
type size struct{ nodes, text int }

// charge counts a value that was built or copied against the file's budget. A few lines of
// constants that double would otherwise stand for more data than memory holds.
func (e *evaluator) charge(v *Value, at ast.Node) *Value {
	if problem := e.work.add(v, 0); problem != nil {
		problem.Span = e.span(at)
		panic(abort{problem})
	}
	return v
}

// chargeVisits counts the work of forgetting values, as much code may hand on one large value.
func (e *evaluator) chargeVisits(count int, at Span) {
	const maxVisits = 20 * maxNodes
	e.visits += count
	if e.visits > maxVisits {
		panic(abort{unreadable(at, "top-level code passes large constants around too often to be analyzed")})
	}
}

func (e *evaluator) checkSize(v *Value, at Span) {
	if problem := new(size).add(v, 0); problem != nil {
		problem.Span = at
		panic(abort{problem})
	}
}

func (s *size) add(v *Value, depth int) *Problem {
	s.nodes++
	s.text += len(v.Str)
	switch {
	case depth > maxDepth:
		return tooDeep(0)
	case s.nodes > maxNodes:
		return unreadable(Span{}, "the file's values add up to more than the limit of 1,000,000 nodes")
	case s.text > MaxFileSize:
		return unreadable(Span{}, "the file's values add up to more than the limit of %d MiB of text", MaxFileSize>>20)
	}
	for _, item := range v.Items {
		if problem := s.add(item, depth+1); problem != nil {
			return problem
		}
	}
	for i := range v.Fields {
		s.text += len(v.Fields[i].Key)
		if problem := s.add(v.Fields[i].Value, depth+1); problem != nil {
			return problem
		}
	}
	return nil
}

package source

import "github.com/grafana/sobek/ast"

// size is how much a value holds, counting a shared part each time that it is used.
type size struct{ nodes, text int }

// workFactor is how many values of the largest size the constants of one file may add up to.
// Building a value by doubling costs up to that much more than the value itself.
const workFactor = 4

// charge counts a value that was built or copied against the file's budget. A few lines of
// constants that double would otherwise stand for more data than memory holds.
func (e *evaluator) charge(v *Value, at ast.Node) *Value {
	if problem := e.work.add(v, 0, workFactor); problem != nil {
		problem.Span = e.span(at)
		panic(refusal{problem})
	}
	return v
}

func (e *evaluator) checkSize(v *Value, at Span) {
	if problem := new(size).add(v, 0, 1); problem != nil {
		problem.Span = at
		panic(refusal{problem})
	}
}

func (s *size) add(v *Value, depth, factor int) *Problem {
	s.nodes++
	s.text += len(v.Str)
	switch {
	case depth > maxDepth:
		return tooDeep(0)
	case s.nodes > factor*maxNodes:
		return unreadable(Span{}, "a value is larger than the limit of 1,000,000 nodes")
	case s.text > factor*MaxFileSize:
		return unreadable(Span{}, "a value holds more than the limit of %d MiB of text", MaxFileSize>>20)
	}
	for _, item := range v.Items {
		if problem := s.add(item, depth+1, factor); problem != nil {
			return problem
		}
	}
	for i := range v.Fields {
		s.text += len(v.Fields[i].Key)
		if problem := s.add(v.Fields[i].Value, depth+1, factor); problem != nil {
			return problem
		}
	}
	return nil
}

package source

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// stringifier is JSON.stringify for known values.
type stringifier struct {
	out    []byte
	indent string
	// isCanonical makes it FlowMCP's form for hashes, which sorts keys and fails at what JSON cannot hold.
	isCanonical bool
	notJSON     *Value // at which it has failed
}

// stringify is JSON.stringify. Where it cannot tell the result, it gives the text that it has written so far.
func stringify(v, replacer, space *Value) (_ string, written bool) {
	const maxIndent = 10
	var s stringifier
	switch {
	case v.Kind == Undefined, v.Kind == Function, !isNullish(replacer):
		return "", false
	case space.Kind == Number && space.Num >= 1:
		s.indent = strings.Repeat(" ", int(min(space.Num, maxIndent)))
	case space.Kind == String && len(space.Str) <= maxIndent:
		s.indent = space.Str
	case !isNullish(space) && (space.Kind != Number || space.Num != 0):
		return "", false
	}
	written = s.write(v, 0)
	return string(s.out), written
}

// write reports false where JavaScript would run code or throw, or the text outgrows the limit.
func (s *stringifier) write(v *Value, depth int) bool {
	if !v.Known() || v.Open || !s.isCanonical && (v.Kind == BigInt || v.Get("toJSON") != nil || len(s.out) > MaxFileSize) {
		return false
	}
	switch v.Kind {
	case Array:
		return s.list("[]", len(v.Items), depth, func(i int) bool { return s.write(v.Items[i], depth+1) })
	case Object, RegExp:
		fields := s.fields(v)
		return s.list("{}", len(fields), depth, func(i int) bool {
			s.out = append(appendQuoted(s.out, fields[i].Key), ':')
			if s.indent != "" {
				s.out = append(s.out, ' ')
			}
			return s.write(fields[i].Value, depth+1)
		})
	default:
		var isJSON bool
		s.out, isJSON = appendScalar(s.out, v)
		if !isJSON {
			s.out, s.notJSON = append(s.out, "null"...), v
		}
		return isJSON || !s.isCanonical
	}
}

func (s *stringifier) list(brackets string, n, depth int, element func(int) bool) bool {
	s.out = append(s.out, brackets[0])
	for i := range n {
		if i > 0 {
			s.out = append(s.out, ',')
		}
		s.newline(depth + 1)
		if !element(i) {
			return false
		}
	}
	if n > 0 {
		s.newline(depth)
	}
	s.out = append(s.out, brackets[1])
	return true
}

func (s *stringifier) newline(depth int) {
	if s.indent != "" {
		s.out = append(append(s.out, '\n'), strings.Repeat(s.indent, depth)...)
	}
}

// fields lists those that JSON keeps.
func (s *stringifier) fields(v *Value) []Field {
	fields := slices.DeleteFunc(slices.Clone(v.Fields), func(f Field) bool {
		return f.Value.Kind == Undefined || f.Value.Kind == Function && !s.isCanonical
	})
	if s.isCanonical {
		slices.SortFunc(fields, func(a, b Field) int { return compareUTF16(a.Key, b.Key) })
		return fields
	}
	sortAsJavaScript(fields)
	return fields
}

// sortAsJavaScript puts integer keys first, ascending.
func sortAsJavaScript(fields []Field) {
	rank := func(key string) uint64 {
		if n, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(n, 10) == key {
			return n
		}
		return math.MaxUint32
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(rank(a.Key), rank(b.Key)) })
}

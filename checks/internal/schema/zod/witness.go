package zod

import (
	"fmt"
	"math"
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/flowvet/flowvet/rules/catalog"
)

// StringRejectedBy looks for the shortest string that passes the lengths and patterns of t, and not
// those of other. If it finds none and is sure, other takes every string that t does.
func (t *Type) StringRejectedBy(r *catalog.Resolver, other *Type) (witness string, found, isSure bool) {
	const mostStates, mostInstructions = 5000, 1000
	var programs []*syntax.Prog
	for _, pattern := range slices.Concat(t.Patterns, other.Patterns) {
		program := programOf(r, pattern)
		if program == nil || len(program.Inst) > mostInstructions {
			return "", false, false
		}
		programs = append(programs, program)
	}
	// Past the highest bound, one more character changes nothing about the length.
	longest := 0.0
	for _, bound := range []float64{t.Min, t.Max, other.Min, other.Max} {
		if !math.IsInf(bound, 0) && (t.Min != other.Min || t.Max != other.Max || bound == t.Min) {
			longest = max(longest, bound+1)
		}
	}
	alphabet := alphabetOf(programs)
	queue, seen := []reading{{last: -1, matchers: make([]matcher, len(programs))}}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at, own := queue[0], len(t.Patterns)
		if at.passes(t, programs, 0, own) && !at.passes(other, programs, own, len(programs)) {
			return at.text, true, true
		}
		if float64(at.length+1) > t.Max {
			continue
		}
		for _, char := range alphabet {
			next := at.read(programs, char)
			key := fmt.Sprint(next.matchers, syntax.IsWordChar(char), min(float64(next.length), longest))
			if !seen[key] {
				seen[key] = true
				queue = append(queue, next)
			}
		}
		if len(seen) > mostStates {
			return "", false, false
		}
	}
	return "", false, true
}

func programOf(r *catalog.Resolver, pattern string) *syntax.Prog {
	compiled := compile(r, pattern)
	if compiled == nil {
		return nil
	}
	parsed, err := syntax.Parse(compiled.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	program, _ := syntax.Compile(parsed.Simplify()) // nil if it fails
	return program
}

// alphabetOf has one character of each class that the programs tell apart, among those that Go and
// JavaScript read alike. Letters and digits come first, which makes for a witness that is easy to read.
func alphabetOf(programs []*syntax.Prog) (alphabet []rune) {
	candidates := []rune("a0A")
	for char := rune(' '); char <= '~'; char++ {
		candidates = append(candidates, char)
	}
	candidates = append(candidates, 'é', '\t', '\n')
	var classes []*syntax.Inst
	for _, program := range programs {
		for i := range program.Inst {
			if inst := &program.Inst[i]; len(inst.Rune) > 0 {
				classes = append(classes, inst)
				for _, edge := range inst.Rune {
					candidates = append(candidates, edge-1, edge, edge+1)
				}
			}
		}
	}
	seen, tried := map[string]bool{}, map[rune]bool{}
	for _, char := range candidates {
		const surrogates = 0xd800
		if tried[char] || char != '\t' && char != '\n' && (char >= surrogates || !unicode.IsPrint(char)) {
			continue
		}
		tried[char] = true
		matches := []bool{syntax.IsWordChar(char)}
		for _, class := range classes {
			matches = append(matches, class.MatchRune(char))
		}
		if key := fmt.Sprint(matches); !seen[key] {
			seen[key] = true
			alphabet = append(alphabet, char)
		}
	}
	return alphabet
}

// reading is where all the patterns stand after some text.
type reading struct {
	text     string
	length   int
	last     rune
	matchers []matcher
}

type matcher struct {
	matched bool
	threads []uint32
}

func (r reading) read(programs []*syntax.Prog, char rune) reading {
	next := reading{text: r.text + string(char), length: r.length + 1, last: char}
	for i, program := range programs {
		next.matchers = append(next.matchers, r.matchers[i].step(program, r.last, char))
	}
	return next
}

// passes tests the text against a type, whose patterns are those from one index to another.
func (r reading) passes(t *Type, programs []*syntax.Prog, from, to int) bool {
	for i := from; i < to; i++ {
		if !r.matchers[i].step(programs[i], r.last, -1).matched {
			return false
		}
	}
	return float64(r.length) >= t.Min && float64(r.length) <= t.Max
}

// step reads one character, or -1 for the end. As in RegExp.test, a match may start anywhere.
func (m matcher) step(program *syntax.Prog, last, char rune) matcher {
	if m.matched {
		return m
	}
	var next matcher
	context, visited := syntax.EmptyOpContext(last, char), make([]bool, len(program.Inst))
	for todo := append(slices.Clone(m.threads), uint32(program.Start)); len(todo) > 0; todo = todo[1:] {
		if visited[todo[0]] {
			continue
		}
		visited[todo[0]] = true
		switch inst := &program.Inst[todo[0]]; inst.Op {
		case syntax.InstMatch:
			return matcher{matched: true}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if char >= 0 && inst.MatchRune(char) {
				next.threads = append(next.threads, inst.Out)
			}
		}
	}
	slices.Sort(next.threads)
	next.threads = slices.Compact(next.threads)
	return next
}

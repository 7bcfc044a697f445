package tree

import "slices"

// Mark says what the code around a name, a string or a keyword does with it. Unlike the facts of the
// trace, marks also cover code that no call reaches.
type Mark uint8

// The marks.
const (
	TypeTested          Mark = iota // a variable that is the operand of typeof, or on the right of instanceof
	Mutated                         // the a of a.b.c = 1, delete a.b or a.b.sort()
	Receiver                        // the a of a.b.sort() too
	Aliased                         // the a of const c = a.b
	Shorthand                       // the a of const { a } = b
	Call                            // the opening parenthesis of a call, other than of Object.freeze or JSON.stringify
	TakesString                     // a callee whose first argument starts with a string
	TakesTwoStrings                 // and so does its second
	ResultCalled                    // the a of new a( … )( … )
	HoldsCall                       // the a of { a: b( … ) } or { a: new b( … ) }
	FunctionConstructor             // a "constructor" that is read from a function
	Compared                        // a string that is compared, or searched for
	Listed                          // a string that starts an item of an array
	This                            // the keyword
	Async                           // the keyword
	markCount
)

// Marks are the offsets, in order, that have each mark.
type Marks [markCount][]int

// At reports whether what starts at an offset has a mark.
func (m *Marks) At(mark Mark, offset int) bool { return m.Within(mark, offset, offset+1) }

// Within reports whether anything that starts in a range of offsets has a mark.
func (m *Marks) Within(mark Mark, start, end int) bool {
	i, _ := slices.BinarySearch(m[mark], start)
	return i < len(m[mark]) && m[mark][i] < end
}

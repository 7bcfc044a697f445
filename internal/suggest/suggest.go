// Package suggest finds the name that a misspelled one was meant to be.
package suggest

import (
	"slices"
	"strconv"
	"strings"
)

const maxLength = 128

// Nearest returns the candidate closest to word, if one is close enough to be a typo.
// Of equally close ones it returns the first.
func Nearest(word string, candidates []string) (string, bool) {
	if len(word) > maxLength {
		return "", false
	}
	lower := strings.ToLower(word)
	best, limit := "", min(max(len(word)/3, 1), 4, max(len(word)-1, 0)) // one letter is no typo of another
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > len(word)+limit || len(word) > len(candidate)+limit {
			continue
		}
		if d := distance(lower, strings.ToLower(candidate), limit); d <= limit {
			best = candidate
			limit = d - 1
		}
	}
	return best, best != ""
}

// Budget limits the searches for one file, whose hints then cost no more than its length. It is
// spent by the candidate, so short lists get many searches. The zero value is a full budget.
type Budget struct{ spent int }

// Allows reports whether a search among so many candidates may still be made, and counts it.
func (b *Budget) Allows(candidates int) bool {
	const maxComparisons = 50_000
	allowed := b.spent < maxComparisons
	b.spent += candidates
	return allowed
}

// Typo is a word, and the one that was meant. Meant is empty if nothing is close.
type Typo struct{ Word, Meant string }

// Find is [Nearest] as a Typo.
func Find(word string, candidates []string) Typo {
	meant, _ := Nearest(word, candidates)
	return Typo{word, meant}
}

// String is `; did you mean "x"?` for the end of a message, or empty.
func (t Typo) String() string {
	if t.Meant == "" {
		return ""
	}
	return "; did you mean " + strconv.Quote(t.Meant) + "?"
}

// Hint is the text of what [Find] finds.
func Hint(word string, candidates []string) string { return Find(word, candidates).String() }

// distance counts insertions, deletions, substitutions and swaps of neighbours. Above limit it
// gives up, and returns some larger number.
func distance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	width := len(b) + 1
	var buffer [3 * 32]int
	rows := slices.Grow(buffer[:0], 3*width)[:3*width]
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(previous[j], row[j-1], previous[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = previous[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}

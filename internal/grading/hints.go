package grading

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// GroupHints sorts items by their hints' priority, from high to low, and groups those that say the same thing.
func GroupHints[T any](items []T, hintOf func(T) Hint) [][]T {
	rank := func(item T) int { return slices.Index([]string{"low", "medium", "high"}, hintOf(item).Priority) }
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(rank(b), rank(a)) })
	var groups [][]T
	var firsts []wording
	for _, item := range items {
		words := wordingOf(hintOf(item).Suggestion)
		if i := slices.IndexFunc(firsts, words.saysTheSame); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups, firsts = append(groups, []T{item}), append(firsts, words)
		}
	}
	return groups
}

// JoinHints makes one hint of a group: it has the first priority, every target, and the longest suggestion.
func JoinHints[T any](group []T, hintOf func(T) Hint) Hint {
	joined := hintOf(group[0])
	var targets []string
	for _, item := range group {
		hint := hintOf(item)
		if !slices.Contains(targets, hint.TargetField) {
			targets = append(targets, hint.TargetField)
		}
		if len(hint.Suggestion) > len(joined.Suggestion) {
			joined.Suggestion = hint.Suggestion
		}
	}
	joined.TargetField = strings.Join(targets, " and ")
	return joined
}

// MergeHints gives one hint for each group of [GroupHints].
func MergeHints(hints []Hint) []Hint {
	itself := func(hint Hint) Hint { return hint }
	merged := []Hint{}
	for _, group := range GroupHints(hints, itself) {
		merged = append(merged, JoinHints(group, itself))
	}
	return merged
}

// wording is the set of a suggestion's words. A word is true if it is decisive: a name, a number or a negation.
type wording map[string]bool

var (
	fillers   = strings.Fields("a an the and or of to in on for with that which it its this is are be should please also each every")
	negations = strings.Fields("no not never without don't remove drop delete")
)

func wordingOf(suggestion string) wording {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-'", r) }
	words := wording{}
	for word := range strings.FieldsFuncSeq(suggestion, func(r rune) bool { return !inWord(r) }) {
		word = strings.Trim(word, "-'")
		lower := strings.ToLower(word)
		if word == "" || slices.Contains(fillers, lower) {
			continue
		}
		isName := strings.ContainsAny(word, "_-0123456789") || strings.ContainsFunc(word[1:], unicode.IsUpper)
		words[strings.TrimSuffix(lower, "s")] = isName || slices.Contains(negations, lower)
	}
	return words
}

// saysTheSame errs towards no, since a wrong merge loses a hint. The decisive words must be the same, the shorter
// suggestion may have one word in ten of its own, and the longer must share at least half of its words.
func (w wording) saysTheSame(other wording) bool {
	shared := 0
	for word := range w {
		if _, found := other[word]; found {
			shared++
		}
	}
	if w.hasDecisiveWordBeyond(other) || other.hasDecisiveWordBeyond(w) {
		return false
	}
	return shared > 0 && shared*10 >= min(len(w), len(other))*9 && shared*2 >= max(len(w), len(other))
}

func (w wording) hasDecisiveWordBeyond(other wording) bool {
	for word, decisive := range w {
		if _, found := other[word]; decisive && !found {
			return true
		}
	}
	return false
}

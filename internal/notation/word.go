package notation

import "strings"

// FollowsWord reports whether the code at an offset comes right after a keyword, such as typeof.
// On another line the word might end a comment, so that does not count.
func FollowsWord(text string, at int, word string) bool {
	rest, ok := strings.CutSuffix(strings.TrimRight(text[:at], " \t"), word)
	return ok && (rest == "" || !IsAlphanumeric(rest[len(rest)-1]))
}

// EndOf gives the offset that follows the first mark at or after an offset, or the text's length.
func EndOf(text string, from int, mark string) int {
	if at := strings.Index(text[from:], mark); at >= 0 {
		return from + at + len(mark)
	}
	return len(text)
}

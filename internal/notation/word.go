package notation

import "strings"

// EndOf gives the offset that follows the first mark at or after an offset, or the text's length.
func EndOf(text string, from int, mark string) int {
	if at := strings.Index(text[from:], mark); at >= 0 {
		return from + at + len(mark)
	}
	return len(text)
}

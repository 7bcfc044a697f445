package notation

import (
	"slices"
	"strings"
)

// HasSlot reports whether FlowMCP finds a place for an insert in a URL.
func HasSlot(url, key string) bool {
	return strings.Contains(url, ":"+key) || strings.Contains(url, "{{"+key+"}}")
}

// Insert puts a value into each :key and {{key}} of a URL, as FlowMCP does.
func Insert(url, key, value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(url, ":"+key, value), "{{"+key+"}}", value)
}

// SlotForm is how a slot is written.
type SlotForm uint8

// The forms of a slot.
const (
	Braces       SlotForm = iota // {{key}}
	Colon                        // :key
	SingleBraces                 // {key}, which is meant as a slot and never filled
)

// Slot is a place in a URL that looks meant for an insert.
type Slot struct {
	Key        string
	Form       SlotForm
	Start, End int
	Certain    bool // the text can be nothing but a slot, or a key's place
}

// Slots lists those of a root or a path, in order.
func Slots(url string) (slots []Slot) {
	for p := range Placeholders(url) {
		if p.Type == "" {
			slots = append(slots, Slot{p.Inner, Braces, p.Start, p.End, true})
		}
	}
	inQuery := false
	for i := range len(url) {
		inQuery = inQuery || url[i] == '?'
		if url[i] != ':' && url[i] != '{' {
			continue
		}
		end := i + 1
		for end < len(url) && (IsAlphanumeric(url[end]) || url[end] == '_' || url[end] == '-' && url[i] == '{') {
			end++
		}
		if end == i+1 {
			continue
		}
		before, after, isName := url[max(i-1, 0):i], url[end:min(end+1, len(url))], url[i+1] > '9'
		if url[i] == ':' {
			// Elsewhere a colon is common in real URLs, as in /v1/models:list.
			standsAlone := (before == "/" || before == "=") && strings.Trim(after, "/?&") == ""
			slots = append(slots, Slot{url[i+1 : end], Colon, i, end, standsAlone && isName})
		} else if before != "{" && after == "}" {
			// In a query, braces may be those of GraphQL or of a search language.
			slots = append(slots, Slot{url[i+1 : end], SingleBraces, i, end + 1, isName && !inQuery})
		}
	}
	slices.SortFunc(slots, func(a, b Slot) int { return a.Start - b.Start })
	return slots
}

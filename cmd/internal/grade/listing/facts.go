package listing

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Facts shows what a document about the members can get wrong: every key, tool, parameter, limit and field.
// It has no paths, fixed values or tests. Of the descriptions, it keeps those of what text names,
// the first sentence of each tool's, and whatever may state a unit, a format or a set of values.
func Facts(members []Member, text string) string {
	mentioned := readMentions(text)
	named, others := mentioned.split(members)
	return list(members, withinBudget(slices.Concat(named, others), func(tool *Tool) string {
		short := Tool{Head: tool.Head, Description: tool.Description, Handler: tool.Handler, Inputs: mentioned.shorten(tool.Inputs...)}
		if !slices.Contains(named, tool) {
			short.Description = shortenSentences(tool.Description)
		}
		if tool.Returns != nil {
			short.Returns = &mentioned.shorten(*tool.Returns)[0]
		}
		return short.full()
	}), (*Member).shortHeading)
}

// measure matches the ways in which a description gives a unit, a format or values. To match more only costs bytes.
var measure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\d(\[:/%°$€£]|\b(?i:in|per|as|one of|only)\b|\b[A-Z]{3,}\b|,.*,`)
})

func (m mentions) shorten(items ...Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		// A number's unit can stand in its description in any form.
		isNumber := strings.HasPrefix(item.Type, "number") || strings.HasPrefix(item.Type, "integer")
		if !isNumber && !m.has(item.Name) && !measure().MatchString(item.Description) {
			item.Description = ""
		}
		item.Fields = m.shorten(item.Fields...)
	}
	return items
}

func shortenSentences(description string) string {
	sentences := strings.SplitAfter(description, ". ")
	later := slices.DeleteFunc(sentences[1:], func(sentence string) bool { return !measure().MatchString(sentence) })
	return strings.TrimSpace(sentences[0] + strings.Join(later, ""))
}

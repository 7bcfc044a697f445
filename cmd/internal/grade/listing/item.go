package listing

import (
	"strconv"
	"strings"
)

// lineWidth is where a list of items goes on in a new line, since some readers of a file cut long lines.
const lineWidth = 600

// Item is a parameter, an output, or a field of one.
type Item struct {
	Name        string // with a ? after an optional parameter
	Type        string
	Limits      string // and whatever else there is to know of its value
	Description string
	Fields      []Item
}

// undeclared stands for the fields of an object or an array whose schema names none.
var undeclared = Item{Name: "?"}

// writeItems gives each item as `name type limits "description" {fields}`.
func writeItems(items ...Item) string {
	var text strings.Builder
	width := 0
	for i, piece := range pieces(items) {
		if i > 0 && width+len(piece) > lineWidth {
			text.WriteString("\n  ")
			width = 0
		} else if i > 0 {
			text.WriteString(" ")
		}
		text.WriteString(piece)
		width += len(piece) + 1
	}
	return text.String()
}

// pieces has one text for each item and each field, with the punctuation around it.
func pieces(items []Item) []string {
	var all []string
	for i, item := range items {
		if label := item.label(); label != "" || item.Fields == nil {
			all = append(all, label)
		}
		if fields := pieces(item.Fields); fields != nil {
			fields[0] = "{" + fields[0]
			fields[len(fields)-1] += "}"
			all = append(all, fields...)
		}
		if i < len(items)-1 {
			all[len(all)-1] += ";"
		}
	}
	return all
}

// label leaves out the two types that go without saying.
func (i Item) label() string {
	if i.Type == "string" && i.Name != "" || i.Type == "object" && i.Fields != nil {
		i.Type = ""
	}
	if i.Description != "" {
		i.Description = strconv.Quote(i.Description)
	}
	return join(" ", i.Name, i.Type, i.Limits, i.Description)
}

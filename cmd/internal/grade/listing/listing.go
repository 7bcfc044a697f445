package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// detailBudget is how many bytes of parameters and fields a listing has: about 40,000 tokens.
const detailBudget = 160 << 10

// Listing shows every tool in full. In a selection too large for that, the tools that text names
// come first, and those for which no room is left are marked and shown in brief.
func Listing(members []Member, text string) string {
	named, others := readMentions(text).split(members)
	return list(members, withinBudget(slices.Concat(named, others), (*Tool).full), (*Member).heading)
}

// Overview shows in full the tools that text names, since those are the ones that it can say
// something false about, and the others in brief: by name, and with their parameters'
// names if text names the member or another of its tools.
func Overview(members []Member, text string) string {
	mentioned := readMentions(text)
	named, _ := mentioned.split(members)
	shown := withinBudget(named, (*Tool).full)
	for _, member := range members {
		inUse := mentioned.hasMember(member)
		for i := range member.Tools {
			if tool := &member.Tools[i]; shown[tool] == "" && inUse {
				shown[tool] = tool.brief()
			} else if shown[tool] == "" {
				shown[tool] = tool.Head
			}
		}
	}
	return list(members, shown, (*Member).shortHeading)
}

// withinBudget writes the tools in their order while there is room, and marks the others.
func withinBudget(tools []*Tool, write func(*Tool) string) map[*Tool]string {
	shown := map[*Tool]string{}
	room := detailBudget
	for _, tool := range tools {
		if text := write(tool); len(text) <= room {
			shown[tool] = text
			room -= len(text)
		} else {
			shown[tool] = tool.brief() + " [cut]"
		}
	}
	return shown
}

func list(members []Member, shown map[*Tool]string, heading func(*Member) string) string {
	blocks := make([]string, len(members))
	for i := range members {
		member := &members[i]
		lines := []string{heading(member)}
		firstWith := map[string]string{} // the tool that first showed an output
		for j := range member.Tools {
			tool := &member.Tools[j]
			text := shown[tool]
			if start, output, found := strings.Cut(text, returnsLine); found && len(tool.Returns.Fields) > 1 {
				if first, seen := firstWith[output]; seen {
					text = start + returnsLine + "the same as " + first
				} else {
					firstWith[output] = Line(tool.Name)
				}
			}
			lines = append(lines, text)
		}
		blocks[i] = strings.Join(lines, "\n")
	}
	return strings.Join(blocks, "\n\n")
}

// returnsLine starts the last part of a tool in full.
const returnsLine = "\n returns: "

func (t *Tool) full() string {
	head := join(" - ", join(": ", t.Head, t.Source), t.Description)
	if t.Returns == nil {
		return head
	}
	takes := "takes: " + cmp.Or(writeItems(t.Inputs...), "nothing")
	return join("\n ", head, takes, t.Supplied, t.Handler, t.Test) + returnsLine + writeItems(*t.Returns)
}

func (t *Tool) brief() string {
	if t.Returns == nil {
		return t.Head
	}
	names := make([]string, len(t.Inputs))
	for i, input := range t.Inputs {
		names[i] = input.Name
	}
	return t.Head + "(" + Line(strings.Join(names, ", ")) + ")"
}

func (m *Member) heading() string {
	lines := []string{join(" - ", join(": ", "member "+Line(m.ID), m.Name), m.Description)}
	if m.Note != "" {
		lines = append(lines, "note: "+m.Note)
	}
	if m.Note == "" || len(m.Tools) > 0 || len(m.Keys) > 0 {
		orNone := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }
		facts := fmt.Sprintf("keys: %s; shared lists: %s", orNone(m.Keys), orNone(m.Lists))
		if m.Host != "" {
			facts += "; root: " + m.Host
		}
		lines = append(lines, facts)
	}
	return strings.Join(lines, "\n")
}

func (m *Member) shortHeading() string {
	short := *m
	short.Host = ""
	return short.heading()
}

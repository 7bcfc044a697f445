package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// detailBudget is how many bytes of parameters and fields a listing has: about 40,000 tokens.
	detailBudget = 160 << 10
	// briefText is how many bytes of a tool's description an overview has.
	briefText = 160
)

// Overview lists the members with one line for each tool.
func Overview(members []Member) string {
	return list(members, func(_ *Member, tool *Tool) []string { return []string{tool.brief()} })
}

// Listing shows every tool in full. In a selection too large for that, the tools that focus names
// come first, and those for which no room is left are marked and shown as in an overview.
func Listing(members []Member, focus string) string {
	full := withinBudget(members, focus)
	type output struct{ member, fields string }
	firstWith := map[output]string{}
	return list(members, func(member *Member, tool *Tool) []string {
		if !full[tool] {
			return []string{tool.brief(), " [cut: its parameters' details, test and output]"}
		}
		lines := []string{join(" - ", tool.Head, tool.Description)}
		for _, detail := range tool.Details {
			lines = append(lines, " "+detail)
		}
		if tool.Returns != "" {
			lines = append(lines, " returns: "+tool.Returns)
		}
		fields := output{member.ID, strings.Join(tool.Fields, "\n")}
		if first, seen := firstWith[fields]; seen && len(tool.Fields) > 1 {
			return append(lines, "  (the same fields as "+first+")")
		}
		firstWith[fields] = Line(tool.Name)
		for _, field := range tool.Fields {
			lines = append(lines, " "+field)
		}
		return lines
	})
}

func withinBudget(members []Member, focus string) map[*Tool]bool {
	var named, others []*Tool
	for _, member := range members {
		for i := range member.Tools {
			if tool := &member.Tools[i]; strings.Contains(focus, tool.Name) {
				named = append(named, tool)
			} else {
				others = append(others, tool)
			}
		}
	}
	full, room := map[*Tool]bool{}, detailBudget
	for _, tool := range slices.Concat(named, others) {
		if size := tool.size(); size <= room {
			full[tool] = true
			room -= size
		}
	}
	return full
}

func (t *Tool) size() int {
	size := len(t.Description) + len(t.Returns)
	for _, line := range slices.Concat(t.Details, t.Fields) {
		size += len(line)
	}
	return size
}

func (t *Tool) brief() string {
	head, _, _ := strings.Cut(t.Head+" ", ": ")
	head = strings.TrimSpace(head)
	if t.Returns != "" {
		head += "(" + Line(strings.Join(t.Inputs, ", ")) + ")"
	}
	return join(" - ", head, cut(t.Description, briefText))
}

func list(members []Member, linesOf func(*Member, *Tool) []string) string {
	blocks := make([]string, len(members))
	for i := range members {
		member := &members[i]
		lines := member.heading()
		for j := range member.Tools {
			lines = append(lines, linesOf(member, &member.Tools[j])...)
		}
		blocks[i] = strings.Join(lines, "\n")
	}
	return strings.Join(blocks, "\n\n")
}

func (m *Member) heading() []string {
	lines := []string{join(" - ", join(": ", "member "+Line(m.ID), m.Name), m.Description)}
	if m.Note != "" {
		lines = append(lines, "note: "+m.Note)
	}
	if m.Note != "" && len(m.Tools) == 0 && len(m.Keys) == 0 {
		return lines
	}
	orNone := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }
	facts := fmt.Sprintf("keys: %s; shared lists: %s", orNone(m.Keys), orNone(m.Lists))
	if m.Host != "" {
		facts += "; root: " + m.Host
	}
	return append(lines, facts)
}

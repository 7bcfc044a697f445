package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// detailBudget is how many bytes of parameters and fields a listing has: about 40,000 tokens.
	detailBudget = 160 << 10
	// overviewBudget is the same for an overview.
	overviewBudget = 6 << 10
	// briefText is how many bytes of a tool's description an overview has.
	briefText = 160
)

// Overview lists the members with one line for each tool. As far as there is room, it shows in full the
// tools that focus names, since those are the ones that it can say something false about.
func Overview(members []Member, focus string) string {
	named, _ := splitByFocus(members, focus)
	return listSomeInFull(members, withinBudget(named, overviewBudget), nil)
}

// Listing shows every tool in full. In a selection too large for that, the tools that focus names
// come first, and those for which no room is left are marked and shown as in an overview.
func Listing(members []Member, focus string) string {
	named, others := splitByFocus(members, focus)
	full := withinBudget(slices.Concat(named, others), detailBudget)
	return listSomeInFull(members, full, []string{" [cut: its parameters' details, test and output]"})
}

// listSomeInFull gives each other tool one line, followed by cutMark.
func listSomeInFull(members []Member, full map[*Tool]bool, cutMark []string) string {
	type output struct{ member, fields string }
	firstWith := map[output]string{}
	return list(members, func(member *Member, tool *Tool) []string {
		if !full[tool] {
			return append([]string{tool.brief()}, cutMark...)
		}
		lines := []string{join(" - ", tool.Head, tool.Description)}
		for _, detail := range tool.Details {
			lines = append(lines, " "+detail)
		}
		if tool.Test != "" {
			lines = append(lines, " "+tool.Test)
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

func splitByFocus(members []Member, focus string) (named, others []*Tool) {
	for _, member := range members {
		for i := range member.Tools {
			if tool := &member.Tools[i]; strings.Contains(focus, tool.Name) {
				named = append(named, tool)
			} else {
				others = append(others, tool)
			}
		}
	}
	return named, others
}

// withinBudget picks the tools, in their order, whose details fit into so many bytes.
func withinBudget(tools []*Tool, room int) map[*Tool]bool {
	full := map[*Tool]bool{}
	for _, tool := range tools {
		if size := tool.size(); size <= room {
			full[tool] = true
			room -= size
		}
	}
	return full
}

func (t *Tool) size() int {
	size := len(t.Description) + len(t.Test) + len(t.Returns)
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

package report

import (
	"fmt"
	"strconv"
	"strings"
)

// LeftOut is a file or folder outside every root, with the FlowMCP files in it that were not checked.
type LeftOut struct {
	Path           string
	Files, Schemas int // Files includes Schemas
}

// leftOutCount is as in "2 schemas", or "" if nothing was left out.
func (r *Report) leftOutCount() string {
	var files, schemas int
	for _, group := range r.LeftOut {
		files += group.Files
		schemas += group.Schemas
	}
	var counts []string
	if schemas > 0 {
		counts = append(counts, Count(schemas, "schema"))
	}
	if files > schemas && schemas > 0 {
		counts = append(counts, Count(files-schemas, "other FlowMCP file"))
	} else if files > schemas {
		counts = append(counts, Count(files, "FlowMCP file"))
	}
	return strings.Join(counts, " and ")
}

// leftOutNote says in two lines what was left out and what to do about it, or is empty.
func (r *Report) leftOutNote() string {
	if len(r.LeftOut) == 0 || r.ErrorsOnly {
		return ""
	}
	const mostShown = 5
	var places []string
	for _, group := range r.LeftOut[:min(mostShown, len(r.LeftOut))] {
		place := Safe(Relative(r.Dir, group.Path))
		if len(r.LeftOut) > 1 {
			place += " (" + strconv.Itoa(group.Files) + ")"
		}
		places = append(places, place)
	}
	if more := len(r.LeftOut) - mostShown; more > 0 {
		places = append(places, Count(more, "more place"))
	}
	return fmt.Sprintf("Not checked: %s outside every catalog (a folder with providers/ or selections/), in %s.\n"+
		"To include such a path, name it as an argument of \"flowvet check\"; to leave it out, list it under \"exclude\" in .flowvet.yml.\n",
		r.leftOutCount(), strings.Join(places, ", "))
}

// noteLeftOut is for the formats that have no summary.
func (r *Report) noteLeftOut() {
	if r.Notes != nil {
		fmt.Fprint(r.Notes, r.leftOutNote())
	}
}

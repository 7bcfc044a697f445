package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/rules/source"
)

var conflictMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\x{feff}?(<{7}|={7}|>{7}|\|{7})(?: .*)?\r?$`)
})

// nameConflict gives a file that does not parse its true cause, if that is an unfinished merge.
func nameConflict(file *source.File) {
	problem := &file.Problems[0]
	if problem.Kind != source.SyntaxError {
		return
	}
	for _, match := range conflictMarker().FindAllStringSubmatchIndex(file.Text, -1) {
		// A line of equals signs may be a heading in a comment, unless the error is in it.
		marker := source.Span{Start: match[2], End: match[3]}
		if strings.ContainsAny(file.Slice(marker), "<>") || marker.Start <= problem.Span.Start && problem.Span.Start < marker.End {
			problem.Span, problem.Message = marker, "the file has a merge conflict marker; resolve the conflict, and remove the markers"
			return
		}
	}
}

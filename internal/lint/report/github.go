package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

var annotationLevels = [...]string{rules.Info: "notice", rules.Warning: "warning", rules.Error: "error"}

// github writes workflow commands. GitHub places them by path from the repository's top.
func (r *Report) github(w io.Writer) {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	paths := r.repositoryPaths()
	for i := range r.Findings {
		f := &r.Findings[i]
		fmt.Fprintf(w, "::%s file=%s,line=%d,endLine=%d", annotationLevels[f.Severity], property.Replace(Safe(paths(f.Path))), f.Start.Line, f.End.Line)
		if f.Start.Line == f.End.Line {
			fmt.Fprintf(w, ",col=%d,endColumn=%d", f.Start.Column, f.End.Column)
		}
		const maxLength = 3000 // the runner cuts a message at 4,096 characters
		message := Safe(strings.ToValidUTF8(f.Message[:min(len(f.Message), maxLength)], ""))
		fmt.Fprintf(w, ",title=%s::%s%%0A%s\n", property.Replace(f.Rule.Code+" "+f.Rule.Name), data.Replace(message), data.Replace(f.Rule.Help))
	}
	if note := strings.TrimSpace(r.leftOutNote()); note != "" {
		fmt.Fprintf(w, "::notice title=flowvet::%s\n", strings.ReplaceAll(data.Replace(note), "\n", "%0A"))
	}
	fmt.Fprintln(w, r.Summary())
}

// repositoryPaths gives paths from the top of the file's repository, or else from the working
// folder. Links among the folders are resolved, since GitHub knows a file by its real path.
func (r *Report) repositoryPaths() func(path string) string {
	known, resolver := map[string]string{}, catalog.NewResolver(nil)
	return func(path string) string {
		dir, name := filepath.Split(path)
		if _, ok := known[dir]; !ok {
			actual := withoutLinks(filepath.Clean(dir))
			known[dir] = Relative(cmp.Or(project.Of(resolver, actual), withoutLinks(r.Dir)), actual)
		}
		return strings.TrimPrefix(known[dir]+"/"+name, "./")
	}
}

func withoutLinks(dir string) string {
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		return actual
	}
	return dir
}

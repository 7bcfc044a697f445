package workbench

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

//go:embed scaffold/schema.mjs.txt
var schemaScaffold string

var (
	namespacePattern  = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	schemaNamePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9-]*$`)
)

// NewSchema scaffolds a schema at an absolute path. It passes check without an error, and overwrites nothing.
func NewSchema(path string, checks []*rules.Check) error {
	place, err := placeForSchema(path)
	if err != nil {
		return err
	}
	text, err := schemaText(place, checks)
	if err != nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(path), os.ModePerm); err == nil {
		err = atomicfile.Create(path, []byte(text))
	}
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", path, paths.Cause(err))
	}
	return nil
}

// placeForSchema refuses a path at which FlowMCP or check would not find a new schema.
func placeForSchema(path string) (catalog.Place, error) {
	r := catalog.NewResolver(nil)
	place := r.Locate(path)
	name, isModule := strings.CutSuffix(filepath.Base(path), ".mjs")
	_, missing := os.Lstat(path)
	switch {
	case !isModule || place.Namespace == "":
		return place, fmt.Errorf("%s is not a valid schema path: expected providers/NAMESPACE/NAME.mjs", path)
	case missing == nil:
		return place, fmt.Errorf("%s already exists, and was not changed", path)
	case !namespacePattern.MatchString(place.Namespace):
		return place, fmt.Errorf("%q is not a valid namespace: expected lower-case letters, digits and hyphens, starting with a letter", place.Namespace)
	case place.Namespace == "shared":
		return place, fmt.Errorf("%q is not a valid namespace: it is reserved for shared lists", place.Namespace)
	case !schemaNamePattern.MatchString(name):
		return place, fmt.Errorf("%q is not a valid schema name: expected letters, digits and hyphens, starting with a letter", name)
	case place.Kind != catalog.Schema || place.History:
		return place, fmt.Errorf("%s is not a valid schema path: its folder is for files of another kind", path)
	case isIsland(r, place.Root) || filepath.Base(place.Root) == defaultIsland:
		return place, fmt.Errorf("%s is an island; create the schema in its catalog", place.Root)
	}
	for dir := filepath.Dir(path); dir != place.Root; dir = filepath.Dir(dir) {
		if project.IsUnfollowedLink(r, dir) {
			return place, fmt.Errorf("%s is a symbolic link that is broken or leads out of the repository, so nothing was written there", dir)
		}
	}
	for _, member := range r.Members(place.Root, place.Namespace) {
		// Names that differ only in case are one file on macOS and Windows.
		if strings.EqualFold(member.ID, place.Namespace+"."+name) {
			return place, fmt.Errorf("the id %s is taken by %s; choose another name", member.ID, member.Path)
		}
	}
	return place, nil
}

// schemaText names the tool after the file, and numbers it until the rules find no clash.
func schemaText(place catalog.Place, checks []*rules.Check) (string, error) {
	var title string
	for word := range strings.FieldsFuncSeq(place.Schema, func(r rune) bool { return r == '-' }) {
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	const maxStem, maxTries = 28, 100 // in snake case too, the number stays within the 63 characters of an MCP name
	for try := 1; try <= maxTries; try++ {
		tool := "get" + title[:min(len(title), maxStem)]
		if try > 1 {
			tool += strconv.Itoa(try)
		}
		text := strings.NewReplacer("{{namespace}}", place.Namespace, "{{name}}", title, "{{tool}}", tool).Replace(schemaScaffold)
		driver := rules.Driver{Checks: checks}
		result, err := driver.Run(catalog.NewResolver(map[string]string{place.Path: text}), &catalog.Found{Files: []catalog.Place{place}})
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(result.Findings, func(f rules.Finding) bool { return f.Rule.Code == "RUN006" || f.Rule.Code == "RUN034" }) {
			return text, nil
		}
	}
	return "", fmt.Errorf("every tool name derived from %q is already used in the namespace; choose another name", place.Schema)
}
